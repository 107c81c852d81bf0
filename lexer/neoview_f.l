/* The OPTIONS 'f' table. A row is two tokens: its numbers, and the rest, which is cut by column. */
%option extra-type="struct neoview_reader *"
%option reentrant bison-bridge 8bit case-insensitive never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "neoview_f.tab.h"
#include "scanner.h"
#define YYSTYPE NEOVIEW_F_STYPE
%}

NUMBER  [0-9]{1,9}
CHILD   {NUMBER}|"."

%x AFTER_NUMBERS

%%

" "*{CHILD}" "+{CHILD}" "+{NUMBER}" "+ {
    yylval->links = formatted_links(MATCH);
    BEGIN(AFTER_NUMBERS);
    return NUMBERS;
}

<AFTER_NUMBERS>[a-z] {
    yylval->text = LINE_FROM_MATCH;
    SKIP_LINE(yylval->text);
    BEGIN(INITIAL);
    return OPERATOR;
}

" "*"LC" {
    plangate_text line = LINE_FROM_MATCH;
    SKIP_LINE(line);
    return HEADING;
}

" "*"-" {
    plangate_text line = LINE_FROM_MATCH;
    SKIP_LINE(line);
}

" "*\n          scan_count_line(&yyextra->scan);
[ 0-9.]*"****"  return STARS;
<*>.|\n         return JUNK;

%%

DEFINE_SCANNER(neoview_f_run, neoview_f_parse)
