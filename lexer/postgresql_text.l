/* A PostgreSQL plan in the text format. A line is one token, which its first word decides. */
%option extra-type="struct outline_reader *"
%option reentrant bison-bridge 8bit case-insensitive never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "postgresql_text.tab.h"
#include "scanner.h"
#define YYSTYPE POSTGRESQL_TEXT_STYPE

static inline plangate_text after_gap(plangate_text text)
{
    return text_trim_start(text_starts_nocase(text, "  ") ? text_drop(text, 2) : text);
}

/* Goes on at the first word of the next line. */
#define GIVE(rest_of_line, token)                                                               \
    do {                                                                                        \
        plangate_text rest = rest_of_line;                                                      \
        plangate_text next = text_between(rest.data + rest.size + 1, scan_end(&yyextra->scan)); \
        plangate_text words = text_skip_far(next, " ");                                         \
        yyextra->line = text_trim_end(rest);                                                    \
        yyextra->indent = yyextra->next_indent;                                                 \
        yyextra->next_indent = next.size - words.size;                                          \
        scan_count_line(&yyextra->scan);                                                        \
        SKIP_TO(words.data);                                                                    \
        BEGIN(BELOW_ROOT);                                                                      \
        return token;                                                                           \
    } while (0)
%}

%x BELOW_ROOT

%%

%{
    /* flex takes a long way to the same answer, and most plans are short. */
    if (yyg->yy_c_buf_p == scan_end(&yyextra->scan))
        yyterminate();
%}

" "             yyextra->next_indent++;
<*>"->"         GIVE(after_gap(REST_OF_LINE), NODE);
.|\n            GIVE(LINE_FROM_MATCH, ROOT);

<BELOW_ROOT>{
    ("SubPlan"|"InitPlan")[ \n]|"CTE "      GIVE(LINE_FROM_MATCH, LABEL);
    .|\n                                    GIVE(LINE_FROM_MATCH, DETAIL);
}

%%

DEFINE_SCANNER(postgresql_text_run, postgresql_text_parse)
