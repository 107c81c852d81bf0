/* A table from the EXPLAIN function. A row's cells are cut by column; the scanner then goes through
 * the `key: value` pairs of its DESCRIPTION, wherever in the row that stands. */
%option extra-type="struct function_reader *"
%option reentrant bison-bridge 8bit never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "neoview_function.tab.h"
#include "scanner.h"
#define YYSTYPE NEOVIEW_FUNCTION_STYPE

#define GO_TO_NEXT_PAIR()                                   \
    do {                                                    \
        bool more = yyextra->description.size;              \
        SKIP_TO(more ? yyextra->description.data : yyextra->row.data + yyextra->row.size); \
        BEGIN(more ? PAIRS : END_OF_ROW);                   \
    } while (0)
%}

%x ROWS PAIRS END_OF_ROW

%%

" "*"-"[- ]*\n {
    yylval->text = MATCH;
    scan_count_line(&yyextra->scan);
    BEGIN(ROWS);
    return RULER;
}

.|\n {
    yylval->text = LINE_FROM_MATCH;
    SKIP_LINE(yylval->text);
    return HEADING;
}

<ROWS>.|\n {
    function_select_row(yyextra, LINE_FROM_MATCH);
    GO_TO_NEXT_PAIR();
    return ROW;
}

<PAIRS>[^ \n]+":" {
    yylval->pair.key = text_head(MATCH, (size_t)yyleng - 1);
    yylval->pair.value = function_take_value(yyextra, yytext + yyleng);
    GO_TO_NEXT_PAIR();
    return PAIR;
}

<END_OF_ROW>\n {
    scan_count_line(&yyextra->scan);
    BEGIN(ROWS);
    return END_ROW;
}

<PAIRS,END_OF_ROW>.|\n return JUNK;

%%

DEFINE_SCANNER(neoview_function_run, neoview_function_parse)
