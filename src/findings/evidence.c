#include "findings/evidence.h"

#include "findings/search.h"
#include "plan/names.h"

#include <stdarg.h>
#include <stdio.h>

bool write_evidence(plangate_finding *finding, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(finding->message, sizeof finding->message, format, arguments);
    va_end(arguments);
    return size > 0;
}

struct row_count row_count_of(double rows)
{
    struct row_count count;
    (void)snprintf(count.text, sizeof count.text, "%s row%s", FIGURE(round(rows)),
                   round(rows) == 1 ? "" : "s");
    return count;
}

void add_column(struct phrase *words, const plangate_operator *scan, plangate_text column)
{
    phrase_add_text(words, table_name(scan));
    phrase_add(words, table_name(scan).size ? "." : "");
    phrase_add_text(words, column);
}

void name_columns(const struct target *target, const char *opening, plangate_text list)
{
    const struct node *scan = scan_under(target->plan, target->node);
    struct phrase words = evidence_of(target);
    struct expression expression;
    while (list.size && !words.is_full) {
        const struct term *top = expression_take(&expression, &target->plan->engine->sql, &list);
        for (const struct term *term = top ? first_part(top) : NULL; top && term <= top; term++) {
            if (term->kind != TERM_COLUMN)
                continue;
            phrase_add(&words, opening);
            opening = ", ";
            if (scan && is_column_of(term, &scan->op) &&
                !parent_table_of(target->plan, &scan->op).size)
                add_column(&words, &scan->op, term->name);
            else
                phrase_add_text(&words, term->text);
        }
    }
}

static bool is_searched(const struct predicate *predicate)
{
    return predicate->column.size && predicate->clause != CLAUSE_KEY;
}

/* A long list is cut short, so the columns that an index could serve come first. */
static bool precedes(const struct predicate *a, const struct predicate *b)
{
    bool is_servable = a->form < FORM_OTHER;
    return is_servable == (b->form < FORM_OTHER) ? a < b : is_servable;
}

static bool is_first_on_its_column(const struct predicates *predicates,
                                   const struct predicate *predicate)
{
    for (uint32_t i = 0; i < predicates->count; i++) {
        const struct predicate *other = &predicates->items[i];
        if (is_searched(other) && precedes(other, predicate) &&
            text_equal(other->column, predicate->column))
            return false;
    }
    return is_searched(predicate);
}

void add_searched_columns(struct phrase *words, plangate_text table,
                          const struct predicates *predicates)
{
    bool is_first = true;
    phrase_add_text(words, table);
    for (int is_servable = 1; is_servable >= 0; is_servable--)
        for (uint32_t i = 0; i < predicates->count; i++) {
            const struct predicate *predicate = &predicates->items[i];
            if ((predicate->form < FORM_OTHER) != is_servable ||
                !is_first_on_its_column(predicates, predicate))
                continue;
            phrase_add(words, is_first ? " (" : ", ");
            phrase_add_text(words, predicate->column);
            is_first = false;
        }
    phrase_add(words, is_first ? "" : ")");
}

void describe_cause(struct phrase *words, const plangate_operator *scan,
                    const struct predicate *predicate)
{
    switch (cause_in(predicate)) {
    case CAUSE_WILDCARD:
        phrase_add(words, "the pattern for ");
        add_column(words, scan, predicate->column);
        phrase_add(words, " starts with a wildcard, which an ordered index cannot serve");
        break;
    case CAUSE_DISJUNCTION:
        phrase_add(words, "an OR spans ");
        add_column(words, scan, predicate->column);
        phrase_add(words, " and ");
        phrase_add_text(words, predicate->other_column);
        phrase_add(words, ", so no one index can serve it");
        break;
    default:
        phrase_add(words, predicate->wrapper_kind == TERM_CAST   ? "a cast to "
                          : predicate->wrapper_kind == TERM_CALL ? "the function "
                                                                 : "the operator ");
        phrase_add_text(words, predicate->wrapper);
        phrase_add(words, " hides ");
        add_column(words, scan, predicate->column);
        phrase_add(words, " from any index on that column");
        phrase_add(words, predicate->is_doubtful ? ", unless it is a string" : "");
    }
}
