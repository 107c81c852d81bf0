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
#define SKIP_INDENT(start)                              \
    do {                                                \
        const char *line = (start);                     \
        const char *words = padded_skip_blanks(line);   \
        yyextra->indent = (size_t)(words - line);       \
        SKIP_TO(words);                                 \
    } while (0)

#define NEXT_LINE(start)                    \
    do {                                    \
        SKIP_INDENT(start);                 \
        scan_count_line(&yyextra->scan);    \
        BEGIN(BELOW_ROOT);                  \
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

/* The tables know the names, so those do not pass through the automaton either. */
#define NODE_NAME(start, token)             \
    do {                                    \
        const char *rest = (start);         \
        START_LINE(rest);                   \
        yylval->line.text = take_name(&rest); \
        SKIP_TO(rest);                      \
        BEGIN(AFTER_NAME);                  \
        return token;                       \
    } while (0)

/* Takes the rest of a bracket of figures, and the end of the line if that follows. */
#define FIGURES(are_taken, kind)                                        \
    do {                                                                \
        const char *rest = yytext + yyleng;                             \
        if (!(are_taken) || !take_label(&rest, ")")) {                  \
            yyextra->scan.token = scan_line_at(&yyextra->scan, rest);   \
            return BROKEN_FIGURES;                                      \
        }                                                               \
        if (*rest == '\n')                                              \
            NEXT_LINE(rest + 1);                                        \
        else                                                            \
            SKIP_TO(after_blanks(rest));                                \
        return kind;                                                    \
    } while (0)

/* A name may hold anything, so it does not pass through the automaton. */
#define OBJECT(start, token)                                                \
    do {                                                                    \
        plangate_text rest = text_between(start, scan_end(&yyextra->scan)); \
        yylval->text = take_object(&rest);                                  \
        SKIP_TO(after_blanks(rest.data));                                   \
        return token;                                                       \
    } while (0)

ALWAYS_INLINE const char *after_blanks(const char *text)
{
    while (is_blank(*text))
        text++;
    return text;
}

ALWAYS_INLINE const char *after_word(const char *word)
{
    for (;; word += sizeof(chunk)) {
        chunk bytes = chunk_at(word);
        unsigned others = 0xFFFF ^ chunk_bits(chunk_between(bytes | 0x20, 'a', 'z') |
                                              chunk_between(bytes, '0', '9') | chunk_among(bytes, "_-"));
        if (others)
            return word + lowest_bit(others);
    }
}

ALWAYS_INLINE bool is_preposition(plangate_text word)
{
    return text_is_nocase(word, "on") || text_is_nocase(word, "using") || text_is_nocase(word, "for");
}

/* Takes the words of a node's name, and the blanks around them. */
static inline plangate_text take_name(const char **text)
{
    const char *start = after_blanks(*text);
    const char *end = start;
    for (const char *word = start;; word = after_blanks(end)) {
        *text = word;
        plangate_text next = text_between(word, is_letter(*word) ? after_word(word) : word);
        if (RARELY(same_words(word, "(Not-In)", strlen("(Not-In)"))))
            next.size = strlen("(Not-In)");
        if (!next.size || is_preposition(next))
            return text_between(start, end);
        end = next.data + next.size;
    }
}

/* A line that was broken may have lost a blank, or gained some. */
ALWAYS_INLINE bool take_label(const char **text, const char *label)
{
    while (RARELY(!same_words(*text, label, strlen(label)))) {
        if (label[0] == ' ' && same_words(*text, label + 1, strlen(label + 1))) {
            *text += strlen(label + 1);
            return true;
        }
        if (!is_blank(**text))
            return false;
        ++*text;
    }
    *text += strlen(label);
    return true;
}

ALWAYS_INLINE bool take_figure(const char **text, bool may_have_fraction, double *figure)
{
    for (; RARELY(!is_digit(**text)); ++*text)
        if (!is_blank(**text))
            return false;
    *text = plain_number_at(*text, UNBOUNDED, may_have_fraction, figure);
    return true;
}

/* Digits would take most of the automaton's time, and be read twice. */
ALWAYS_INLINE bool take_estimates(const char **text, struct estimates *estimates)
{
    return take_figure(text, true, &estimates->startup_cost) &&
           take_label(text, "..") && take_figure(text, true, &estimates->cost) &&
           take_label(text, " rows=") && take_figure(text, false, &estimates->rows) &&
           take_label(text, " width=") && take_figure(text, false, &estimates->width);
}

ALWAYS_INLINE bool take_actuals(const char **text, struct actuals *actuals)
{
    actuals->ms = NAN;
    return (!take_label(text, " time=") ||
            (take_figure(text, true, &actuals->ms) &&
             take_label(text, "..") && take_figure(text, true, &actuals->ms))) &&
           take_label(text, " rows=") && take_figure(text, true, &actuals->rows) &&
           take_label(text, " loops=") && take_figure(text, false, &actuals->loops);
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

%x BELOW_ROOT AFTER_NAME

%%

%{
#include "scanner_entry.h"
%}

" "                         SKIP_INDENT(yytext);
<INITIAL,BELOW_ROOT>"->"    NODE_NAME(yytext + yyleng, NODE);
[a-z]                       NODE_NAME(yytext, ROOT);
.|\n                        return JUNK;

<BELOW_ROOT>{
    ("SubPlan"|"InitPlan")[ \n]|"CTE "  WHOLE_LINE(LABEL);
    .|\n                                WHOLE_LINE(DETAIL);
}

<AFTER_NAME>{
    "(cost="                    FIGURES(take_estimates(&rest, &yylval->estimates), ESTIMATES);
    "(actual"                   FIGURES(take_actuals(&rest, &yylval->actuals), ACTUALS);
    "(never"{B}"executed"{B}/")"    FIGURES((yylval->actuals = (struct actuals){0}, true), ACTUALS);
    "(never"                    FIGURES(false, ACTUALS);

    "using"{GAP}                OBJECT(yytext + yyleng, INDEX);
    "on"{GAP}                   OBJECT(yytext + yyleng, TARGET);
    [0-9]{1,9}":"[0-9]{1,9}     { yylval->text = MATCH; return PROCESSES; }

    "(slice"[0-9]{1,9}(";"{B}"segments:"{B}[0-9]{1,9})?")"  { yylval->text = MATCH; return SLICE; }

        /* A Custom Scan's provider, and Greenplum's "(dynamic scan id: 1)" or "for deadlock safety". */
    "("[a-z][a-z0-9_ .-]*")"    { yylval->text = text_between(yytext + 1, yytext + yyleng - 1); return PROVIDER; }
    "("[a-z][a-z ]*":"[^()=\n]*")"|"for"{GAP}[^(\n]*   return REMARK;

    {GAP}                       /* Between words. */
    \n                          NEXT_LINE(yytext + 1);
    "("|"->"                    return JUNK;
    [^ \t\n(]                   OBJECT(yytext, WORD);
}

%%

DEFINE_SCANNER(postgresql_text_run, postgresql_text_parse)
