#include "db2/exfmt.h"

#include "base/number.h"

const char *exfmt_take_sql(struct exfmt_reader *reader, const char *start, plangate_text *sql)
{
    plangate_text rest = text_between(start, scan_end(&reader->scan));
    *sql = text_head(rest, 0);
    while (rest.size) {
        plangate_text ahead = rest;
        plangate_text line = text_trim(text_take_until(&ahead, '\n'));
        if (text_ends(line, ":") &&
            (text_is(line, "Optimized Statement:") || text_is(line, "Access Plan:") ||
             text_is(line, "Plan Details:")))
            break;
        if (sql->size && line.size)
            *sql = text_between(sql->data, text_end(line));
        else if (line.size && !(text_starts(line, "-----") && text_ends(line, "-")))
            *sql = line;
        rest = ahead;
        scan_count_line(&reader->scan);
    }
    return rest.data;
}

bool exfmt_diagnostic(struct exfmt_reader *reader, plangate_text first_line)
{
    struct builder *builder = reader->builder;
    plangate_warning *warning = build_checked(builder, LIST_ADD(builder->arena, reader->warnings));
    if (!warning)
        return false;
    plangate_text code = text_take_word(&first_line);
    *warning = (plangate_warning){
        code, first_line, piece_line_number(builder->piece, reader->scan.token_line), false};
    /* A table, a column or an index without statistics; or figures made up from a table's size. */
    for (plangate_text codes = TEXT("EXP0020W EXP0021W EXP0022W EXP0045W EXP0046W"); codes.size;)
        warning->missing_statistics |= text_equal(text_take_word(&codes), code);
    return true;
}

void exfmt_diagnostic_line(struct exfmt_reader *reader, plangate_text line)
{
    scan_join(&reader->warnings.items[reader->warnings.count - 1].message, line, true);
}

static struct exfmt_facts *facts_of(const struct exfmt_reader *reader)
{
    return reader->node->facts;
}

bool exfmt_begin_operator(struct exfmt_reader *reader, plangate_text heading)
{
    struct builder *builder = reader->builder;
    uint32_t id = 0;
    count_take(&heading, &id);
    struct exfmt_facts *facts = BUILD_ARRAY(builder, struct exfmt_facts, 1);
    struct node *node = reader->node =
        facts ? build_node(builder, id, reader->scan.token_line) : NULL;
    if (!node)
        return false;
    *facts = (struct exfmt_facts){.key_filter = 1, .sort_rows = NAN, .sort_width = NAN};
    node->facts = facts;
    node->described = true;
    text_take(&heading, ")");
    db2_name_operator(builder, node, text_trim(text_take_until(&heading, ':')));
    node->needs_memory = node->op.join_method == PLANGATE_JOIN_HASH;
    return node->opens != PLANGATE_FRAGMENT_REMOTE || db2_remote(builder, node);
}

bool exfmt_cost(struct exfmt_reader *reader, plangate_text figure)
{
    return db2_figure(reader->builder, &reader->scan, figure, &reader->node->op.cost);
}

bool exfmt_measure(struct exfmt_reader *reader, plangate_text line)
{
    plangate_text key = text_take_until(&line, ':');
    plangate_text value = text_trim(line);
    return !value.size || build_token(reader->builder, reader->node,
                                      (plangate_token){key, value, PLANGATE_TOKEN_NUMBER});
}

void exfmt_begin_value(struct exfmt_reader *reader, plangate_text key)
{
    reader->key = key;
    reader->value = NO_TEXT;
}

void exfmt_value_line(struct exfmt_reader *reader, plangate_text line)
{
    if (reader->value.size)
        scan_join(&reader->value, line, true);
    else
        reader->value = line;
}

static void read_outer_join(plangate_operator *op, plangate_text value)
{
    for (plangate_join_type type = PLANGATE_JOIN_LEFT; type <= PLANGATE_JOIN_FULL; type++)
        if (text_starts(value, plangate_join_type_name(type)))
            op->join_type = text_contains(value, "ANTI") ? PLANGATE_JOIN_ANTI : type;
}

static bool read_remote_argument(struct exfmt_reader *reader, bool is_statement)
{
    if (text_starts(reader->value, "- (NULL)") || !reader->value.size)
        return true;
    struct remote *remote = db2_remote(reader->builder, reader->node);
    if (remote)
        *(is_statement ? &remote->statement : &remote->server) = reader->value;
    return remote;
}

static void read_queue_argument(struct exfmt_reader *reader, plangate_text key, plangate_text value)
{
    plangate_operator *op = &reader->node->op;
    if (text_is(key, "TQDEGREE"))
        count_take(&value, &op->senders);
    else if (text_is(key, "TQMERGE") && text_is(value, "TRUE"))
        op->traits |= PLANGATE_KEEPS_ORDER;
    if (!text_is(key, "TQSEND"))
        return;
    op->traits |= text_is(value, "BROADCAST") ? PLANGATE_BROADCAST : 0;
    reader->builder->plan->row_quality = PLANGATE_APPROXIMATE;
    reader->builder->plan->summary.remark = "row counts are per database partition";
}

static bool read_argument(struct exfmt_reader *reader, plangate_text key, plangate_text value)
{
    plangate_operator *op = &reader->node->op;
    struct exfmt_facts *facts = facts_of(reader);
    if (text_is(key, "RMTQTXT") || text_is(key, "SRCSEVER") || text_is(key, "DSTSEVER"))
        return read_remote_argument(reader, text_is(key, "RMTQTXT"));
    if (text_starts(key, "TQ"))
        read_queue_argument(reader, key, value);
    else if (text_is(key, "OUTERJN"))
        read_outer_join(op, value);
    else if (text_is(key, "EARLYOUT") && !text_is(value, "NONE"))
        op->traits |= PLANGATE_EARLY_OUT;
    else if (text_is(key, "AGGMODE") && !text_contains(value, "COMPLETE"))
        op->traits |= PLANGATE_PARTIAL;
    else if (text_is(key, "NUMROWS") || text_is(key, "ROWWIDTH"))
        *(text_is(key, "NUMROWS") ? &facts->sort_rows : &facts->sort_width) = db2_number(value);
    else if (text_is(key, "SPILLED") && db2_number(value) > 0)
        op->traits |= PLANGATE_SPILLS;
    else if (text_is(key, "DPNUMPRT"))
        facts->skips_partitions = true;
    else if (text_is(key, "BLDLEVEL") && !reader->release && text_take(&value, "DB2 v"))
        reader->release = db2_release(value);
    return true;
}

bool exfmt_end_argument(struct exfmt_reader *reader)
{
    plangate_text value = reader->value;
    bool is_figure = value.size && is_digit(value.data[0]) && !isnan(db2_number(value));
    plangate_token token = {reader->key, value,
                            is_figure ? PLANGATE_TOKEN_NUMBER : PLANGATE_TOKEN_EXPRESSION};
    return build_token(reader->builder, reader->node, token) &&
           read_argument(reader, reader->key, value);
}

void exfmt_begin_predicate(struct exfmt_reader *reader, plangate_text heading)
{
    count_take(&heading, &reader->predicate_number);
    text_take(&heading, ")");
    text_take_end(&heading, ",");
    exfmt_begin_value(reader, heading);
}

static bool is_key_predicate(const struct exfmt_reader *reader)
{
    return text_starts(reader->key, "Start Key") || text_starts(reader->key, "Stop Key");
}

bool exfmt_filter_factor(struct exfmt_reader *reader, plangate_text figure)
{
    struct exfmt_facts *facts = facts_of(reader);
    double factor;
    if (!db2_figure(reader->builder, &reader->scan, figure, &factor))
        return false;
    /* An equality is listed twice, as the start key and as the stop key. */
    bool counts = is_key_predicate(reader) && facts->key_count < COUNT_OF(facts->key_numbers) &&
                  !isnan(factor);
    for (uint32_t i = 0; i < facts->key_count; i++)
        counts &= facts->key_numbers[i] != reader->predicate_number;
    if (counts) {
        facts->key_numbers[facts->key_count++] = reader->predicate_number;
        facts->key_filter *= factor;
    }
    return true;
}

/* Tables are called Q1, Q2 and so on. An operator that reads one and names two is correlated. */
static bool names_two_tables(plangate_text predicate)
{
    uint32_t first = PLANGATE_NONE;
    for (size_t i = 0; i < predicate.size; i++) {
        plangate_text rest = text_after(predicate, i + 1);
        uint32_t number;
        if (to_lower(predicate.data[i]) != 'q' || (i && is_name_char(predicate.data[i - 1])) ||
            !count_take(&rest, &number) || !text_starts(rest, "."))
            continue;
        if (first != PLANGATE_NONE && number != first)
            return true;
        first = number;
    }
    return false;
}

bool exfmt_end_predicate(struct exfmt_reader *reader)
{
    plangate_operator *op = &reader->node->op;
    if (op->kind == PLANGATE_KIND_JOIN) {
        op->traits |= PLANGATE_HAS_CONDITION;
        op->condition = op->condition.size ? op->condition : reader->value;
    } else {
        op->traits |= names_two_tables(reader->value) ? PLANGATE_CORRELATED : 0;
    }
    if (is_key_predicate(reader))
        op->access = PLANGATE_ACCESS_RANGE;
    else if (op->kind != PLANGATE_KIND_JOIN)
        op->traits |= PLANGATE_FILTERED;
    return build_token(reader->builder, reader->node,
                       (plangate_token){reader->key, reader->value, PLANGATE_TOKEN_EXPRESSION});
}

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
    text_take(&line, ")");
    stream->is_input = text_is(text_take_word(&line), "From");
    if (text_take(&line, "Object"))
        stream->object = line;
    return stream->object.size ||
           (text_take(&line, "Operator #") && count_parse(line, &stream->other)) ||
           build_fail(reader->builder, scan_place(&reader->scan, NO_TEXT),
                      "damaged plan: this stream has no other end" DUMP_AGAIN);
}

bool exfmt_stream_rows(struct exfmt_reader *reader, plangate_text figure, bool is_actual)
{
    struct stream *stream = &reader->streams.items[reader->streams.count - 1];
    return db2_figure(reader->builder, &reader->scan, figure,
                      is_actual ? &stream->actual_rows : &stream->rows);
}

bool exfmt_object_field(struct exfmt_reader *reader, enum object_field field, plangate_text value)
{
    if (field == OBJECT_SCHEMA) {
        struct object *object =
            build_checked(reader->builder, LIST_ADD(reader->builder->arena, reader->objects));
        if (!object)
            return false;
        *object = (struct object){0};
    }
    plangate_text *slot = reader->objects.count
                              ? &reader->objects.items[reader->objects.count - 1].fields[field]
                              : NULL;
    if (slot && !slot->data)
        *slot = value;
    return true;
}

static void judge_statistics(const struct exfmt_reader *reader)
{
    plangate_plan *plan = reader->builder->plan;
    bool is_missing = false;
    for (uint32_t i = 0; i < reader->warnings.count; i++)
        is_missing |= reader->warnings.items[i].missing_statistics;
    for (uint32_t i = 0; i < reader->objects.count; i++) {
        const plangate_text *fields = reader->objects.items[i].fields;
        bool never_has_any = text_is(fields[OBJECT_TYPE], "Table Function") ||
                             text_is(fields[OBJECT_TYPE], "Vector Index");
        is_missing |= fields[OBJECT_STATISTICS_TIME].data && !fields[OBJECT_STATISTICS_TIME].size &&
                      !never_has_any;
    }
    if (is_missing || reader->has_diagnostics || reader->objects.count)
        plan->missing_statistics =
            estimate_of(is_missing, is_missing || reader->has_diagnostics ? PLANGATE_EXACT
                                                                          : PLANGATE_APPROXIMATE);
    plan->summary.warnings = reader->warnings.items;
    plan->summary.warning_count = reader->warnings.count;
}

static bool parse(struct builder *builder)
{
    struct exfmt_reader *reader = builder->facts = BUILD_ARRAY(builder, struct exfmt_reader, 1);
    if (!reader)
        return false;
    *reader = (struct exfmt_reader){.builder = builder, .release = builder->piece->origin.release};
    scan_start(&reader->scan, builder->text, builder->size);
    if (!db2_exfmt_run(reader))
        return false;
    judge_statistics(reader);
    return exfmt_connect(reader);
}

static bool interpret(struct builder *builder)
{
    const struct exfmt_reader *reader = builder->facts;
    plangate_plan *plan = builder->plan;
    const struct node *root = plan->nodes[0];
    if (root->op.kind != PLANGATE_KIND_ROOT)
        return build_fail_at(builder, root,
                             "incomplete plan: there is no RETURN above operator %u" DUMP_AGAIN,
                             root->op.id);
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        struct node *node = plan->nodes[i];
        const struct exfmt_facts *facts = node->facts;
        if (node->op.kind == PLANGATE_KIND_SORT) {
            node->op.memory_kb = facts->sort_rows * facts->sort_width / 1024;
            node->op.memory_quota_kb =
                builder->piece->origin.sort_heap_kb > 0 ? builder->piece->origin.sort_heap_kb : NAN;
            node->needs_memory = true;
        }
        /* :H0 in remote SQL is a value from this side. */
        if (node->remote && text_contains(node->remote->statement, ":H"))
            node->op.traits |= PLANGATE_CORRELATED;
    }
    db2_join_fetches(plan);
    return db2_judge_cancelling(builder, reader->release, reader->statement_type);
}

const struct layout db2_exfmt = {
    .name = "exfmt",
    .dialect = &db2_dialect,
    .parse = parse,
    .interpret = interpret,
    .shares_subplans = true,
};
