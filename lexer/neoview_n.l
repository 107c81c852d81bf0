/* The OPTIONS 'n' listing. A token is a line. Only its key passes through the DFA. */
%option extra-type="struct listing_reader *"
%option reentrant bison-bridge 8bit case-insensitive never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "neoview_n.tab.h"
#include "scanner.h"
#define YYSTYPE NEOVIEW_N_STYPE

#define WHOLE_LINE(token)                                                       \
    do {                                                                        \
        yylval->text = text_trim_start(MATCH);                                  \
        yyextra->margin = (size_t)(yylval->text.data - yytext);                 \
        scan_count_line(&yyextra->scan);                                        \
        return token;                                                           \
    } while (0)
%}

NUMBER      [0-9]{1,9}
CHILDREN    "NO CHILDREN"|"ONLY CHILD "{NUMBER}|"CHILDREN "{NUMBER}", "{NUMBER}
END         " "*\n

%%

" "*"-"+" PLAN SUMMARY"{END}    WHOLE_LINE(SUMMARY);
" "*"-"+" NODE LISTING"{END}    WHOLE_LINE(LISTING);
" "*"DESCRIPTION"{END}          WHOLE_LINE(DESCRIPTION);

" "*[^ \n]+" "+"="+" "+"SEQ_NO "{NUMBER}" "+{CHILDREN}{END} WHOLE_LINE(HEADING);
" "*[^ \n]+" "+"="+" "+"SEQ_NO" return BROKEN_HEADING;

" "*"***LINES DROPPED***"{END} {
    scan_count_line(&yyextra->scan);
    return DROPPED;
}

" "*[^ \n]+ {
    yylval->field.key = text_trim_start(MATCH);
    SKIP_TO(listing_value(yyextra, yytext + yyleng, &yylval->field.value));
    return FIELD;
}

{END}   scan_count_line(&yyextra->scan);
" "     /* Never alone: the text ends with a newline. */

%%

DEFINE_SCANNER(neoview_n_run, neoview_n_parse)
