/* `rules` as text: what a script defines. */
#include "cli/report/inquiry.h"
#include "cli/report/phrases.h"
#include "cli/report/terminal.h"
#include "cli/report/text.h"

static void add_quoted(struct buffer *line, const char *keyword, const char *text)
{
    if (!text || !*text)
        return;
    buffer_printf(line, "%s \"", keyword);
    add_plain(line, text_of_string(text));
    buffer_add_char(line, '"');
}

static void add_aggregation(struct buffer *line, const plangate_aggregation *aggregation)
{
    const char *separator = ", AGGREGATE (QUERY_TYPE (";
    for (plangate_query_type type = 0; type < PLANGATE_OTHER_STATEMENT; type++)
        if (aggregation->query_types & 1U << type) {
            buffer_printf(line, "%s%s", separator, plangate_query_type_name(type));
            separator = ", ";
        }
    if (aggregation->query_types)
        buffer_printf(line, "), WMS_INTERVAL %u, REPOS_INTERVAL %u, EXEC_INTERVAL %u)",
                      aggregation->wms_minutes, aggregation->repository_minutes,
                      aggregation->execution_minutes);
}

static void add_name(struct page *page, struct buffer *line, const char *name)
{
    add_color(page, line, COLOR_BOLD);
    add_plain(line, text_of_string(name));
    add_color(page, line, COLOR_NONE);
}

static void add_rule(struct page *page, struct buffer *line, const plangate_rule *rule)
{
    buffer_printf(line, "%s ", plangate_rule_type_name(rule->type));
    add_name(page, line, rule->name);
    buffer_add(line, ": ");
    add_rule_effect(line, rule);
    add_quoted(line, "", rule->sql);
    add_aggregation(line, &rule->aggregation);
    print_wrapped(page, line, 2);
    for (uint32_t i = 0; i < rule->condition_count; i++) {
        const char *logic = rule->any ? " or " : " and ";
        buffer_add(line, i ? logic : "if ");
        add_plain(line, text_of_string(rule->conditions[i].text));
    }
    print_wrapped(page, line, 4);
    add_quoted(line, "COMMENT", rule->comment);
    print_wrapped(page, line, 4);
}

static void add_thresholds(struct buffer *line, const uint64_t *thresholds)
{
    for (plangate_threshold i = 0; i < PLANGATE_THRESHOLD_COUNT; i++)
        if (thresholds[i])
            buffer_printf(line, ", %s %llu", plangate_threshold_name(i),
                          (unsigned long long)thresholds[i]);
}

static void add_listed(struct buffer *line, const char *type, const plangate_rule *rule)
{
    buffer_add(line, line->size ? ", " : type);
    add_plain(line, text_of_string(rule->name));
}

static void add_service(struct page *page, struct buffer *line, const plangate_script *script,
                        const plangate_service *service)
{
    add_name(page, line, service->name);
    buffer_printf(line, ": %s", plangate_service_state_name(service->state));
    print_wrapped(page, line, 2);
    buffer_printf(line, "PRIORITY %s", plangate_priority_name(service->priority));
    add_thresholds(line, service->thresholds);
    buffer_printf(line, ", ACTIVE %02u:%02u TO %02u:%02u%s%s", service->active_from / 60,
                  service->active_from % 60, service->active_to / 60, service->active_to % 60,
                  service->keeps_plan ? ", PLAN" : "", service->keeps_text ? ", TEXT" : "");
    add_quoted(line, ", SQL_DEFAULTS", service->sql_defaults);
    add_quoted(line, ", COMMENT", service->comment);
    print_wrapped(page, line, 4);
    for (uint32_t i = 0; i < service->compilation.count; i++)
        add_listed(line, "COMP ", service->compilation.items[i]);
    print_wrapped(page, line, 4);
    for (uint32_t i = 0; i < service->execution.count; i++)
        add_listed(line, "EXEC ", service->execution.items[i]);
    print_wrapped(page, line, 4);
    for (uint32_t i = 0; i < script->association_count; i++)
        if (script->associations[i].service == service)
            add_listed(line, "CONN ", script->associations[i].rule);
    print_wrapped(page, line, 4);
}

static void add_waivers(struct page *page, struct buffer *line, const plangate_script *script)
{
    if (script->waiver_count)
        add_title(page, "Waivers");
    for (uint32_t i = 0; i < script->waiver_count; i++) {
        const plangate_waiver *waiver = script->waivers[i];
        add_name(page, line, waiver->rule->name);
        add_quoted(line, " FOR", waiver->glob);
        buffer_printf(line, " UNTIL %s", waiver->until);
        add_quoted(line, " COMMENT", waiver->comment);
        print_wrapped(page, line, 2);
    }
}

void text_inquiry(struct page *page, const plangate_inquiry *inquiry)
{
    struct buffer *line = &page->scratch;
    if (!inquiry->rule) {
        buffer_add(line, "the script has not added this rule");
        print_wrapped(page, line, 2);
        return;
    }
    add_rule(page, line, inquiry->rule);
    buffer_add(line, inquiry->service_count ? "used by " : "used by no service");
    for (uint32_t i = 0; i < inquiry->service_count; i++) {
        buffer_add(line, i ? ", " : "");
        add_plain(line, text_of_string(inquiry->services[i]));
    }
    print_wrapped(page, line, 4);
}

static void add_inquiries(struct page *page, struct buffer *line, const plangate_script *script)
{
    for (uint32_t i = 0; i < script->inquiry_count; i++) {
        const plangate_inquiry *inquiry = script->inquiries[i];
        buffer_add(line, "Rule ");
        add_plain(line, text_of_string(inquiry->name));
        buffer_add(line, ", as asked for at ");
        add_place(line, inquiry->file, inquiry->line);
        add_title(page, buffer_string(line));
        line->size = 0;
        text_inquiry(page, inquiry);
    }
}

void text_rules(struct page *page, const plangate_rules *rules)
{
    const plangate_script *script = plangate_rules_script(rules);
    struct buffer *line = &page->scratch;
    add_colored(page, &page->out, COLOR_BOLD,
                script->in_file_order ? "Rules, applied in file order\n" : "Rules\n");
    for (uint32_t i = 0; i < script->rules.count; i++)
        add_rule(page, line, script->rules.items[i]);
    add_title(page, "Services");
    for (uint32_t i = 0; i < script->service_count; i++)
        if (!i || !script->services[i]->predefined)
            add_service(page, line, script, script->services[i]);
    if (script->association_count)
        add_title(page, "Connection rules, in order");
    for (uint32_t i = 0; i < script->association_count; i++) {
        add_plain(line, text_of_string(script->associations[i].rule->name));
        buffer_add(line, " → ");
        add_plain(line, text_of_string(script->associations[i].service->name));
        print_wrapped(page, line, 2);
    }
    add_waivers(page, line, script);
    add_title(page, "System");
    buffer_add(line, plangate_service_state_name(script->state));
    add_thresholds(line, script->thresholds);
    buffer_printf(line, ", STATS_INTERVAL %u, RULE_INTERVAL %u, RULE_INTERVAL_QUERY_EXEC_TIME %u",
                  script->statistics_seconds, script->rule_seconds, script->rule_delay_minutes);
    print_wrapped(page, line, 2);
    add_inquiries(page, line, script);
}
