/* Runs a script, and says where it fails. */
#include "rules/script.h"

#include "base/error.h"
#include "base/noise.h"
#include "base/utf8.h"
#include "rules/waiver_index.h"

uint64_t script_line(struct script *script, plangate_text place)
{
    if (!script->counted_to || place.data < script->counted_to) {
        script->counted_to = script->scan.text + 1;
        script->counted_lines = script->first_line;
    }
    if (place.data > script->counted_to) {
        script->counted_lines += text_count(text_between(script->counted_to, place.data), '\n');
        script->counted_to = place.data;
    }
    return script->counted_lines;
}

bool script_fail(struct script *script, plangate_text place, const char *format, ...)
{
    struct script_run *run = script->run;
    if (run->status != PLANGATE_OK)
        return false;
    va_list arguments;
    va_start(arguments, format);
    run->status =
        error_vset(run->error, PLANGATE_BAD_INPUT, script_line(script, place), format, arguments);
    va_end(arguments);
    const char *start = place.data;
    while (start > script->scan.text && start[-1] != '\n')
        start--;
    error_quote(run->error, scan_line_at(&script->scan, start), (size_t)(place.data - start),
                place.size);
    error_name_file(run->error, script->path);
    return false;
}

bool script_no_memory(struct script_run *run)
{
    run->status = error_no_memory(run->error);
    return false;
}

const char *script_keep(struct script *script, plangate_text text)
{
    const char *copy = arena_string(&script->run->rules->arena, text);
    if (!copy)
        script_no_memory(script->run);
    return copy;
}

bool script_extension(struct script *script, plangate_text place)
{
    return !script->run->options.strict ||
           script_fail(script, place, "%.*s is plangate's own, and a real WMS would refuse it",
                       TEXT_ARGS(place));
}

static bool check_encoding(struct script *script)
{
    plangate_text text = text_between(script->scan.text, scan_end(&script->scan));
    plangate_text rest = text_after(text, utf8_span(text));
    return !rest.size ||
           script_fail(script, text_head(rest, 1),
                       "the script is not UTF-8 text\nsave it as UTF-8, or name its encoding, as "
                       "in --rules-encoding UTF-16");
}

/* With a newline at each end, every line starts and ends alike for the scanner. */
static char *copy_for_scanner(plangate_text text, size_t *size)
{
    char *copy = malloc(text.size + 2 + sizeof scan_padding);
    if (!copy)
        return NULL;
    char *out = copy;
    *out++ = '\n';
    bool returns_end_lines = !text_has(text, '\n');
    while (text.size) {
        plangate_text part = text_take_until(&text, '\r');
        memcpy(out, part.data, part.size);
        out += part.size;
        if (returns_end_lines && text.size)
            *out++ = '\n';
    }
    *out++ = '\n';
    *size = noise_remove(copy, (size_t)(out - copy));
    memcpy(copy + *size, scan_padding, sizeof scan_padding);
    return copy;
}

bool script_run_text(struct script_run *run, struct script *script, plangate_text text)
{
    size_t size;
    char *copy = copy_for_scanner(text, &size);
    if (!copy)
        return script_no_memory(run);
    script->run = run;
    scan_start(&script->scan, copy, size);
    if (check_encoding(script))
        wms_run(script);
    free(copy);
    return run->status == PLANGATE_OK;
}

static void run_script(struct script_run *run, plangate_text text)
{
    plangate_rules *rules = run->rules;
    struct script script = {.first_line = 1};
    if (run->options.path)
        script.path = arena_string(&rules->arena, text_of_string(run->options.path));
    if ((run->options.path && !script.path) || !rules_predefine(rules) ||
        !services_predefine(rules))
        script_no_memory(run);
    else if (script_run_text(run, &script, text))
        script_publish(run);
}

plangate_status plangate_rules_parse(const char *text, size_t size,
                                     const plangate_rules_options *options, plangate_rules **rules,
                                     plangate_error *error)
{
    *rules = NULL;
    if (size > PLANGATE_MAX_SCRIPT_BYTES)
        return error_set(error, PLANGATE_BAD_INPUT, 0,
                         "the script is larger than the limit of %d MiB",
                         PLANGATE_MAX_SCRIPT_BYTES >> 20);
    struct script_run run = {
        .rules = calloc(1, sizeof **rules), .bytes_read = size, .error = error};
    if (!run.rules)
        return error_no_memory(error);
    if (options)
        run.options = *options;
    run_script(&run, (plangate_text){text, size});
    if (run.status == PLANGATE_OK)
        *rules = run.rules;
    else
        plangate_rules_free(run.rules);
    return run.status;
}

void plangate_rules_free(plangate_rules *rules)
{
    if (!rules)
        return;
    for (struct rule *rule = rules->rules; rule; rule = rule->hh.next)
        waiver_index_free(rule->waivers);
    HASH_CLEAR(hh, rules->rules);
    HASH_CLEAR(hh, rules->services);
    arena_free(&rules->arena);
    free(rules);
}

const plangate_script *plangate_rules_script(const plangate_rules *rules)
{
    return &rules->view;
}

plangate_text plangate_bundled_policy(void)
{
    static const char policy[] = {
#include "policy.wms.inc"
    };
    return (plangate_text){policy, sizeof policy};
}
