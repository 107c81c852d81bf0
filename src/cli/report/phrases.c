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
    add_file_name(out, file);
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

/* How many bytes stand before the first white space that is not a single blank. */
static size_t single_spaced_span(plangate_text text)
{
    for (size_t size = 0; size < text.size; size += sizeof(chunk)) {
        chunk bytes = chunk_of(text.data + size, text.size - size);
        chunk following = chunk_of(text.data + size + 1, text.size - size - 1);
        unsigned others =
            chunk_find(bytes, "\t\n\r") | (chunk_find(bytes, " ") & chunk_find(following, SPACES));
        if (others)
            return size + (size_t)__builtin_ctz(others);
    }
    return text.size;
}

/* Trims the text from `start` on, and makes one blank of each run of white space in it. */
static void collapse_spaces(struct buffer *words, size_t start)
{
    plangate_text rest = text_trim(text_after(buffer_text(words), start));
    for (words->size = start; rest.size;) {
        size_t size = single_spaced_span(rest);
        memmove(words->data + words->size, rest.data, size);
        words->size += size;
        rest = text_trim_start(text_drop(rest, size));
        if (rest.size)
            words->data[words->size++] = ' ';
    }
}

void add_sql(struct page *page, struct buffer *out, const plangate_plan *plan, plangate_text sql,
             size_t most)
{
    /* Masking takes the rest of a literal that is cut for part of it, so cutting first is safe. */
    plangate_text head = text_head_whole(sql, most < SIZE_MAX / 2 ? 2 * most : most);
    struct buffer *words = &page->scratch;
    size_t start = words->size;
    add_raw_sql(page, words, plan, head, NULL);
    collapse_spaces(words, start);
    plangate_text shown = text_after(buffer_text(words), start);
    add_plain(out, text_head_whole(shown, most));
    if (head.size < sql.size || shown.size > most)
        buffer_add(out, "…");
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

void add_line_number(struct buffer *out, const plangate_plan *plan, const plangate_operator *op)
{
    if (!has_own_lines(plan))
        return;
    buffer_add(out, "line ");
    buffer_add_integer(out, op->line);
    buffer_add(out, ": ");
}

bool is_predicate(const plangate_token *token)
{
    plangate_text key = token->key;
    if (!token->value.size || token->type == PLANGATE_TOKEN_NUMBER ||
        text_starts_nocase(key, "#") || text_starts_nocase(key, "rows "))
        return false;
    return text_ends_nocase(key, " cond") || text_ends_nocase(key, "filter") ||
           text_ends_nocase(key, "condition") || text_ends_nocase(key, "conditions") ||
           text_ends_nocase(key, "predicate") || text_ends_nocase(key, "predicates") ||
           text_starts_nocase(key, "predicate used") || text_starts_nocase(key, "begin_key") ||
           text_starts_nocase(key, "end_key") || text_is_nocase(key, "start key") ||
           text_is_nocase(key, "stop key") || text_is_nocase(key, "key") ||
           text_is_nocase(key, "key_columns") || text_is_nocase(key, "mdam_disjunct") ||
           text_is_nocase(key, "ref") || text_is_nocase(key, "access");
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
        if (finding.check != last) {
            buffer_add(out, out->size ? separator : "");
            buffer_add(out, finding.check->id);
        }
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

static void add_quantity(struct buffer *out, plangate_estimate estimate, plangate_text unit)
{
    double value = text_is_nocase(unit, "rows") ? whole_rows(estimate.value) : estimate.value;
    if (estimate.quality == PLANGATE_AT_LEAST)
        buffer_add(out, "at least ");
    else if (estimate.quality == PLANGATE_APPROXIMATE && value != 0)
        buffer_add(out, "about ");
    buffer_add(out, number_format(value).text);
    if (text_is_nocase(unit, "count"))
        return;
    if (value == 1)
        text_take_end_nocase(&unit, "s");
    buffer_add_char(out, ' ');
    buffer_add_text(out, unit);
}

void add_estimate(struct buffer *out, const plangate_plan *plan, plangate_operand operand,
                  plangate_estimate estimate)
{
    if (estimate.quality == PLANGATE_UNKNOWN) {
        buffer_add(out, "unknown");
    } else if (plangate_operand_describe(operand)->is_flag) {
        buffer_add(out, estimate.quality == PLANGATE_EXACT ? "" : "probably ");
        buffer_add(out, estimate.value > 0 ? "true" : "false");
    } else {
        add_quantity(out, estimate, text_of_string(unit_of(plan, operand)));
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
