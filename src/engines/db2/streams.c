/* db2exfmt prints an edge at both its ends, and the objects after all the operators. */
#include "base/number.h"
#include "engines/db2/exfmt.h"

#include <stdlib.h>

bool exfmt_stream(struct exfmt_reader *reader, plangate_text line)
{
    struct stream *stream =
        build_checked(reader->builder, LIST_ADD(reader->builder->arena, reader->streams));
    if (!stream)
        return false;
    *stream = (struct stream){.other = PLANGATE_NONE,
                              .line = reader->scan.token_line,
                              .rows = NAN,
                              .actual_rows = NAN,
                              .node = reader->node};
    count_take(&line, &stream->number);
    text_take_nocase(&line, ")");
    stream->is_input = text_is_nocase(text_take_word(&line), "From");
    if (text_take_nocase(&line, "Object"))
        stream->object = line;
    return stream->object.size ||
           (text_take_nocase(&line, "Operator #") && count_parse(line, &stream->other)) ||
           build_fail(reader->builder, scan_place(&reader->scan, NO_TEXT),
                      "damaged plan: this stream has no other end" DUMP_AGAIN);
}

bool exfmt_stream_rows(struct exfmt_reader *reader, plangate_text figure, bool is_actual)
{
    struct stream *stream = &reader->streams.items[reader->streams.count - 1];
    return db2_figure(reader->builder, &reader->scan, figure,
                      is_actual ? &stream->actual_rows : &stream->rows);
}

static int by_name(const void *left, const void *right)
{
    const plangate_text *a = ((const struct object *)left)->fields;
    const plangate_text *b = ((const struct object *)right)->fields;
    int order = text_order(a[OBJECT_NAME], b[OBJECT_NAME]);
    return order ? order : text_order(a[OBJECT_SCHEMA], b[OBJECT_SCHEMA]);
}

/* Without the list of objects, nothing is known of any. */
static const plangate_text *fields_of(const struct exfmt_reader *reader, plangate_text name)
{
    static const struct object unlisted;
    struct object wanted = {{text_trim(text_take_until(&name, '.'))}};
    wanted.fields[OBJECT_NAME] = name;
    const struct object *found =
        reader->objects.count
            ? bsearch(&wanted, reader->objects.items, reader->objects.count, sizeof wanted, by_name)
            : NULL;
    return (found ? found : &unlisted)->fields;
}

static plangate_text base_table_of(struct builder *builder, const plangate_text *fields)
{
    return fields[OBJECT_BASE_NAME].size
               ? build_qualified(builder, fields[OBJECT_BASE_SCHEMA], fields[OBJECT_BASE_NAME])
               : NO_TEXT;
}

static void read_index(struct builder *builder, const struct stream *stream,
                       const plangate_text *fields)
{
    struct node *node = stream->node;
    const struct exfmt_facts *facts = node->facts;
    node->op.index = stream->object;
    node->op.table = base_table_of(builder, fields);
    /* The stream has the rows of the whole table, not those that are read. */
    double rows = stream->rows * facts->key_filter;
    if (text_is_nocase(fields[OBJECT_TYPE], "Vector Index")) {
        node->op.access = PLANGATE_ACCESS_RANGE;
        rows = 0;
    }
    node->reads = node->described ? estimate_of(fmax(rows, node->op.rows), PLANGATE_APPROXIMATE)
                                  : estimate_of(node->op.rows, PLANGATE_AT_LEAST);
}

static bool read_object(struct exfmt_reader *reader, const struct stream *stream)
{
    struct node *node = stream->node;
    plangate_operator *op = &node->op;
    const plangate_text *fields = fields_of(reader, stream->object);
    plangate_text type = fields[OBJECT_TYPE];
    if (text_starts_nocase(type, "Nickname") && !db2_remote(reader->builder, node))
        return false;
    if (op->traits & PLANGATE_VIA_INDEX) {
        read_index(reader->builder, stream, fields);
        return true;
    }
    if (text_is_nocase(type, "Table Function") || text_is_nocase(stream->object, "SYSIBM.GENROW")) {
        op->kind = text_is_nocase(op->name, "tbscan") ? PLANGATE_KIND_VALUES : op->kind;
        return build_token(reader->builder, node,
                           (plangate_token){TEXT("function"), stream->object, PLANGATE_TOKEN_TEXT});
    }
    if (node->remote)
        return db2_nickname(reader->builder, node, stream->object);
    op->table = stream->object;
    if (!stream->is_input)
        return true;
    if (text_is_nocase(op->name, "tbscan")) {
        /* It may then skip partitions, or blocks of a column. */
        bool is_upper_bound = ((const struct exfmt_facts *)node->facts)->skips_partitions ||
                              !node->described || text_starts_nocase(type, "Column");
        op->kind = PLANGATE_KIND_SCAN;
        op->access = PLANGATE_ACCESS_FULL;
        node->reads =
            estimate_of(stream->rows, is_upper_bound ? PLANGATE_APPROXIMATE : PLANGATE_EXACT);
    } else if (op->kind == PLANGATE_KIND_UNKNOWN) {
        op->traits |= PLANGATE_HIDES_WORK;
    }
    return true;
}

static int by_edge(const void *left, const void *right)
{
    const struct stream *a = *(const struct stream *const *)left;
    const struct stream *b = *(const struct stream *const *)right;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    return (int)b->is_input - (int)a->is_input;
}

static bool are_one_edge(const struct stream *input, const struct stream *output)
{
    return input->number == output->number && input->is_input && !output->is_input &&
           input->other == output->node->op.id && output->other == input->node->op.id;
}

static bool check_edges(struct exfmt_reader *reader)
{
    struct builder *builder = reader->builder;
    const struct stream **ends =
        BUILD_ARRAY(builder, const struct stream *, reader->streams.count + 1);
    size_t count = 0;
    for (uint32_t i = 0; ends && i < reader->streams.count; i++)
        if (reader->streams.items[i].other != PLANGATE_NONE)
            ends[count++] = &reader->streams.items[i];
    if (ends)
        qsort(ends, count, sizeof(const struct stream *), by_edge);
    for (size_t i = 0; i < count; i += 2) {
        const struct stream *end = ends[i];
        if (i + 1 == count || !are_one_edge(end, ends[i + 1]))
            return build_fail(
                builder, (struct place){.line = end->line},
                "incomplete plan: stream %u is missing at its other end, operator %u" DUMP_AGAIN,
                end->number, end->other);
        if (!(fabs(end->rows - ends[i + 1]->rows) <= end->rows * 1e-5))
            return build_fail(
                builder, (struct place){.line = ends[i + 1]->line},
                "damaged plan: the two ends of stream %u disagree on its rows" DUMP_AGAIN,
                end->number);
    }
    return ends;
}

static bool follow_stream(struct builder *builder, const struct stream *stream)
{
    struct node *node = stream->node;
    if (isnan(stream->rows))
        return build_fail(builder, (struct place){.line = stream->line},
                          "incomplete plan: stream %u has no rows" DUMP_AGAIN, stream->number);
    bool is_edge = stream->other != PLANGATE_NONE;
    bool gives_rows =
        node->op.kind == PLANGATE_KIND_ROOT ? isnan(node->op.rows) : is_edge && !stream->is_input;
    if (gives_rows) {
        node->op.rows = stream->rows;
        node->actual_rows_each = stream->actual_rows;
    }
    if (is_write(node->op.kind) &&
        (stream->is_input ? is_edge && isnan(node->reads.value) : !is_edge))
        node->reads = estimate_of(stream->rows, PLANGATE_EXACT);
    return !is_edge || !stream->is_input ||
           build_edge(builder, node, stream->other, db2_next_role(node));
}

static bool finish_operator(struct builder *builder, struct node *node)
{
    plangate_operator *op = &node->op;
    if (node->remote && op->kind == PLANGATE_KIND_ROOT)
        return true; /* A statement that is pushed down whole hangs on RETURN. */
    if (node->remote && !is_write(op->kind)) {
        op->kind = node->first_edge ? op->kind : PLANGATE_KIND_SCAN;
        op->access = PLANGATE_ACCESS_UNKNOWN;
        node->reads = estimate_of(op->rows, PLANGATE_AT_LEAST);
    }
    bool reads_no_table = text_is_nocase(op->name, "tbscan") && op->kind == PLANGATE_KIND_OTHER;
    if (!db2_has_inputs(node) || (reads_no_table && !node->first_edge))
        return build_fail_at(builder, node,
                             "incomplete plan: operator %u (%.*s) lacks an input stream" DUMP_AGAIN,
                             op->id, TEXT_ARGS(op->name));
    return true;
}

bool exfmt_connect(struct exfmt_reader *reader)
{
    struct builder *builder = reader->builder;
    const struct stream *streams = reader->streams.items;
    for (uint32_t i = 0; i < reader->streams.count; i++)
        if (!follow_stream(builder, &streams[i]))
            return false;
    if (!check_edges(reader))
        return false;
    if (reader->objects.count)
        qsort(reader->objects.items, reader->objects.count, sizeof *reader->objects.items, by_name);
    for (uint32_t i = 0; i < reader->streams.count; i++)
        if (streams[i].object.size && !read_object(reader, &streams[i]))
            return false;
    for (uint32_t i = 0; i < builder->nodes.count; i++)
        if (!finish_operator(builder, builder->nodes.items[i]))
            return false;
    return builder->status == PLANGATE_OK;
}
