/* Keeps an operator's tokens, and takes from them the facts that the passes need. */
#include "base/number.h"
#include "engines/neoview/reader.h"

/* The listing cuts a key to make room for its value, but never below this. */
enum {
    SHORTEST_CUT_KEY = 16
};

static const struct key_row *find_key(plangate_text key)
{
    size_t count;
    const struct key_row *row = name_table_complete(&neoview_keys, key, &count);
    bool fits = row && (row->name.size == key.size || key.size >= SHORTEST_CUT_KEY);
    /* Where a cut key has two readings, they may differ only by a plural. */
    return fits && (count == 1 || row->name.size == key.size ||
                    row[1].name.size == row->name.size + 1)
               ? row
               : NULL;
}

/* Leaves `*count` alone where the value is masked. */
static bool read_count(struct neoview_reader *reader, const plangate_token *token, uint32_t *count)
{
    plangate_text value = token->value;
    double figure;
    if (!neoview_figure(reader, token->key, text_take_word(&value), &figure))
        return false;
    if (figure >= 1e9 || figure > floor(figure))
        return build_fail(reader->builder, scan_place(&reader->scan, token->value),
                          "damaged plan: %.*s is not a whole number in range" DUMP_AGAIN,
                          TEXT_ARGS(token->key));
    if (!isnan(figure))
        *count = (uint32_t)figure;
    return true;
}

static bool read_fragment_type(struct neoview_reader *reader, plangate_text value)
{
    struct fragment_claim *claim = &reader->node->claim;
    plangate_text word = text_take_word(&value); /* A key of two words leaks its first one here. */
    for (claim->type = PLANGATE_FRAGMENT_MASTER; claim->type <= PLANGATE_FRAGMENT_DAM;
         claim->type++)
        if (text_is_nocase(word, plangate_fragment_type_name(claim->type)) ||
            (claim->type == PLANGATE_FRAGMENT_DAM && text_is_nocase(word, "dp2")))
            return claim->has_type = true;
    return build_fail(reader->builder, scan_place(&reader->scan, word),
                      "damaged plan: fragment_type is not master, esp, dam or dp2" DUMP_AGAIN);
}

static void read_join_type(plangate_operator *op, plangate_text value)
{
    if (text_take_nocase(&value, "natural"))
        op->traits |= PLANGATE_NATURAL;
    for (plangate_join_type type = PLANGATE_JOIN_LEFT; type <= PLANGATE_JOIN_UNION; type++)
        if (text_starts_nocase(value, plangate_join_type_name(type)))
            op->join_type = type;
    if (text_ends_nocase(value, "semi"))
        op->join_type =
            text_ends_nocase(value, "anti-semi") ? PLANGATE_JOIN_ANTI : PLANGATE_JOIN_SEMI;
}

static double kilobytes(double figure, plangate_text value)
{
    if (text_ends_nocase(value, "GB"))
        return figure * 1024 * 1024;
    return text_ends_nocase(value, "MB") ? figure * 1024 : figure;
}

static void read_memory(struct neoview_reader *reader, enum meaning meaning,
                        const plangate_token *token)
{
    plangate_operator *op = &reader->node->op;
    plangate_text value = token->value;
    double kb = kilobytes(plangate_token_number(token), value);
    if (isnan(kb))
        return;
    if (meaning == MEANS_MEMORY_QUOTA) {
        op->memory_quota_kb = kb;
    } else if (reader->node != reader->root) {
        op->memory_kb = kb;
        reader->big_operators_kb -= meaning == MEANS_MEMORY_PER_INSTANCE ? kb : 0;
    } else if (meaning == MEANS_MEMORY_PER_CPU) {
        reader->builder->plan->memory_kb = estimate_of(kb, PLANGATE_EXACT);
    } else {
        /* "10240.00(Limit), 12.50(BMOs), 0.00(nBMOs) MB": the first figure is a setting. */
        text_take_until(&value, ')');
        text_take_nocase(&value, ",");
        op->memory_kb = 0;
        reader->big_operators_kb += fmax(0, kilobytes(number_take(&value), token->value));
    }
}

static void read_scan_fact(struct neoview_reader *reader, enum meaning meaning, plangate_text value)
{
    plangate_operator *op = &reader->node->op;
    if (meaning == MEANS_SCAN_TYPE)
        neoview_read_scan_type(reader->node, value);
    else if (meaning == MEANS_UNIQUE_KEY)
        op->access = PLANGATE_ACCESS_UNIQUE;
    else if (meaning == MEANS_MDAM_DISJUNCT || text_is_nocase(value, "used") ||
             text_starts_nocase(value, "mdam"))
        op->access = PLANGATE_ACCESS_MDAM;
}

/* Several ranges each print their own bounds, and one that is closed settles the matter. */
static void note_key(plangate_text *key, plangate_text value)
{
    if (!key->size)
        *key = value.size ? value : NO_TEXT;
}

static bool read_rows_accessed(struct neoview_reader *reader, const plangate_token *token)
{
    double rows;
    if (!neoview_figure(reader, token->key, token->value, &rows))
        return false;
    if (reader->node->op.kind == PLANGATE_KIND_SCAN && isnan(reader->node->op.accessed.value))
        reader->node->op.accessed = estimate_of(rows, PLANGATE_EXACT);
    return true;
}

static void read_plan_fact(struct neoview_reader *reader, enum meaning meaning,
                           const plangate_token *token)
{
    plangate_plan *plan = reader->builder->plan;
    if (reader->node != reader->root)
        return;
    if (meaning == MEANS_CPU_SECONDS)
        plan->cpu_seconds = estimate_of(plangate_token_number(token), PLANGATE_EXACT);
    else if (meaning == MEANS_MUST_MATCH)
        reader->root->op.traits |= PLANGATE_STEERED;
    else if (!plan->summary.statement.size)
        plan->summary.statement = token->value;
}

static bool read_fact(struct neoview_reader *reader, enum meaning meaning,
                      const plangate_token *token)
{
    struct node *node = reader->node;
    plangate_operator *op = &node->op;
    switch (meaning) {
    case MEANS_NOTHING:
        break;
    case MEANS_FRAGMENT_ID:
        return read_count(reader, token, &node->claim.id);
    case MEANS_PARENT_FRAGMENT:
        node->claim.has_parent = true;
        return read_count(reader, token, &node->claim.parent);
    case MEANS_FRAGMENT_TYPE:
        return read_fragment_type(reader, token->value);
    case MEANS_RECEIVERS:
        return read_count(reader, token, &op->receivers);
    case MEANS_SENDERS:
        return read_count(reader, token, &op->senders);
    case MEANS_PARALLEL_JOIN_TYPE:
        return read_count(reader, token, &op->parallel_join_type);
    case MEANS_ROWS_ACCESSED:
        return read_rows_accessed(reader, token);
    case MEANS_MAX_ROWS:
        return neoview_figure(reader, token->key, token->value, &op->max_rows);
    case MEANS_UPPER_PARTITIONING:
        if (text_starts_nocase(token->value, "broadcast") ||
            text_starts_nocase(token->value, "replicate via"))
            op->traits |= PLANGATE_BROADCAST;
        break;
    case MEANS_MERGED_ORDER:
        op->traits |= PLANGATE_KEEPS_ORDER;
        break;
    case MEANS_JOIN_TYPE:
        read_join_type(op, token->value);
        break;
    case MEANS_JOIN_CONDITION:
        op->condition = op->condition.size ? op->condition : token->value;
        op->traits |= PLANGATE_HAS_CONDITION;
        break;
    case MEANS_FILTER:
        op->traits |=
            PLANGATE_FILTERED | (op->kind == PLANGATE_KIND_JOIN ? PLANGATE_HAS_CONDITION : 0);
        break;
    case MEANS_BEGIN_KEY:
        note_key(&reader->begin_key, token->value);
        break;
    case MEANS_END_KEY:
        note_key(&reader->end_key, token->value);
        break;
    case MEANS_SCAN_TYPE:
    case MEANS_UNIQUE_KEY:
    case MEANS_MDAM_DISJUNCT:
    case MEANS_KEY_TYPE:
        read_scan_fact(reader, meaning, token->value);
        break;
    case MEANS_MEMORY_PER_CPU:
    case MEANS_MEMORY_PER_NODE:
    case MEANS_MEMORY_PER_INSTANCE:
    case MEANS_MEMORY_QUOTA:
        read_memory(reader, meaning, token);
        break;
    case MEANS_CPU_SECONDS:
    case MEANS_STATEMENT:
    case MEANS_MUST_MATCH:
        read_plan_fact(reader, meaning, token);
        break;
    }
    return true;
}

bool neoview_add_token(struct neoview_reader *reader, plangate_text key, plangate_text value)
{
    const struct key_row *row = find_key(key);
    plangate_token token = {key, value, PLANGATE_TOKEN_EXPRESSION};
    if (row)
        token = (plangate_token){name_text(&row->name), value, row->type};
    reader->last_meaning = row ? row->meaning : MEANS_NOTHING;
    return build_token(reader->builder, reader->node, token) &&
           read_fact(reader, reader->last_meaning, &token);
}
