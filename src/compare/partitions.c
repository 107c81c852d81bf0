/* Says when a statement reads many more, or many fewer, of a table's partitions. */
#include "base/keyed.h"
#include "compare/changes.h"
#include "compare/tables.h"

struct partitions {
    struct keyed *scans; /* By their table. */
    size_t count;
};

static struct partitions list_partitions(struct diff *diff, const struct shape *shape)
{
    const plangate_plan *plan = shape->plan;
    struct partitions found = {
        ARENA_ARRAY(&diff->arena, struct keyed, plan->summary.operator_count), 0};
    diff->failed |= !found.scans;
    for (uint32_t i = 0; found.scans && i < shape->count; i++)
        if (shape->sketches[i].is_partition && reads_table(&plan->nodes[i]->op))
            found.scans[found.count++] = (struct keyed){table_at(plan, i, SIZE_MAX).key, i};
    keyed_sort(found.scans, found.count);
    return found;
}

/* Drops the scans of this table, which come first if there are any, and returns how many. */
static size_t take_table(struct partitions *partitions, uint64_t table)
{
    size_t count = 0;
    while (count < partitions->count && partitions->scans[count].key == table)
        count++;
    partitions->scans += count;
    partitions->count -= count;
    return count;
}

void list_partition_changes(struct diff *diff)
{
    const plangate_plan *after = diff->alignment.after.shape.plan;
    if (!after->engine->parent_table)
        return;
    struct partitions had = list_partitions(diff, &diff->alignment.before.shape);
    struct partitions has = list_partitions(diff, &diff->alignment.after.shape);
    while (had.count && has.count) {
        struct keyed older = had.scans[0];
        struct keyed newer = has.scans[0];
        uint64_t table = older.key < newer.key ? older.key : newer.key;
        size_t was = take_table(&had, table);
        size_t now = take_table(&has, table);
        if (!was || !now || (now <= 2 * was && was <= 2 * now))
            continue;
        buffer_printf(&diff->words, "read %s partitions of %.*s", now > was ? "more" : "fewer",
                      TEXT_ARGS(parent_table_of(after, &after->nodes[newer.position]->op)));
        buffer_printf(change_details(diff), ": %zu partition%s → %zu", was, was > 1 ? "s" : "",
                      now);
        change_add(diff, change_of(PLANGATE_CHANGE_PARTITIONS, (uint32_t)older.position,
                                   (uint32_t)newer.position));
    }
}
