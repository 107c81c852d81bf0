#include "cli/report/phrases.h"

#include "base/number.h"
#include "cli/report/abridge.h"
#include "cli/report/terminal.h"

#include <math.h>

void add_count(struct buffer *out, uint64_t count, const char *noun)
{
    buffer_add_integer(out, count);
    buffer_add_char(out, ' ');
    plangate_text stem = text_of_string(noun);
    bool ends_in_y = count != 1 && text_take_end_nocase(&stem, "ry");
    buffer_add_text(out, stem);
    if (count != 1)
        buffer_add(out, ends_in_y ? "ries" : "s");
}

void add_place(struct buffer *out, const char *file, uint64_t line)
{
    add_plain(out, text_of_string(file));
    if (line) {
        buffer_add_char(out, ':');
        buffer_add_integer(out, line);
    }
}

plangate_text path_in_checkout(const char *file)
{
    plangate_text path = text_of_string(file);
    while (text_starts_nocase(path, "./"))
        path = text_after(path, 2);
    return path;
}

void add_raw_sql(const struct page *page, struct buffer *out, const plangate_plan *plan,
                 plangate_text sql, bool *in_literal)
{
    if (page->style->mask_literals)
        add_masked_sql(out, plan, sql, in_literal);
    else
        buffer_add_text(out, sql);
}

void add_sql(struct page *page, struct buffer *out, const plangate_plan *plan, plangate_text sql,
             size_t most)
{
    /* Masking takes the rest of a literal that is cut for part of it, so cutting first is safe. */
    plangate_text head = text_head_whole(sql, most < SIZE_MAX / 2 ? 2 * most : most);
    struct buffer *words = &page->scratch;
    size_t start = words->size;
    add_raw_sql(page, words, plan, head, NULL);
    size_t size = start;
    for (size_t i = start; i < words->size; i++)
        if (!is_space(words->data[i]) || (size > start && words->data[size - 1] != ' '))
            words->data[size++] = (char)(is_space(words->data[i]) ? ' ' : words->data[i]);
    words->size = size;
    plangate_text shown = text_trim_end(text_after(buffer_text(words), start));
    bool is_cut = head.size < sql.size || shown.size > most;
    add_plain(out, text_head_whole(shown, most));
    buffer_add(out, is_cut ? "…" : "");
    words->size = start;
}

plangate_token shown_token(struct page *page, const plangate_plan *plan,
                           const plangate_token *token, bool *in_literal)
{
    return page->style->mask_literals ? masked_token(&page->scratch, plan, token, in_literal)
                                      : *token;
}

static void add_name(struct buffer *out, plangate_text name, bool qualified)
{
    add_plain(out, qualified ? name : text_bare_name(name));
}

void add_object(struct buffer *out, const plangate_operator *op, bool qualified)
{
    add_name(out, op->table, qualified);
    if (op->alias.size && !text_equal_nocase(op->alias, text_bare_name(op->table))) {
        buffer_add(out, op->table.size ? " " : "");
        add_plain(out, op->alias);
    }
    if (op->index.size) {
        buffer_add(out, op->table.size ? " using " : "index ");
        add_name(out, op->index, false);
    }
}

void add_operator(struct buffer *out, const plangate_operator *op)
{
    add_plain(out, op->name);
    buffer_add(out, " #");
    buffer_add_integer(out, op->id);
    if (has_object(op)) {
        buffer_add(out, " on ");
        add_object(out, op, true);
    }
}

void add_named_sql(struct page *page, struct buffer *out, const plangate_plan *plan,
                   plangate_text name, plangate_text sql, size_t most)
{
    const size_t searched_bytes = 16 << 10; /* For the FROM after a long list of columns. */
    add_plain(out, name);
    buffer_add(out, name.size && sql.size ? ": " : "");
    size_t start = out->size;
    add_sql(page, out, plan, sql, searched_bytes);
    abridge_sql(out, start, most);
}

void add_subject_within(struct page *page, struct buffer *out, const plangate_plan *plan,
                        size_t most)
{
    const plangate_summary *summary = plangate_plan_summary(plan);
    add_named_sql(page, out, plan, summary->name, summary->statement, most);
}

void add_subject(struct page *page, struct buffer *out, const plangate_plan *plan)
{
    const size_t least = 40;
    size_t width = page->style->format == &text_format ? page->style->width : 0;
    size_t taken = strlen("    : …") + plangate_plan_summary(plan)->name.size;
    size_t room = width > taken + least ? width - taken : least;
    add_subject_within(page, out, plan, width && room < SAMPLE_BYTES ? room : SAMPLE_BYTES);
}

bool is_predicate(const plangate_token *token)
{
    static const char *const globs[] = {
        "* cond",     "*condition",    "*conditions",     "key",        "ref",      "*filter",
        "*predicate", "*predicates",   "predicate used*", "begin_key*", "end_key*", "start key",
        "stop key",   "mdam_disjunct", "key_columns",     "access"};
    bool is_count = token->type == PLANGATE_TOKEN_NUMBER || text_starts_nocase(token->key, "#") ||
                    text_starts_nocase(token->key, "rows ");
    for (size_t i = 0; i < COUNT_OF(globs) && token->value.size && !is_count; i++)
        if (text_matches(token->key, globs[i], true))
            return true;
    return false;
}

bool prints_predicates(const plangate_plan *plan)
{
    const char *layout = plangate_plan_summary(plan)->layout;
    return strcmp(layout, "f") != 0 && strcmp(layout, "expln") != 0 && strcmp(layout, "table") != 0;
}

void add_finding(struct buffer *out, const plangate_plan *plan, const plangate_finding *finding)
{
    add_operator(out, plangate_plan_operator(plan, finding->position));
    buffer_add(out, ": ");
    buffer_add(out, finding->message);
}

void add_finding_ids(struct buffer *out, const plangate_plan *plan, const char *separator)
{
    const plangate_check *last = NULL;
    for (plangate_finding finding = {0}; plangate_plan_next_finding(plan, &finding);
         last = finding.check)
        if (finding.check != last)
            buffer_printf(out, "%s%s", out->size ? separator : "", finding.check->id);
}

void add_fragment(struct buffer *out, const plangate_fragment *fragment)
{
    buffer_add(out, plangate_fragment_type_name(fragment->type));
    buffer_add_char(out, ' ');
    buffer_add_integer(out, fragment->id);
    if (fragment->instances && fragment->parent != PLANGATE_NONE) {
        buffer_add(out, " ×");
        buffer_add_integer(out, fragment->instances);
    }
}

double whole_rows(double rows)
{
    return rows > 0 ? fmax(1, round(rows)) : rows;
}

double round_rows(plangate_operand operand, double value)
{
    return strcmp(plangate_operand_describe(operand)->unit, "rows") == 0 ? whole_rows(value)
                                                                         : value;
}

void add_estimate(struct buffer *out, const plangate_plan *plan, plangate_operand operand,
                  plangate_estimate estimate)
{
    static const char *const hedges[] = {"", "about ", "at least "};
    if (estimate.quality == PLANGATE_UNKNOWN) {
        buffer_add(out, "unknown");
    } else if (plangate_operand_describe(operand)->is_flag) {
        buffer_add(out, estimate.quality == PLANGATE_EXACT ? "" : "probably ");
        buffer_add(out, estimate.value > 0 ? "true" : "false");
    } else {
        plangate_text unit = text_of_string(unit_of(plan, operand));
        double value = round_rows(operand, estimate.value);
        if (value == 1)
            text_take_end_nocase(&unit, "s");
        if (value != 0 || estimate.quality != PLANGATE_APPROXIMATE)
            buffer_add(out, hedges[estimate.quality]);
        buffer_add(out, number_format(value).text);
        if (!text_is_nocase(unit, "count")) {
            buffer_add_char(out, ' ');
            buffer_add_text(out, unit);
        }
    }
}

void add_rule_effect(struct buffer *out, const plangate_rule *rule)
{
    static const char *const levels[] = {"NO-WARN", "WARN-LOW", "WARN-MEDIUM", "WARN-HIGH"};
    buffer_add(out, levels[rule->level]);
    if (rule->action != PLANGATE_ACTION_NONE) {
        buffer_add(out, ", ");
        buffer_add(out, plangate_action_name(rule->action));
    }
}
