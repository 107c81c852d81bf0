/* `show` as text: the operator tree, the fragment hierarchy and the estimates. */
#include "base/number.h"
#include "cli/picture/marks.h"
#include "cli/report/diff_status.h"
#include "cli/report/grid.h"
#include "cli/report/phrases.h"
#include "cli/report/reasons.h"
#include "cli/report/text.h"

#include <stdlib.h>

enum {
    DEEPEST_DRAWN = 40, /* Deeper levels are counted, so that output stays linear in the plan. */
    LONGEST_STATEMENT = 4000,
    MAX_SOURCES = 6,
};

#define BLAME_MARK "►"

/* Draws the lines of a tree whose nodes come in preorder. */
struct branches {
    bool open[DEEPEST_DRAWN + 1]; /* Whether more nodes follow at each depth. */
};

static void add_branches(struct page *page, struct buffer *out, struct branches *branches,
                         uint32_t depth, const char *joint)
{
    add_color(page, out, COLOR_DIM);
    for (uint32_t level = 1; level <= depth && level <= DEEPEST_DRAWN; level++)
        if (level == depth && joint)
            buffer_add(out, joint);
        else
            buffer_add(out, branches->open[level] ? "│ " : "  ");
    if (depth > DEEPEST_DRAWN)
        buffer_printf(out, "+%u ", depth - DEEPEST_DRAWN);
    add_color(page, out, COLOR_NONE);
}

static void set_open(struct branches *branches, uint32_t depth, bool open)
{
    if (depth <= DEEPEST_DRAWN)
        branches->open[depth] = open;
}

static enum color fragment_color(uint32_t position)
{
    static const enum color colors[] = {COLOR_CYAN, COLOR_MAGENTA, COLOR_GREEN, COLOR_BLUE};
    return position ? colors[(position - 1) % COUNT_OF(colors)] : COLOR_NONE;
}

static void add_remark(struct buffer *out, const char *remark)
{
    ADD_STRINGS(out, " (", remark, ")");
}

static void add_remarks(struct buffer *out, const plangate_operator *op)
{
    if (op->kind == PLANGATE_KIND_SCAN && op->access != PLANGATE_ACCESS_UNKNOWN)
        add_remark(out, plangate_access_name(op->access));
    if (op->kind == PLANGATE_KIND_JOIN && op->join_type &&
        !text_contains_nocase(op->name, op->join_type == PLANGATE_JOIN_ANTI
                                            ? "anti"
                                            : plangate_join_type_name(op->join_type)))
        add_remark(out, plangate_join_type_name(op->join_type));
    if (op->traits & PLANGATE_EARLY_OUT)
        add_remark(out, "early out");
    if (op->senders && op->receivers)
        buffer_printf(out, " %u→%u", op->senders, op->receivers);
    if (op->traits & PLANGATE_BROADCAST)
        add_remark(out, "broadcast");
    if (op->traits & PLANGATE_PRODUCT)
        add_remark(out, "cross product?");
}

/* How the tree is made to fit, in the order in which these are tried. */
enum squeeze {
    SQUEEZE_NOTHING,
    SQUEEZE_NAMES,   /* Tables lose their schemas. */
    SQUEEZE_CHAINS,  /* An only child stands straight below its parent. */
    SQUEEZE_FIGURES, /* They keep three digits. */
};

struct tree {
    struct page *page;
    const plangate_plan *plan;
    enum squeeze squeeze;
    struct branches branches;
    uint32_t *depths;
    struct marks marks;
    struct grid grid;
};

static void add_label(struct tree *tree, uint32_t position)
{
    struct page *page = tree->page;
    struct buffer *out = grid_cell(&tree->grid);
    const plangate_operator *op = plangate_plan_operator(tree->plan, position);
    const plangate_operator *parent = plangate_plan_operator(tree->plan, op->parent);
    bool is_last = !parent || op->end == parent->end;
    bool is_inline =
        !parent || (tree->squeeze >= SQUEEZE_CHAINS && is_last && position == op->parent + 1);
    uint32_t depth = tree->depths[position] = parent ? tree->depths[op->parent] + !is_inline : 0;
    const char *const joints[2][2] = {{"├ ", "└ "}, {"╞ ", "╘ "}};
    bool crosses = parent && parent->fragment != op->fragment;
    if (!is_inline)
        set_open(&tree->branches, depth, !is_last);
    add_branches(page, out, &tree->branches, depth, is_inline ? NULL : joints[crosses][is_last]);
    if (op->role >= PLANGATE_ROLE_SUBPLAN)
        ADD_STRINGS(out, plangate_role_name(op->role), ": ");
    add_color(page, out, fragment_color(op->fragment));
    add_plain(out, op->name);
    add_color(page, out, COLOR_NONE);
    if (has_object(op)) {
        buffer_add_char(out, ' ');
        add_color(page, out, COLOR_BOLD);
        add_object(out, op, tree->squeeze < SQUEEZE_NAMES);
        add_color(page, out, COLOR_NONE);
    }
    add_remarks(out, op);
    for (uint32_t i = 0; i < op->ref_count; i++)
        buffer_printf(out, " (reads #%u)", plangate_plan_operator(tree->plan, op->refs[i])->id);
}

static void add_figure(struct tree *tree, double value)
{
    if (tree->squeeze < SQUEEZE_FIGURES || !(value >= 1000))
        grid_number(&tree->grid, value);
    else
        add_short_figure(grid_cell(&tree->grid), value);
}

/* Stands below the label of the fragment that an operator shares with its parent. */
static void add_ditto(struct buffer *out, const plangate_fragment *fragment)
{
    buffer_repeat(out, ' ', strlen(plangate_fragment_type_name(fragment->type)) - strlen("esp"));
    buffer_add(out, "┆ ");
    buffer_add_integer(out, fragment->id);
}

static void add_operator_row(struct tree *tree, uint32_t position)
{
    struct grid *grid = &tree->grid;
    const plangate_operator *op = plangate_plan_operator(tree->plan, position);
    const plangate_fragment *fragment = plangate_plan_fragment(tree->plan, op->fragment);
    struct buffer *cell = grid_cell(grid);
    if (tree->marks.items[position].breaks_rule)
        add_colored(tree->page, cell, COLOR_RED, BLAME_MARK " ");
    buffer_add_integer(cell, op->id);
    cell = grid_cell(grid);
    if (plangate_plan_summary(tree->plan)->fragment_count > 1) {
        add_color(tree->page, cell, fragment_color(op->fragment));
        const plangate_operator *parent = plangate_plan_operator(tree->plan, op->parent);
        if (!parent || parent->fragment != op->fragment)
            add_fragment(cell, fragment);
        else
            add_ditto(cell, fragment);
        add_color(tree->page, cell, COLOR_NONE);
    }
    add_label(tree, position);
    add_figure(tree, op->rows);
    add_figure(tree, op->requests == 1 ? NAN : op->requests);
    add_figure(tree, op->actual_rows);
    add_figure(tree, op->cost);
    add_figure(tree, op->own_ms);
}

static void add_tree(struct page *page, const struct entry *entry)
{
    const plangate_plan *plan = entry->plan;
    static const struct grid_column columns[] = {
        {"#", ALIGN_RIGHT},    {"fragment", ALIGN_LEFT},  {"operator", ALIGN_ELASTIC},
        {"rows", ALIGN_RIGHT}, {"requests", ALIGN_RIGHT}, {"actual rows", ALIGN_RIGHT},
        {"cost", ALIGN_RIGHT}, {"own ms", ALIGN_RIGHT},
    };
    uint32_t count = plangate_plan_summary(plan)->operator_count;
    struct tree tree = {.page = page,
                        .plan = plan,
                        .depths = calloc(count, sizeof *tree.depths),
                        .grid = {columns, COUNT_OF(columns), {0}}};
    bool is_ready = tree.depths && mark_blamed(&tree.marks, entry);
    page->out.failed |= !is_ready;
    for (; is_ready; tree.squeeze++) {
        tree.grid.cells.size = 0;
        for (uint32_t position = 0; position < count; position++)
            add_operator_row(&tree, position);
        if (tree.squeeze == SQUEEZE_FIGURES || !grid_overflow(page, &tree.grid))
            break;
    }
    grid_print(page, &tree.grid);
    if (is_ready && tree.marks.cause != PLANGATE_NONE)
        buffer_add(&page->out, "  " BLAME_MARK " is to blame for a rule that is true.\n");
    free(tree.marks.items);
    free(tree.depths);
}

static bool has_predicates(const plangate_operator *op)
{
    bool has_any = op->parallel_join_type;
    for (uint32_t i = 0; i < op->token_count && !has_any; i++)
        has_any = is_predicate(&op->tokens[i]);
    return has_any;
}

static void add_predicates_of(struct page *page, const plangate_plan *plan,
                              const plangate_operator *op)
{
    static const char *const join_types[] = {"matching partitions", "one side is replicated"};
    struct buffer *line = &page->words;
    add_operator(line, op);
    print_wrapped(page, line, 2);
    if (op->parallel_join_type)
        buffer_printf(line, "parallel_join_type: %u (%s)", op->parallel_join_type,
                      join_types[op->parallel_join_type > 1]);
    print_wrapped(page, line, 4);
    bool in_literal = false;
    for (uint32_t i = 0; i < op->token_count; i++) {
        plangate_token token = shown_token(page, plan, &op->tokens[i], &in_literal);
        if (!is_predicate(&op->tokens[i]))
            continue;
        add_plain(line, token.key);
        buffer_add(line, ": ");
        add_plain(line, text_head_whole(token.value, LONGEST_STATEMENT));
        buffer_add(line, token.value.size > LONGEST_STATEMENT ? "…" : "");
        print_wrapped(page, line, 4);
    }
}

static void add_predicates(struct page *page, const plangate_plan *plan)
{
    const plangate_operator *op;
    size_t listed = 0;
    FOR_EACH_OPERATOR (op, position, plan) {
        if (!has_predicates(op))
            continue;
        if (!listed++)
            add_title(page, "Keys and predicates");
        add_predicates_of(page, plan, op);
    }
}

static void add_why(struct page *page, const struct entry *entry)
{
    struct buffer *words = &page->words;
    const plangate_diff *diff = entry->subject->diff;
    buffer_add(words, "Verdict: ");
    add_verdict(words, entry->verdict);
    add_title(page, buffer_string(words));
    words->size = 0;
    add_reasons(page, entry, "  ");
    if (diff)
        buffer_printf(words, "  against the baseline: %s\n", plangate_drift_name(diff->drift));
    if (diff && entry->subject->baseline)
        add_change_list(words, diff, entry->plan, "    ");
    buffer_add_text(&page->out, buffer_text(words));
    words->size = 0;
}

static void add_members(struct buffer *out, const plangate_plan *plan, uint32_t fragment_position)
{
    const size_t most = 16;
    uint32_t position = plangate_plan_fragment(plan, fragment_position)->top;
    uint32_t end = plangate_plan_operator(plan, position)->end;
    for (size_t listed = 0; position < end && listed <= most;) {
        const plangate_operator *op = plangate_plan_operator(plan, position);
        bool is_member = op->fragment == fragment_position;
        position = is_member ? position + 1 : op->end;
        if (!is_member)
            continue;
        if (listed++)
            buffer_add_char(out, ' ');
        if (listed > most)
            buffer_add(out, "…");
        else
            buffer_add_integer(out, op->id);
    }
}

static void add_fragments(struct page *page, const plangate_plan *plan)
{
    static const struct grid_column columns[] = {{"fragment", ALIGN_ELASTIC},
                                                 {"instances", ALIGN_RIGHT},
                                                 {"rows out", ALIGN_RIGHT},
                                                 {"operators", ALIGN_ELASTIC}};
    uint32_t count = plangate_plan_summary(plan)->fragment_count;
    struct level {
        uint32_t depth;
        uint32_t last_child;
    } *levels = calloc(count, sizeof *levels);
    page->out.failed |= !levels;
    for (uint32_t i = 1; levels && i < count; i++) {
        struct level *parent = &levels[plangate_plan_fragment(plan, i)->parent];
        levels[i].depth = parent->depth + 1;
        parent->last_child = i;
    }
    struct grid grid = {columns, COUNT_OF(columns), {0}};
    struct branches branches = {0};
    for (uint32_t i = 0; levels && i < count; i++) {
        const plangate_fragment *fragment = plangate_plan_fragment(plan, i);
        bool is_last = !i || levels[fragment->parent].last_child == i;
        struct buffer *cell = grid_cell(&grid);
        set_open(&branches, levels[i].depth, !is_last);
        add_branches(page, cell, &branches, levels[i].depth, is_last ? "└ " : "├ ");
        add_color(page, cell, fragment_color(i));
        ADD_STRINGS(cell, plangate_fragment_type_name(fragment->type), " ");
        buffer_add_integer(cell, fragment->id);
        add_color(page, cell, COLOR_NONE);
        buffer_add(grid_cell(&grid),
                   number_format(fragment->instances ? (double)fragment->instances : NAN).text);
        grid_number(&grid, plangate_plan_operator(plan, fragment->top)->total_rows.value);
        add_members(grid_cell(&grid), plan, i);
    }
    add_title(page, "Fragments");
    grid_print(page, &grid);
    free(levels);
}

static void add_remote_work(struct page *page, const plangate_plan *plan)
{
    static const char *const verdicts[] = {[PLANGATE_CANCELLABLE] = "it can be cancelled",
                                           [PLANGATE_MAYBE_CANCELLABLE] =
                                               "it is not known whether it can be cancelled",
                                           [PLANGATE_NOT_CANCELLABLE] = "it cannot be cancelled"};
    const plangate_summary *summary = plangate_plan_summary(plan);
    if (summary->cancelling == PLANGATE_NOT_REMOTE)
        return;
    add_title(page, "Remote work");
    struct buffer line = {0};
    const plangate_fragment *fragment;
    for (uint32_t i = 0; (fragment = plangate_plan_fragment(plan, i)); i++) {
        if (fragment->type != PLANGATE_FRAGMENT_REMOTE)
            continue;
        add_fragment(&line, fragment);
        buffer_add(&line, fragment->server.size ? " at " : "");
        add_plain(&line, fragment->server);
        buffer_add(&line, fragment->server_type.size ? ", of type " : "");
        add_plain(&line, fragment->server_type);
        buffer_add(&line, fragment->statement.size ? ": " : "");
        add_sql(page, &line, plan, fragment->statement, LONGEST_STATEMENT);
        print_wrapped(page, &line, 2);
    }
    buffer_printf(
        &line, "While the statement waits for a remote source, %s:", verdicts[summary->cancelling]);
    print_wrapped(page, &line, 2);
    for (uint32_t i = 0; i < summary->cancel_reason_count; i++) {
        add_plain(&line, text_of_string(summary->cancel_reasons[i]));
        print_wrapped(page, &line, 4);
    }
    buffer_free(&line);
}

static void add_sources(struct buffer *out, const plangate_plan *plan, plangate_operand operand)
{
    plangate_condition condition = {.test = PLANGATE_TEST_ESTIMATE, .operand = operand};
    uint32_t positions[MAX_SOURCES];
    size_t count = plangate_condition_blame(&condition, plan, positions, MAX_SOURCES);
    for (size_t i = 0; i < count && i < MAX_SOURCES; i++) {
        if (i)
            buffer_add_char(out, ' ');
        buffer_add_char(out, '#');
        buffer_add_integer(out, plangate_plan_operator(plan, positions[i])->id);
    }
    if (count > MAX_SOURCES)
        buffer_add(out, " …");
}

static void add_estimates(struct page *page, const plangate_plan *plan)
{
    static const struct grid_column columns[] = {
        {"estimate", ALIGN_LEFT}, {"value", ALIGN_ELASTIC}, {"mostly from", ALIGN_ELASTIC}};
    struct grid grid = {columns, COUNT_OF(columns), {0}};
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++) {
        plangate_estimate estimate = plangate_plan_summary(plan)->estimates[operand];
        buffer_add(grid_cell(&grid), plangate_operand_describe(operand)->name);
        struct buffer *cell = grid_cell(&grid);
        add_color(page, cell, estimate.quality == PLANGATE_UNKNOWN ? COLOR_DIM : COLOR_NONE);
        add_estimate(cell, plan, operand, estimate);
        add_color(page, cell, COLOR_NONE);
        cell = grid_cell(&grid);
        if (estimate.value > 0)
            add_sources(cell, plan, operand);
    }
    add_title(page, "Estimates");
    grid_print(page, &grid);
}

/* It is not wrapped, so that it can be copied. Findings in a row often share one. */
static void add_fix(struct page *page, const plangate_plan *plan, const plangate_finding *finding,
                    char last_fix[PLANGATE_FIX_SIZE])
{
    char fix[PLANGATE_FIX_SIZE];
    if (!plangate_finding_fix(plan, finding, page->style->mask_literals, fix) ||
        strcmp(fix, last_fix) == 0)
        return;
    ADD_STRINGS(&page->out, "    fix: ", fix, "\n");
    memcpy(last_fix, fix, strlen(fix) + 1);
}

/* Whether the next finding only repeats one for another input of a union, as for each partition. */
static bool is_repeat(const plangate_plan *plan, const plangate_finding *finding,
                      const plangate_finding *next)
{
    const plangate_operator *op = plangate_plan_operator(plan, finding->position);
    const plangate_operator *parent = plangate_plan_operator(plan, op->parent);
    if (next->check != finding->check || !parent || parent->kind != PLANGATE_KIND_UNION ||
        plangate_plan_operator(plan, next->position)->parent != op->parent ||
        plangate_finding_advice(plan, next) != plangate_finding_advice(plan, finding))
        return false;
    char fixes[2][PLANGATE_FIX_SIZE];
    plangate_finding_fix(plan, finding, false, fixes[0]);
    plangate_finding_fix(plan, next, false, fixes[1]);
    return strcmp(fixes[0], fixes[1]) == 0;
}

/* Moves `finding` on to the next that is no repeat of it. Returns false if there is none. */
static bool add_repeats(struct page *page, const plangate_plan *plan, plangate_finding *finding)
{
    struct buffer *line = &page->words;
    const plangate_finding first = *finding;
    bool has_more = plangate_plan_next_finding(plan, finding);
    for (; has_more && is_repeat(plan, &first, finding);
         has_more = plangate_plan_next_finding(plan, finding)) {
        buffer_add(line, line->size ? " #" : "likewise: #");
        buffer_add_integer(line, plangate_plan_operator(plan, finding->position)->id);
    }
    print_wrapped(page, line, 4);
    return has_more;
}

static void add_findings(struct page *page, const plangate_plan *plan)
{
    struct buffer *line = &page->words;
    plangate_finding finding = {0};
    char last_fix[PLANGATE_FIX_SIZE] = "";
    bool has_more = plangate_plan_next_finding(plan, &finding);
    if (has_more)
        add_title(page, "Findings");
    const char *advice = has_more ? plangate_finding_advice(plan, &finding) : NULL;
    while (has_more) {
        const plangate_check *check = finding.check;
        add_colored(page, line, check->severity ? COLOR_YELLOW : COLOR_CYAN,
                    plangate_severity_name(check->severity));
        buffer_add(line, ": ");
        add_line_number(line, plan, plangate_plan_operator(plan, finding.position));
        add_finding(line, plan, &finding);
        ADD_STRINGS(line, " [", check->id, "]");
        print_wrapped(page, line, 2);
        add_fix(page, plan, &finding, last_fix);
        has_more = add_repeats(page, plan, &finding);
        const char *next_advice = has_more ? plangate_finding_advice(plan, &finding) : NULL;
        if (next_advice != advice)
            ADD_STRINGS(line, "help: ", advice);
        advice = next_advice;
        print_wrapped(page, line, 4);
    }
}

static void add_heading(struct page *page, const struct entry *entry)
{
    const plangate_summary *summary = plangate_plan_summary(entry->plan);
    struct buffer *out = &page->out;
    add_color(page, out, COLOR_BOLD);
    add_place(out, entry->file, summary->line);
    buffer_add(out, summary->name.size ? ": " : "");
    add_plain(out, summary->name);
    add_color(page, out, COLOR_NONE);
    ADD_STRINGS(out, " (", summary->dialect, ", layout ", summary->layout);
    if (entry->dump) {
        buffer_add(out, ", in ");
        add_plain(out, text_of_string(entry->dump));
    }
    buffer_add(out, ")\n");
    struct buffer *line = &page->words;
    add_sql(page, line, entry->plan, summary->statement, LONGEST_STATEMENT);
    print_wrapped(page, line, 2);
    for (uint32_t i = 0; i < summary->warning_count; i++) {
        add_colored(page, line, COLOR_YELLOW, "warning ");
        add_plain(line, summary->warnings[i].code);
        buffer_add(line, ": ");
        add_sql(page, line, entry->plan, shown_message(page, summary->warnings[i].message),
                LONGEST_STATEMENT);
        print_wrapped(page, line, 2);
    }
    if (summary->remark)
        ADD_STRINGS(line, "note: ", summary->remark);
    print_wrapped(page, line, 2);
    buffer_add_char(out, '\n');
}

void text_show(struct page *page, const struct entry *entry)
{
    add_heading(page, entry);
    add_tree(page, entry);
    add_predicates(page, entry->plan);
    add_fragments(page, entry->plan);
    add_remote_work(page, entry->plan);
    add_estimates(page, entry->plan);
    add_findings(page, entry->plan);
    if (entry->verdict)
        add_why(page, entry);
    buffer_add_char(&page->out, '\n');
}
