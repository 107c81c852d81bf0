/* The OPTIONS 'f' table. A row is one token: its numbers, and the rest, which is cut by column. */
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
LINKS   " "*{CHILD}" "+{CHILD}" "+{NUMBER}" "+

%%

{LINKS}[a-z] {
    yylval->row.links = formatted_links(MATCH);
    yylval->row.rest = scan_line_at(&yyextra->scan, yytext + yyleng - 1);
    SKIP_LINE(yylval->row.rest);
    return ROW;
}

{LINKS}         return NUMBERS;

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
.               return JUNK;

%%

DEFINE_SCANNER(neoview_f_run, neoview_f_parse)
