#include "plan/predicates.h"

#include "plan/names.h"

struct context {
    const plangate_plan *plan;
    const plangate_operator *scan; /* NULL if any column will do. */
};

bool is_column_of(const struct term *column, const plangate_operator *scan)
{
    if (!column->qualifier.size)
        return true;
    plangate_text name = text_bare_name(column->qualifier);
    if (name.size > 1 && name.data[0] == '`')
        name = (plangate_text){name.data + 1, name.size - 2};
    if (!scan->alias.size)
        return text_equal_nocase(name, text_bare_name(scan->table));
    return text_equal_nocase(name, scan->alias) || text_equal_nocase(name, alias_of(scan));
}

bool depends_only_on(const struct term *term, const plangate_operator *scan)
{
    for (const struct term *part = first_part(term); part <= term; part++)
        if (part->kind == TERM_PARAMETER || part->kind == TERM_SUBPLAN ||
            (part->kind == TERM_COLUMN && scan && !is_column_of(part, scan)))
            return false;
    return find_part(term, TERM_COLUMN);
}

static const struct term *own_column(struct context context, const struct term *term)
{
    for (const struct term *part = first_part(term); part <= term; part++)
        if (part->kind == TERM_COLUMN && (!context.scan || is_column_of(part, context.scan)))
            return part;
    return NULL;
}

/* Some engines number their tables in predicates, and nowhere else. A scan that uses no outer value
 * can only mean its own. */
static struct context context_for(const plangate_plan *plan, const plangate_operator *op,
                                  const plangate_operator *scan, const struct term *conjunct)
{
    struct context context = {plan, scan};
    if (op == scan && !(op->traits & PLANGATE_CORRELATED) && !own_column(context, conjunct))
        context.scan = NULL;
    return context;
}

static const struct term *without_casts(const struct term *term)
{
    while (term->kind == TERM_CAST)
        term = last_operand(term);
    return term;
}

/* As in "id::text" and "CAST(id AS text)". */
static bool statement_casts(const plangate_plan *plan, plangate_text column)
{
    struct sql_lexer lexer = {.dialect = &plan->engine->sql};
    bool in_cast = false;
    for (plangate_text sql = searchable_statement(plan); sql.size;) {
        struct sql_token token = sql_take(&lexer, &sql);
        in_cast = text_is_nocase(token.text, "cast") || (in_cast && token.text.data[0] != ')');
        if (token.kind != SQL_NAME ||
            !text_equal_nocase(text_bare_name(token.text), text_bare_name(column)))
            continue;
        plangate_text rest = text_skip(sql, " )");
        if (in_cast || text_starts_nocase(rest, "::"))
            return true;
    }
    return false;
}

/* A number or a UUID in quotes, which suggests that the column is no string. */
static bool is_quoted_id(const struct term *value)
{
    const size_t uuid_size = 36;
    plangate_text text = text_unquote(without_casts(value)->text);
    if (text.size == uuid_size && text_count(text, '-') == 4)
        return true;
    return text.size && text.data[0] != '0' && !text_skip(text, "0123456789").size;
}

static void set_subject(struct predicate *predicate, struct context context,
                        const struct term *subject, const struct term *value)
{
    const struct engine_predicates *engine = context.plan->engine->predicates;
    const struct term *column = own_column(context, subject);
    if (!column)
        return;
    if (subject->kind == TERM_CAST && last_operand(subject) == column && engine->is_implied_cast &&
        engine->is_implied_cast(subject->name) && !statement_casts(context.plan, column->name)) {
        predicate->is_doubtful =
            !searchable_statement(context.plan).size && value && is_quoted_id(value);
        subject = predicate->is_doubtful ? subject : column;
    }
    predicate->subject = subject->text;
    predicate->column = column->name;
    if (subject == column)
        return;
    /* A cast of a function's result matters less than the function. */
    const struct term *wrapper =
        without_casts(subject) == column ? subject : without_casts(subject);
    predicate->wrapper = wrapper->name.size           ? wrapper->name
                         : wrapper->kind == TERM_CAST ? TEXT("another type")
                                                      : TEXT("[]");
    predicate->wrapper_kind = wrapper->kind;
}

static enum predicate_form pattern_form(const struct term *pattern, bool minds_case)
{
    while (pattern->kind == TERM_CAST || text_is_nocase(pattern->name, "||") ||
           text_is_nocase(pattern->name, "escape")) {
        if (!last_operand(pattern))
            break;
        pattern = first_operand(pattern);
    }
    if (pattern->kind != TERM_CONSTANT)
        return FORM_OTHER;
    plangate_text text = text_after(pattern->text, text_span(pattern->text, '\'') + 1);
    if (text_starts_nocase(text, "%") || text_starts_nocase(text, "_"))
        return FORM_WILDCARD;
    return minds_case ? FORM_PREFIX : FORM_PATTERN;
}

static enum predicate_form form_of(plangate_text comparator, const struct term *value)
{
    static const struct {
        plangate_text comparator;
        enum predicate_form form;
    } forms[] = {
        {TEXT_OF("="), FORM_EQUALITY},     {TEXT_OF("is null"), FORM_FLAG},
        {TEXT_OF("is true"), FORM_FLAG},   {TEXT_OF("is false"), FORM_FLAG},
        {TEXT_OF("in"), FORM_LIST},        {TEXT_OF("<"), FORM_RANGE},
        {TEXT_OF("<="), FORM_RANGE},       {TEXT_OF(">"), FORM_RANGE},
        {TEXT_OF(">="), FORM_RANGE},       {TEXT_OF("between"), FORM_RANGE},
        {TEXT_OF("like"), FORM_PREFIX},    {TEXT_OF("~~"), FORM_PREFIX},
        {TEXT_OF("ilike"), FORM_WILDCARD}, {TEXT_OF("~~*"), FORM_WILDCARD},
        {TEXT_OF("~"), FORM_PATTERN},      {TEXT_OF("~*"), FORM_PATTERN},
        {TEXT_OF("@>"), FORM_CONTAINMENT}, {TEXT_OF("&&"), FORM_CONTAINMENT},
        {TEXT_OF("?"), FORM_CONTAINMENT},  {TEXT_OF("@@"), FORM_CONTAINMENT},
    };
    enum predicate_form form = FORM_OTHER;
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (text_equal_nocase(comparator, forms[i].comparator))
            form = forms[i].form;
    if (!value)
        return form == FORM_FLAG ? form : FORM_OTHER;
    if (value->kind == TERM_QUANTIFIER)
        return form == FORM_EQUALITY && text_is_nocase(value->name, "any") ? FORM_LIST : FORM_OTHER;
    return form == FORM_PREFIX || form == FORM_WILDCARD ? pattern_form(value, form == FORM_PREFIX)
                                                        : form;
}

static void read_operation(struct predicate *predicate, struct context context,
                           const struct term *operation)
{
    const struct term *subject = first_operand(operation);
    if (!subject)
        return;
    const struct term *value = last_operand(operation) == subject ? NULL : last_operand(operation);
    enum predicate_form form = form_of(operation->name, value);
    bool commutes = form == FORM_EQUALITY ||
                    (form == FORM_RANGE && !text_is_nocase(operation->name, "between"));
    if (value && commutes && !own_column(context, subject)) {
        const struct term *left = subject;
        subject = value;
        value = left;
    }
    bool is_row = (subject->kind == TERM_CALL && text_is_nocase(subject->name, "row")) ||
                  (subject->kind == TERM_OTHER && text_starts_nocase(subject->text, "(") &&
                   text_ends_nocase(subject->text, ")"));
    if (is_row || !depends_only_on(subject, context.scan))
        return;
    set_subject(predicate, context, subject, value);
    predicate->value = value ? value->text : NO_TEXT;
    if (!value || !own_column(context, value) ||
        (!context.scan && predicate->clause == CLAUSE_JOIN))
        predicate->form = form;
}

static void read_disjunction(struct predicate *predicate, struct context context,
                             const struct term *disjunction)
{
    bool is_list = true;
    for (const struct term *term = last_joined(disjunction, TERM_OR); term;
         term = last_joined(operand_before(disjunction, term), TERM_OR)) {
        const struct term *column = own_column(context, term);
        struct predicate side = {.form = FORM_OTHER};
        if (term->kind == TERM_OPERATION)
            read_operation(&side, context, term);
        is_list &= side.form <= FORM_LIST && !side.wrapper.size;
        if (column && !text_equal(column->name, predicate->column))
            predicate->other_column = column->name;
    }
    if (predicate->other_column.size) {
        predicate->form = FORM_DISJUNCTION;
    } else if (is_list) {
        predicate->form = FORM_LIST;
        predicate->subject = predicate->column;
    }
}

static struct predicate predicate_of(struct context context, enum clause clause,
                                     const struct term *term)
{
    const struct term *column = own_column(context, term);
    const struct term *negated = term->kind == TERM_NOT ? last_operand(term) : NULL;
    const struct term *subplan = negated ? find_part(negated, TERM_SUBPLAN) : NULL;
    struct predicate predicate = {
        .clause = clause, .form = FORM_OTHER, .column = column ? column->name : NO_TEXT};
    if (subplan && (negated == subplan || negated->kind == TERM_QUANTIFIER)) {
        predicate.form = FORM_NOT_IN;
        predicate.value = subplan->name;
    } else if (column && (term == column || negated == column)) {
        predicate.form = FORM_FLAG;
        predicate.subject = column->text;
    } else if (column && term->kind == TERM_OR) {
        read_disjunction(&predicate, context, term);
    } else if (column && term->kind == TERM_OPERATION) {
        read_operation(&predicate, context, term);
    }
    return predicate;
}

/* In a join, a column without a table is the scan's only if the other is known not to be. A scan
 * without an alias may have one that the plan does not print. */
static bool is_ambiguous(const struct term *condition, const plangate_operator *scan)
{
    for (const struct term *part = first_part(condition); part <= condition; part++)
        if (part->kind == TERM_COLUMN && !part->qualifier.size)
            return !scan->alias.size;
    return false;
}

static void add_predicate(struct predicates *list, struct predicate predicate)
{
    if (list->count < MAX_PREDICATES)
        list->items[list->count++] = predicate;
    else
        list->items[MAX_PREDICATES - 1] =
            (struct predicate){.clause = predicate.clause, .form = FORM_UNKNOWN};
}

bool has_unknown_predicates(const struct predicates *list)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i].form == FORM_UNKNOWN)
            return true;
    return false;
}

static void add_conjuncts(struct predicates *list, const plangate_plan *plan,
                          const plangate_operator *op, enum clause clause,
                          const plangate_operator *scan, const struct term *top)
{
    const struct term *conjuncts[SQL_MAX_TERMS];
    size_t count = 0;
    for (const struct term *term = last_joined(top, TERM_AND); term;
         term = last_joined(operand_before(top, term), TERM_AND))
        conjuncts[count++] = term;
    while (count--)
        if (!scan || op->kind != PLANGATE_KIND_JOIN || !is_ambiguous(conjuncts[count], scan))
            add_predicate(list, predicate_of(context_for(plan, op, scan, conjuncts[count]), clause,
                                             conjuncts[count]));
}

static void add_own_predicates(struct predicates *list, const plangate_plan *plan,
                               const plangate_operator *op, enum clause clauses,
                               const plangate_operator *scan)
{
    struct expression expression;
    for (uint32_t i = 0; i < op->token_count; i++) {
        enum clause clause = clause_of(plan, &op->tokens[i]) & clauses;
        plangate_text rest = op->tokens[i].value;
        while (clause && rest.size) {
            const struct term *top = expression_take(&expression, &plan->engine->sql, &rest);
            if (top)
                add_conjuncts(list, plan, op, clause, scan, top);
            else
                add_predicate(list, (struct predicate){.clause = clause, .form = FORM_UNKNOWN});
        }
    }
}

void add_predicates(struct predicates *list, const plangate_plan *plan, const plangate_operator *op,
                    enum clause clauses, const plangate_operator *scan)
{
    const struct node *filter = ((const struct node *)op)->filter;
    add_own_predicates(list, plan, op, clauses, scan);
    if (filter)
        add_own_predicates(list, plan, &filter->op, clauses, scan);
}
