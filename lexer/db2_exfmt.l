/* One statement of a db2exfmt report. A token is a line. Indentation means nothing, as a paste may
 * have lost it; and free text has start conditions of its own, as it may look like anything. */
%option extra-type="struct exfmt_reader *"
%option reentrant bison-bridge 8bit case-insensitive never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "db2_exfmt.tab.h"
#include "scanner.h"
#define YYSTYPE DB2_EXFMT_STYPE

/* Goes on at the first word of the next line that has one. */
#define NEXT_LINE(line) SKIP_TO(scan_next_words(&yyextra->scan, (line).data + (line).size))

#define PASS_LINE()                         \
    do {                                    \
        plangate_text line = REST_OF_LINE;  \
        NEXT_LINE(line);                    \
    } while (0)

#define GIVE(part, token)                   \
    do {                                    \
        plangate_text line = part;          \
        yylval->text = text_trim(line);     \
        NEXT_LINE(line);                    \
        return token;                       \
    } while (0)

#define ENTER(condition)    \
    do {                    \
        BEGIN(condition);   \
        PASS_LINE();        \
    } while (0)

#define OBJECT_FIELD(which)                     \
    do {                                        \
        plangate_text line = REST_OF_LINE;      \
        yylval->field.name = OBJECT_##which;    \
        yylval->field.value = text_trim(line);  \
        NEXT_LINE(line);                        \
        return FIELD;                           \
    } while (0)
%}

B       [ \t]
ITEM    [0-9]+")"{B}+

%x DIAGNOSTIC COSTS ARGUMENTS PREDICATES PREDICATE_TEXT UNKNOWN_BLOCK STREAMS OBJECTS

%%

<*>{
    [ \t\n]                         SKIP_TO(scan_next_words(&yyextra->scan, yytext));
    "Executing Connect Reset -- "   /* The console can write this in front of any line. */
    "Connect Reset was"|"Connecting to the Database"|"---" PASS_LINE();
}

"Statement Type:"   GIVE(REST_OF_LINE, STATEMENT_TYPE);

("Original"|"Optimized")" Statement:" {
    SKIP_TO(exfmt_take_sql(yyextra, yytext + yyleng, &yylval->text));
    if (to_lower(yytext[1]) == 'r')
        return STATEMENT;
}

"Access Plan:" {
    yyextra->graph = text_between(yytext + yyleng, scan_end(&yyextra->scan));
    yyextra->graph_line = yyextra->scan.token_line;
    PASS_LINE();
}

"Extended Diagnostic Information:"  GIVE(REST_OF_LINE, DIAGNOSTICS);

<INITIAL,DIAGNOSTIC>{
    "Diagnostic Identifier:"    ENTER(INITIAL);
    "Diagnostic Details:"       { BEGIN(DIAGNOSTIC); GIVE(REST_OF_LINE, WARNING); }
    "Plan Details:"             { BEGIN(UNKNOWN_BLOCK); GIVE(REST_OF_LINE, DETAILS); }
}

<COSTS,ARGUMENTS,PREDICATES,PREDICATE_TEXT,UNKNOWN_BLOCK,STREAMS>{
    {ITEM}[a-z]+{B}*":"{B}*"("      { BEGIN(COSTS); GIVE(LINE_FROM_MATCH, OPERATOR); }
    ("Input"|"Output")" Streams:"   ENTER(STREAMS);
    "Objects Used in Access Plan:"  ENTER(OBJECTS);
}

<COSTS,ARGUMENTS,PREDICATES,PREDICATE_TEXT>{
    "Arguments:"    ENTER(ARGUMENTS);
    "Predicates:"   ENTER(PREDICATES);
    ("DP Elim"|"Table Cardinality Model")" Predicates:" ENTER(UNKNOWN_BLOCK);
}

<COSTS>"Cumulative Total Cost:" GIVE(REST_OF_LINE, COST);
<COSTS>.                        GIVE(LINE_FROM_MATCH, MEASURE);

<ARGUMENTS>[a-z][a-z_ \t]{1,9}":"{B}+"(" {
    plangate_text line = LINE_FROM_MATCH;
    yylval->text = text_trim_end(text_head(MATCH, text_span(MATCH, ':')));
    NEXT_LINE(line);
    return ARGUMENT;
}

<PREDICATES,PREDICATE_TEXT>{ITEM}([a-z]+" "){0,3}"Predicate" { BEGIN(PREDICATES); GIVE(LINE_FROM_MATCH, PREDICATE); }
<PREDICATES>"Filter Factor:"    GIVE(REST_OF_LINE, FILTER_FACTOR);
<PREDICATES>"Predicate Text:"   ENTER(PREDICATE_TEXT);

<DIAGNOSTIC,ARGUMENTS,PREDICATE_TEXT>. GIVE(LINE_FROM_MATCH, LINE);

<STREAMS>{
    {ITEM}("From"|"To"){B}          GIVE(LINE_FROM_MATCH, STREAM);
    "Estimated number of rows:"     GIVE(REST_OF_LINE, ROWS);
    "Actual number of rows:"        GIVE(REST_OF_LINE, ACTUAL_ROWS);
    "+Q" {
        if (exfmt_awaits_columns(yyextra))
            GIVE(LINE_FROM_MATCH, COLUMNS);
        PASS_LINE();
    }
}

<OBJECTS>{
    "Schema:"                   OBJECT_FIELD(SCHEMA);
    "Name:"                     OBJECT_FIELD(NAME);
    "Type:"                     OBJECT_FIELD(TYPE);
    "Base Table Schema:"        OBJECT_FIELD(BASE_SCHEMA);
    "Base Table Name:"          OBJECT_FIELD(BASE_NAME);
    "Last statistics update:"   OBJECT_FIELD(STATISTICS_TIME);
}

<INITIAL,PREDICATES,UNKNOWN_BLOCK,STREAMS,OBJECTS>. PASS_LINE();

%%

DEFINE_SCANNER(db2_exfmt_run, db2_exfmt_parse)
