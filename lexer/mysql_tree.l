/* MySQL's tree. A description is opaque here, and each bracket of figures is one token. */
%option extra-type="struct tree_reader *"
%option reentrant bison-bridge 8bit case-insensitive never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "base/number.h"
#include "mysql_tree.tab.h"
#include "scanner.h"
#define YYSTYPE MYSQL_TREE_STYPE

/* NAN if there is none. */
static inline double take_figure(plangate_text *text)
{
    double figure;
    plangate_text start = *text;
    if (!plain_number_take(text, true, &figure))
        return NAN;
    if (RARELY(to_lower(text->data[0]) == 'e')) {
        *text = start;
        figure = number_take(text);
    }
    return figure;
}

/* "2" or "1.5..2". */
static inline void take_range(plangate_text *text, struct tree_figures *figures)
{
    figures->cost = take_figure(text);
    figures->first_row_cost = 0;
    if (text_take_nocase(text, "..")) {
        figures->first_row_cost = figures->cost;
        figures->cost = take_figure(text);
    }
}

ALWAYS_INLINE double take_labelled(plangate_text *text, const char *label)
{
    *text = text_drop(*text, text->data[0] == ' ');
    return text_take_nocase(text, label) ? take_figure(text) : NAN;
}

#define AFTER_MATCH text_between(yytext + yyleng, scan_end(&yyextra->scan))

/* Goes on at `place`, or in the next line if nothing is left of this one. */
#define GO_ON(place)                         \
    do {                                     \
        const char *next = place;            \
        while (*next == ' ')                 \
            next++;                          \
        bool is_done = *next == '\n';        \
        yyextra->scan.lines_done += is_done; \
        BEGIN(is_done ? INITIAL : FIGURES);  \
        SKIP_TO(next + is_done);             \
    } while (0)

#define GIVE_FIGURES(rest, sum, token)                     \
    do {                                                   \
        if (isnan(sum) || !text_starts_nocase(rest, ")"))  \
            return JUNK;                                   \
        GO_ON(rest.data + 1);                              \
        return token;                                      \
    } while (0)
%}

%x FIGURES

%%

[ -] {
    plangate_text words = scan_line_at(&yyextra->scan, padded_skip_blanks(yytext));
    yyextra->indent = (size_t)(words.data - yytext);
    words = text_trim_gap(text_after(words, strlen("->")));
    size_t size = mysql_figures_start(words);
    plangate_text description = text_head(words, size);
    text_take_end_nocase(&description, "  ");
    yyextra->description = text_trim_end(description);
    GO_ON(words.data + size);
    return size == words.size && mysql_is_heading(yyextra->description) ? HEADING : OPERATOR;
}

<FIGURES>{
    "(cost=" {
        plangate_text rest = AFTER_MATCH;
        take_range(&rest, yylval);
        yylval->rows = take_labelled(&rest, "rows=");
        GIVE_FIGURES(rest, yylval->cost + yylval->rows, ESTIMATE);
    }
    "(rows=" {
        plangate_text rest = AFTER_MATCH;
        *yylval = (struct tree_figures){.cost = NAN};
        yylval->rows = take_figure(&rest);
        GIVE_FIGURES(rest, yylval->rows, ESTIMATE);
    }
    "(actual time=" {
        plangate_text rest = AFTER_MATCH;
        take_range(&rest, yylval);
        yylval->rows = take_labelled(&rest, "rows=");
        yylval->loops = take_labelled(&rest, "loops=");
        GIVE_FIGURES(rest, yylval->cost + yylval->rows + yylval->loops, ACTUALS);
    }
    "(never executed" {
        plangate_text rest = AFTER_MATCH;
        *yylval = (struct tree_figures){0};
        GIVE_FIGURES(rest, 0.0, ACTUALS);
    }
}

<*>.|\n                 return JUNK;

%%

DEFINE_SCANNER(mysql_tree_run, mysql_tree_parse)
