/* MySQL's tree. A description is opaque here, and each figure is one token with its label. */
%option extra-type="struct tree_reader *"
%option reentrant bison-bridge 8bit never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "base/number.h"
#include "mysql_tree.tab.h"
#include "scanner.h"
#define YYSTYPE MYSQL_TREE_STYPE

/* Gives the figure after the match: of a range, the second. */
#define GIVE_FIGURE(token)                                                            \
    do {                                                                              \
        plangate_text rest = text_between(yytext + yyleng, scan_end(&yyextra->scan)); \
        double figure = number_take(&rest);                                           \
        if (text_starts_nocase(rest, "..")) {                                         \
            rest = text_drop(rest, 2);                                                \
            figure = number_take(&rest);                                              \
        }                                                                             \
        bool closes = text_starts_nocase(rest, ")");                                  \
        SKIP_TO(text_skip(text_drop(rest, closes), " ").data);                        \
        yylval->ROWS = figure;                                                        \
        if (!(figure >= 0))                                                           \
            return JUNK;                                                              \
        return token;                                                                 \
    } while (0)
%}

%x FIGURES

%%

[ -] {
    plangate_text line = LINE_FROM_MATCH;
    plangate_text words = text_skip_far(line, " ");
    yyextra->indent = line.size - words.size;
    words = text_trim_gap(text_after(words, strlen("->")));
    size_t size = mysql_figures_start(words);
    yyextra->description = text_trim_end(text_head(words, size));
    SKIP_TO(words.data + size);
    BEGIN(FIGURES);
    return size == words.size && mysql_is_heading(yyextra->description) ? HEADING : OPERATOR;
}

<FIGURES>{
    "(cost="            GIVE_FIGURE(closes ? JUNK : COST);
    "(actual time="     GIVE_FIGURE(closes ? JUNK : TIME);
    "(rows="            GIVE_FIGURE(closes ? LONE_ROWS : JUNK);
    "rows="             GIVE_FIGURE(closes ? LAST_ROWS : ROWS);
    "loops="            GIVE_FIGURE(closes ? LOOPS : JUNK);
    "(never executed)"  return NEVER;
    \n                  scan_count_line(&yyextra->scan); BEGIN(INITIAL);
}

<*>.|\n                 return JUNK;

%%

DEFINE_SCANNER(mysql_tree_run, mysql_tree_parse)
