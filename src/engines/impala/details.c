/* The header, and the lines below an operator. */
#include "base/number.h"
#include "engines/impala/reader.h"
#include "engines/phrases.h"

/* "25", "1.82K" or "unavailable", which is NAN. */
static double take_count(plangate_text *text, plangate_plan *plan)
{
    static const char suffixes[] = "KMGT";
    double count;
    if (!text->size || !plain_number_take(text, true, &count))
        return NAN;
    const char *suffix =
        text->size ? memchr(suffixes, to_upper(text->data[0]), sizeof suffixes - 1) : NULL;
    if (!suffix)
        return count;
    plan->row_quality = PLANGATE_APPROXIMATE;
    *text = text_drop(*text, 1);
    return round(count * powers_of_ten[3 * (suffix - suffixes + 1)]);
}

/* "152MB" or "0B", in KB. An old release prints a negative figure for one that it lacks. */
static double kilobytes_in(plangate_text text)
{
    double size;
    if (!text.size || !plain_number_take(&text, true, &size) || !text.size)
        return NAN;
    size /= 1024;
    for (const char *unit = "BKMGTP"; *unit; unit++) {
        if (*unit == to_upper(text.data[0]))
            return size;
        size *= 1024;
    }
    return NAN;
}

/* Two notices may name the same table. */
static bool has_warning(const struct impala_reader *reader, plangate_text table)
{
    const uint32_t max_compared = 256;
    for (uint32_t i = 0; i < reader->warnings.count && i < max_compared; i++)
        if (text_equal(reader->warnings.items[i].message, table))
            return true;
    return false;
}

/* A notice is prose, and then a line of names such as "db.a, db.b". */
static bool read_notice_line(struct impala_reader *reader)
{
    struct builder *builder = reader->builder;
    plangate_text line = reader->line;
    plangate_text first = text_head(line, text_span_any(line, ", "));
    if (!text_has(first, '.') || text_ends_nocase(first, ".") ||
        (first.size < line.size && line.data[first.size] != ','))
        return true;
    reader->header_part = text_ends_nocase(line, ",") ? NOTICE_TEXT : NOTHING_OPEN;
    while (line.size) {
        plangate_text table = text_trim(text_take_until(&line, ','));
        if (has_warning(reader, table))
            continue;
        plangate_warning *warning =
            build_checked(builder, LIST_ADD(builder->arena, reader->warnings));
        if (!warning || !build_check_details(builder, reader->warnings.count))
            return false;
        *warning = (plangate_warning){
            .code = TEXT("statistics"),
            .message = table,
            .line = piece_line_number(builder->piece, reader->scan.token_line),
            .missing_statistics = true,
        };
    }
    return true;
}

bool impala_header_line(struct impala_reader *reader)
{
    plangate_plan *plan = reader->builder->plan;
    plangate_text line = reader->line;
    reader->has_header = true;
    if (reader->header_part == STATEMENT_TEXT) {
        /* The Calcite planner's own tree may follow it. */
        if (text_starts_nocase(line, "Impala") && text_ends_nocase(line, ")"))
            reader->header_part = NOTHING_OPEN;
        else
            scan_join(&plan->summary.statement, line, true);
    } else if (text_take_nocase(&line, "Analyzed query:")) {
        reader->header_part = plan->summary.statement.size ? NOTHING_OPEN : STATEMENT_TEXT;
        plan->summary.statement = plan->summary.statement.size ? plan->summary.statement : line;
    } else if (text_starts_nocase(line, "Per-Host Resource Estimates:") ||
               text_starts_nocase(line, "Estimated Per-Host Requirements:")) {
        plan->memory_kb =
            estimate_of(kilobytes_in(after_phrase(line, "Memory=")), PLANGATE_APPROXIMATE);
    } else if (text_starts_nocase(line, "WARNING: The following tables are missing") ||
               text_starts_nocase(line, "WARNING: The following tables have potentially") ||
               text_starts_nocase(line, "The row count in one or more")) {
        reader->header_part = NOTICE_TEXT;
        plan->missing_statistics = estimate_of(1, PLANGATE_EXACT);
    } else if (reader->header_part == NOTICE_TEXT) {
        return read_notice_line(reader);
    }
    return true;
}

static void note_missing_statistics(plangate_plan *plan)
{
    if (!(plan->missing_statistics.value > 0))
        plan->missing_statistics = estimate_of(1, PLANGATE_APPROXIMATE);
}

/* A cut can leave a fraction without its suffix, or a bracket open. */
static bool is_cut_count(plangate_text value)
{
    plangate_text rest = text_skip(value, "0123456789");
    if (text_starts_nocase(rest, ".") && !text_skip(rest, ".0123456789").size)
        return true;
    return text_span_any(rest, "(") < rest.size && !text_ends_nocase(rest, ")");
}

static void read_pair(struct impala_reader *reader, plangate_text key, plangate_text value)
{
    plangate_plan *plan = reader->builder->plan;
    plangate_operator *op = &reader->node->op;
    struct impala_facts *facts = impala_facts_of(reader->node);
    if (text_is_nocase(key, "cardinality")) {
        facts->prints_rows = true;
        op->rows = take_count(&value, plan);
        if (text_take_nocase(&value, "(filtered from"))
            facts->unfiltered_rows = take_count(&value, plan);
    } else if (text_is_nocase(key, "mem-estimate") || text_is_nocase(key, "per-host-mem")) {
        op->memory_kb = kilobytes_in(value);
    } else if (text_ends_nocase(key, "partitions")) {
        plangate_text selected = text_take_until(&value, '/');
        facts->is_pruned = !text_equal(selected, value);
    } else if (text_is_nocase(key, "hash-table-id") || text_is_nocase(key, "join-table-id")) {
        count_take(&value, &facts->join_table);
    } else if (text_is_nocase(key, "size")) {
        facts->selected_kb = kilobytes_in(value);
    } else if (text_is_nocase(key, "constant-operands")) {
        facts->constant_rows = take_count(&value, plan);
    } else if (text_is_nocase(key, "stats-rows")) {
        facts->partition_rows = take_count(&value, plan);
    } else if (text_is_nocase(key, "hosts")) {
        count_take(&value, &facts->instances);
    }
}

/* "row-size=12B cardinality=1.77G(filtered from 8.64G) cost=5". A value may have blanks. */
static bool read_pairs(struct impala_reader *reader, plangate_text rest, size_t key_size)
{
    while (rest.size) {
        plangate_text key = text_head(rest, key_size);
        rest = text_after(rest, key_size + 1);
        size_t next = text_span_any(rest, "=");
        const char *gap = next < rest.size ? text_last(text_head(rest, next), " ") : NULL;
        plangate_text value = gap ? text_between(rest.data, gap) : rest;
        rest = text_after(rest, value.size + 1);
        key_size = gap ? next - value.size - 1 : 0;
        if (!rest.size && text_is_nocase(key, "cardinality") && is_cut_count(value))
            return build_fail(reader->builder, scan_place(&reader->scan, value),
                              "incomplete plan: this cardinality does not end" DUMP_AGAIN);
        read_pair(reader, key, value);
        if (!build_token(reader->builder, reader->node,
                         (plangate_token){key, value, PLANGATE_TOKEN_NUMBER}))
            return false;
    }
    return true;
}

static plangate_token_type read_labelled(struct impala_reader *reader, plangate_text key,
                                         plangate_text value)
{
    plangate_plan *plan = reader->builder->plan;
    plangate_operator *op = &reader->node->op;
    struct impala_facts *facts = impala_facts_of(reader->node);
    if (text_ends_nocase(key, "predicates") || text_is_nocase(key, "having") ||
        text_is_nocase(key, "hbase filters")) {
        if (op->kind == PLANGATE_KIND_JOIN && !op->condition.size)
            op->condition = value;
        if (op->kind != PLANGATE_KIND_JOIN)
            op->traits |= PLANGATE_FILTERED;
        facts->has_predicates |= !text_is_nocase(key, "partition predicates");
        return PLANGATE_TOKEN_EXPRESSION;
    }
    if (text_is_nocase(key, "in pipelines") || text_is_nocase(key, "file formats"))
        return PLANGATE_TOKEN_TEXT;
    if (text_is_nocase(key, "table") || text_is_nocase(key, "table stats") ||
        text_is_nocase(key, "partitions")) {
        plangate_text figure =
            text_span_any(value, "=") < value.size ? after_phrase(value, "rows=") : value;
        bool is_table = text_starts_nocase(key, "table");
        if (is_table && text_starts_nocase(figure, "unavailable"))
            note_missing_statistics(plan);
        if (is_table)
            facts->table_kb = kilobytes_in(after_phrase(value, "size="));
        *(is_table ? &facts->table_rows : &facts->partition_rows) = take_count(&figure, plan);
        return PLANGATE_TOKEN_TEXT;
    }
    if (text_is_nocase(key, "columns") || text_is_nocase(key, "column stats") ||
        text_is_nocase(key, "columns missing stats")) {
        if (!text_is_nocase(value, "all"))
            note_missing_statistics(plan);
        return PLANGATE_TOKEN_TEXT;
    }
    if (text_is_nocase(key, "start key") || text_is_nocase(key, "stop key")) {
        op->access = PLANGATE_ACCESS_RANGE;
        return PLANGATE_TOKEN_DATA;
    }
    if (text_is_nocase(key, "limit"))
        facts->limit = number_take(&value);
    else if (text_is_nocase(key, "join table id"))
        count_take(&value, &facts->join_table);
    return PLANGATE_TOKEN_EXPRESSION;
}

/* Whatever else has an equals sign early on may be SQL. */
static bool starts_pairs(plangate_text key)
{
    return text_is_nocase(key, "row-size") || text_is_nocase(key, "tuple-ids") ||
           text_is_nocase(key, "mem-estimate") || text_ends_nocase(key, "partitions") ||
           text_ends_nocase(key, "-table-id") || text_is_nocase(key, "extrapolated-rows") ||
           text_is_nocase(key, "stats-rows") || text_is_nocase(key, "hosts") ||
           text_is_nocase(key, "constant-operands");
}

/* A part of a sink that writes to several places: "|->WRITE TO HDFS [db.t, ...]". */
static void read_part_of_sink(plangate_operator *op, plangate_text line)
{
    plangate_text object = text_after(line, text_span_any(line, "[") + 1);
    if (!op->table.size)
        op->table = text_head(object, text_span_any(object, ",]"));
}

bool impala_detail(struct impala_reader *reader)
{
    if (!reader->node)
        return true;
    impala_bar(reader);
    plangate_text line = reader->line;
    plangate_text key = text_head(line, text_span_any(line, ":='\"("));
    char sign = (char)(key.size < line.size ? line.data[key.size] : ' ');
    if (sign == '=' && starts_pairs(key))
        return read_pairs(reader, line, key.size);
    if (text_ends_nocase(reader->prefix, ">"))
        read_part_of_sink(&reader->node->op, line);
    plangate_token token = {TEXT("note"), line, PLANGATE_TOKEN_EXPRESSION};
    if (sign == ':') {
        token.key = key;
        token.value = text_trim_gap(text_drop(line, key.size + 1));
        token.type = read_labelled(reader, key, token.value);
    }
    return !token.value.size || build_token(reader->builder, reader->node, token);
}
