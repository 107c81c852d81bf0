#include "engines/postgresql/text.h"

#include "base/number.h"
#include "engines/postgresql/extents.h"

#define UNKNOWN_PREFIX                                                    \
    "the lines of this plan start with a prefix that is not understood\n" \
    "take it away, or dump the plan again"
#define FROM_REDSHIFT NOT_READ "it is " FROM_OTHER_ENGINE("Redshift")
#define LOST_INDENTATION                                                    \
    "the plan has lost its indentation, which is all that gives its tree\n" \
    "copy it again with its leading blanks, or use FORMAT JSON"

static bool fail_in(struct outline_reader *reader, struct outline_line line, const char *message)
{
    return build_fail(reader->common.builder, (struct place){.line = line.number}, "%s", message);
}

static bool is_at_root_level(const struct outline_reader *reader, struct outline_line line)
{
    return line.indent < reader->outline.open.items[0].indent + POSTGRESQL_MIN_STEP;
}

/* Then what hangs from it is a subplan, which may run for every row. */
static bool reads_table_itself(const struct node *node)
{
    return node->op.kind == PLANGATE_KIND_SCAN && (text_is_nocase(node->base_name, "seq scan") ||
                                                   text_starts_nocase(node->base_name, "index "));
}

bool outline_node(struct outline_reader *reader, struct outline_line line)
{
    struct builder *builder = reader->common.builder;
    const struct open_node *owner =
        outline_owner(&reader->outline, line.indent, POSTGRESQL_MIN_STEP);
    if (reader->in_summary)
        return fail_in(reader, line,
                       "damaged plan: this node comes after the plan's summary" DUMP_AGAIN);
    if (owner && builder->plan->lacks_root && is_at_root_level(reader, line))
        return fail_in(
            reader, (struct outline_line){0},
            "incomplete plan: it starts below its root, with several branches" DUMP_AGAIN);
    /* A paste often shifts only the first line, so a first child may stand directly below it. */
    reader->has_indentation |= owner && !is_at_root_level(reader, line);
    if (builder->nodes.count > 1 && !reader->has_indentation)
        return fail_in(reader, line, LOST_INDENTATION);
    bool is_labelled = owner && line.indent > owner->label_indent;
    if (owner && !is_labelled && reads_table_itself(owner->node))
        return fail_in(
            reader, line,
            "damaged plan: this node is below a scan, without a label such as SubPlan" DUMP_AGAIN);
    reader->node = postgresql_add_node(&reader->common, owner ? owner->node : NULL,
                                       is_labelled ? owner->label : NO_TEXT, line.number);
    /* Before version 9.0, a Subquery Scan has no "on" before its alias. */
    plangate_text alias = line.text;
    bool has_alias = text_take_nocase(&alias, "Subquery Scan ");
    plangate_text name = has_alias ? text_head(line.text, strlen("Subquery Scan")) : line.text;
    return reader->node && outline_open(&reader->outline, builder, reader->node, line.indent) &&
           postgresql_name_node(&reader->common, reader->node, name) &&
           (!has_alias || outline_object(reader, alias, NO_TEXT));
}

bool outline_excerpt(struct outline_reader *reader, struct outline_line line)
{
    reader->common.builder->plan->lacks_root = true;
    return outline_node(reader, line);
}

static bool fail_on_words(struct outline_reader *reader)
{
    return build_fail_at(
        reader->common.builder, reader->node,
        "damaged plan: the words after this node's name are not understood" DUMP_AGAIN);
}

/* Whatever a node of an unknown type has is let through, as its plan is never admitted. */
static bool check_words(struct outline_reader *reader, bool are_expected)
{
    return are_expected || reader->node->op.kind == PLANGATE_KIND_UNKNOWN || fail_on_words(reader);
}

bool outline_index(struct outline_reader *reader, plangate_text index)
{
    reader->node->op.index = index;
    return check_words(reader, reader->node->op.traits & PLANGATE_VIA_INDEX);
}

bool outline_object(struct outline_reader *reader, plangate_text object, plangate_text alias)
{
    struct node *node = reader->node;
    postgresql_set_object(node, object, alias);
    return check_words(reader,
                       text_ends_nocase(node->base_name, "scan") || is_write(node->op.kind));
}

bool outline_bare_object(struct outline_reader *reader, plangate_text object)
{
    return text_is_nocase(reader->node->base_name, "subquery scan")
               ? outline_object(reader, object, NO_TEXT)
               : check_words(reader,
                             text_is_nocase(reader->node->base_name, "distributed subplan"));
}

bool outline_provider(struct outline_reader *reader, plangate_text provider)
{
    facts_of(reader->node)->provider = provider;
    return check_words(reader, text_is_nocase(reader->node->base_name, "custom scan"));
}

/* "2:1" and "(slice3; segments: 2)". */
bool outline_motion(struct outline_reader *reader, plangate_text processes, plangate_text slice)
{
    struct node *node = reader->node;
    count_parse(text_take_until(&processes, ':'), &node->op.senders);
    count_parse(processes, &node->op.receivers);
    if (text_take_nocase(&slice, "(slice"))
        count_take(&slice, &node->slice);
    return check_words(reader, text_ends_nocase(node->base_name, "motion"));
}

bool outline_figures(struct outline_reader *reader, const struct estimates *estimates,
                     const struct actuals *actuals)
{
    struct builder *builder = reader->common.builder;
    struct node *node = reader->node;
    if (estimates) {
        facts_of(node)->startup_cost = estimates->startup_cost;
        node->op.cost = estimates->cost;
        node->op.rows = estimates->rows;
        facts_of(node)->has_no_columns = estimates->width == 0;
    }
    if (actuals)
        postgresql_actuals(node, actuals->ms, actuals->rows, actuals->loops);
    if (!estimates && reader->scan.lines_done == node->text_line)
        return true; /* The grammar has met something else on the line, and fails on that. */
    if (isnan(node->op.rows) != isnan(builder->nodes.items[0]->op.rows) &&
        !postgresql_prints_no_figures(node))
        return build_fail_at(
            builder, node,
            "damaged plan: only one of this node and the root has its costs" DUMP_AGAIN);
    if (node->op.kind == PLANGATE_KIND_UNKNOWN && text_starts_nocase(node->op.name, "XN "))
        return build_fail_at(builder, node, FROM_REDSHIFT);
    if (node->op.kind == PLANGATE_KIND_UNKNOWN &&
        text_span_any(node->op.name, "0123456789_") < node->op.name.size)
        return build_fail_at(builder, node, UNKNOWN_PREFIX); /* No name of a node has those. */
    return estimates || actuals || node->op.kind != PLANGATE_KIND_UNKNOWN ||
           build_fail_at(builder, node, "this line is not understood as a node" DUMP_AGAIN);
}

void outline_syntax_error(struct outline_reader *reader, const char *complaint)
{
    struct builder *builder = reader->common.builder;
    plangate_text token = reader->scan.token;
    struct place place = scan_place(&reader->scan, token);
    const struct node *node = reader->node;
    bool has_figures = node && !(isnan(node->op.rows) && isnan(node->op.actual_requests));
    bool is_in_figures =
        text_contains_nocase(text_of_string(complaint), "unexpected broken figures");
    if (!node || node->text_line != place.line)
        build_syntax_error(builder, &reader->scan, complaint);
    else if ((is_in_figures || text_starts_nocase(token, "(")) &&
             !text_has(scan_line_at(&reader->scan, token.data), ')'))
        build_fail(builder, place,
                   "incomplete plan: the figures of this node are cut short" DUMP_AGAIN);
    else if (has_figures || is_in_figures)
        build_fail(builder, place,
                   "damaged plan: the figures of this node are not understood" DUMP_AGAIN);
    else
        fail_on_words(reader);
}

void outline_label(struct outline_reader *reader, struct outline_line line)
{
    struct open_node *owner = outline_owner(&reader->outline, line.indent, POSTGRESQL_MIN_STEP);
    owner->label = line.text;
    owner->label_indent = line.indent;
}

/* Below a write, "Update on part_1" only names one of its targets. */
static bool is_node_without_arrow(plangate_text key, plangate_text line)
{
    if (name_table_find(&postgresql_details, key))
        return false;
    bool has_key = key.size < line.size && !text_has(key, '"');
    if (text_contains_nocase(key, "(cost") || has_figures(has_key ? key : line))
        return true;
    enum certainty certainty = has_key ? NOT_A_PLAN : postgresql_root_certainty(line, false);
    return certainty == MAY_BE_A_PLAN ? !text_contains_nocase(line, " on ") : certainty;
}

bool outline_detail(struct outline_reader *reader, struct outline_line line)
{
    plangate_text key = text_head(line.text, text_span_any(line.text, ":"));
    plangate_text value = text_after(line.text, key.size + 1);
    bool may_be_node = key.size == line.text.size || key.size > sizeof(struct name) ||
                       text_span_any(key, "(\"") < key.size;
    if (may_be_node && is_node_without_arrow(key, line.text))
        return fail_in(
            reader, line,
            postgresql_root_certainty(text_head(line.text, text_span(line.text, '(')), false) ||
                    !is_at_root_level(reader, line)
                ? "damaged plan: this line is a node, but does not start with \"->\"" DUMP_AGAIN
                : UNKNOWN_PREFIX);
    reader->has_indentation |= !is_at_root_level(reader, line);
    reader->in_summary |= is_at_root_level(reader, line) && postgresql_is_summary(line.text);
    reader->common.has_trailer |= reader->in_summary;
    if (key.size == line.text.size || text_starts_nocase(value, ":")) {
        key = TEXT("note");
        value = line.text;
    }
    struct node *node = reader->in_summary ? reader->outline.open.items[0].node : reader->node;
    if (RARELY(text_is_nocase(key, "Task Count"))) /* Citus prints it after the node's subplans. */
        node = reader->node =
            outline_owner(&reader->outline, line.indent, POSTGRESQL_MIN_STEP)->node;
    return postgresql_detail(&reader->common, node, key, text_trim_gap(value));
}

bool postgresql_is_summary(plangate_text line)
{
    static const char *const starts[] = {
        "Planning",
        "Execution Time:",
        "Total runtime:",
        "JIT:",
        "Settings:",
        "Trigger ",
        "Optimizer",
        "Query Identifier:",
        "Serialization:",
        "Slice statistics:",
        "Statement statistics:",
        "Memory used:",
        "Memory wanted:",
        "Dispatcher statistics:",
        "Data locality statistics:",
        "(slice",
    };
#pragma GCC unroll 16
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_nocase(line, starts[i]))
            return true;
    return false;
}

bool postgresql_has_run(plangate_text plan)
{
    return text_contains_nocase(plan, "Execution Time") ||
           text_contains_nocase(plan, "Total runtime");
}

static bool parse(struct builder *builder)
{
    struct outline_reader *reader =
        (struct outline_reader *)postgresql_start(builder, sizeof *reader);
    if (!reader)
        return false;
    memset(&reader->indent, 0, sizeof *reader - offsetof(struct outline_reader, indent));
    return postgresql_text_run(reader);
}

const struct layout postgresql_text = {
    .name = "text",
    .engine = &postgresql_engine,
    .parse = parse,
    .interpret = postgresql_interpret,
    .has_run = postgresql_has_run,
    .is_outline = true,
};
