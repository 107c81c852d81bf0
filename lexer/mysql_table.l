/* MySQL's classic table, without its borders. A line is one token, as the reader knows what
 * parts the cells. */
%option extra-type="struct table_reader *"
%option reentrant bison-bridge 8bit case-insensitive never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "mysql_table.tab.h"
#include "scanner.h"
#define YYSTYPE MYSQL_TABLE_STYPE

#define GIVE(kind)                             \
    do {                                       \
        yyextra->scan.token = LINE_FROM_MATCH; \
        SKIP_LINE(yyextra->scan.token);        \
        return kind;                           \
    } while (0)
%}

%x ROWS FIELDS

%%

"id:"           BEGIN(FIELDS); GIVE(FIELD);
.|\n            BEGIN(ROWS); GIVE(HEADING);
<ROWS>.|\n      GIVE(ROW);
<FIELDS>"*"     GIVE(NEXT_RECORD);
<FIELDS>.|\n    GIVE(FIELD);

%%

DEFINE_SCANNER(mysql_table_run, mysql_table_parse)
