#include "base/error.h"
#include "base/nearest.h"
#include "cli/commands.h"
#include "cli/input.h"
#include "cli/report/inquiry.h"
#include "cli/report_writer.h"

/* Every command says this, as its result is that of a script with these parts left out. */
static void name_omissions(const struct options *options, const plangate_script *script)
{
    for (uint32_t i = 0; i < script->omission_count; i++) {
        const plangate_omission *omission = script->omissions[i];
        plangate_error warning;
        error_set(&warning, PLANGATE_OK, omission->line, "%s", omission->message);
        complain_about(options, omission->file, "warning", &warning);
    }
}

plangate_rules *load_rules(const struct options *options, const char *path)
{
    plangate_rules_options parsing = {.path = path, .allow_obey = true, .strict = options->strict};
    /* Dumps in UTF-16 often meet a script in UTF-8, so --encoding describes only the paths. */
    const char *encoding =
        options->command == COMMAND_RULES ? options->encoding : options->rules_encoding;
    struct buffer file = {0};
    plangate_rules *rules = NULL;
    plangate_error error;
    if (!path || input_read_all(path, encoding, PLANGATE_MAX_SCRIPT_BYTES, &file, &error)) {
        plangate_text text = path ? buffer_text(&file) : plangate_bundled_policy();
        plangate_rules_parse(text.data, text.size, &parsing, &rules, &error);
    }
    if (rules)
        name_omissions(options, plangate_rules_script(rules));
    else
        complain_about(options, path ? path : "bundled policy", "error", &error);
    buffer_free(&file);
    return rules;
}

static void warn(void *batch, const plangate_rule *rule, const plangate_error *warning)
{
    (void)rule;
    batch_warning(batch, "bundled policy", warning);
}

static bool refuse_rule(const plangate_script *script, const char *name)
{
    struct nearest nearest = nearest_to(text_of_string(name));
    for (uint32_t i = 0; i < script->rules.count; i++)
        nearest_offer(&nearest, script->rules.items[i]->name);
    if (nearest.word)
        return complain("the script has no rule %s\ndid you mean %s?", name, nearest.word);
    return complain("the script has no rule %s\nwithout --rule, all its rules are listed", name);
}

static void show_rule(struct page *page, const plangate_rules *rules, const plangate_rule *rule)
{
    const plangate_script *script = plangate_rules_script(rules);
    const char *services[PLANGATE_MAX_SERVICES];
    plangate_inquiry inquiry = {.name = rule->name, .rule = rule, .services = services};
    for (uint32_t i = 0; i < script->service_count; i++) {
        const plangate_service *service = script->services[i];
        bool is_shown = !i || !service->predefined || rule->type == PLANGATE_RULE_CONN;
        if (is_shown && plangate_service_uses(rules, service, rule))
            services[inquiry.service_count++] = service->name;
    }
    if (page->style->format == &text_format) {
        text_inquiry(page, &inquiry);
        return;
    }
    json_write(&page->out, json_inquiry(&inquiry));
    buffer_add_char(&page->out, '\n');
}

static enum exit_status list_rules(const struct options *options, const plangate_rules *rules)
{
    const char *name = options->chosen_rule;
    const plangate_rule *chosen = name ? plangate_rules_rule(rules, name) : NULL;
    if (name && !chosen && !refuse_rule(plangate_rules_script(rules), name))
        return EXIT_TROUBLE;
    struct report_writer writer;
    if (!writer_open(&writer, options, NULL))
        return EXIT_TROUBLE;
    struct report_batch batch;
    batch_start(&batch, &writer);
    if (chosen)
        show_rule(&batch.pages[0], rules, chosen);
    else if (!options->path_count && options->reports[0].format == &text_format)
        buffer_add_text(&batch.pages[0].out, plangate_bundled_policy());
    else
        BATCH_ADD(&batch, rules, rules);
    if (!chosen)
        plangate_rules_review(rules, warn, &batch);
    writer_take(&writer, &batch);
    batch_free(&batch);
    return writer_close(&writer);
}

enum exit_status run_rules(const struct options *options)
{
    plangate_rules *rules = load_rules(options, options->path_count ? options->paths[0] : NULL);
    enum exit_status status = rules ? list_rules(options, rules) : EXIT_TROUBLE;
    plangate_rules_free(rules);
    return status;
}
