#include "cli/report/diff_status.h"

#include "cli/report/phrases.h"
#include "cli/report/terminal.h"

enum {
    MAX_OF_A_KIND = 5
};

static struct cause *cause_named(struct causes *causes, const char *words)
{
    struct cause *cause;
    HASH_FIND_STR(causes->first, words, cause);
    if (cause)
        return cause;
    cause = ARENA_ARRAY(&causes->arena, struct cause, 1);
    const char *kept = arena_string(&causes->arena, text_of_string(words));
    if (!cause || !kept)
        return NULL;
    *cause = (struct cause){.words = kept};
    HASH_ADD_KEYPTR(hh, causes->first, kept, strlen(kept), cause);
    return cause->hh.tbl ? cause : NULL;
}

/* These come with most other changes, and would outnumber them. */
static bool is_side_effect(const plangate_change *change)
{
    return change->kind == PLANGATE_CHANGE_PARALLELISM ||
           change->kind == PLANGATE_CHANGE_FRAGMENTS || change->kind == PLANGATE_CHANGE_OPERATORS;
}

bool causes_count(struct causes *causes, const plangate_diff *diff)
{
    causes->pairs++;
    for (uint32_t i = 0; i < diff->change_count; i++) {
        const plangate_change *change = &diff->changes[i];
        /* A rise is a cause only where the shape is the same: the data or the statistics moved. */
        if (is_figure_change(change) && !is_figure_change(&diff->changes[0]))
            break;
        if (is_side_effect(change) && !is_side_effect(&diff->changes[0]))
            continue;
        struct cause *cause = cause_named(causes, change->cause);
        if (!cause)
            return false;
        if (cause->last_seen == causes->pairs)
            continue;
        cause->last_seen = causes->pairs;
        cause->plans++;
        cause->regressed += diff->drift == PLANGATE_DRIFT_REGRESSED;
    }
    return true;
}

static int by_harm(const struct cause *a, const struct cause *b)
{
    if (a->regressed != b->regressed)
        return a->regressed > b->regressed ? -1 : 1;
    return (a->plans < b->plans) - (a->plans > b->plans);
}

void causes_rank(struct causes *causes)
{
    HASH_SORT(causes->first, by_harm);
}

void causes_free(struct causes *causes)
{
    HASH_CLEAR(hh, causes->first);
    arena_free(&causes->arena);
}

void add_cause(struct buffer *out, const struct cause *cause)
{
    add_count(out, cause->plans, "plan");
    buffer_add_char(out, ' ');
    add_plain(out, text_of_string(cause->words));
    if (cause->regressed)
        buffer_printf(out, " (%llu regressed)", (unsigned long long)cause->regressed);
}

uint32_t changed_most(const plangate_diff *diff, const plangate_plan *plan, enum side side)
{
    for (uint32_t i = 0; i < diff->change_count; i++) {
        uint32_t position = side == SIDE_OLD ? diff->changes[i].before : diff->changes[i].after;
        if (position != PLANGATE_NONE)
            return position;
    }
    const bool *differs = differs_in(diff, side);
    for (uint32_t i = 0; differs && i < plangate_plan_summary(plan)->operator_count; i++)
        if (differs[i])
            return i;
    return PLANGATE_NONE;
}

static void add_change(struct buffer *out, const plangate_plan *plan, const plangate_change *change)
{
    const plangate_operator *op = plangate_plan_operator(plan, change->after);
    add_plain(out, text_of_string(change->message));
    if (op) {
        buffer_add(out, " (#");
        buffer_add_integer(out, op->id);
        if (has_own_lines(plan)) {
            buffer_add(out, ", line ");
            buffer_add_integer(out, op->line);
        }
        buffer_add_char(out, ')');
    }
    buffer_add_char(out, '\n');
}

/* The proof that a new shape is no worse, where nothing else gives figures. */
static void add_steady_estimate(struct buffer *out, const struct pair *pair)
{
    for (size_t i = 0; i < PLANGATE_WATCHED_COUNT; i++) {
        plangate_operand operand = plangate_watched_operand(i);
        plangate_estimate was = plangate_plan_summary(pair->before.plan)->estimates[operand];
        plangate_estimate now = plangate_plan_summary(pair->after.plan)->estimates[operand];
        if (was.quality >= PLANGATE_AT_LEAST || now.quality >= PLANGATE_AT_LEAST)
            continue;
        buffer_printf(out, "%s was ", plangate_operand_describe(operand)->name);
        add_estimate(out, pair->before.plan, operand, was);
        buffer_add(out, ", and is ");
        add_estimate(out, pair->after.plan, operand, now);
        buffer_add_char(out, '\n');
        return;
    }
    buffer_add(out, "the lower bounds on its estimates are much the same\n");
}

bool find_fix(const struct style *style, const plangate_diff *diff, const plangate_plan *plan,
              char fix[PLANGATE_FIX_SIZE])
{
    return fix_for_diff(diff, plan, style->mask_literals, fix);
}

/* For a finding that blames the way in which the SQL is written. */
static void add_rewriting_advice(struct buffer *out, const plangate_plan *plan)
{
    static const char *const ids[] = {"defeated-index",  "leading-wildcard", "or-across-columns",
                                      "not-in-subquery", "large-offset",     "window-for-few-rows"};
    for (plangate_finding finding = {0}; plan && plangate_plan_next_finding(plan, &finding);)
        for (size_t i = 0; i < COUNT_OF(ids); i++)
            if (strcmp(finding.check->id, ids[i]) == 0) {
                buffer_printf(out, "; help: %s [%s]", plangate_finding_advice(plan, &finding),
                              ids[i]);
                return;
            }
}

void add_failure(struct buffer *out, const struct style *style, const plangate_diff *diff,
                 const plangate_plan *plan)
{
    char fix[PLANGATE_FIX_SIZE];
    buffer_add(out, diff->is_wasteful ? "new and wasteful: " : "");
    add_plain(out, text_of_string(diff->summary));
    if (find_fix(style, diff, plan, fix)) {
        buffer_add(out, "; fix: ");
        add_plain(out, text_of_string(fix));
    } else if (diff->drift != PLANGATE_DRIFT_UNDECIDED) {
        add_rewriting_advice(out, plan);
    }
}

void add_change_list(struct buffer *out, const plangate_diff *diff, const plangate_plan *plan,
                     const char *indent)
{
    for (uint32_t i = 0, first = 0; i < diff->change_count; i++) {
        first = diff->changes[i].kind == diff->changes[first].kind ? first : i;
        bool is_last =
            i + 1 == diff->change_count || diff->changes[i + 1].kind != diff->changes[i].kind;
        if (diff->summary && strstr(diff->summary, diff->changes[i].message))
            continue;
        if (i - first < MAX_OF_A_KIND) {
            buffer_add(out, indent);
            add_change(out, plan, &diff->changes[i]);
        } else if (is_last) {
            buffer_printf(out, "%sand %u more of that kind\n", indent,
                          i + 1 - first - MAX_OF_A_KIND);
        }
    }
}

void add_changes(struct page *page, const struct pair *pair, const char *indent)
{
    struct buffer *out = &page->words;
    const plangate_diff *diff = pair->diff;
    const plangate_summary *was =
        pair->before.plan && pair->after.plan ? plangate_plan_summary(pair->before.plan) : NULL;
    if (was && strcmp(was->dialect, plangate_plan_summary(pair->after.plan)->dialect) != 0) {
        buffer_printf(out, "%sthe old plan is from another engine, %s\n", indent, was->dialect);
        return;
    }
    if (diff->summary || diff->sql_change) {
        buffer_add(out, indent);
        if (diff->summary)
            add_failure(out, page->style, diff, pair->after.plan);
        else
            add_plain(out, text_of_string(diff->sql_change));
        buffer_add_char(out, '\n');
    }
    add_change_list(out, diff, pair->after.plan, indent);
    if (diff->drift == PLANGATE_DRIFT_MISSING) {
        buffer_printf(out, "%sthe new dumps have no plan for this statement\n", indent);
    } else if (diff->drift == PLANGATE_DRIFT_CHANGED) {
        buffer_add(out, indent);
        add_steady_estimate(out, pair);
    } else if (diff->drift == PLANGATE_DRIFT_UNDECIDED && !diff->summary) {
        buffer_printf(out, "%sthe two plans have no estimate in common\n", indent);
        buffer_printf(out, "%shelp: %s\n", indent,
                      plangate_plan_remedy(pair->after.plan, PLANGATE_EST_COST));
    }
}
