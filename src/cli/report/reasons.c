#include "cli/report/reasons.h"

#include "base/number.h"
#include "cli/report/diff_status.h"
#include "cli/report/phrases.h"
#include "cli/report/terminal.h"

bool is_notable(const plangate_verdict *verdict)
{
    return verdict->outcome != PLANGATE_ADMIT || verdict->warning != PLANGATE_WARN_NONE ||
           verdict->stopped_by || verdict->worst != PLANGATE_ADMIT || verdict->may_outlive_cancel;
}

void add_verdict(struct buffer *out, const plangate_verdict *verdict)
{
    buffer_add(out, plangate_outcome_name(verdict->outcome));
    if (verdict->worst != verdict->outcome && verdict->worst != PLANGATE_ADMIT) {
        buffer_add(out, ", at worst ");
        buffer_add(out, plangate_outcome_name(verdict->worst));
    }
    if (verdict->warning != PLANGATE_WARN_NONE) {
        buffer_add(out, ", warning ");
        buffer_add(out, plangate_level_name(verdict->warning));
    }
}

static void add_value(struct buffer *out, const struct entry *entry,
                      const plangate_condition *condition)
{
    if (!tests_estimate(condition)) {
        add_plain(out, text_of_string(condition->text));
        buffer_add(out, " is ");
        buffer_add(out, plangate_result_name(plangate_condition_test(condition, entry->subject)));
        return;
    }
    buffer_add(out, plangate_operand_describe(condition->operand)->name);
    buffer_add(out, " is ");
    add_estimate(out, entry->plan, condition->operand,
                 plangate_plan_summary(entry->plan)->estimates[condition->operand]);
}

void add_comparison(struct buffer *out, const struct entry *entry,
                    const plangate_condition *condition)
{
    add_value(out, entry, condition);
    if (condition->test == PLANGATE_TEST_ESTIMATE) {
        plangate_text words = text_of_string(condition->text);
        text_take_keyword(&words, "CERTAIN");
        text_take_word(&words);
        buffer_add(out, " (rule: ");
        buffer_add_text(out, text_take_word(&words));
        buffer_add_char(out, ' ');
        buffer_add(out, number_format(condition->threshold).text);
        buffer_add_char(out, ')');
    }
}

struct reasons {
    struct buffer *out;
    struct page *page;
    const struct entry *entry;
    const char *indent;
    uint64_t unknown_operands; /* A bit for each that has been named. */
    const char *remedies[PLANGATE_OPERAND_COUNT + 3];
    size_t remedy_count;
};

static struct buffer *start_line(const struct reasons *reasons, size_t depth)
{
    buffer_add(reasons->out, reasons->indent);
    buffer_repeat(reasons->out, ' ', 2 * depth);
    return reasons->out;
}

/* Where the plan prints a smaller figure than the total that was just quoted, says what it is. */
static void add_printed_rows(struct buffer *out, const plangate_plan *plan,
                             const plangate_operator *op)
{
    const double rounding = 1.05;
    if (!(op->total_rows.value > rounding * op->rows) || !(op->rows > 0))
        return;
    const plangate_fragment *fragment = plangate_plan_fragment(plan, op->fragment);
    bool repeats = op->requests > rounding;
    bool is_shared = op->total_rows.value > rounding * op->rows * (repeats ? op->requests : 1);
    bool has_segments =
        text_contains_nocase(plangate_plan_operator(plan, fragment->top)->name, "motion");
    buffer_printf(out, " (the plan prints %s per %s%s%s)", number_format(op->rows).text,
                  repeats ? "request" : "", repeats && is_shared ? " and " : "",
                  !is_shared     ? ""
                  : has_segments ? "segment"
                                 : "process");
}

static void add_share(struct buffer *out, const plangate_plan *plan, plangate_operand operand,
                      uint32_t position)
{
    const plangate_operator *op = plangate_plan_operator(plan, position);
    plangate_estimate part = {op->own_cost, PLANGATE_EXACT};
    if (operand == PLANGATE_EST_TOTAL_TIME || operand == PLANGATE_EST_CPU_TIME ||
        operand == PLANGATE_EST_COST)
        operand = PLANGATE_EST_COST;
    else if (operand == PLANGATE_EST_TOTAL_MEMORY && position)
        part.value = op->memory_kb;
    else if (operand == PLANGATE_NUM_JOINS || operand == PLANGATE_NUM_FRAGMENTS ||
             plangate_operand_describe(operand)->is_flag ||
             !plangate_plan_source(plan, operand, position, &part))
        return;
    buffer_add(out, ": ");
    add_estimate(out, plan, operand, part);
    if (strcmp(unit_of(plan, operand), "rows") == 0 && part.value == op->total_rows.value)
        add_printed_rows(out, plan, op);
}

static void add_evidence(const struct reasons *reasons, const plangate_check *check,
                         uint32_t position)
{
    const plangate_plan *plan = reasons->entry->plan;
    plangate_finding finding = {0};
    do {
        if (!plangate_plan_next_finding(plan, &finding))
            return;
    } while (finding.check != check || finding.position != position);
    ADD_STRINGS(reasons->out, ": ", finding.message);
    char fix[PLANGATE_FIX_SIZE];
    if (plangate_finding_fix(plan, &finding, reasons->page->style->mask_literals, fix))
        buffer_add(reasons->out, "; fix: ");
    add_plain(reasons->out, text_of_string(fix));
}

static void add_placed_operator(const struct reasons *reasons, const plangate_operator *op)
{
    struct buffer *out = start_line(reasons, 2);
    add_line_number(out, reasons->entry->plan, op);
    add_operator(out, op);
}

/* Names the tables without statistics: by the compiler's warnings, or else by their scans. */
static void add_missing_statistics(const struct reasons *reasons)
{
    const plangate_plan *plan = reasons->entry->plan;
    const plangate_summary *summary = plangate_plan_summary(plan);
    const size_t longest = 200;
    size_t count = 0;
    for (uint32_t i = 0; i < summary->warning_count; i++)
        if (summary->warnings[i].missing_statistics && count++ < MAX_BLAMED) {
            plangate_text message = shown_message(reasons->page, summary->warnings[i].message);
            plangate_text sentence = text_head(message, text_find_nocase(message, ". "));
            add_sql(reasons->page, start_line(reasons, 2), plan, sentence, longest);
            buffer_add_char(reasons->out, '\n');
        }
    plangate_estimate part;
    for (uint32_t i = 0, warned = count > 0; i < summary->operator_count && !warned; i++)
        if (has_object(plangate_plan_operator(plan, i)) &&
            plangate_plan_source(plan, PLANGATE_UPDATE_STATS_WARNING, i, &part) &&
            count++ < MAX_BLAMED) {
            add_placed_operator(reasons, plangate_plan_operator(plan, i));
            buffer_add_char(reasons->out, '\n');
        }
    if (count > MAX_BLAMED)
        buffer_printf(start_line(reasons, 2), "and %zu more\n", count - MAX_BLAMED);
}

static void add_blame(const struct reasons *reasons, const plangate_condition *condition)
{
    const plangate_plan *plan = reasons->entry->plan;
    uint32_t positions[MAX_BLAMED];
    size_t count = plangate_condition_blame(condition, plan, positions, MAX_BLAMED);
    for (size_t i = 0; i < count && i < MAX_BLAMED; i++) {
        struct buffer *out = reasons->out;
        add_placed_operator(reasons, plangate_plan_operator(plan, positions[i]));
        if (tests_estimate(condition))
            add_share(out, plan, condition->operand, positions[i]);
        if (condition->check)
            add_evidence(reasons, condition->check, positions[i]);
        if (i + 1 == MAX_BLAMED && count > MAX_BLAMED) {
            buffer_add(out, "; and ");
            buffer_add_integer(out, count - MAX_BLAMED);
            buffer_add(out, " more");
        }
        buffer_add_char(out, '\n');
    }
}

static void add_cancel_reasons(const struct reasons *reasons, size_t depth)
{
    const plangate_summary *summary = plangate_plan_summary(reasons->entry->plan);
    for (uint32_t i = 0; i < summary->cancel_reason_count; i++) {
        add_plain(start_line(reasons, depth), text_of_string(summary->cancel_reasons[i]));
        buffer_add_char(reasons->out, '\n');
    }
}

static void add_baseline(struct buffer *out, const plangate_plan *baseline,
                         const plangate_condition *condition)
{
    if (!baseline || !tests_estimate(condition))
        return;
    buffer_add(out, "; in the baseline, ");
    add_estimate(out, baseline, condition->operand,
                 plangate_plan_summary(baseline)->estimates[condition->operand]);
}

static bool is_told_by_diff(const plangate_rule *rule, const plangate_condition *condition,
                            const plangate_diff *diff)
{
    if (condition->test == PLANGATE_TEST_NEW_STATEMENT)
        return rule->condition_count > 1 && !rule->any && !condition->negated;
    return tests_diff(condition) && diff;
}

static void add_diff(const struct reasons *reasons)
{
    const struct entry *entry = reasons->entry;
    add_failure(start_line(reasons, 1), reasons->page->style, entry->subject->diff, entry->plan);
    buffer_add_char(reasons->out, '\n');
}

static void add_true_rule(const struct reasons *reasons, const plangate_rule *rule,
                          plangate_result result)
{
    struct buffer *out = start_line(reasons, 0);
    add_plain(out, text_of_string(rule->name));
    buffer_add(out, " (");
    add_rule_effect(out, rule);
    buffer_add_char(out, ')');
    if (result != PLANGATE_RESULT_TRUE) {
        buffer_add(out, " is ");
        buffer_add(out, plangate_result_name(result));
    }
    const plangate_waiver *waiver = plangate_rule_waiver(rule, reasons->entry->subject);
    const char *comment = result == PLANGATE_RESULT_WAIVED ? waiver->comment : rule->comment;
    if (waiver && result != PLANGATE_RESULT_BASELINED)
        buffer_printf(out, "%s %s",
                      result == PLANGATE_RESULT_WAIVED ? " until" : ", whose waiver expired after",
                      waiver->until);
    buffer_add(out, comment ? ": " : "");
    add_plain(out, text_of_string(comment));
    buffer_add_char(out, '\n');
    for (uint32_t i = 0; i < rule->condition_count; i++) {
        const plangate_condition *condition = &rule->conditions[i];
        if (condition->test == PLANGATE_TEST_KNOWN && rule->condition_count > 1)
            continue;
        if (plangate_condition_test(condition, reasons->entry->subject) != PLANGATE_RESULT_TRUE)
            continue;
        if (is_told_by_diff(rule, condition, reasons->entry->subject->diff)) {
            if (condition->test != PLANGATE_TEST_NEW_STATEMENT)
                add_diff(reasons);
            continue;
        }
        add_comparison(start_line(reasons, 1), reasons->entry, condition);
        add_baseline(out, reasons->entry->subject->baseline, condition);
        buffer_add_char(out, '\n');
        if (condition->test == PLANGATE_TEST_NOT_CANCELLABLE)
            add_cancel_reasons(reasons, 2);
        else if (condition->test == PLANGATE_TEST_FLAG &&
                 condition->operand == PLANGATE_UPDATE_STATS_WARNING)
            add_missing_statistics(reasons);
        else
            add_blame(reasons, condition);
    }
}

static void note_remedy(struct reasons *reasons, const char *remedy)
{
    for (size_t i = 0; i < reasons->remedy_count; i++)
        if (reasons->remedies[i] == remedy)
            return;
    reasons->remedies[reasons->remedy_count++] = remedy;
}

static const char *remedy_for(const struct entry *entry, const plangate_condition *condition)
{
    const plangate_diff *diff = entry->subject->diff;
    if (condition->test == PLANGATE_TEST_REGRESSED && diff && diff->summary)
        return diff->summary;
    if (condition->test == PLANGATE_TEST_REGRESSED)
        return "the plan and its baseline have no estimate in common: dump both in one layout, "
               "with their estimates";
    if (condition->check)
        return "the plan lacks this finding's figures: it may need a run's actual rows, a fuller "
               "layout, or --table-sizes";
    return plangate_plan_remedy(entry->plan, tests_estimate(condition) ? condition->operand
                                                                       : PLANGATE_EST_CARDINALITY);
}

/* A plan without row estimates leaves many rules unknown, so each estimate is named only once. */
static void add_unknown_rule(struct reasons *reasons, const plangate_rule *rule)
{
    const struct entry *entry = reasons->entry;
    for (uint32_t i = 0; i < rule->condition_count; i++) {
        const plangate_condition *condition = &rule->conditions[i];
        uint64_t bit = tests_estimate(condition) ? 1ULL << condition->operand : 0;
        if ((reasons->unknown_operands & bit) ||
            plangate_condition_test(condition, entry->subject) != PLANGATE_RESULT_UNKNOWN)
            continue;
        reasons->unknown_operands |= bit;
        struct buffer *out = start_line(reasons, 0);
        add_plain(out, text_of_string(rule->name));
        buffer_add(out, " (");
        add_rule_effect(out, rule);
        buffer_add(out, ") cannot be decided: ");
        add_comparison(out, entry, condition);
        buffer_add_char(out, '\n');
        if (condition->test == PLANGATE_TEST_NOT_CANCELLABLE)
            add_cancel_reasons(reasons, 1);
        else
            note_remedy(reasons, remedy_for(entry, condition));
    }
}

void add_why_undecided(struct buffer *out, const struct entry *entry)
{
    const plangate_rule_list *rules = &entry->verdict->route.service->compilation;
    for (uint32_t i = 0; i < rules->count; i++) {
        bool is_open =
            entry->verdict->results[i] == PLANGATE_RESULT_UNKNOWN && rule_matters(entry, i);
        for (uint32_t j = 0; is_open && j < rules->items[i]->condition_count; j++) {
            const plangate_condition *condition = &rules->items[i]->conditions[j];
            if (plangate_condition_test(condition, entry->subject) != PLANGATE_RESULT_UNKNOWN)
                continue;
            add_value(out, entry, condition);
            if (condition->test == PLANGATE_TEST_NOT_CANCELLABLE)
                return;
            buffer_add(out, ": ");
            add_plain(out, text_of_string(remedy_for(entry, condition)));
            return;
        }
    }
    buffer_add(out, "no connection rule leads to a service with rules");
}

static void add_route(const struct reasons *reasons)
{
    const plangate_route *route = &reasons->entry->verdict->route;
    if (route->warning == PLANGATE_WARN_NONE)
        return;
    struct buffer *out = start_line(reasons, 0);
    if (route->fell_through) {
        buffer_add(out,
                   "NO MATCHING CONNECTION RULES (WARN-LOW): the plan goes to HP_DEFAULT_SERVICE");
        buffer_add(out, route->service->compilation.count ? "\n" : ", which has no rules\n");
        return;
    }
    add_plain(out, text_of_string(route->rule->name));
    buffer_add(out, " (WARN-LOW): the connection rule that chose the service\n");
}

static void add_rule(struct reasons *reasons, uint32_t position)
{
    const plangate_verdict *verdict = reasons->entry->verdict;
    const plangate_rule *rule = verdict->route.service->compilation.items[position];
    if (verdict->results[position] == PLANGATE_RESULT_UNKNOWN)
        add_unknown_rule(reasons, rule);
    else
        add_true_rule(reasons, rule, verdict->results[position]);
}

static void add_remedies(const struct reasons *reasons)
{
    for (size_t i = 0; i < reasons->remedy_count; i++) {
        struct buffer *out = start_line(reasons, 0);
        buffer_add(out, "help: ");
        add_plain(out, text_of_string(reasons->remedies[i]));
        buffer_add_char(out, '\n');
    }
}

void add_reasons_of_rule(struct page *page, const struct entry *entry, uint32_t position)
{
    struct reasons reasons = {&page->words, page, entry, .indent = ""};
    add_rule(&reasons, position);
    add_remedies(&reasons);
}

void add_reasons(struct page *page, const struct entry *entry, const char *indent)
{
    struct reasons reasons = {&page->words, page, entry, .indent = indent};
    const plangate_route *route = &entry->verdict->route;
    add_route(&reasons);
    if (route->fell_through && !route->service->compilation.count)
        note_remedy(&reasons, NAME_THE_CLIENT);
    for (uint32_t i = 0; i < route->service->compilation.count; i++)
        if (rule_matters(entry, i))
            add_rule(&reasons, i);
    if (entry->verdict->may_outlive_cancel) {
        bool is_certain =
            plangate_plan_summary(entry->plan)->cancelling == PLANGATE_NOT_CANCELLABLE;
        buffer_printf(
            start_line(&reasons, 0),
            "warning: the service's CANCEL rule or time-out %s stop this plan at a remote source\n",
            is_certain ? "could not" : "might not");
        add_cancel_reasons(&reasons, 1);
    }
    add_remedies(&reasons);
}
