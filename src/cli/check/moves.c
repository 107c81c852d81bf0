#include "cli/check/moves.h"

#include "cli/report/json_model.h"
#include "cli/report/phrases.h"
#include "cli/report/reasons.h"
#include "cli/report/terminal.h"

/* From the mildest. */
static const char *const standings[STANDING_COUNT] = {"admit",
                                                      "admit, warning low",
                                                      "admit, warning medium",
                                                      "admit, warning high",
                                                      "undecided",
                                                      "hold",
                                                      "reject"};

static size_t standing_of(const plangate_verdict *verdict)
{
    static const size_t others[] = {
        [PLANGATE_UNDECIDED] = 4, [PLANGATE_HOLD] = 5, [PLANGATE_REJECT] = 6};
    return verdict->outcome == PLANGATE_ADMIT ? verdict->warning : others[verdict->outcome];
}

/* The rule that gave the verdict its standing, or NULL. */
static const plangate_rule *deciding_rule(struct entry entry, const plangate_verdict *verdict)
{
    const plangate_rule_list *rules = &verdict->route.service->compilation;
    entry.verdict = verdict;
    if (verdict->outcome == PLANGATE_HOLD || verdict->outcome == PLANGATE_REJECT)
        return verdict->stopped_by;
    for (uint32_t i = 0; i < rules->count; i++)
        if (verdict->outcome == PLANGATE_UNDECIDED
                ? verdict->results[i] == PLANGATE_RESULT_UNKNOWN && rule_matters(&entry, i)
                : verdict->results[i] == PLANGATE_RESULT_TRUE && verdict->warning &&
                      rules->items[i]->level == verdict->warning)
            return rules->items[i];
    return NULL;
}

static void add_rule(struct buffer *out, const char *when, const struct entry *entry,
                     const plangate_verdict *verdict)
{
    const plangate_rule *rule = deciding_rule(*entry, verdict);
    if (!rule)
        return;
    buffer_printf(out, "    %s ", when);
    add_plain(out, text_of_string(rule->name));
    const char *separator = ": ";
    for (uint32_t i = 0; i < rule->condition_count; i++)
        if (plangate_condition_test(&rule->conditions[i], entry->subject)) {
            buffer_add(out, separator);
            add_comparison(out, entry, &rule->conditions[i]);
            separator = "; ";
        }
    buffer_add_char(out, '\n');
}

static json_t *json_before(const struct entry *entry, const plangate_verdict *verdict)
{
    const plangate_rule *rule = deciding_rule(*entry, verdict);
    return JSON_OBJECT({"outcome", json_cstring(plangate_outcome_name(verdict->outcome))},
                       {"warning", json_cstring(plangate_level_name(verdict->warning))},
                       {"service", json_cstring(verdict->route.service->name)},
                       {"rule", json_cstring(rule ? rule->name : NULL)});
}

void moves_note(struct moves *moves, struct page *page, const struct entry *entry,
                const plangate_verdict *before, bool as_json)
{
    if (standing_of(before) == standing_of(entry->verdict))
        return;
    struct move_group *group = &moves->groups[standing_of(before)][standing_of(entry->verdict)];
    group->count++;
    if (as_json) {
        buffer_printf(&page->out, "%s\n", json_format.separator);
        json_write(&page->out, JSON_ADD(json_entry(page, entry, false),
                                        {"against", json_before(entry, before)}));
        return;
    }
    struct buffer *out = &group->lines;
    buffer_add(out, "  ");
    add_place(out, entry->file, plangate_plan_summary(entry->plan)->line);
    buffer_add(out, ": ");
    size_t size = out->size;
    add_subject(page, out, entry->plan);
    out->size -= out->size == size && !out->failed ? strlen(": ") : 0;
    buffer_add_char(out, '\n');
    add_rule(out, "was", entry, before);
    add_rule(out, "now", entry, entry->verdict);
}

void moves_collect(struct moves *all, struct moves *part)
{
    for (size_t from = 0; from < STANDING_COUNT; from++)
        for (size_t to = 0; to < STANDING_COUNT; to++) {
            struct move_group *group = &all->groups[from][to];
            const struct move_group *more = &part->groups[from][to];
            group->count += more->count;
            group->lines.failed |= more->lines.failed;
            if (more->lines.size)
                buffer_add_text(&group->lines, buffer_text(&more->lines));
        }
    moves_free(part);
}

/* Moves to the gravest verdict come first. */
void text_moves(struct page *page, const struct moves *moves)
{
    struct buffer *out = &page->out;
    uint64_t stricter = 0;
    uint64_t milder = 0;
    for (size_t to = STANDING_COUNT; to--;)
        for (size_t from = 0; from < STANDING_COUNT; from++) {
            const struct move_group *group = &moves->groups[from][to];
            if (!group->count)
                continue;
            *(to > from ? &stricter : &milder) += group->count;
            add_color(page, out, COLOR_BOLD);
            buffer_printf(out, "%s → %s: ", standings[from], standings[to]);
            add_count(out, group->count, "plan");
            add_color(page, out, COLOR_NONE);
            buffer_add_char(out, '\n');
            buffer_add_text(out, buffer_text(&group->lines));
            buffer_add_char(out, '\n');
            out->failed |= group->lines.failed;
        }
    add_count(out, stricter + milder, "verdict");
    buffer_printf(out, " moved: %llu stricter, %llu milder\n", (unsigned long long)stricter,
                  (unsigned long long)milder);
}

json_t *json_moves(const struct moves *moves)
{
    json_t *list = json_array();
    for (size_t to = STANDING_COUNT; to--;)
        for (size_t from = 0; from < STANDING_COUNT; from++)
            if (moves->groups[from][to].count)
                json_push(list, JSON_OBJECT({"from", json_cstring(standings[from])},
                                            {"to", json_cstring(standings[to])},
                                            {"plans", json_count(moves->groups[from][to].count)}));
    return list;
}

void moves_free(struct moves *moves)
{
    for (size_t from = 0; from < STANDING_COUNT; from++)
        for (size_t to = 0; to < STANDING_COUNT; to++)
            buffer_free(&moves->groups[from][to].lines);
    *moves = (struct moves){0};
}
