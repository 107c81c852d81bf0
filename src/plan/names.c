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

plangate_text without_counter(plangate_text alias)
{
    plangate_text stem = without_end_digits(alias);
    return stem.size < alias.size && text_take_end_nocase(&stem, "_") ? stem : alias;
}

plangate_text alias_of(const plangate_operator *op)
{
    plangate_text table = text_bare_name(op->table);
    plangate_text alias = without_counter(op->alias);
    return text_equal_nocase(alias, table) || text_equal_nocase(op->alias, table) ? NO_TEXT : alias;
}
