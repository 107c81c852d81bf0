#include "cli/picture/html_detail.h"

#include "cli/picture/drawing.h"
#include "cli/picture/marks.h"
#include "cli/report/diff_status.h"
#include "cli/report/json_model.h"
#include "cli/report/phrases.h"
#include "cli/report/reasons.h"

json_t *json_words(struct page *page)
{
    json_t *words = json_any_text(buffer_text(&page->words));
    page->words.size = 0;
    return words;
}

static json_t *json_walk(struct page *page, const struct entry *entry)
{
    const plangate_rule_list *rules = &entry->verdict->route.service->compilation;
    json_t *walk = json_array();
    for (uint32_t i = 0; i < rules->count; i++) {
        const plangate_rule *rule = rules->items[i];
        json_t *conditions = json_array();
        for (uint32_t j = 0; j < rule->condition_count; j++) {
            add_comparison(&page->words, entry, &rule->conditions[j]);
            json_push(conditions, json_words(page));
        }
        add_rule_effect(&page->words, rule);
        json_push(
            walk,
            JSON_OBJECT({"name", json_cstring(rule->name)}, {"effect", json_words(page)},
                        {"result", json_cstring(plangate_result_name(entry->verdict->results[i]))},
                        {"conditions", conditions}));
    }
    return walk;
}

static json_t *json_flows(struct page *page, const plangate_plan *plan)
{
    json_t *flows = json_array();
    const plangate_fragment *fragment;
    for (uint32_t i = 0; (fragment = plangate_plan_fragment(plan, i)); i++) {
        plangate_estimate rows;
        if (!plangate_plan_source(plan, PLANGATE_EST_EXCHANGED_ROWS, fragment->top, &rows))
            rows = plangate_plan_operator(plan, fragment->top)->total_rows;
        add_fragment(&page->words, fragment);
        json_push(flows,
                  JSON_OBJECT({"label", json_words(page)}, {"top", json_count(fragment->top)},
                              {"parent", i ? json_count(fragment->parent) : json_null()},
                              {"hue", json_count(fragment_hue(plan, i))},
                              {"rows", json_figure(rows.value)}));
    }
    return flows;
}

/* For each operator, the positions of the tokens that are predicates. Null if the layout has
 * none. */
static json_t *json_predicates(const plangate_plan *plan)
{
    if (!prints_predicates(plan))
        return json_null();
    json_t *predicates = json_array();
    const plangate_operator *op;
    FOR_EACH_OPERATOR (op, position, plan) {
        json_t *own = json_array();
        for (uint32_t i = 0; i < op->token_count; i++)
            if (is_predicate(&op->tokens[i]))
                json_push(own, json_count(i));
        json_push(predicates, own);
    }
    return predicates;
}

static json_t *json_position(uint32_t position)
{
    return position == PLANGATE_NONE ? json_null() : json_count(position);
}

/* `diff` may be NULL. */
static void push_tree(struct page *page, json_t *trees, const struct entry *entry,
                      const plangate_diff *diff, enum side side)
{
    if (!entry->plan)
        return;
    const char *label = !diff ? "Plan" : side == SIDE_OLD ? "Old" : "New";
    struct drawing drawing =
        draw_plan(page, &page->words, entry, diff ? differs_in(diff, side) : NULL);
    uint32_t cause = drawing.cause == PLANGATE_NONE && diff ? changed_most(diff, entry->plan, side)
                                                            : drawing.cause;
    json_t *tree = JSON_OBJECT({"label", json_cstring(label)}, {"drawing", json_words(page)},
                               {"measure", json_cstring(drawing.measure)},
                               {"worst", json_count(drawing.measure ? drawing.worst : 0)},
                               {"cause", json_position(cause)},
                               {"hasLines", json_boolean(has_own_lines(entry->plan))},
                               {"predicates", json_predicates(entry->plan)});
    JSON_ADD(tree, {"plan", json_entry(page, entry, true)});
    JSON_ADD(tree, {"flows", json_flows(page, entry->plan)});
    json_push(trees,
              JSON_ADD(tree, {"walk", entry->verdict ? json_walk(page, entry) : json_array()}));
}

json_t *json_plan_detail(struct page *page, const struct entry *entry)
{
    if (entry->verdict)
        add_reasons(page, entry, "");
    json_t *reasons = json_words(page);
    json_t *trees = json_array();
    const plangate_case *subject = entry->subject;
    bool has_moved = subject && subject->baseline && subject->diff->drift != PLANGATE_DRIFT_SAME;
    if (has_moved)
        push_tree(page, trees, &(struct entry){"baseline", .plan = subject->baseline},
                  subject->diff, SIDE_OLD);
    push_tree(page, trees, entry, has_moved ? subject->diff : NULL, SIDE_NEW);
    return JSON_OBJECT({"reasons", reasons}, {"trees", trees});
}

json_t *json_pair_detail(struct page *page, const struct pair *pair)
{
    add_changes(page, pair, "");
    json_t *reasons = json_words(page);
    json_t *trees = json_array();
    push_tree(page, trees, &pair->before, pair->diff, SIDE_OLD);
    push_tree(page, trees, &pair->after, pair->diff, SIDE_NEW);
    return JSON_OBJECT({"reasons", reasons}, {"trees", trees});
}
