/* An operator's block in db2exfmt's Plan Details: its costs, arguments and predicates. */
#include "base/number.h"
#include "engines/db2/exfmt.h"

#define FURTHER_TABLES (UINT64_C(1) << 63)

static struct exfmt_facts *facts_of(const struct exfmt_reader *reader)
{
    return reader->node->facts;
}

bool exfmt_add_operator(struct exfmt_reader *reader, uint32_t id, plangate_text name)
{
    struct builder *builder = reader->builder;
    struct exfmt_facts *facts = BUILD_ARRAY(builder, struct exfmt_facts, 1);
    struct node *node = reader->node =
        facts ? db2_new_operator(builder, &reader->scan, id, name) : NULL;
    if (!node)
        return false;
    *facts = (struct exfmt_facts){.key_filter = 1, .sort_rows = NAN, .sort_width = NAN};
    node->facts = facts;
    node->described = true;
    return true;
}

bool exfmt_begin_operator(struct exfmt_reader *reader, plangate_text heading)
{
    uint32_t id = 0;
    count_take(&heading, &id);
    text_take_nocase(&heading, ")");
    return exfmt_add_operator(reader, id, text_trim(text_take_until(&heading, ':')));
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

static bool read_remote_argument(struct exfmt_reader *reader, bool is_statement)
{
    if (text_starts_nocase(reader->value, "- (NULL)") || !reader->value.size)
        return true;
    struct remote *remote = db2_remote(reader->builder, reader->node);
    if (remote)
        *(is_statement ? &remote->statement : &remote->server) = reader->value;
    return remote;
}

void exfmt_note_partitions(struct exfmt_reader *reader, bool is_broadcast)
{
    reader->node->op.traits |= is_broadcast ? PLANGATE_BROADCAST : 0;
    reader->builder->plan->row_quality = PLANGATE_APPROXIMATE;
    reader->builder->plan->summary.remark = "row counts are per database partition";
}

static void read_queue_argument(struct exfmt_reader *reader, plangate_text key, plangate_text value)
{
    plangate_operator *op = &reader->node->op;
    if (text_is_nocase(key, "TQDEGREE"))
        count_take(&value, &op->senders);
    else if (text_is_nocase(key, "TQMERGE") && text_is_nocase(value, "TRUE"))
        op->traits |= PLANGATE_KEEPS_ORDER;
    else if (text_is_nocase(key, "TQSEND"))
        exfmt_note_partitions(reader, text_is_nocase(value, "BROADCAST"));
}

static bool read_argument(struct exfmt_reader *reader, plangate_text key, plangate_text value)
{
    plangate_operator *op = &reader->node->op;
    struct exfmt_facts *facts = facts_of(reader);
    if (text_is_nocase(key, "RMTQTXT") || text_is_nocase(key, "SRCSEVER") ||
        text_is_nocase(key, "DSTSEVER"))
        return read_remote_argument(reader, text_is_nocase(key, "RMTQTXT"));
    if (text_starts_nocase(key, "TQ"))
        read_queue_argument(reader, key, value);
    else if (text_is_nocase(key, "OUTERJN"))
        db2_read_join_type(op, value);
    else if (text_is_nocase(key, "EARLYOUT") && !text_is_nocase(value, "NONE"))
        op->traits |= PLANGATE_EARLY_OUT;
    else if (text_is_nocase(key, "AGGMODE") && !text_contains_nocase(value, "COMPLETE"))
        op->traits |= PLANGATE_PARTIAL;
    else if (text_is_nocase(key, "NUMROWS") || text_is_nocase(key, "ROWWIDTH"))
        *(text_is_nocase(key, "NUMROWS") ? &facts->sort_rows : &facts->sort_width) =
            db2_number(value);
    else if (text_is_nocase(key, "SPILLED") && db2_number(value) > 0)
        op->traits |= PLANGATE_SPILLS;
    else if (text_is_nocase(key, "DPNUMPRT"))
        facts->skips_partitions = true;
    else if (text_is_nocase(key, "BLDLEVEL") && !reader->release &&
             text_take_nocase(&value, "DB2 v"))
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
    text_take_nocase(&heading, ")");
    text_take_end_nocase(&heading, ",");
    exfmt_begin_value(reader, heading);
}

static bool is_key_predicate(const struct exfmt_reader *reader)
{
    return db2_predicates.clause_of(&(plangate_token){.key = reader->key}) == CLAUSE_KEY;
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

/* Tables are called Q1, Q2 and so on. Returns a bit for each that qualifies a column. Those past
 * the last bit share it, and `has_several` says whether there are two. */
static uint64_t tables_in(plangate_text sql, bool *has_several)
{
    uint64_t tables = 0;
    uint32_t latest = PLANGATE_NONE;
    for (struct sql_lexer lexer = {.dialect = &db2_engine.sql}; sql.size;) {
        plangate_text rest = sql;
        uint32_t number;
        sql_take(&lexer, &sql);
        if (!text_take_nocase(&rest, "Q") || !count_take(&rest, &number) ||
            !text_starts_nocase(rest, "."))
            continue;
        *has_several |= latest != PLANGATE_NONE && latest != number;
        latest = number;
        tables |= number < 63 ? UINT64_C(1) << number : FURTHER_TABLES;
    }
    return tables;
}

/* A predicate on two tables uses an outer row, unless the operator's inputs bring them both. */
static void note_tables(struct exfmt_reader *reader)
{
    bool has_several = false;
    uint64_t tables = tables_in(reader->value, &has_several);
    facts_of(reader)->outer_tables |= has_several ? tables : 0;
}

bool exfmt_awaits_columns(const struct exfmt_reader *reader)
{
    return reader->streams.count && reader->streams.items[reader->streams.count - 1].is_input &&
           facts_of(reader)->outer_tables;
}

void exfmt_columns(struct exfmt_reader *reader, plangate_text columns)
{
    facts_of(reader)->outer_tables &= ~tables_in(columns, &(bool){false}) | FURTHER_TABLES;
}

bool exfmt_end_predicate(struct exfmt_reader *reader)
{
    plangate_operator *op = &reader->node->op;
    if (op->kind == PLANGATE_KIND_JOIN) {
        op->traits |= PLANGATE_HAS_CONDITION;
        op->condition = op->condition.size ? op->condition : reader->value;
    } else {
        note_tables(reader);
    }
    if (is_key_predicate(reader))
        op->access = PLANGATE_ACCESS_RANGE;
    else if (op->kind != PLANGATE_KIND_JOIN)
        op->traits |= PLANGATE_FILTERED;
    return build_token(reader->builder, reader->node,
                       (plangate_token){reader->key, reader->value, PLANGATE_TOKEN_EXPRESSION});
}
