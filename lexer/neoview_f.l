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

ALWAYS_INLINE void split_cells(plangate_text row, struct operator_cells *cells)
{
    cells->name = text_head(row, text_span_any(row, " "));
    const char *last = cells->name.size < row.size ? text_last(row, " ") + 1 : text_end(row);
    cells->details = text_trim_end(text_skip(text_between(text_end(cells->name), last), " "));
    cells->rows = text_between(last, text_end(row));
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
#include "scanner_entry.h"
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
    split_cells(text_trim_end(line), &yylval->cells);
    SKIP_LINE(line);
    BEGIN(INITIAL);
    if (is_cardinality(yylval->cells.rows))
        return CELLS;
    yyextra->scan.token = yylval->cells.rows;
    return CUT_CELLS;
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
