/* Which tokens hold predicates, and CREATE INDEX as Oracle takes it. */
#include "engines/oracle/reader.h"
#include "findings/index_design.h"

/* A join's "access" is its condition, and a scan's is its key. Storage and in-memory predicates
 * repeat the filter. */
static enum clause clause_in(const plangate_token *token)
{
    if (text_is_nocase(token->key, "access"))
        return text_starts_nocase(token->value, "(:Z>=:Z") ? CLAUSE_NONE : CLAUSE_KEY | CLAUSE_JOIN;
    return text_is_nocase(token->key, "filter") ? CLAUSE_FILTER : CLAUSE_NONE;
}

/* The conversions that the optimizer adds by itself cannot be written in an index. */
static bool can_be_indexed(const struct index_key *key)
{
    return key->form <= FORM_PREFIX && !text_contains_nocase(key->subject, "INTERNAL_FUNCTION") &&
           !text_contains_nocase(key->subject, "SYS_OP_") && !text_has(key->subject, '@');
}

static bool write_index(const plangate_plan *plan, const plangate_operator *scan,
                        const struct index_design *design, struct phrase *sql)
{
    if (text_has(scan->table, '"') || text_starts_nocase(scan->table, "SYS_TEMP_") ||
        text_starts_nocase(scan->table, "X$"))
        return false;
    phrase_add(sql, "CREATE INDEX \"");
    phrase_add_text(sql, scan->table);
    for (uint32_t i = 0; i < design->count; i++) {
        if (!can_be_indexed(&design->keys[i]))
            return false;
        phrase_add(sql, "_");
        phrase_add_text(sql, text_unquote(design->keys[i].column));
    }
    phrase_add(sql, "_IX\" ON ");
    phrase_add_quoted(sql, scan->table);
    for (uint32_t i = 0; i < design->count; i++) {
        phrase_add(sql, i ? ", " : " (");
        add_index_key(sql, plan, &design->keys[i]);
    }
    phrase_add(sql, ");");
    return true;
}

const struct engine_predicates oracle_predicates = {.clause_of = clause_in,
                                                    .write_index = write_index};
