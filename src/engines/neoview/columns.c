#include "engines/neoview/columns.h"

#include "base/name_table.h"

static const struct heading {
    struct name name;
    enum column column;
} heading_rows[] = {
    {NAME("card"), COLUMN_ROWS},
    {NAME("cardinality"), COLUMN_ROWS},
    {NAME("cost"), COLUMN_COST},
    {NAME("description"), COLUMN_DESCRIPTION},
    {NAME("detail_cost"), COLUMN_DETAIL_COST},
    {NAME("est_oper_cost"), COLUMN_OWN_COST},
    {NAME("est_rows"), COLUMN_ROWS},
    {NAME("est_total_cost"), COLUMN_COST},
    {NAME("id"), COLUMN_NUMBER},
    {NAME("l"), COLUMN_LEFT},
    {NAME("l_child"), COLUMN_LEFT},
    {NAME("lc"), COLUMN_LEFT},
    {NAME("lchild"), COLUMN_LEFT},
    {NAME("lcsn"), COLUMN_LEFT},
    {NAME("left"), COLUMN_LEFT},
    {NAME("left_child"), COLUMN_LEFT},
    {NAME("left_child_seq_num"), COLUMN_LEFT},
    {NAME("left_seq"), COLUMN_LEFT},
    {NAME("op"), COLUMN_NUMBER},
    {NAME("op_cost"), COLUMN_OWN_COST},
    {NAME("op_id"), COLUMN_NUMBER},
    {NAME("op_name"), COLUMN_OPERATOR},
    {NAME("opcost"), COLUMN_OWN_COST},
    {NAME("oper"), COLUMN_OPERATOR},
    {NAME("oper_cost"), COLUMN_OWN_COST},
    {NAME("operation"), COLUMN_OPERATOR},
    {NAME("operator"), COLUMN_OPERATOR},
    {NAME("operator_cost"), COLUMN_OWN_COST},
    {NAME("operator_name"), COLUMN_OPERATOR},
    {NAME("opname"), COLUMN_OPERATOR},
    {NAME("plan_id"), COLUMN_PLAN_ID},
    {NAME("r"), COLUMN_RIGHT},
    {NAME("r_child"), COLUMN_RIGHT},
    {NAME("rc"), COLUMN_RIGHT},
    {NAME("rchild"), COLUMN_RIGHT},
    {NAME("rcsn"), COLUMN_RIGHT},
    {NAME("right"), COLUMN_RIGHT},
    {NAME("right_child"), COLUMN_RIGHT},
    {NAME("right_child_seq_num"), COLUMN_RIGHT},
    {NAME("right_seq"), COLUMN_RIGHT},
    {NAME("rows"), COLUMN_ROWS},
    {NAME("rows_out"), COLUMN_ROWS},
    {NAME("s"), COLUMN_NUMBER},
    {NAME("seq"), COLUMN_NUMBER},
    {NAME("seq_no"), COLUMN_NUMBER},
    {NAME("seq_num"), COLUMN_NUMBER},
    {NAME("seqnum"), COLUMN_NUMBER},
    {NAME("sn"), COLUMN_NUMBER},
    {NAME("sq"), COLUMN_NUMBER},
    {NAME("statement_name"), COLUMN_STATEMENT},
    {NAME("stmt"), COLUMN_STATEMENT},
    {NAME("stmt_name"), COLUMN_STATEMENT},
    {NAME("tab"), COLUMN_TABLE},
    {NAME("tab_name"), COLUMN_TABLE},
    {NAME("table"), COLUMN_TABLE},
    {NAME("table_name"), COLUMN_TABLE},
    {NAME("tbl_name"), COLUMN_TABLE},
    {NAME("tname"), COLUMN_TABLE},
    {NAME("tot_cost"), COLUMN_COST},
    {NAME("total_cost"), COLUMN_COST},
    {NAME("totcost"), COLUMN_COST},
};

const struct name_table column_headings = NAME_TABLE(heading_rows);

enum column column_named(plangate_text name)
{
    const struct heading *heading = name_table_find(&column_headings, name);
    if (heading)
        return heading->column;
    /* A narrow column cuts its heading. */
    size_t count = 0;
    if (name.size >= 4)
        heading = name_table_complete(&column_headings, name, &count);
    return count && heading->column == heading[count - 1].column ? heading->column : COLUMN_COUNT;
}

void columns_read(struct columns *columns, plangate_text heading, plangate_text ruler)
{
    *columns = (struct columns){0};
    struct span spare_number = {0};
    for (struct span span = {0}; column_next(&span, ruler);) {
        plangate_text name = column_cell(span, heading);
        enum column column = column_named(name);
        if (text_is_nocase(name, "op"))
            spare_number = span;
        else if (column != COLUMN_COUNT && !columns->spans[column].width)
            columns->spans[column] = span;
    }
    /* OP is the number in an 'f' table, and a common alias for the name. */
    struct span *number = &columns->spans[COLUMN_NUMBER];
    struct span *vacant = number->width ? &columns->spans[COLUMN_OPERATOR] : number;
    if (!vacant->width)
        *vacant = spare_number;
}
