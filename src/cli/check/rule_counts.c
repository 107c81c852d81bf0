#include "cli/check/rule_counts.h"

#include "cli/report/grid.h"
#include "cli/report/phrases.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    OUTCOME_COUNT = PLANGATE_UNDECIDED + 1,
    RESULT_COUNT = PLANGATE_RESULT_BASELINED + 1,
};

struct service_counts {
    atomic_ullong outcomes[OUTCOME_COUNT];
    atomic_ullong warned;
    size_t first_rule; /* Where its rules start in `results`. */
};

struct rule_counts {
    const plangate_script *script;
    struct service_counts services[PLANGATE_MAX_SERVICES];
    atomic_ullong results[][RESULT_COUNT];
};

static const plangate_result shown_results[] = {PLANGATE_RESULT_TRUE, PLANGATE_RESULT_UNKNOWN,
                                                PLANGATE_RESULT_WAIVED, PLANGATE_RESULT_BASELINED};

struct rule_counts *rule_counts_new(const plangate_script *script)
{
    size_t total = 0;
    for (uint32_t i = 0; i < script->service_count; i++)
        total += script->services[i]->compilation.count;
    struct rule_counts *counts = calloc(1, sizeof *counts + total * sizeof *counts->results);
    if (!counts)
        return NULL;
    counts->script = script;
    for (uint32_t i = 1; i < script->service_count; i++)
        counts->services[i].first_rule =
            counts->services[i - 1].first_rule + script->services[i - 1]->compilation.count;
    return counts;
}

void rule_counts_add(struct rule_counts *counts, const plangate_verdict *verdict)
{
    const plangate_service *service = verdict->route.service;
    struct service_counts *own = &counts->services[service->position];
    own->outcomes[verdict->outcome]++;
    if (verdict->outcome == PLANGATE_ADMIT && verdict->warning)
        own->warned++;
    for (uint32_t i = 0; i < service->compilation.count; i++)
        if (verdict->results[i] != PLANGATE_RESULT_FALSE)
            counts->results[own->first_rule + i][verdict->results[i]]++;
}

static uint64_t count_plans(const struct service_counts *own)
{
    uint64_t plans = 0;
    for (size_t i = 0; i < OUTCOME_COUNT; i++)
        plans += own->outcomes[i];
    return plans;
}

static void add_rule_rows(struct grid *grid, const struct rule_counts *counts,
                          const plangate_service *service)
{
    size_t first = counts->services[service->position].first_rule;
    for (uint32_t i = 0; i < service->compilation.count; i++) {
        add_plain(grid_cell(grid), i ? NO_TEXT : text_of_string(service->name));
        add_plain(grid_cell(grid), text_of_string(service->compilation.items[i]->name));
        add_rule_effect(grid_cell(grid), service->compilation.items[i]);
        for (size_t j = 0; j < COUNT_OF(shown_results); j++) {
            uint64_t count = counts->results[first + i][shown_results[j]];
            grid_number(grid, count || !j ? (double)count : NAN);
        }
    }
}

void text_rule_counts(struct page *page, const struct rule_counts *counts)
{
    static const struct grid_column service_columns[] = {
        {"service", ALIGN_ELASTIC}, {"plans", ALIGN_RIGHT},    {"admitted", ALIGN_RIGHT},
        {"held", ALIGN_RIGHT},      {"rejected", ALIGN_RIGHT}, {"undecided", ALIGN_RIGHT},
        {"warned", ALIGN_RIGHT}};
    static const struct grid_column rule_columns[] = {
        {"service", ALIGN_ELASTIC}, {"rule", ALIGN_ELASTIC},  {"effect", ALIGN_LEFT},
        {"true", ALIGN_RIGHT},      {"unknown", ALIGN_RIGHT}, {"waived", ALIGN_RIGHT},
        {"baselined", ALIGN_RIGHT}};
    struct grid grids[] = {{service_columns, COUNT_OF(service_columns), {0}},
                           {rule_columns, COUNT_OF(rule_columns), {0}}};
    for (uint32_t i = 0; i < counts->script->service_count; i++) {
        const struct service_counts *own = &counts->services[i];
        if (!count_plans(own))
            continue;
        add_plain(grid_cell(&grids[0]), text_of_string(counts->script->services[i]->name));
        grid_number(&grids[0], (double)count_plans(own));
        for (size_t j = 0; j < OUTCOME_COUNT; j++)
            grid_number(&grids[0], (double)own->outcomes[j]);
        grid_number(&grids[0], (double)own->warned);
        add_rule_rows(&grids[1], counts, counts->script->services[i]);
    }
    for (size_t i = 0; i < COUNT_OF(grids); i++) {
        bool has_rows = grids[i].cells.size;
        grid_print(page, &grids[i]);
        buffer_add(&page->out, has_rows ? "\n" : "");
    }
}

static json_t *json_service(const struct rule_counts *counts, const plangate_service *service)
{
    const struct service_counts *own = &counts->services[service->position];
    json_t *object =
        JSON_OBJECT({"name", json_cstring(service->name)}, {"plans", json_count(count_plans(own))});
    for (plangate_outcome outcome = 0; outcome <= PLANGATE_UNDECIDED; outcome++)
        JSON_ADD(object, {plangate_outcome_name(outcome), json_count(own->outcomes[outcome])});
    json_t *rules = json_array();
    for (uint32_t i = 0; i < service->compilation.count; i++) {
        json_t *rule = JSON_OBJECT({"name", json_cstring(service->compilation.items[i]->name)});
        for (size_t j = 0; j < COUNT_OF(shown_results); j++)
            JSON_ADD(rule, {plangate_result_name(shown_results[j]),
                            json_count(counts->results[own->first_rule + i][shown_results[j]])});
        json_push(rules, rule);
    }
    return JSON_ADD(object, {"warned", json_count(own->warned)}, {"rules", rules});
}

json_t *json_rule_counts(const struct rule_counts *counts)
{
    json_t *services = json_array();
    for (uint32_t i = 0; i < counts->script->service_count; i++)
        if (count_plans(&counts->services[i]))
            json_push(services, json_service(counts, counts->script->services[i]));
    return services;
}
