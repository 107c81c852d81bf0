/* Which tokens hold predicates, and CREATE INDEX as MySQL and MariaDB take it. */
#include "engines/aliases.h"
#include "engines/mysql/reader.h"
#include "findings/index_design.h"

static enum clause clause_in(const plangate_token *token)
{
    plangate_text key = token->key;
    if (text_is_nocase(key, "condition") || text_is_nocase(key, "index condition"))
        return CLAUSE_FILTER;
    if (text_is_nocase(key, "join condition") || text_is_nocase(key, "extra conditions"))
        return CLAUSE_JOIN;
    return text_is_nocase(key, "key")        ? CLAUSE_KEY
           : text_is_nocase(key, "sort key") ? CLAUSE_ORDER
                                             : CLAUSE_NONE;
}

/* Any name may be a reserved word, so each is quoted. */
static void add_name(struct phrase *sql, plangate_text name)
{
    phrase_add(sql, "`");
    phrase_add_text(sql, without_backticks(name));
    phrase_add(sql, "`");
}

/* MariaDB has no index on an expression, and a plan does not always say which server it is from. */
static bool write_index(const plangate_plan *plan, const plangate_operator *scan,
                        const struct index_design *design, struct phrase *sql)
{
    (void)plan;
    if (!scan->table.size || text_has(scan->table, '`') || (scan->traits & PLANGATE_NAME_CUT))
        return false;
    phrase_add(sql, "ALTER TABLE ");
    add_name(sql, scan->table);
    for (uint32_t i = 0; i < design->count; i++) {
        const struct index_key *key = &design->keys[i];
        if (key->is_expression || key->form > FORM_PREFIX)
            return false;
        phrase_add(sql, i ? ", " : " ADD INDEX (");
        add_name(sql, key->column);
        add_index_direction(sql, key);
    }
    phrase_add(sql, ");");
    return true;
}

const struct engine_predicates mysql_predicates = {.clause_of = clause_in,
                                                   .write_index = write_index};
