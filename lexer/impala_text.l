/* An Impala plan. A line is one token, which the first word after its bars decides. */
%option extra-type="struct impala_reader *"
%option reentrant bison-bridge 8bit case-insensitive never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "base/number.h"
#include "impala_text.tab.h"
#include "scanner.h"
#define YYSTYPE IMPALA_TEXT_STYPE

/* Goes on after the bars, the blanks and any branch mark that stand at `start`. */
#define SKIP_PREFIX(start)                                                      \
    do {                                                                        \
        plangate_text all = text_between(start, scan_end(&yyextra->scan));      \
        plangate_text words = text_skip(all, "| ");                             \
        if (words.size < all.size && words.data[-1] == '|' &&                   \
            (text_starts_nocase(words, "--") || text_starts_nocase(words, "->"))) \
            words = text_drop(words, 2);                                        \
        yyextra->next_prefix = text_between(all.data, words.data);              \
        SKIP_TO(words.data);                                                    \
    } while (0)

#define GIVE(rest, token)                          \
    do {                                           \
        yyextra->line = rest;                      \
        yyextra->prefix = yyextra->next_prefix;    \
        scan_count_line(&yyextra->scan);           \
        SKIP_PREFIX(yyextra->line.data + yyextra->line.size + 1); \
        return token;                              \
    } while (0)
%}

%s TREE

KNOWN   "PLAN-ROOT SINK"|"JOIN BUILD"|"WRITE TO "|"MERGE SINK"|"MULTI DATA SINK"|"LOCAL MULTI SINK"
SINK    {KNOWN}|(?-i:[A-Z][-A-Z ]*" SINK")
WRITE   ("INSERT INTO"|"UPSERT INTO"|"UPDATE"|"BUFFERED "?"DELETE FROM")" "[A-Z]+" ["

%%

"F"[0-9]+":PLAN FRAGMENT"   BEGIN(TREE); GIVE(LINE_FROM_MATCH, FRAGMENT);
"DATASTREAM SINK ["         BEGIN(TREE); GIVE(LINE_FROM_MATCH, STREAM_SINK);

{SINK}|{WRITE}|"empty scan node" {
    BEGIN(TREE);
    yylval->OPERATOR = PLANGATE_NONE;
    GIVE(LINE_FROM_MATCH, text_ends_nocase(yyextra->prefix, ">") ? DETAIL : OPERATOR);
}

[0-9]{2,8}":"/[A-Z] {
    BEGIN(TREE);
    count_take(&MATCH, &yylval->OPERATOR);
    GIVE(REST_OF_LINE, OPERATOR);
}

<TREE>\n                    GIVE(LINE_FROM_MATCH, BAR);
<TREE>.                     GIVE(LINE_FROM_MATCH, DETAIL);
.|\n                        GIVE(LINE_FROM_MATCH, HEADER_LINE);

%%

DEFINE_SCANNER(impala_text_run, impala_text_parse)
