/* The OPTIONS 'f' table. A line is one token, which its first word decides. */
%option extra-type="struct neoview_reader *"
%option reentrant bison-bridge 8bit case-insensitive never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "neoview_f.tab.h"
#include "scanner.h"
#define YYSTYPE NEOVIEW_F_STYPE
%}

%%

[0-9.*] {
    yyextra->scan.token = LINE_FROM_MATCH;
    SKIP_LINE(yyextra->scan.token);
    return ROW;
}

"LC" {
    plangate_text line = LINE_FROM_MATCH;
    SKIP_LINE(line);
    return HEADING;
}

"-" {
    plangate_text line = LINE_FROM_MATCH;
    SKIP_LINE(line);
}

" "             SKIP_TO(text_skip(REST_OF_LINE, " ").data);
\n              scan_count_line(&yyextra->scan);
.               return JUNK;

%%

DEFINE_SCANNER(neoview_f_run, neoview_f_parse)
