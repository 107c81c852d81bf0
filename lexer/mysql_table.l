/* MySQL's classic table, without its borders. The reader knows what parts the cells. */
%option extra-type="struct table_reader *"
%option reentrant bison-bridge 8bit never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "mysql_table.tab.h"
#include "scanner.h"
#define YYSTYPE MYSQL_TABLE_STYPE
%}

%x CELLS FIELDS

%%

"|"             BEGIN(CELLS);
.|\n            SKIP_TO(yytext); BEGIN(yyextra->separator == ':' ? FIELDS : CELLS);

<CELLS>{
    \n {
        scan_count_line(&yyextra->scan);
        SKIP_TO(yytext + 1 + (yyextra->has_left_bar && yytext[1] == '|'));
        return END_OF_ROW;
    }
    .           SKIP_TO(table_take_cell(yyextra, yytext)); return CELL;
}

<FIELDS>{
    "*" {
        plangate_text line = LINE_FROM_MATCH;
        SKIP_LINE(line);
        return NEXT_RECORD;
    }
    .|\n {
        plangate_text line = LINE_FROM_MATCH;
        SKIP_LINE(line);
        yyextra->name = text_take_until(&line, ':');
        yyextra->cell = text_trim_gap(line);
        return FIELD;
    }
}

%%

DEFINE_SCANNER(mysql_table_run, mysql_table_parse)
