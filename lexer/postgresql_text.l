/* A PostgreSQL plan in the text format. A node's line is read word by word; a detail is one token. */
%option extra-type="struct outline_reader *"
%option reentrant bison-bridge 8bit case-insensitive never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "base/number.h"
#include "postgresql_text.tab.h"
#include "scanner.h"
#define YYSTYPE POSTGRESQL_TEXT_STYPE

/* Goes on at the first word of the line at `start`. */
#define NEXT_LINE(start)                                                      \
    do {                                                                      \
        plangate_text next = text_between(start, scan_end(&yyextra->scan));   \
        plangate_text words = text_skip_far(next, " ");                       \
        yyextra->indent = next.size - words.size;                             \
        scan_count_line(&yyextra->scan);                                      \
        SKIP_TO(words.data);                                                  \
        BEGIN(BELOW_ROOT);                                                    \
    } while (0)

#define START_LINE(start) \
    (yylval->line = (struct outline_line){{start, 0}, yyextra->indent, yyextra->scan.lines_done})

#define WHOLE_LINE(token)                       \
    do {                                        \
        plangate_text rest = LINE_FROM_MATCH;   \
        START_LINE(rest.data);                  \
        yylval->line.text = text_trim_end(rest); \
        NEXT_LINE(text_end(rest) + 1);          \
        return token;                           \
    } while (0)

#define NODE_NAME(start, token)                     \
    do {                                            \
        START_LINE(start);                          \
        yylval->line.text = text_trim_end(text_between(start, yytext + yyleng)); \
        BEGIN(AFTER_NAME);                          \
        return token;                               \
    } while (0)

/* Takes the rest of a bracket of figures, and the end of the line if that follows. */
#define FIGURES(are_taken, kind)                                                   \
    do {                                                                            \
        plangate_text rest = text_between(yytext + yyleng, scan_end(&yyextra->scan)); \
        if (!(are_taken) || !take_label(&rest, ")")) {                              \
            yyextra->scan.token  = scan_line_at(&yyextra->scan, rest.data);         \
            return BROKEN_FIGURES;                                                  \
        }                                                                           \
        SKIP_TO(rest.data);                                                         \
        if (rest.data[0] == '\n')                                                   \
            NEXT_LINE(rest.data + 1);                                               \
        return kind;                                                                \
    } while (0)

/* A name may hold anything, so it does not pass through the automaton. */
#define OBJECT(start, token)                                                \
    do {                                                                    \
        plangate_text rest = text_between(start, scan_end(&yyextra->scan)); \
        yylval->text = take_object(&rest);                                  \
        SKIP_TO(rest.data);                                                 \
        return token;                                                       \
    } while (0)

/* A line that was broken may have lost a blank, or gained some. The text ends in a newline. */
ALWAYS_INLINE void skip_blanks(plangate_text *text)
{
    while (is_blank(text->data[0]))
        *text = text_drop(*text, 1);
}

ALWAYS_INLINE bool take_label(plangate_text *text, const char *label)
{
    skip_blanks(text);
    if (!text_starts_nocase(*text, label))
        return false;
    *text = text_drop(*text, strlen(label));
    return true;
}

ALWAYS_INLINE bool take_figure(plangate_text *text, const char *label, bool may_have_fraction,
                               double *figure)
{
    if (!take_label(text, label))
        return false;
    skip_blanks(text);
    return is_digit(text->data[0]) && plain_number_take(text, may_have_fraction, figure);
}

/* Digits would take most of the automaton's time, and be read twice. */
ALWAYS_INLINE bool take_estimates(plangate_text *text, struct estimates *estimates)
{
    return take_figure(text, "", true, &estimates->startup_cost) &&
           take_figure(text, "..", true, &estimates->cost) &&
           take_figure(text, "rows=", false, &estimates->rows) &&
           take_figure(text, "width=", false, &estimates->width);
}

ALWAYS_INLINE bool take_actuals(plangate_text *text, struct actuals *actuals)
{
    actuals->ms = NAN;
    return (!take_label(text, "time=") || (take_figure(text, "", true, &actuals->ms) &&
                                           take_figure(text, "..", true, &actuals->ms))) &&
           take_figure(text, "rows=", true, &actuals->rows) &&
           take_figure(text, "loops=", false, &actuals->loops);
}

/* Takes a dotted name, and drops its quotes in place. */
static inline plangate_text take_object(plangate_text *text)
{
    char *start = (char *)text->data;
    bool quoted = false;
    size_t size = text_span_any(*text, " \"\t\n");
    size_t i = size;
    for (; text->data[i] != '\n' && (quoted || !is_blank(text->data[i])); i++) {
        bool is_doubled = quoted && text->data[i] == '"' && text->data[i + 1] == '"';
        if (text->data[i] == '"' && !is_doubled)
            quoted = !quoted;
        else
            start[size++] = text->data[i];
        i += is_doubled;
    }
    *text = text_drop(*text, i);
    return (plangate_text){start, size};
}
%}

B           [ \t]*
GAP         [ \t]+

    /* Any word but "on", "using" and "for", as far as the names of nodes need. */
NAME_WORD   ([a-eg-np-tv-z]|o[a-mo-z]|onl|u[a-rt-z]|f[a-np-z]|fore)[a-z0-9_-]*|"(Not-In)"
NODE_NAME   {NAME_WORD}({GAP}{NAME_WORD})*

%x BELOW_ROOT AFTER_NAME

%%

%{
    /* flex takes a long way to the same answer, and most plans are short. */
    if (yyg->yy_c_buf_p == scan_end(&yyextra->scan))
        yyterminate();
%}

" "                         yyextra->indent++;
<INITIAL,BELOW_ROOT>"->"{B}{NODE_NAME}? NODE_NAME(text_skip(text_drop(MATCH, 2), " \t").data, NODE);
{NODE_NAME}                             NODE_NAME(yytext, ROOT);
.|\n                                    return JUNK;

<BELOW_ROOT>{
    ("SubPlan"|"InitPlan")[ \n]|"CTE "  WHOLE_LINE(LABEL);
    .|\n                                WHOLE_LINE(DETAIL);
}

<AFTER_NAME>{
    {B}"(cost="                 FIGURES(take_estimates(&rest, &yylval->estimates), ESTIMATES);
    {B}"(actual"                FIGURES(take_actuals(&rest, &yylval->actuals), ACTUALS);
    {B}"(never"                 FIGURES((yylval->actuals = (struct actuals){0}, take_label(&rest, "executed")), ACTUALS);

    {B}"using"{GAP}             OBJECT(yytext + yyleng, INDEX);
    {B}"on"{GAP}                OBJECT(yytext + yyleng, TARGET);
    {B}[0-9]{1,9}":"[0-9]{1,9}  { yylval->text = text_trim(MATCH); return PROCESSES; }

    "(slice"[0-9]{1,9}(";"{B}"segments:"{B}[0-9]{1,9})?")"  { yylval->text = MATCH; return SLICE; }

        /* A Custom Scan's provider, and Greenplum's "(dynamic scan id: 1)" or "for deadlock safety". */
    "("[a-z][a-z0-9_ .-]*")"    { yylval->text = text_between(yytext + 1, yytext + yyleng - 1); return PROVIDER; }
    "("[a-z][a-z ]*":"[^()=\n]*")"|{B}"for"{GAP}[^(\n]*   return REMARK;

    {GAP}                       /* Between words. */
    \n                          NEXT_LINE(yytext + 1);
    "("|{B}"->"                  return JUNK;
    " "?[^ \t\n(]               OBJECT(yytext + yyleng - 1, WORD);
}

%%

DEFINE_SCANNER(postgresql_text_run, postgresql_text_parse)
