/* The values that an engine passes into a subquery or a remote statement. */
#ifndef ENGINES_BINDS_H
#define ENGINES_BINDS_H

#include "sql/tokens.h"

/* Whether a variable such as :B1 stands outside the literals. `prefix` is what precedes its
 * number. */
static inline bool has_numbered_bind(const struct sql_dialect *dialect, plangate_text sql,
                                     const char *prefix)
{
    if (!text_has(sql, ':'))
        return false;
    for (struct sql_lexer lexer = {.dialect = dialect}; sql.size; sql_take(&lexer, &sql))
        if (sql.data[0] == ':' && text_starts_nocase(sql, prefix) && sql.size > strlen(prefix) &&
            is_digit(sql.data[strlen(prefix)]))
            return true;
    return false;
}

#endif
