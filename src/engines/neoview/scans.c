/* What a scan reads: its table, its index, and how much of them. */
#include "engines/neoview/reader.h"

void neoview_set_table(struct node *node, plangate_text table_name)
{
    /* [TT], [IL] and [RL] mark a table's trigger and log companions. */
    if (text_ends_nocase(table_name, "]") && table_name.size > 4)
        table_name = text_trim_end(text_head(table_name, table_name.size - 4));
    plangate_text inside = table_name;
    plangate_text alias = text_take_identifier(&inside);
    inside = text_trim_start(inside);
    if (text_take_nocase(&inside, "(")) {
        node->op.alias = alias;
        table_name = inside;
    }
    /* SUBSTRING may have cut off the rest of the alias, and left its end. */
    text_take_end_nocase(&table_name, ")");
    node->op.table = table_name;
}

static void read_object(plangate_operator *op, plangate_text object, bool is_index)
{
    if (is_index) {
        op->traits |= PLANGATE_VIA_INDEX;
        op->index = text_take_dotted_name(&object);
        if (!text_take_nocase(&object, "("))
            return;
    }
    plangate_text table = text_take_dotted_name(&object);
    if (!text_has(table, '.') || text_ends_nocase(table, "."))
        return;
    /* Trafodion's TABLE_NAME is the bare name, or only the alias. */
    if (!op->alias.size && !text_has(op->table, '.') && !(op->traits & PLANGATE_NAME_CUT) &&
        !text_equal_nocase(text_bare_name(op->table), text_bare_name(table)))
        op->alias = op->table;
    op->table = table;
    op->traits &= ~(uint32_t)PLANGATE_NAME_CUT;
}

void neoview_read_scan_type(struct node *node, plangate_text scan_type)
{
    plangate_operator *op = &node->op;
    while (scan_type.size) {
        plangate_text word = text_take_word(&scan_type);
        if (text_is_nocase(word, "full"))
            op->access = PLANGATE_ACCESS_FULL;
        else if (text_is_nocase(word, "unique"))
            op->access = PLANGATE_ACCESS_UNIQUE;
        else if (text_is_nocase(word, "mdam"))
            op->access = PLANGATE_ACCESS_MDAM;
        bool is_index = text_starts_nocase(word, "index");
        if (is_index || text_is_nocase(word, "table") || text_starts_nocase(word, "file_scan")) {
            read_object(op, scan_type, is_index);
            return;
        }
    }
}

/* Takes what follows the next `=`, up to the end of that column's bound. */
static plangate_text take_bound(plangate_text *key)
{
    text_take_until(key, '=');
    plangate_text bound = text_trim_start(text_head(*key, text_span(*key, '=')));
    while (text_take_nocase(&bound, "(") || text_take_nocase(&bound, "'"))
        continue;
    return bound;
}

static bool is_open_pair(plangate_text low, plangate_text high)
{
    /* Early SQL/MX prints the extremes of the column's type. */
    static const char *const extremes[][2] = {
        {"-32768)", "32767)"},
        {"0)", "65535)"},
        {"-2147483648)", "2147483647)"},
        {"0)", "4294967295)"},
        {"-9223372036854775808)", "9223372036854775807)"},
    };
    /* The system variables only share the rows out among ESPs. A descending key starts at <max>. */
    if ((text_starts_nocase(low, "<m") && text_starts_nocase(high, "<m")) ||
        (text_starts_nocase(low, "\\:_sys_HostVarLo") &&
         text_starts_nocase(high, "\\:_sys_HostVarHi")))
        return true;
    for (size_t i = 0; i < COUNT_OF(extremes); i++)
        if (text_starts_nocase(low, extremes[i][0]) && text_starts_nocase(high, extremes[i][1]))
            return true;
    return false;
}

bool neoview_keys_are_open(plangate_text begin_key, plangate_text end_key)
{
    if (!begin_key.size && !end_key.size)
        return true;
    do {
        if (!is_open_pair(take_bound(&begin_key), take_bound(&end_key)))
            return false;
    } while (text_has(begin_key, '=') && text_has(end_key, '='));
    return true;
}
