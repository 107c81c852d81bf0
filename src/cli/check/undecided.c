#include "cli/check/undecided.h"

#include "base/hash.h"
#include "cli/report/phrases.h"
#include "cli/report/reasons.h"
#include "cli/report/terminal.h"

enum {
    MAX_PLACES = 10
};

/* A reason is a line on what is lacking, then a line for each remedy. */
struct undecided_plan {
    const char *reason;
    const char *place;
    size_t start;
    size_t end;
};

struct undecided_group {
    const char *reason;
    uint64_t count;
    const char *places[MAX_PLACES];
    UT_hash_handle hh;
};

static const char *remedy_for(const struct entry *entry, const plangate_condition *condition)
{
    return tests_estimate(condition) ? plangate_plan_remedy(entry->plan, condition->operand) : NULL;
}

static bool is_lacking(const struct entry *entry, uint32_t position, uint32_t condition)
{
    const plangate_rule *rule = entry->verdict->route.service->compilation.items[position];
    return entry->verdict->results[position] == PLANGATE_RESULT_UNKNOWN &&
           rule_matters(entry, position) &&
           plangate_condition_test(&rule->conditions[condition], entry->subject) ==
               PLANGATE_RESULT_UNKNOWN;
}

static void add_once(struct buffer *out, size_t from, const char *separator, const char *words)
{
    if (!words || text_contains_nocase(text_after(buffer_text(out), from), words))
        return;
    buffer_add(out, out->size ? separator : "");
    add_plain(out, text_of_string(words));
}

static void add_lacks(struct buffer *out, const struct entry *entry, bool are_remedies)
{
    const plangate_rule_list *rules = &entry->verdict->route.service->compilation;
    size_t from = out->size;
    for (uint32_t i = 0; i < rules->count; i++)
        for (uint32_t j = 0; j < rules->items[i]->condition_count; j++) {
            const plangate_condition *condition = &rules->items[i]->conditions[j];
            const char *remedy = is_lacking(entry, i, j) ? remedy_for(entry, condition) : NULL;
            if (are_remedies)
                add_once(out, from, "\n", remedy);
            else if (remedy)
                add_once(out, from, ", ", plangate_operand_describe(condition->operand)->name);
            else if (is_lacking(entry, i, j))
                add_once(out, from, ", ", condition->text);
        }
}

static void add_reason(struct buffer *out, const struct entry *entry)
{
    if (!entry->verdict->route.service->compilation.count) {
        buffer_add(
            out,
            "no connection rule matches, and HP_DEFAULT_SERVICE has no rules\n" NAME_THE_CLIENT);
        return;
    }
    add_lacks(out, entry, false);
    buffer_add(out, " cannot be decided");
    add_lacks(out, entry, true);
}

static const char *keep_words(struct undecided_plans *plans)
{
    const char *kept = arena_string(&plans->arena, buffer_text(&plans->words));
    plans->failed |= !kept || plans->words.failed;
    plans->words.size = 0;
    return kept;
}

void undecided_note(struct undecided_plans *plans, const struct entry *entry, size_t start,
                    size_t end)
{
    add_reason(&plans->words, entry);
    const char *reason = keep_words(plans);
    add_place(&plans->words, entry->file, plangate_plan_summary(entry->plan)->line);
    const char *place = keep_words(plans);
    struct undecided_plan *slot = LIST_ADD(&plans->arena, plans->plans);
    plans->failed |= !slot;
    if (slot)
        *slot = (struct undecided_plan){reason, place, start, end};
}

/* NULL when memory runs out. */
static const struct undecided_group *add_to_group(struct undecided_groups *groups,
                                                  const struct undecided_plan *plan)
{
    struct undecided_group *group;
    HASH_FIND_STR(groups->by_reason, plan->reason, group);
    if (!group) {
        const char *reason = arena_string(&groups->arena, text_of_string(plan->reason));
        group =
            arena_copy(&groups->arena, &(struct undecided_group){.reason = reason}, sizeof *group);
        if (!group || !reason)
            return NULL;
        HASH_ADD_KEYPTR(hh, groups->by_reason, reason, strlen(reason), group);
    }
    if (group->count < MAX_PLACES &&
        !(group->places[group->count] = arena_string(&groups->arena, text_of_string(plan->place))))
        return NULL;
    group->count++;
    return group->hh.tbl ? group : NULL;
}

bool undecided_collect(struct undecided_groups *groups, struct undecided_plans *plans,
                       struct buffer *text)
{
    bool succeeded = !plans->failed && !text->failed;
    size_t cut = 0;  /* Bytes, so far. */
    size_t next = 0; /* Where the text that has not been moved up starts. */
    for (uint32_t i = 0; succeeded && i < plans->plans.count; i++) {
        const struct undecided_plan *plan = &plans->plans.items[i];
        const struct undecided_group *group = add_to_group(groups, plan);
        succeeded = group;
        if (!group || group->count == 1 || plan->end == plan->start)
            continue;
        memmove(text->data + next - cut, text->data + next, plan->start - next);
        cut += plan->end - plan->start;
        next = plan->end;
    }
    if (cut)
        memmove(text->data + next - cut, text->data + next, text->size - next);
    text->size -= cut;
    undecided_plans_free(plans);
    return succeeded;
}

static void text_group(struct page *page, const struct undecided_group *group, bool follows_notices)
{
    struct buffer *out = &page->out;
    plangate_text lines = text_of_string(group->reason);
    add_color(page, out, COLOR_MAGENTA);
    add_count(out, group->count - follows_notices, follows_notices ? "more plan" : "plan");
    buffer_printf(out, " undecided%s%s", follows_notices ? " like " : "",
                  follows_notices ? group->places[0] : "");
    add_color(page, out, COLOR_NONE);
    buffer_add(out, ": ");
    buffer_add_text(out, text_take_until(&lines, '\n'));
    buffer_add_char(out, '\n');
    struct buffer *line = &page->scratch;
    line->size = 0;
    uint64_t shown = follows_notices ? MAX_PLACES : 3;
    for (uint64_t i = follows_notices; i < group->count && i < shown; i++)
        buffer_printf(line, "%s%s", line->size ? ", " : "", group->places[i]);
    if (group->count > shown)
        buffer_printf(line, ", and %llu more%s", (unsigned long long)(group->count - shown),
                      follows_notices ? ", which --format csv lists" : "");
    print_wrapped(page, line, 2);
    while (lines.size && !follows_notices) {
        buffer_add(out, "  help: ");
        buffer_add_text(out, text_take_until(&lines, '\n'));
        buffer_add_char(out, '\n');
    }
}

void text_undecided(struct page *page, const struct undecided_groups *groups, bool follows_notices)
{
    for (const struct undecided_group *group = groups->by_reason; group; group = group->hh.next)
        if (group->count > follows_notices)
            text_group(page, group, follows_notices);
}

json_t *json_undecided(const struct undecided_groups *groups)
{
    json_t *list = json_array();
    for (const struct undecided_group *group = groups->by_reason; group; group = group->hh.next) {
        plangate_text lines = text_of_string(group->reason);
        json_t *reason = json_text(text_take_until(&lines, '\n'));
        json_t *remedies = json_array();
        while (lines.size)
            json_push(remedies, json_text(text_take_until(&lines, '\n')));
        json_push(list,
                  JSON_OBJECT({"reason", reason}, {"plans", json_count(group->count)},
                              {"first", json_cstring(group->places[0])}, {"remedies", remedies}));
    }
    return list;
}

void undecided_plans_free(struct undecided_plans *plans)
{
    arena_free(&plans->arena);
    buffer_free(&plans->words);
    *plans = (struct undecided_plans){0};
}

void undecided_groups_free(struct undecided_groups *groups)
{
    HASH_CLEAR(hh, groups->by_reason);
    arena_free(&groups->arena);
}
