/* JSON. The start conditions are its grammar, and the open values are linked to their parents, so
 * there is no parser whose stack could fill. */
%option extra-type="struct json_scan *"
%option reentrant 8bit never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "base/json_scan.h"
#include "scanner.h"

#define CHECK(succeeded) \
    if (!(succeeded))    \
    return 1

#define COUNT_LINES()                \
    for (int i = 0; i < yyleng; i++) \
    yyextra->scan.lines_done += yytext[i] == '\n'

/* A string may hold anything, so it does not pass through the automaton. */
#define TAKE_STRING(content)                                                 \
    const char *after = json_take_string(yyextra, yytext + yyleng, content); \
    CHECK(after);                                                            \
    SKIP_TO(after)

#define END_VALUE() \
    BEGIN(!yyextra->open ? AFTER_ROOT : yyextra->open->type == JSON_TYPE_OBJECT ? AFTER_MEMBER : AFTER_ITEM)

#define SCALAR(type, text)                      \
    CHECK(json_add_value(yyextra, type, text)); \
    END_VALUE()

#define OPEN(type, next)                           \
    CHECK(json_add_value(yyextra, type, NO_TEXT)); \
    BEGIN(next)

/* Reads the match again, to find the end of the token that is out of place. */
#define EXPECTED(fault)        \
    yyextra->expected = fault; \
    SKIP_TO(yytext);           \
    BEGIN(STRAY)

#define FAIL(end, fault) return !json_fail(yyextra, end, fault)
#define FAIL_AT_END(fault) FAIL(scan_end(&yyextra->scan), fault)

/* Fewer digits than this always fit a double. */
enum { SAFE_DIGITS = 300 };
%}

%x FIRST_ITEM NEXT_ITEM AFTER_ITEM FIRST_KEY BAD_KEY AFTER_KEY AFTER_MEMBER AFTER_ROOT STRAY

SPACE    [ \t\r\n]
DECIMAL  -?(0|[1-9][0-9]*)(\.[0-9]+)?
EXPONENT [eE][-+]?[0-9]+
/* What only starts as a number does: "01", "1." or "1e+". */
NO_NUMBER -?(0[0-9]|(0|[1-9][0-9]*)\.)|{DECIMAL}[eE][-+]?
ANY      (?s:.)

%%

<*>{SPACE}+                  { COUNT_LINES(); }

<INITIAL,FIRST_ITEM,NEXT_ITEM>{
\"                           { plangate_text content; TAKE_STRING(&content); SCALAR(JSON_TYPE_STRING, content); }
{DECIMAL}                    {
                                 CHECK(yyleng < SAFE_DIGITS || json_check_range(yyextra, MATCH));
                                 SCALAR(JSON_TYPE_NUMBER, MATCH);
                             }
{DECIMAL}{EXPONENT}          { CHECK(json_check_range(yyextra, MATCH)); SCALAR(JSON_TYPE_NUMBER, MATCH); }
true                         { SCALAR(JSON_TYPE_TRUE, MATCH); }
false                        { SCALAR(JSON_TYPE_FALSE, MATCH); }
null                         { SCALAR(JSON_TYPE_NULL, MATCH); }
"["                          { OPEN(JSON_TYPE_ARRAY, FIRST_ITEM); }
"{"                          { OPEN(JSON_TYPE_OBJECT, FIRST_KEY); }
}

<FIRST_ITEM,AFTER_ITEM>"]"   |
<FIRST_KEY,AFTER_MEMBER>"}"  { json_close_value(yyextra); END_VALUE(); }
<AFTER_ITEM>,                { BEGIN(NEXT_ITEM); }

<FIRST_KEY>\"                |
<AFTER_MEMBER>,{SPACE}*\"    {
                                 COUNT_LINES();
                                 TAKE_STRING(&yyextra->key);
                                 CHECK(!yyextra->document->rejects_duplicates || json_check_unique(yyextra, after));
                                 BEGIN(AFTER_KEY);
                             }
<AFTER_KEY>:" "?             { BEGIN(INITIAL); }

<AFTER_ROOT><<EOF>>          { return 0; }

    /* All that follows is a fault. */

<INITIAL,FIRST_ITEM,NEXT_ITEM>{
[\]},:]                      { EXPECTED("unexpected token"); }
{NO_NUMBER}|[a-zA-Z]+|{ANY}  { EXPECTED("invalid token"); }
}
<AFTER_MEMBER>,{SPACE}*      { COUNT_LINES(); BEGIN(BAD_KEY); }
<FIRST_KEY,BAD_KEY>{ANY}     { EXPECTED("string or '}' expected"); }
<AFTER_KEY>{ANY}             { EXPECTED("':' expected"); }
<AFTER_MEMBER>{ANY}          { EXPECTED("'}' expected"); }
<AFTER_ITEM>{ANY}            { EXPECTED("']' expected"); }
<AFTER_ROOT>{ANY}            { EXPECTED("end of file expected"); }

<STRAY>{
\"                           { plangate_text content; TAKE_STRING(&content); FAIL(after, yyextra->expected); }
-?0[0-9]                     { FAIL(yytext + yyleng - 1, yyextra->expected); }
{DECIMAL}{EXPONENT}?|{NO_NUMBER} |
[a-zA-Z]+|[\xC0-\xFF][\x80-\xBF]*|{ANY} { FAIL(yytext + yyleng, yyextra->expected); }
}

<INITIAL,STRAY><<EOF>>       { FAIL_AT_END("unexpected token"); }
<FIRST_KEY,BAD_KEY><<EOF>>   { FAIL_AT_END("string or '}' expected"); }
<AFTER_KEY><<EOF>>           { FAIL_AT_END("':' expected"); }
<AFTER_MEMBER><<EOF>>        { FAIL_AT_END("'}' expected"); }
<FIRST_ITEM,NEXT_ITEM,AFTER_ITEM><<EOF>> { FAIL_AT_END("']' expected"); }

%%

#define SCAN_ALL(scanner, reader) yylex(scanner)
DEFINE_SCANNER(json_scan, SCAN_ALL)
