/* The OPTIONS 'f' table. A row is its three numbers, its operator and its cardinality. */
%option extra-type="struct neoview_reader *"
%option reentrant bison-bridge 8bit case-insensitive never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "base/number.h"
#include "neoview_f.tab.h"
#include "scanner.h"
#define YYSTYPE NEOVIEW_F_STYPE

/* Takes a number, or the dot of a missing child, with the blanks after it. */
ALWAYS_INLINE bool take_link(plangate_text *row, bool may_be_missing, uint32_t *id)
{
    *id = PLANGATE_NONE;
    if (may_be_missing && row->data[0] == '.')
        *row = text_drop(*row, 1);
    else if (!count_take(row, id))
        return false;
    if (row->data[0] != ' ')
        return false;
    *row = text_skip(*row, " ");
    return true;
}

ALWAYS_INLINE struct operator_cells cells_of(plangate_text row)
{
    plangate_text name = text_head(row, text_span_any(row, " "));
    const char *last = name.size < row.size ? text_last(row, " ") + 1 : text_end(row);
    plangate_text details = text_skip(text_between(text_end(name), last), " ");
    return (struct operator_cells){name, text_trim_end(details), text_between(last, text_end(row))};
}

/* It is at least "1.0E+0". */
ALWAYS_INLINE bool is_cardinality(plangate_text cell)
{
    return cell.size >= strlen("1.0E+0") && is_digit(cell.data[0]) && cell.data[1] == '.' &&
           text_has_any(cell, "Ee");
}
%}

%x AFTER_LINKS

%%

%{
    /* flex takes a long way to the same answer, and most plans are short. */
    if (yyg->yy_c_buf_p == scan_end(&yyextra->scan))
        yyterminate();
%}

[0-9.*] {
    plangate_text row = text_between(yytext, scan_end(&yyextra->scan));
    bool is_whole = take_link(&row, true, &yylval->links.left) &&
                    take_link(&row, true, &yylval->links.right) &&
                    take_link(&row, false, &yylval->links.id);
    SKIP_TO(row.data);
    BEGIN(AFTER_LINKS);
    if (is_whole)
        return LINKS;
    yyextra->scan.token = text_head(row, 1);
    return text_starts_nocase(row, "**** ") ? STARRED_LINKS : JUNK;
}

    /* The name and the description are cut to their columns, and may hold anything. */
<AFTER_LINKS>[a-z] {
    plangate_text line = LINE_FROM_MATCH;
    yylval->cells = cells_of(text_trim_end(line));
    yyextra->scan.token = yylval->cells.rows;
    SKIP_LINE(line);
    BEGIN(INITIAL);
    return is_cardinality(yylval->cells.rows) ? CELLS : CUT_CELLS;
}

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
<INITIAL,AFTER_LINKS>.|\n   return JUNK;

%%

DEFINE_SCANNER(neoview_f_run, neoview_f_parse)
