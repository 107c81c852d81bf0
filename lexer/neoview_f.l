/* The OPTIONS 'f' table. A row is its three numbers, its operator and its cardinality. */
%option extra-type="struct neoview_reader *"
%option reentrant bison-bridge 8bit case-insensitive never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "base/number.h"
#include "neoview_f.tab.h"
#include "scanner.h"
#define YYSTYPE NEOVIEW_F_STYPE

/* Takes the number that the match starts, with the blanks after it, and goes on to `next`. */
#define LINK(id, next)                                                          \
    do {                                                                        \
        plangate_text rest = text_between(yytext, scan_end(&yyextra->scan));    \
        if (!count_take(&rest, &(id)) || rest.data[0] != ' ')                   \
            return JUNK;                                                        \
        SKIP_TO(text_skip(rest, " ").data);                                     \
        BEGIN(next);                                                            \
    } while (0)

#define NO_LINK(id, next)                                                       \
    do {                                                                        \
        (id) = PLANGATE_NONE;                                                   \
        SKIP_TO(text_skip(text_between(yytext + 1, scan_end(&yyextra->scan)), " ").data); \
        BEGIN(next);                                                            \
    } while (0)
%}

%x RIGHT_CHILD NUMBER AFTER_LINKS LAST_CELL

%%

%{
    /* flex takes a long way to the same answer, and most plans are short. */
    if (yyg->yy_c_buf_p == scan_end(&yyextra->scan))
        yyterminate();
%}

[0-9]               LINK(yylval->links.left, RIGHT_CHILD);
". "                NO_LINK(yylval->links.left, RIGHT_CHILD);
<RIGHT_CHILD>[0-9]  LINK(yylval->links.right, NUMBER);
<RIGHT_CHILD>". "   NO_LINK(yylval->links.right, NUMBER);
<NUMBER>[0-9]       { LINK(yylval->links.id, AFTER_LINKS); return LINKS; }

<INITIAL,RIGHT_CHILD,NUMBER>"**** " return STARRED_LINKS;

    /* The name and the description are cut to their columns, and may hold anything. */
<AFTER_LINKS>[a-z] {
    plangate_text row = text_trim_end(LINE_FROM_MATCH);
    plangate_text name = text_head(row, text_span_any(row, " "));
    const char *last = name.size < row.size ? text_last(row, " ") + 1 : text_end(row);
    yylval->cells.name = name;
    yylval->cells.details = text_trim_end(text_skip(text_between(text_end(name), last), " "));
    SKIP_TO(last);
    BEGIN(LAST_CELL);
    return OPERATOR;
}

<LAST_CELL>[0-9]"." {
    plangate_text cell = LINE_FROM_MATCH;
    yyextra->scan.token = yylval->text = text_trim_end(cell);
    SKIP_LINE(cell);
    BEGIN(INITIAL);
    return cell.size >= strlen("1.0E+0") && text_span_any(cell, "Ee") < cell.size ? CARDINALITY : OTHER_CELL;
}

<LAST_CELL>.|\n { yyextra->scan.token = LINE_FROM_MATCH; return OTHER_CELL; }

"LC" {
    plangate_text line = LINE_FROM_MATCH;
    SKIP_LINE(line);
    return HEADING;
}

"-" {
    plangate_text line = LINE_FROM_MATCH;
    SKIP_LINE(line);
}

" "                     SKIP_TO(text_skip(REST_OF_LINE, " ").data);
<INITIAL,RIGHT_CHILD,NUMBER,AFTER_LINKS>.|\n   return JUNK;

%%

DEFINE_SCANNER(neoview_f_run, neoview_f_parse)
