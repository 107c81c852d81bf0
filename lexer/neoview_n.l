/* The OPTIONS 'n' listing. A token is a line. Mostly its first byte alone passes through the DFA. */
%option extra-type="struct listing_reader *"
%option reentrant bison-bridge 8bit case-insensitive never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "neoview_n.tab.h"
#include "scanner.h"
#define YYSTYPE NEOVIEW_N_STYPE

/* Goes on at the first word of the line at `start`. */
#define NEXT_LINE(start)                                        \
    do {                                                        \
        yyextra->line_start = (start);                          \
        plangate_text rest = text_between(yyextra->line_start, scan_end(&yyextra->scan)); \
        SKIP_TO(text_skip(rest, " ").data);                     \
    } while (0)

#define WHOLE_LINE(first, token)                                \
    do {                                                        \
        yylval->text = text_between(first, yytext + yyleng);    \
        yyextra->margin = (size_t)(first - yyextra->line_start); \
        scan_count_line(&yyextra->scan);                        \
        NEXT_LINE(yytext + yyleng);                             \
        return token;                                           \
    } while (0)
%}

NUMBER      [0-9]{1,9}
CHILDREN    "NO CHILDREN"|"ONLY CHILD "{NUMBER}|"CHILDREN "{NUMBER}", "{NUMBER}
END         " "*\n

%x AFTER_NAME

%%

%{
#include "scanner_entry.h"
%}

"-"+" PLAN SUMMARY"{END}    WHOLE_LINE(yytext, SUMMARY);
"-"+" NODE LISTING"{END}    WHOLE_LINE(yytext, LISTING);
"DESCRIPTION"{END}          WHOLE_LINE(yytext, DESCRIPTION);

"***LINES DROPPED***"{END} {
    scan_count_line(&yyextra->scan);
    NEXT_LINE(yytext + yyleng);
    return DROPPED;
}

[^ \n] {
    plangate_text rest = LINE_FROM_MATCH;
    plangate_text key = {rest.data, text_span_any(rest, " ")};
    yylval->field.key = yyextra->scan.token = key;
    rest = text_trim_gap(text_drop(rest, key.size));
    const char *numbers = text_starts_nocase(rest, "=") ? listing_heading_numbers(rest) : NULL;
    if (!numbers) {
        NEXT_LINE(listing_value(yyextra, rest, &yylval->field.value));
        return FIELD;
    }
    SKIP_TO(numbers);
    BEGIN(AFTER_NAME);
}

<AFTER_NAME>{
    " "{NUMBER}" "+{CHILDREN}{END}  { BEGIN(INITIAL); const char *name = yylval->field.key.data; WHOLE_LINE(name, HEADING); }
    .|\n                            return BROKEN_HEADING;
}

\n {
    scan_count_line(&yyextra->scan);
    NEXT_LINE(yytext + 1);
}

" "     /* Before the first line's words. */

%%

DEFINE_SCANNER(neoview_n_run, neoview_n_parse)
