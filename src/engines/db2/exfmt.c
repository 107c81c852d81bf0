/* What a db2exfmt report says of the statement as a whole: its SQL, diagnostics and objects. */
#include "engines/db2/exfmt.h"
#include "engines/binds.h"

const char *exfmt_take_sql(struct exfmt_reader *reader, const char *start, plangate_text *sql)
{
    plangate_text rest = text_between(start, scan_end(&reader->scan));
    *sql = text_head(rest, 0);
    while (rest.size) {
        plangate_text ahead = rest;
        plangate_text line = text_trim(text_take_until(&ahead, '\n'));
        if (text_ends_nocase(line, ":") &&
            (text_is_nocase(line, "Optimized Statement:") || text_is_nocase(line, "Access Plan:") ||
             text_is_nocase(line, "Plan Details:")))
            break;
        if (sql->size && line.size)
            *sql = text_between(sql->data, text_end(line));
        else if (line.size && !(text_starts_nocase(line, "-----") && text_ends_nocase(line, "-")))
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
    /* A table, a column or an index without statistics; or figures made up from a table's size. */
    bool lacks_statistics =
        is_among_words(code, TEXT("EXP0020W EXP0021W EXP0022W EXP0045W EXP0046W"));
    *warning = (plangate_warning){code, first_line,
                                  piece_line_number(builder->piece, reader->scan.token_line),
                                  lacks_statistics};
    return true;
}

void exfmt_diagnostic_line(struct exfmt_reader *reader, plangate_text line)
{
    scan_join(&reader->warnings.items[reader->warnings.count - 1].message, line, true);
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
        bool never_has_any = text_is_nocase(fields[OBJECT_TYPE], "Table Function") ||
                             text_is_nocase(fields[OBJECT_TYPE], "Vector Index");
        is_missing |= fields[OBJECT_STATISTICS_TIME].data && !fields[OBJECT_STATISTICS_TIME].size &&
                      !never_has_any;
    }
    /* Only the details show that the diagnostics before them are whole. */
    bool has_details = reader->builder->nodes.count;
    if (is_missing || (reader->has_diagnostics && has_details) || reader->objects.count)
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
    *reader =
        (struct exfmt_reader){.builder = builder, .release = db2_report_release(builder->piece)};
    scan_start(&reader->scan, builder->text, builder->size);
    if (!db2_exfmt_run(reader))
        return false;
    judge_statistics(reader);
    return (builder->nodes.count || exfmt_read_graph(reader)) && exfmt_connect(reader);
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
            node->op.memory_quota_kb = db2_report_sort_heap_kb(builder->piece);
        }
        /* :H0 in remote SQL is a value from this side. */
        if (facts->outer_tables ||
            (node->remote && has_numbered_bind(&db2_engine.sql, node->remote->statement, ":H")))
            node->op.traits |= PLANGATE_CORRELATED;
    }
    db2_join_fetches(plan);
    return db2_judge_cancelling(builder, reader->release, reader->statement_type);
}

const struct layout db2_exfmt = {
    .name = "exfmt",
    .engine = &db2_engine,
    .parse = parse,
    .interpret = interpret,
    .shares_subplans = true,
};
