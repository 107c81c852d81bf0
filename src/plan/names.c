#include "plan/names.h"

plangate_text suffix_after(plangate_text name, plangate_text stem)
{
    return stem.size && text_equal_nocase(text_head(name, stem.size), stem)
               ? text_after(name, stem.size)
               : NO_TEXT;
}

plangate_text without_end_digits(plangate_text name)
{
    while (name.size && is_digit(name.data[name.size - 1]))
        name.size--;
    return name;
}

plangate_text alias_of(const plangate_operator *op)
{
    plangate_text table = text_bare_name(op->table);
    plangate_text alias = without_end_digits(op->alias);
    if (alias.size == op->alias.size || !text_take_end_nocase(&alias, "_"))
        alias = op->alias;
    return text_equal_nocase(alias, table) || text_equal_nocase(op->alias, table) ? NO_TEXT : alias;
}
