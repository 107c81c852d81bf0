#include "workload/likeness.h"

#include "base/keyed.h"
#include "compare/predicates.h"
#include "compare/tables.h"

#include <stdlib.h>

/* Stands for a set of hashes, whatever their order and repeats, and takes no memory. */
struct digest {
    uint64_t least_inverted;
    uint64_t greatest;
    uint64_t bits;
};

static void digest_add(struct digest *digest, uint64_t hash)
{
    digest->least_inverted = ~hash > digest->least_inverted ? ~hash : digest->least_inverted;
    digest->greatest = hash > digest->greatest ? hash : digest->greatest;
    digest->bits |= 1ULL << hash % 64 | 1ULL << hash / 64 % 64;
}

static void digest_columns(void *digest, const plangate_plan *plan, plangate_text predicate)
{
    for (plangate_text name; (name = take_name(&plan->engine->sql, &predicate)).size;)
        digest_add(digest, key_with_text(0, name));
}

/* An index stands for its table where the plan names only that. */
static uint64_t table_or_index(const plangate_plan *plan, uint32_t position)
{
    const plangate_operator *op = &plan->nodes[position]->op;
    if (op->table.size)
        return table_at(plan, position, SIZE_MAX).key;
    return op->index.size && !(op->traits & PLANGATE_FEEDS_FETCH)
               ? key_with_text(0, text_bare_name(op->index))
               : 0;
}

static plangate_kind write_in(const plangate_plan *plan)
{
    for (uint32_t i = 0; i < plan->summary.operator_count; i++)
        if (is_write(plan->nodes[i]->op.kind))
            return plan->nodes[i]->op.kind;
    return PLANGATE_KIND_OTHER;
}

uint64_t identity_without_sql(const plangate_plan *plan)
{
    struct digest digests[2] = {0};
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        uint64_t table = table_or_index(plan, i);
        if (table)
            digest_add(&digests[0], table);
    }
    for_each_predicate(plan, digest_columns, &digests[1]);
    return key_with(XXH3_64bits(digests, sizeof digests), write_in(plan));
}

struct taking {
    struct features *features;
    struct arena scratch;
    bool failed;
};

static void add_name(struct taking *taking, name_set *set, uint64_t hash)
{
    uint32_t *slot = LIST_ADD(&taking->scratch, *set);
    taking->failed |= !slot;
    if (slot)
        *slot = (uint32_t)hash;
}

static void add_names(struct taking *taking, name_set *set, const plangate_plan *plan,
                      plangate_text sql)
{
    for (plangate_text name; (name = take_name(&plan->engine->sql, &sql)).size;)
        add_name(taking, set, key_with_text(0, name));
}

/* Aliases and qualifiers come and go, so a run of names counts as one. */
static void add_skeleton(struct features *features, const plangate_plan *plan, plangate_text sql)
{
    struct sql_lexer lexer = {.dialect = &plan->engine->sql};
    uint64_t skeleton = 0;
    for (bool in_name = false; sql.size;) {
        struct sql_token token = sql_take(&lexer, &sql);
        bool is_name =
            (token.kind == SQL_NAME && !is_keyword(token.text)) || text_is_nocase(token.text, ".");
        if (token.kind == SQL_SPACE || token.kind == SQL_COMMENT || (is_name && in_name))
            continue;
        in_name = is_name;
        if (token.kind == SQL_LITERAL)
            features->literals += key_with_text(0, token.text);
        skeleton = is_name || token.kind == SQL_LITERAL ? key_with(skeleton, is_name)
                                                        : key_with_text(skeleton, token.text);
    }
    features->skeleton += skeleton;
}

static void take_predicate(void *context, const plangate_plan *plan, plangate_text predicate)
{
    struct taking *taking = context;
    add_names(taking, &taking->features->columns, plan, predicate);
    if (!plan->summary.statement.size)
        add_skeleton(taking->features, plan, predicate);
}

static int by_value(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a;
    uint32_t second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

/* Sorts the set, and moves it to `arena` without its repeats. */
static bool keep_set(name_set *set, struct arena *arena)
{
    if (!set->count)
        return true;
    qsort(set->items, set->count, sizeof *set->items, by_value);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < set->count; i++)
        if (set->items[i] != set->items[kept - 1])
            set->items[kept++] = set->items[i];
    *set = (name_set){arena_copy(arena, set->items, kept * sizeof *set->items), kept, kept};
    return set->items;
}

static uint64_t source_of(const plangate_plan *plan, plangate_text sql)
{
    struct sql_lexer lexer = {.dialect = &plan->engine->sql};
    while (sql.size)
        if (text_is_nocase(sql_take(&lexer, &sql).text, "from"))
            return key_with_text(0, take_name(lexer.dialect, &sql));
    return 0;
}

static void take_from_plan(struct taking *taking, const plangate_plan *plan)
{
    struct features *features = taking->features;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        const plangate_operator *op = &plan->nodes[i]->op;
        uint64_t table = table_or_index(plan, i);
        if (table)
            add_name(taking, &features->tables, table);
        features->hides_tables |= (table && !op->table.size) || (op->traits & PLANGATE_NAME_CUT);
        features->outline = key_with(key_with(features->outline, op->kind), op->access);
    }
    for_each_predicate(plan, take_predicate, taking);
    plangate_text sql = sql_skip_comments(&plan->engine->sql, plan->summary.statement);
    add_names(taking, &features->words, plan, sql);
    add_skeleton(features, plan, sql);
    features->source = source_of(plan, sql);
    plangate_text verb = text_take_identifier(&sql);
    features->verb = verb.size && !text_is_nocase(verb, "with") ? key_with_text(0, verb) : 0;
    features->write = write_in(plan);
    features->cost = plan->estimates[PLANGATE_EST_COST].value;
    features->rows = plan->estimates[PLANGATE_EST_PEAK_ROWS].value;
}

bool features_take(struct features *features, const struct group *group, struct arena *arena)
{
    plangate_plan *plan;
    if (plangate_group_read(&group->view, &plan) != PLANGATE_OK)
        return false;
    *features = (struct features){.workload = group->workload};
    struct taking taking = {.features = features};
    take_from_plan(&taking, plan);
    bool is_taken = !taking.failed && keep_set(&features->tables, arena) &&
                    keep_set(&features->columns, arena) && keep_set(&features->words, arena);
    arena_free(&taking.scratch);
    plangate_plan_free(plan);
    return is_taken;
}

struct overlap {
    double score; /* 1 for equal sets, and at least a half if one holds the other. */
    bool is_nested;
};

static struct overlap overlap_of(const name_set *a, const name_set *b)
{
    if (!a->count || !b->count)
        return (struct overlap){a->count == b->count ? 1 : 0.5, true};
    uint32_t shared = 0;
    for (uint32_t i = 0, j = 0; i < a->count && j < b->count;) {
        int order = by_value(&a->items[i], &b->items[j]);
        shared += !order;
        i += order <= 0;
        j += order >= 0;
    }
    uint32_t smaller = a->count < b->count ? a->count : b->count;
    return (struct overlap){
        ((double)shared / smaller + (double)shared / (a->count + b->count - shared)) / 2,
        shared == smaller};
}

static bool holds(const name_set *set, uint32_t name)
{
    return set->count && bsearch(&name, set->items, set->count, sizeof name, by_value);
}

/* Whether each table that only `own` uses is unknown to all of the other's workload. */
static bool has_exclusive_tables(const struct features *own, const struct features *other)
{
    for (uint32_t i = 0; i < own->tables.count; i++)
        if (record_find(other->workload->tables, own->tables.items[i]) &&
            !holds(&other->tables, own->tables.items[i]))
            return false;
    return true;
}

static bool are_near(double a, double b)
{
    const double drift = 1.5;
    return !(a > b * drift) && !(b > a * drift);
}

/* A renamed table leaves the columns as they were. A renamed column can be told from another filter
 * only by a plan, literals and figures that have stayed the same. */
static bool is_renamed(const struct features *before, const struct features *after,
                       bool keeps_tables, bool keeps_columns)
{
    if (before->skeleton != after->skeleton || before->tables.count != after->tables.count ||
        !(has_exclusive_tables(before, after) || has_exclusive_tables(after, before)))
        return false;
    bool is_unmoved = before->outline == after->outline && are_near(before->cost, after->cost) &&
                      are_near(before->rows, after->rows);
    if (keeps_columns && !keeps_tables)
        return is_unmoved || (before->columns.count && before->words.count);
    return is_unmoved && before->literals == after->literals;
}

struct likeness likeness_of(const struct features *before, const struct features *after,
                            bool share_place)
{
    const double least = 0.5;
    const double of_renamed = 0.8;
    if (before->write != after->write ||
        (before->verb && after->verb && before->verb != after->verb))
        return (struct likeness){0};
    double tables = overlap_of(&before->tables, &after->tables).score;
    struct overlap columns = overlap_of(&before->columns, &after->columns);
    double words = before->words.count && after->words.count
                       ? overlap_of(&before->words, &after->words).score
                       : columns.score;
    double score = (tables + columns.score + words) / 3;
    if (is_renamed(before, after, tables == 1, columns.score == 1))
        return (struct likeness){fmax(score, of_renamed), true, true};
    bool may_share_table =
        tables > 0 || (share_place && (before->hides_tables || after->hides_tables));
    bool is_related = may_share_table && columns.score >= least && words >= least;
    return (struct likeness){is_related ? score : 0, columns.is_nested, may_share_table};
}
