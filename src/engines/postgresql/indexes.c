/* CREATE INDEX, as PostgreSQL takes it. */
#include "engines/postgresql/reader.h"
#include "findings/index_design.h"
#include "plan/names.h"

static bool is_reserved(plangate_text name)
{
    return is_among_words(
        name,
        TEXT("all analyse analyze and any array as asc asymmetric authorization binary both case "
             "cast check collate collation column concurrently constraint create cross "
             "current_catalog current_date current_role current_schema current_time "
             "current_timestamp current_user default deferrable desc distinct do else end except "
             "false fetch for foreign freeze from full grant group having ilike in initially inner "
             "intersect into is isnull join lateral leading left like limit localtime "
             "localtimestamp natural not notnull null offset on only or order outer overlaps "
             "placing primary references returning right select session_user similar some "
             "symmetric system_user table tablesample then to trailing true union unique user "
             "using variadic verbose when where window with"));
}

/* The reader has dropped the quotes of a table's name. */
static void add_name(struct phrase *sql, plangate_text name)
{
    bool is_plain = name.size && !is_digit(name.data[0]) && !is_reserved(name);
    for (size_t i = 0; i < name.size; i++) {
        char c = name.data[i];
        is_plain &= (c >= 'a' && c <= 'z') || is_digit(c) || c == '_';
    }
    if (is_plain)
        phrase_add_text(sql, name);
    else
        phrase_add_quoted(sql, name);
}

static bool statement_names(const plangate_plan *plan, plangate_text table)
{
    struct sql_lexer lexer = {.dialect = &postgresql_engine.sql};
    for (plangate_text sql = searchable_statement(plan); sql.size;) {
        struct sql_token token = sql_take(&lexer, &sql);
        if (token.kind == SQL_NAME && text_equal_nocase(text_bare_name(token.text), table))
            return true;
    }
    return false;
}

/* A partition's table is a guess from names, which the alias or the statement must bear out. An
 * index on the partition itself is never wrong. */
static plangate_text certain_parent(const plangate_plan *plan, const plangate_operator *scan)
{
    plangate_text parent = parent_table_of(plan, scan);
    plangate_text name = text_bare_name(scan->table);
    if (!scan->alias.size)
        return text_starts_nocase(name, "_hyper_") ? parent : NO_TEXT;
    if (!statement_names(plan, name) && statement_names(plan, parent))
        return parent;
    bool is_numbered = without_counter(scan->alias).size < scan->alias.size;
    return is_numbered && text_equal(parent, alias_of(scan)) && !statement_names(plan, name)
               ? parent
               : NO_TEXT;
}

/* Only VERBOSE prints the schema, but its other lines are often trimmed away. So a dot is part of
 * the name where the statement says so. An index on a partitioned table is made on all its
 * partitions. */
static void add_table(struct phrase *sql, const plangate_plan *plan, const plangate_operator *scan)
{
    plangate_text name = scan->table;
    plangate_text parent = certain_parent(plan, scan);
    bool is_chunk = text_starts_nocase(text_bare_name(name), "_hyper_");
    if (text_has(name, '.') &&
        (plangate_operator_token(scan, "Output") || !statement_names(plan, name))) {
        plangate_text schema = text_take_until(&name, '.');
        if (!is_chunk || !parent.size) {
            add_name(sql, schema);
            phrase_add(sql, ".");
        }
    }
    add_name(sql, parent.size ? parent : name);
}

/* An index takes only immutable functions. Those of a time are not, if it has a time zone; and a
 * plan shows that only by the type of the value that the result is compared with. */
static bool is_immutable(const struct index_key *key)
{
    struct expression expression;
    plangate_text text = key->subject;
    const struct term *top = expression_take(&expression, &postgresql_engine.sql, &text);
    if (!top)
        return false;
    for (const struct term *term = first_part(top); term <= top; term++) {
        plangate_text name = term->name;
        if (term->kind == TERM_CAST && last_operand(term)->kind != TERM_CONSTANT &&
            (text_starts_nocase(name, "date") || text_starts_nocase(name, "time")))
            return false;
        if (term->kind == TERM_CALL &&
            (is_among_words(name, TEXT("age array_to_string concat concat_ws date date_part "
                                       "extract format now random to_char to_date to_timestamp "
                                       "unaccent")) ||
             (text_is_nocase(name, "to_tsvector") && first_operand(term) == last_operand(term))))
            return false;
        if ((text_is_nocase(name, "date_trunc") || text_is_nocase(name, "interval")) &&
            !text_ends_nocase(key->value, "without time zone"))
            return false;
    }
    return true;
}

/* GIN has operators for these types. Ranges and shapes need other kinds of index. */
static bool suits_gin(const struct index_key *key)
{
    return text_ends_nocase(key->value, "[]") || text_ends_nocase(key->value, "jsonb") ||
           text_ends_nocase(key->value, "::text") || text_contains_nocase(key->value, "tsquery");
}

/* An index on the distance from one vector would serve no other. */
static bool is_distance(const struct index_key *key)
{
    return text_contains_nocase(key->subject, " <=> ") ||
           text_contains_nocase(key->subject, " <-> ") ||
           text_contains_nocase(key->subject, " <#> ") ||
           text_contains_nocase(key->subject, " <+> ");
}

static bool write_index(const plangate_plan *plan, const plangate_operator *scan,
                        const struct index_design *design, struct phrase *sql)
{
    const struct index_key *first = &design->keys[0];
    bool is_pattern = first->form == FORM_WILDCARD || first->form == FORM_PATTERN;
    bool is_containment = first->form == FORM_CONTAINMENT;
    /* An extension's own storage, such as a compressed chunk, has its own ways to search. */
    if ((is_containment && !suits_gin(first)) || text_starts_nocase(scan->name, "custom scan"))
        return false;
    phrase_add(sql, is_pattern ? "CREATE EXTENSION IF NOT EXISTS pg_trgm; " : "");
    phrase_add(sql, "CREATE INDEX ON ");
    add_table(sql, plan, scan);
    phrase_add(sql, is_pattern || is_containment ? " USING gin (" : " (");
    for (uint32_t i = 0; i < design->count; i++) {
        const struct index_key *key = &design->keys[i];
        if (is_among_words(key->column, TEXT("ctid xmin xmax cmin cmax tableoid *")) ||
            (key->is_expression && (!is_immutable(key) || is_distance(key))))
            return false;
        phrase_add(sql, i ? ", " : "");
        add_index_key(sql, plan, key);
        if (is_pattern)
            phrase_add(sql, " gin_trgm_ops");
        else if (key->form == FORM_PREFIX)
            phrase_add(sql, text_ends_nocase(key->value, "bpchar") ? " bpchar_pattern_ops"
                                                                   : " text_pattern_ops");
        add_index_direction(sql, key);
    }
    phrase_add(sql, ");");
    return true;
}

/* A varchar has no operators of its own, so plans show it cast to text. */
static bool is_implied_cast(plangate_text type)
{
    return text_is_nocase(type, "text") || text_is_nocase(type, "bpchar");
}

const struct engine_predicates postgresql_predicates = {postgresql_clause_of, is_implied_cast,
                                                        write_index};
