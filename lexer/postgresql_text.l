/* A PostgreSQL plan in the text format. Names, figures and conditions are passed over with memchr. */
%option extra-type="struct outline_reader *"
%option reentrant bison-bridge 8bit case-insensitive never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "postgresql_text.tab.h"
#include "scanner.h"
#define YYSTYPE POSTGRESQL_TEXT_STYPE

/* Goes on at the first word of the next line. */
#define NEXT_LINE(line)                                                         \
    do {                                                                        \
        const char *start = (line).data + (line).size + 1;                      \
        plangate_text words = text_trim_start(text_between(start, scan_end(&yyextra->scan))); \
        yyextra->next_indent = (size_t)(words.data - start);                    \
        scan_count_line(&yyextra->scan);                                        \
        SKIP_TO(words.data);                                                    \
        BEGIN(LINES);                                                           \
    } while (0)

#define GIVE_NODE(rest, token)                                      \
    do {                                                            \
        yyextra->indent = yyextra->next_indent;                     \
        yylval->text = postgresql_before_figures(text_trim(rest));  \
        SKIP_TO(text_end(yylval->text));                            \
        BEGIN(FIGURES);                                             \
        return token;                                               \
    } while (0)

#define GIVE_LINE(token)                        \
    do {                                        \
        plangate_text line = LINE_FROM_MATCH;   \
        yyextra->indent = yyextra->next_indent; \
        yylval->text = text_trim_end(line);     \
        NEXT_LINE(line);                        \
        return token;                           \
    } while (0)

#define GIVE_FIGURES(token)                                     \
    do {                                                        \
        plangate_text rest = REST_OF_LINE;                      \
        if (!text_has(rest, ')'))                               \
            return CUT_FIGURES;                                 \
        yylval->text = text_take_until(&rest, ')');             \
        SKIP_TO(text_end(yylval->text) + 1);                    \
        return token;                                           \
    } while (0)
%}

%x LINES FIGURES

%%

" "             yyextra->next_indent++;
"->"            GIVE_NODE(REST_OF_LINE, NODE);
.|\n            GIVE_NODE(LINE_FROM_MATCH, ROOT);

<LINES>{
    "->"                                    GIVE_NODE(REST_OF_LINE, NODE);
    ("SubPlan"|"InitPlan")[ \n]|"CTE "      GIVE_LINE(LABEL);
    .|\n                                    GIVE_LINE(DETAIL);
}

<FIGURES>{
    [ \t]*"(cost="              GIVE_FIGURES(ESTIMATES);
    [ \t]*"(actual"             GIVE_FIGURES(ACTUALS);
    [ \t]*"(never"" "?"executed)" return NEVER_EXECUTED;
    [ \t]*\n {
        NEXT_LINE(text_head(MATCH, (size_t)yyleng - 1));
        return END_OF_NODE;
    }
    .                           return JUNK;
}

%%

DEFINE_SCANNER(postgresql_text_run, postgresql_text_parse)
