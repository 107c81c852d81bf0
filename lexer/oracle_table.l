/* DBMS_XPLAN's table, without its rules. A title starts in the first column, and the lines of its
 * section after one blank. Cells and predicates are opaque here. */
%option extra-type="struct oracle_reader *"
%option reentrant bison-bridge 8bit case-insensitive never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "base/number.h"
#include "oracle_table.tab.h"
#include "scanner.h"
#define YYSTYPE ORACLE_TABLE_STYPE

#define GIVE(rest, token)             \
    do {                              \
        yyextra->line = rest;         \
        SKIP_LINE(yyextra->line);     \
        return token;                 \
    } while (0)

static uint32_t id_in(plangate_text match)
{
    uint32_t id = PLANGATE_NONE - 1;
    match = text_drop(match, 1);
    count_take(&match, &id);
    return id;
}
%}

%x PREDICATES NOTES REMOTE

KIND    ("access"|"filter"|"storage"|"inmemory")"("

%%

"|"[ \t]*"Id"[ \t]*"|"          GIVE(REST_OF_LINE, HEADING);
"|"[-* ]*[0-9]+" "*"|"          yylval->ROW = MATCH; GIVE(REST_OF_LINE, ROW);

<*>"Predicate"                  BEGIN(PREDICATES); GIVE(REST_OF_LINE, PREDICATES_TITLE);
<*>"Note"                       BEGIN(NOTES); GIVE(REST_OF_LINE, NOTES_TITLE);
<*>"Remote"                     BEGIN(REMOTE); GIVE(REST_OF_LINE, REMOTE_TITLE);

<PREDICATES>{
    " "[0-9]+" - "{KIND} {
        yylval->PREDICATE = id_in(MATCH);
        GIVE(text_drop(LINE_FROM_MATCH, text_span(MATCH, '-') + 2), PREDICATE);
    }
    " "{KIND} {
        yylval->PREDICATE = PLANGATE_NONE;
        GIVE(text_drop(LINE_FROM_MATCH, 1), PREDICATE);
    }
}
<NOTES>" - "                    GIVE(REST_OF_LINE, NOTE);
<REMOTE>" "[0-9]+" - "          yylval->STATEMENT = id_in(MATCH); GIVE(REST_OF_LINE, STATEMENT);
<PREDICATES,NOTES,REMOTE>" "    GIVE(REST_OF_LINE, MORE);

<*>.|\n                         return JUNK;

%%

DEFINE_SCANNER(oracle_table_run, oracle_table_parse)
