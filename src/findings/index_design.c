#include "findings/index_design.h"

struct index_key key_for(const struct predicate *predicate)
{
    return (struct index_key){.subject = predicate->subject,
                              .column = predicate->column,
                              .value = predicate->value,
                              .form = predicate->form,
                              .is_expression = predicate->wrapper.size};
}

static bool is_same_key(const struct index_key *a, const struct index_key *b)
{
    return a->is_expression == b->is_expression &&
           (a->is_expression ? text_equal(a->subject, b->subject)
                             : text_equal(a->column, b->column));
}

static bool add_key(struct index_design *design, struct index_key key)
{
    for (uint32_t i = 0; i < design->count; i++)
        if (is_same_key(&design->keys[i], &key))
            return false;
    if (design->count == MAX_INDEX_KEYS)
        return false;
    design->keys[design->count++] = key;
    return true;
}

/* Adds up to `most` keys of one form. Returns whether one is for a predicate that is no key yet. */
static bool add_keys(struct index_design *design, const struct predicates *predicates,
                     enum predicate_form form, uint32_t most)
{
    bool is_new = false;
    for (uint32_t i = 0; i < predicates->count && most; i++) {
        const struct predicate *predicate = &predicates->items[i];
        if (predicate->form != form || !add_key(design, key_for(predicate)))
            continue;
        is_new |= predicate->clause != CLAUSE_KEY;
        most--;
    }
    return is_new;
}

bool design_for_search(struct index_design *design, const struct predicates *predicates)
{
    bool is_new = false;
    design->count = 0;
    if (has_unknown_predicates(predicates))
        return false;
    for (enum predicate_form form = FORM_EQUALITY; form < FORM_RANGE; form++)
        is_new |= add_keys(design, predicates, form, MAX_INDEX_KEYS - 1 - design->count);
    /* The keys after a range cannot narrow the search. */
    is_new |=
        add_keys(design, predicates, FORM_PREFIX, 1) || add_keys(design, predicates, FORM_RANGE, 1);
    for (enum predicate_form form = FORM_WILDCARD; form <= FORM_CONTAINMENT && !is_new; form++) {
        design->count = 0;
        is_new = add_keys(design, predicates, form, 1);
    }
    return is_new;
}

bool design_for_order(struct index_design *design, const struct predicates *predicates,
                      const plangate_plan *plan, const plangate_operator *scan, plangate_text order)
{
    design->count = 0;
    if (has_unknown_predicates(predicates))
        return false;
    /* After a list of values, the rows would no longer come in order. */
    for (enum predicate_form form = FORM_EQUALITY; form < FORM_LIST; form++)
        add_keys(design, predicates, form, MAX_INDEX_KEYS - 2 - design->count);
    uint32_t equalities = design->count;
    struct expression expression;
    while (order.size) {
        const struct term *top = expression_take(&expression, &plan->engine->sql, &order);
        const struct term *key = top && top->kind == TERM_ORDERING ? last_operand(top) : top;
        /* A distance from some value needs another kind of index, and differs with each query. */
        if (!key || !depends_only_on(key, scan) ||
            (key->kind == TERM_OPERATION && text_starts_nocase(key->name, "<")) ||
            (key != top && text_starts_nocase(top->name, "using")))
            return false;
        add_key(design, (struct index_key){.subject = key->text,
                                           .column = find_part(key, TERM_COLUMN)->name,
                                           .direction = key == top ? NO_TEXT : top->name,
                                           .form = FORM_RANGE,
                                           .is_expression = key->kind != TERM_COLUMN});
    }
    return design->count > equalities;
}

void add_index_key(struct phrase *sql, const plangate_plan *plan, const struct index_key *key)
{
    struct expression expression;
    plangate_text text = key->subject;
    const struct term *top =
        key->is_expression ? expression_take(&expression, &plan->engine->sql, &text) : NULL;
    if (!top) {
        phrase_add_text(sql, key->column);
        return;
    }
    bool needs_brackets = top->kind != TERM_CALL;
    const char *done = key->subject.data;
    phrase_add(sql, needs_brackets ? "(" : "");
    for (const struct term *term = first_part(top); term <= top; term++) {
        if (term->kind != TERM_COLUMN)
            continue;
        phrase_add_text(sql, text_between(done, term->text.data));
        done = term->name.data;
    }
    phrase_add_text(sql, text_between(done, text_end(key->subject)));
    phrase_add(sql, needs_brackets ? ")" : "");
}

void add_index_direction(struct phrase *sql, const struct index_key *key)
{
    phrase_add(sql, key->direction.size ? " " : "");
    phrase_add_text(sql, key->direction);
}

bool is_plain_name(plangate_text name)
{
    for (size_t i = 0; i < name.size; i++)
        if (!is_name_char(name.data[i]) && name.data[i] != '.')
            return false;
    return name.size;
}

bool write_named_index(const plangate_plan *plan, const plangate_operator *scan,
                       const struct index_design *design, struct phrase *sql)
{
    if (!is_plain_name(scan->table))
        return false;
    phrase_add(sql, "CREATE INDEX ");
    phrase_add_text(sql, text_bare_name(scan->table));
    for (uint32_t i = 0; i < design->count; i++) {
        const struct index_key *key = &design->keys[i];
        if (key->is_expression || key->form > FORM_PREFIX || !is_plain_name(key->column))
            return false;
        phrase_add(sql, "_");
        phrase_add_text(sql, key->column);
    }
    phrase_add(sql, "_IX ON ");
    phrase_add_text(sql, scan->table);
    for (uint32_t i = 0; i < design->count; i++) {
        phrase_add(sql, i ? ", " : " (");
        add_index_key(sql, plan, &design->keys[i]);
        add_index_direction(sql, &design->keys[i]);
    }
    phrase_add(sql, ");");
    return true;
}
