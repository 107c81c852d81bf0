#include "engines/neoview/listing.h"

#include "base/number.h"

enum {
    VALUE_COLUMN = 27, /* From 0. A line indented so far continues a value. */
    WRAP_WINDOW = 27,  /* The engine looks this far back for a place to break a line. */
    LINE_WIDTH = 79,
    TABLE_NAME_WIDTH = 60,
};

static plangate_text skip_filler(plangate_text rest)
{
    rest = text_trim_end(rest);
    plangate_text after = text_skip(rest, ".");
    return rest.size - after.size >= 3 && (!after.size || after.data[0] == ' ')
               ? text_trim_gap(after)
               : rest;
}

/* The engine breaks in mid-word only when a full line has no comma or blank to break at. */
static bool broke_in_a_word(const struct listing_reader *reader, plangate_text line)
{
    line = text_trim_end(line);
    return line.size >= reader->margin + LINE_WIDTH && !text_ends_nocase(line, ",") &&
           !text_has(text_after(line, line.size - WRAP_WINDOW), ' ');
}

/* The next line, if it continues a value. `*blank_lines` counts the empty ones before it. */
static plangate_text continuation_after(const struct listing_reader *reader, plangate_text line,
                                        uint32_t *blank_lines)
{
    const char *start = line.data + line.size + 1;
    const char *end = scan_end(&reader->scan);
    for (*blank_lines = 0; start < end && *start == '\n'; start++)
        ++*blank_lines;
    size_t indent = reader->margin + VALUE_COLUMN;
    if ((size_t)(end - start) <= indent || start[indent - 1] != ' ' ||
        text_skip((plangate_text){start, indent}, " ").size)
        return NO_TEXT;
    return scan_line_at(&reader->scan, start);
}

const char *listing_heading_numbers(plangate_text rest)
{
    plangate_text after = text_skip(rest, "=");
    if (!text_starts_nocase(after, " "))
        return NULL;
    after = text_trim_start(after);
    return text_starts_nocase(after, "SEQ_NO") ? after.data + strlen("SEQ_NO") : NULL;
}

const char *listing_value(struct listing_reader *reader, plangate_text rest, plangate_text *value)
{
    plangate_text line = text_between(reader->line_start, text_end(rest));
    *value = skip_filler(rest);
    scan_count_line(&reader->scan);
    uint32_t blank_lines;
    plangate_text next = continuation_after(reader, line, &blank_lines);
    for (bool glue = next.size && broke_in_a_word(reader, line); next.size;) {
        reader->scan.lines_done += 1 + blank_lines;
        bool with_blank = !glue;
        line = next;
        glue = broke_in_a_word(reader, line); /* Before the line is overwritten. */
        scan_join(value, text_trim(line), with_blank);
        next = continuation_after(reader, line, &blank_lines);
    }
    return line.data + line.size + 1;
}

void listing_summary_field(struct listing_reader *reader, struct key_line field)
{
    plangate_summary *summary = &reader->common.builder->plan->summary;
    if (text_is_nocase(field.key, "STATEMENT_NAME") && !text_is_nocase(field.value, "NOT NAMED"))
        summary->name = field.value;
    else if (text_is_nocase(field.key, "STATEMENT") && !summary->statement.size)
        summary->statement = field.value;
    else if (text_is_nocase(field.key, "MUST_MATCH"))
        reader->must_match = field.value;
}

static uint32_t take_number(plangate_text *text)
{
    *text = text_drop(*text, text_span_any(*text, "0123456789"));
    uint32_t number;
    return count_take(text, &number) ? number : PLANGATE_NONE;
}

bool listing_begin_operator(struct listing_reader *reader, plangate_text heading)
{
    plangate_text name = text_take_word(&heading);
    struct links links;
    links.id = take_number(&heading);
    links.left = take_number(&heading);
    links.right = take_number(&heading);
    reader->has_rows = false;
    if (!neoview_begin_operator(&reader->common, links, name, false))
        return false;
    reader->common.node->described = true;
    return true;
}

bool listing_field(struct listing_reader *reader, struct key_line field)
{
    struct neoview_reader *common = &reader->common;
    plangate_operator *op = &common->node->op;
    double *figure = NULL;
    if (text_is_nocase(field.key, "REQUESTS_IN")) {
        figure = &op->requests;
    } else if (text_is_nocase(field.key, "ROWS_OUT") || text_is_nocase(field.key, "ROWS/REQUEST")) {
        figure = &op->rows;
        reader->has_rows = true;
    } else if (text_is_nocase(field.key, "EST_OPER_COST")) {
        figure = &op->own_cost;
    } else if (text_is_nocase(field.key, "EST_TOTAL_COST")) {
        figure = &op->cost;
    } else if (text_is_nocase(field.key, "TABLE_NAME")) {
        neoview_set_table(common->node, field.value);
        op->traits |= field.value.size >= TABLE_NAME_WIDTH ? PLANGATE_NAME_CUT : 0;
        return true;
    }
    return figure ? neoview_figure(common, field.key, field.value, figure)
                  : neoview_add_token(common, field.key, field.value);
}

/* What the first operator prints, all do; so an operator that lacks it has lost lines. */
static const char *lost_line(const struct listing_reader *reader, const struct node *first)
{
    const struct node *node = reader->common.node;
    if (reader->has_rows != reader->root_has_rows)
        return "ROWS_OUT";
    if (!node->op.token_count && first->op.token_count)
        return "DESCRIPTION";
    if ((node->claim.id == PLANGATE_NONE) != (first->claim.id == PLANGATE_NONE))
        return "fragment_id";
    if (node->claim.has_parent != first->claim.has_parent)
        return "parent_frag";
    return node->claim.has_type != first->claim.has_type ? "fragment_type" : NULL;
}

bool listing_end_operator(struct listing_reader *reader)
{
    struct neoview_reader *common = &reader->common;
    struct node *node = common->node;
    const struct node *first = common->builder->nodes.items[0];
    if (node == first)
        reader->root_has_rows = reader->has_rows;
    const char *lost = lost_line(reader, first);
    if (lost)
        return build_fail_at(
            common->builder, node,
            "incomplete plan: only one of operators %u and %u has its %s" DUMP_AGAIN, first->op.id,
            node->op.id, lost);
    neoview_end_operator(common);
    return node != common->root || !reader->must_match.size ||
           neoview_add_token(common, TEXT("must_match"), reader->must_match);
}

static bool parse(struct builder *builder)
{
    struct listing_reader reader;
    neoview_start(&reader.common, builder);
    reader.line_start = builder->text;
    reader.margin = 0;
    reader.must_match = NO_TEXT;
    if (!neoview_n_run(&reader))
        return false;
    neoview_finish(&reader.common);
    if (reader.common.root && isnan(reader.common.root->op.rows))
        builder->plan->row_quality = PLANGATE_UNKNOWN;
    return true;
}

const struct layout neoview_listing = {
    .name = "n",
    .engine = &neoview_engine,
    .parse = parse,
    .interpret = neoview_interpret,
    .uses_columns = true,
};
