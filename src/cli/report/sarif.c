/* The sarif format, version 2.1.0. It keeps to what GitHub's code scanning accepts. */
#include "base/arena.h"
#include "base/keyed.h"
#include "cli/report/diff_status.h"
#include "cli/report/json_values.h"
#include "cli/report/markup.h"
#include "cli/report/notice.h"
#include "cli/report/phrases.h"
#include "cli/report/reasons.h"
#include "cli/report/sarif_results.h"

static const char *const levels[] = {"note", "note", "warning", "error", "error"};

enum own_rule {
    UNREADABLE,
    WAIVER,
    ROUTING,
    FIRST_STATUS,
};

static const struct {
    const char *id;
    const char *title;
} own_rules[] = {
    [UNREADABLE] = {"unreadable-input", "The input could not be read"},
    [WAIVER] = {"stale-waiver", "A waiver is unused or has expired"},
    [ROUTING] = {"service", "The plan's service cannot govern it"},
    [FIRST_STATUS + PLANGATE_DRIFT_SAME] = {"plan-same", "The plan has not changed"},
    [FIRST_STATUS + PLANGATE_DRIFT_CHANGED] = {"plan-changed",
                                               "The plan has another shape, at much the same cost"},
    [FIRST_STATUS +
        PLANGATE_DRIFT_IMPROVED] = {"plan-improved", "The statement does much less work"},
    [FIRST_STATUS +
        PLANGATE_DRIFT_REGRESSED] = {"plan-regressed", "The statement does much more work"},
    [FIRST_STATUS + PLANGATE_DRIFT_ADDED] = {"plan-added", "The plan is new"},
    [FIRST_STATUS +
        PLANGATE_DRIFT_MISSING] = {"plan-missing", "The plan is missing from the new dumps"},
    [FIRST_STATUS + PLANGATE_DRIFT_UNDECIDED] = {"plan-undecided", "The plans cannot be compared"},
};

static json_t *json_one(json_t *item)
{
    json_t *array = json_array();
    json_push(array, item);
    return array;
}

static json_t *json_message(const char *text)
{
    return JSON_OBJECT({"text", json_cstring(text)});
}

static json_t *json_uri(const char *file)
{
    struct buffer uri = {0};
    plangate_text path = path_in_checkout(file);
    buffer_add(&uri, text_starts_nocase(path, "/") ? "file://" : "");
    for (size_t i = 0; i < path.size; i++)
        if (is_letter(path.data[i]) || is_digit(path.data[i]) || strchr("/-._~", path.data[i]))
            buffer_add_char(&uri, path.data[i]);
        else
            buffer_printf(&uri, "%%%02X", (uint8_t)path.data[i]);
    return json_take(&uri);
}

struct result {
    const char *rule;
    enum grade grade;
    const char *file;
    uint64_t line;
    uint64_t identity; /* Within the rule and the file. No line or figure goes into it. */
};

/* The message is in `page->words`, where braces would mark placeholders, and brackets links. */
static void add_result(struct page *page, struct result result)
{
    struct buffer text = {0};
    plangate_text message = text_trim(buffer_text(&page->words));
    add_escaped(&text, message, text_contains_nocase(message, "](") ? "{}[]" : "{}",
                (const char *const[]){"{{", "}}", "\\[", "\\]"});
    page->words.size = 0;
    uint64_t fingerprint = key_with_text(
        key_with_text(result.identity, text_of_string(result.rule)), path_in_checkout(result.file));
    json_t *place = JSON_OBJECT(
        {"artifactLocation", JSON_OBJECT({"uri", json_uri(result.file)})},
        {"region", JSON_OBJECT({"startLine", json_count(result.line ? result.line : 1)})});
    add_sarif_result(
        page, result.grade, fingerprint,
        JSON_OBJECT({"ruleId", json_cstring(result.rule)},
                    {"level", json_cstring(levels[result.grade])},
                    {"message", JSON_OBJECT({"text", json_take(&text)})},
                    {"locations", json_one(JSON_OBJECT({"physicalLocation", place}))}));
}

static void start_message(struct page *page, const struct entry *entry, const char *headline)
{
    buffer_add(&page->words, headline);
    size_t size = page->words.size;
    buffer_add(&page->words, ": ");
    add_subject(page, &page->words, entry->plan);
    if (page->words.size == size + 2)
        page->words.size = size;
    buffer_add_char(&page->words, '\n');
}

static void add_rule_result(struct page *page, const struct entry *entry, struct result result,
                            uint32_t position)
{
    const plangate_verdict *verdict = entry->verdict;
    const plangate_rule *rule = verdict->route.service->compilation.items[position];
    plangate_result truth = verdict->results[position];
    result.rule = rule->name;
    if (truth > PLANGATE_RESULT_SKIPPED)
        return; /* GitHub ignores `suppressions`, and would open an alert. */
    if ((rule->action < PLANGATE_ACTION_HOLD && !level_fails(entry->subject, rule)) ||
        (truth == PLANGATE_RESULT_UNKNOWN && verdict->fails)) {
        result.grade = GRADE_WARNING;
    }
    start_message(page, entry, plangate_outcome_name(verdict->outcome));
    add_reasons_of_rule(page, entry, position);
    add_result(page, result);
}

static void add_verdict_results(struct page *page, const struct entry *entry, struct result result)
{
    const plangate_verdict *verdict = entry->verdict;
    bool is_told = false;
    result.grade = grade_of_verdict(page->style, verdict);
    for (uint32_t i = 0; i < verdict->route.service->compilation.count; i++)
        if (rule_matters(entry, i)) {
            add_rule_result(page, entry, result, i);
            is_told = true;
        }
    if (result.grade && (!is_told || verdict->route.warning || verdict->may_outlive_cancel)) {
        result.rule = own_rules[ROUTING].id;
        result.grade = is_told && !verdict->route.warning ? GRADE_WARNING : result.grade;
        start_message(page, entry, plangate_outcome_name(verdict->outcome));
        add_reasons(page, entry, "");
        add_result(page, result);
    }
}

static uint64_t finding_key(const plangate_plan *plan, const plangate_finding *finding)
{
    return key_with_text(key_with_text(0, text_of_string(finding->check->id)),
                         plangate_plan_operator(plan, finding->position)->table);
}

/* The findings of a passing plan that have been accepted, and must not come back as alerts. */
struct accepted {
    bool are_all;
    LIST_OF(struct keyed) keys;
    struct arena arena;
};

static bool list_accepted(struct accepted *accepted, const struct entry *entry)
{
    const plangate_verdict *verdict = entry->verdict;
    if (!verdict || verdict->fails)
        return true;
    accepted->are_all =
        memchr(verdict->results, PLANGATE_RESULT_WAIVED, verdict->route.service->compilation.count);
    const plangate_plan *baseline = entry->subject->baseline;
    for (plangate_finding old = {0}; baseline && plangate_plan_next_finding(baseline, &old);) {
        struct keyed *key = LIST_ADD(&accepted->arena, accepted->keys);
        if (!key)
            return false;
        *key = (struct keyed){finding_key(baseline, &old), 0};
    }
    if (accepted->keys.count)
        keyed_sort(accepted->keys.items, accepted->keys.count);
    return true;
}

static bool is_accepted(const struct accepted *accepted, uint64_t key)
{
    size_t position = keyed_find(accepted->keys.items, accepted->keys.count, key);
    return accepted->are_all ||
           (position < accepted->keys.count && accepted->keys.items[position].key == key);
}

static void plan(struct page *page, const struct entry *entry)
{
    uint64_t key = plangate_plan_key(entry->plan);
    struct result result = {
        .file = entry->file, .line = plangate_plan_summary(entry->plan)->line, .identity = key};
    if (entry->verdict)
        add_verdict_results(page, entry, result);
    struct accepted accepted = {0};
    page->out.failed |= !list_accepted(&accepted, entry);
    for (plangate_finding finding = {0}; plangate_plan_next_finding(entry->plan, &finding);) {
        const plangate_operator *op = plangate_plan_operator(entry->plan, finding.position);
        if (is_accepted(&accepted, finding_key(entry->plan, &finding)))
            continue;
        result.rule = finding.check->id;
        /* In `check`, only rules decide what is worth a warning. */
        result.grade = finding.check->severity && !entry->verdict ? GRADE_WARNING : GRADE_NOTE;
        result.line = op->line;
        result.identity =
            key_with_text(key_with_text(key_with_text(key, op->name), op->table), op->alias);
        add_finding(&page->words, entry->plan, &finding);
        ADD_STRINGS(&page->words, "\nhelp: ", plangate_finding_advice(entry->plan, &finding));
        char fix[PLANGATE_FIX_SIZE];
        if (plangate_finding_fix(entry->plan, &finding, page->style->mask_literals, fix))
            ADD_STRINGS(&page->words, "\nfix: ", fix);
        add_result(page, result);
    }
    arena_free(&accepted.arena);
}

static void pair(struct page *page, const struct pair *pair)
{
    const struct entry *entry = pair_subject(pair);
    plangate_drift status = pair->diff->drift;
    if (status == PLANGATE_DRIFT_SAME)
        return;
    start_message(page, entry, plangate_drift_name(status));
    add_changes(page, pair, "");
    add_result(page, (struct result){own_rules[FIRST_STATUS + status].id,
                                     grade_of_pair(page->style, pair), entry->file,
                                     plangate_plan_summary(entry->plan)->line, pair->key});
}

/* Only errors and warnings come this way. Their details are the last thing in `page->words`. */
static void notice(struct page *page, const struct notice *notice)
{
    uint64_t identity = key_with_text(0, notice->details);
    memmove(page->words.data, notice->details.data, notice->details.size);
    page->words.size = notice->details.size;
    add_result(page,
               (struct result){own_rules[notice->grade == GRADE_ERROR ? UNREADABLE : WAIVER].id,
                               notice->grade, notice->file, notice->line, identity});
}

static void add_descriptor(json_t *rules, const char *id, const char *title, const char *help)
{
    json_push(rules,
              JSON_OBJECT({"id", json_cstring(id)}, {"shortDescription", json_message(title)},
                          {"help", help ? json_message(help) : NULL}));
}

static json_t *json_descriptors(const struct style *style)
{
    json_t *rules = json_array();
    for (uint32_t i = 0; style->script && i < style->script->rules.count; i++) {
        const plangate_rule *rule = style->script->rules.items[i];
        if (rule->type == PLANGATE_RULE_COMP)
            add_descriptor(
                rules, rule->name,
                rule->comment && *rule->comment ? rule->comment : rule->conditions[0].text, NULL);
    }
    const plangate_check *check;
    for (size_t i = 0; style->command != COMMAND_DIFF && (check = plangate_check_at(i)); i++)
        add_descriptor(rules, check->id, check->title, check->advice);
    for (size_t i = 0; i < (style->command == COMMAND_DIFF ? COUNT_OF(own_rules) : FIRST_STATUS);
         i++)
        add_descriptor(rules, own_rules[i].id, own_rules[i].title, NULL);
    return rules;
}

static void begin(struct page *page)
{
    buffer_add(&page->out,
               "{\"$schema\":\"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
               "sarif-schema-2.1.0.json\",\"version\":\"2.1.0\",\"runs\":[{");
}

static void end(struct page *page, const struct totals *totals)
{
    (void)totals;
    buffer_add(&page->out, ",\"tool\":");
    json_write(&page->out,
               JSON_OBJECT({"driver", JSON_OBJECT({"name", json_cstring("plangate")},
                                                  {"version", json_cstring(plangate_version())},
                                                  {"rules", json_descriptors(page->style)})}));
    buffer_add(&page->out, "}]}\n");
}

const struct format sarif_format = {
    .name = "sarif",
    .commands = FOR(CHECK) | FOR(SHOW) | FOR(DIFF),
    .collector = &sarif_collector,
    .indent = "",
    .begin = begin,
    .plan = plan,
    .pair = pair,
    .error = notice_error,
    .warning = notice_warning,
    .notice = notice,
    .end = end,
};
