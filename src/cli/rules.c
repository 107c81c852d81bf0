#include "cli/commands.h"
#include "cli/input.h"
#include "cli/report_writer.h"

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
    if (!rules)
        complain_about(options, path ? path : "bundled policy", "error", &error);
    buffer_free(&file);
    return rules;
}

static void warn(void *batch, const plangate_rule *rule, const plangate_error *warning)
{
    (void)rule;
    batch_warning(batch, "bundled policy", warning);
}

static enum exit_status list_rules(const struct options *options, const plangate_rules *rules)
{
    struct report_writer writer;
    if (!writer_open(&writer, options, NULL))
        return EXIT_TROUBLE;
    struct report_batch batch;
    batch_start(&batch, &writer);
    if (!options->path_count && options->reports[0].format == &text_format)
        buffer_add_text(&batch.pages[0].out, plangate_bundled_policy());
    else
        BATCH_ADD(&batch, rules, rules);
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
