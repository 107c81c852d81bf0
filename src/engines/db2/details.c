/* An operator's block in db2exfmt's Plan Details: its costs, arguments and predicates. */
#include "base/number.h"
#include "engines/db2/exfmt.h"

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

/* Tables are called Q1, Q2 and so on. An operator that reads one and names two is correlated. */
static bool names_two_tables(plangate_text predicate)
{
    uint32_t first = PLANGATE_NONE;
    for (size_t i = 0; i < predicate.size; i++) {
        plangate_text rest = text_after(predicate, i + 1);
        uint32_t number;
        if (to_lower(predicate.data[i]) != 'q' || (i && is_name_char(predicate.data[i - 1])) ||
            !count_take(&rest, &number) || !text_starts_nocase(rest, "."))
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
