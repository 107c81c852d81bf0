/* Checks on the plan as a whole, and on what its estimates are worth. */
#include "findings/check.h"
#include "findings/index_design.h"

/* Where each warning is the name of a table, as many of them as fit. */
static void propose_statistics(const struct target *target)
{
    const plangate_summary *summary = &target->plan->summary;
    struct phrase sql = phrase_in(target->remedy->fix, sizeof target->remedy->fix);
    for (uint32_t i = 0; i < summary->warning_count; i++) {
        size_t whole = sql.size;
        plangate_text table = summary->warnings[i].message;
        phrase_add(&sql, i ? " " : "");
        phrase_add(&sql, target->plan->engine->statistics_command);
        phrase_add(&sql, " ");
        phrase_add_text(&sql, table);
        phrase_add(&sql, ";");
        if (sql.is_altered || !is_plain_name(table)) {
            target->remedy->fix[whole] = '\0';
            return;
        }
    }
}

/* The first name with a dot in it, as a warning has for its table, or for a column or an index. */
static plangate_text qualified_name_in(const plangate_plan *plan, plangate_text words)
{
    struct sql_lexer lexer = {.dialect = &plan->engine->sql};
    for (const char *start = NULL, *end = NULL; words.size;) {
        struct sql_token token = sql_take(&lexer, &words);
        if (token.kind != SQL_NAME)
            continue;
        bool goes_on = end && token.text.data == end + 1 && *end == '.';
        start = goes_on ? start : token.text.data;
        end = text_end(token.text);
        if (goes_on && !(words.size > 1 && words.data[0] == '.' && !is_space(words.data[1])))
            return text_between(start, end);
    }
    return NO_TEXT;
}

/* Adds a name to a list that ends the phrase and starts at `start`, unless it is there or
 * does not fit. */
static void add_once(struct phrase *words, size_t start, const char *opening, plangate_text name)
{
    plangate_text listed =
        text_after((plangate_text){words->text, words->size}, start + strlen(opening));
    while (listed.size)
        if (text_equal(text_trim_start(text_take_until(&listed, ',')), name))
            return;
    if (!name.size)
        return;
    size_t whole = words->size;
    phrase_add(words, whole == start ? opening : ", ");
    phrase_add_text(words, name);
    if (words->is_full)
        words->text[whole] = '\0';
}

/* Without warnings, the plan does not say which of its tables it is. */
static void name_tables(const struct target *target)
{
    const plangate_plan *plan = target->plan;
    struct phrase words = evidence_of(target);
    size_t start = words.size;
    for (uint32_t i = 0; i < plan->summary.warning_count && !words.is_full; i++)
        if (plan->summary.warnings[i].missing_statistics)
            add_once(&words, start, ", for ",
                     qualified_name_in(plan, plan->summary.warnings[i].message));
    if (words.size > start)
        return;
    for (uint32_t i = 0; i < plan->summary.operator_count && !words.is_full; i++)
        add_once(&words, start, "; it uses ", plan->nodes[i]->op.table);
}

static plangate_result missing_statistics(const struct target *target)
{
    plangate_result result = reaches(target->plan->estimates[PLANGATE_UPDATE_STATS_WARNING], 1);
    if (target->remedy && target->plan->engine->statistics_command)
        propose_statistics(target);
    if (result != PLANGATE_RESULT_TRUE || !target->finding)
        return result;
    unsigned warnings = 0;
    for (uint32_t i = 0; i < target->plan->summary.warning_count; i++)
        warnings += target->plan->summary.warnings[i].missing_statistics;
    if (warnings)
        write_evidence(target->finding, "the compiler gave %u warning%s of missing statistics",
                       warnings, warnings == 1 ? "" : "s");
    else
        write_evidence(target->finding, "the plan shows signs of tables without statistics");
    name_tables(target);
    return result;
}

static plangate_result serial_plan(const struct target *target)
{
    const plangate_plan *plan = target->plan;
    plangate_result busy = PLANGATE_RESULT_FALSE;
    double most = 0;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        if (plan->nodes[i]->op.fragment == 0) {
            plangate_estimate rows = rows_of(plan, plan->nodes[i]);
            busy = result_or(busy, reaches(rows, HUGE_ROWS));
            most = fmax(most, round(rows.value));
        }
    }
    plangate_result result =
        result_and(busy, result_not(reaches(plan->estimates[PLANGATE_NUM_ESPS], 1)));
    return CONCLUDE(target, result, "one process handles %s rows", FIGURE(most));
}

static plangate_result too_many_esps(const struct target *target)
{
    const double most = 500;
    const plangate_estimate *estimates = target->plan->estimates;
    plangate_result result = reaches(estimates[PLANGATE_NUM_ESPS], most);
    return CONCLUDE(target, result, "the plan needs %s parallel instances, up to %s to a fragment",
                    FIGURE(estimates[PLANGATE_NUM_ESPS].value),
                    FIGURE(estimates[PLANGATE_MAX_DOP].value));
}

static plangate_result forced_shape(const struct target *target)
{
    plangate_estimate peak = target->plan->estimates[PLANGATE_EST_PEAK_ROWS];
    plangate_result result =
        result_and(result_of(target->op->traits & PLANGATE_STEERED), reaches(peak, MANY_ROWS));
    return CONCLUDE(target, result, "a plan of up to %s rows has a shape that was set by hand",
                    FIGURE(peak.value));
}

static bool may_be_far_larger(const plangate_operator *op)
{
    return op->max_rows >= 10 * HUGE_ROWS &&
           op->max_rows >= 1000 * fmax(1, op->rows * op->requests);
}

static plangate_result uncertain_estimate(const struct target *target)
{
    const plangate_operator *op = target->op;
    bool starts_here = may_be_far_larger(op);
    FOR_EACH_CHILD (child, target->plan, target->node->position)
        starts_here &= !may_be_far_larger(&target->plan->nodes[child]->op);
    return CONCLUDE(target, result_of(starts_here), "the estimate is %s, but there may be %s",
                    ROWS(op->rows * op->requests), FIGURE(op->max_rows));
}

static plangate_result disabled_node(const struct target *target)
{
    return CONCLUDE(target, result_of(target->op->traits & PLANGATE_DISABLED),
                    "a setting forbids this operator, but the planner found no other way");
}

// clang-format off
const struct check plan_checks[] = {
    {{"missing-statistics", PLANGATE_WARNING, "The compiler lacked statistics",
      "update the statistics first: every other estimate depends on them"},
     WHOLE_PLAN, missing_statistics},
    {{"serial-plan", PLANGATE_NOTE, "A big plan runs in one process",
      "allow parallel execution, or look for the function or setting that prevents it"},
     WHOLE_PLAN, serial_plan},
    {{"too-many-esps", PLANGATE_WARNING, "The plan needs very many processes",
      "lower the degree of parallelism, or split the statement"},
     WHOLE_PLAN, too_many_esps},
    {{"forced-shape", PLANGATE_NOTE, "The shape was forced by hand",
      "check that the forced shape still beats the optimizer's own"},
     WHOLE_PLAN, forced_shape},
    {{"uncertain-estimate", PLANGATE_NOTE, "The optimizer's upper bound is far above its estimate",
      "gather statistics on the columns in this operator's predicates"},
     ANY_KIND, uncertain_estimate},
    {{"disabled-node", PLANGATE_WARNING, "A disabled operator is used",
      "reset the setting, or add the index that would give the planner a choice"},
     ANY_KIND, disabled_node},
    {{0}, 0, NULL},
};
// clang-format on
