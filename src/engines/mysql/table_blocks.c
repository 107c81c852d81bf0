/* Makes a tree of the classic table's rows. Those with one id are a query block. A name such as
 * <derived2> says where a block belongs; for a subquery or a union's branch, only the order
 * does. */
#include "base/number.h"
#include "engines/mysql/table.h"

#include <stdlib.h>

enum block_kind {
    BLOCK_MAIN,
    BLOCK_DERIVED, /* It fills a temporary table that another block names. */
    BLOCK_SUBQUERY,
    BLOCK_BRANCH, /* A further part of a union, an intersection or a difference. */
};

struct block {
    uint32_t id;
    enum block_kind kind;
    bool is_dependent;
    bool is_result_kept; /* A row such as UNION RESULT shows that its union is materialized. */
    struct access *accesses;
    uint32_t count;
    struct block *next_branch;
    struct block *last_branch;
    struct node *reader; /* The scan of its temporary table, once that is known. */
    struct node *asker;  /* What its own subqueries belong to. */
};

struct blocks {
    struct table_reader *reader;
    struct block *items;
    uint32_t count;
    struct block **by_id;
    plangate_kind write;
    plangate_text target;
};

static int by_id(const void *left, const void *right)
{
    uint32_t a = (*(struct block *const *)left)->id;
    uint32_t b = (*(struct block *const *)right)->id;
    return (a > b) - (a < b);
}

/* The first of the blocks whose id is not below this one. */
static struct block **place_of(const struct blocks *blocks, uint32_t id)
{
    uint32_t low = 0;
    for (uint32_t high = blocks->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (blocks->by_id[middle]->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return &blocks->by_id[low];
}

static struct block *block_with(const struct blocks *blocks, uint32_t id)
{
    struct block **place = place_of(blocks, id);
    return place < blocks->by_id + blocks->count && (*place)->id == id ? *place : NULL;
}

/* Drops all up to the first number in a name such as <derived2> or <union1,2>. */
static bool take_named_id(plangate_text *name, uint32_t *id)
{
    if (!text_starts_nocase(*name, "<") && !text_starts_nocase(*name, ","))
        return false;
    *name = text_after(*name, text_span_any(*name, "0123456789"));
    return count_take(name, id);
}

static enum block_kind kind_of(plangate_text select_type)
{
    if (text_ends_nocase(select_type, "DERIVED") || text_is_nocase(select_type, "MATERIALIZED"))
        return BLOCK_DERIVED;
    return text_ends_nocase(select_type, "SUBQUERY") ? BLOCK_SUBQUERY : BLOCK_BRANCH;
}

static plangate_kind write_of(plangate_text select_type)
{
    return text_is_nocase(select_type, "UPDATE")   ? PLANGATE_KIND_UPDATE
           : text_is_nocase(select_type, "DELETE") ? PLANGATE_KIND_DELETE
           : text_is_nocase(select_type, "INSERT") || text_is_nocase(select_type, "REPLACE")
               ? PLANGATE_KIND_INSERT
               : PLANGATE_KIND_OTHER;
}

/* Returns whether the row only names the table that rows are inserted into. */
static bool note_write(struct blocks *blocks, const struct table_row *row, struct access *access)
{
    plangate_kind write = write_of(row->select_type);
    if (text_is_nocase(access->extra, "Deleting all rows")) {
        write = PLANGATE_KIND_DELETE;
        access->type = TEXT("ALL");
    }
    if (write && !blocks->write) {
        blocks->write = write;
        blocks->target = access->table;
    }
    if (write == PLANGATE_KIND_INSERT)
        access->table = access->type = access->extra = NO_TEXT;
    return write == PLANGATE_KIND_INSERT && blocks->reader->rows.count > 1;
}

static bool is_result(const struct table_row *row)
{
    return text_ends_nocase(row->select_type, " RESULT");
}

static void group_rows(struct blocks *blocks)
{
    const struct table_reader *reader = blocks->reader;
    struct block *block = NULL;
    for (uint32_t i = 0; i < reader->rows.count; i++) {
        const struct table_row *row = &reader->rows.items[i];
        struct access *access = &reader->accesses.items[i];
        if (is_result(row) || note_write(blocks, row, access)) {
            block = NULL;
            continue;
        }
        if (!block || block->id != row->id) {
            block = blocks->by_id[blocks->count] = &blocks->items[blocks->count];
            *block = (struct block){
                .id = row->id,
                .kind = blocks->count++ ? kind_of(row->select_type) : BLOCK_MAIN,
                .is_dependent = text_starts_nocase(row->select_type, "DEPENDENT") ||
                                text_starts_nocase(row->select_type, "UNCACHEABLE") ||
                                text_starts_nocase(row->select_type, "LATERAL"),
                .accesses = access,
            };
        }
        block->count++;
    }
    if (blocks->count > 1)
        qsort(blocks->by_id, blocks->count, sizeof *blocks->by_id, by_id);
}

/* A result row lists its branches. The first of them stands for all. */
static void read_results(const struct blocks *blocks)
{
    const struct table_reader *reader = blocks->reader;
    for (uint32_t i = 0; i < reader->rows.count; i++) {
        plangate_text name = reader->accesses.items[i].table;
        uint32_t id;
        struct block *head = is_result(&reader->rows.items[i]) && take_named_id(&name, &id)
                                 ? block_with(blocks, id)
                                 : NULL;
        if (!head)
            continue;
        head->is_result_kept = true;
        for (struct block *branch; take_named_id(&name, &id);)
            if ((branch = block_with(blocks, id)) && branch->kind == BLOCK_BRANCH &&
                head->kind != BLOCK_BRANCH && head < branch)
                branch->last_branch = head;
    }
}

/* Without a result row, a branch is taken to continue the latest block that could start a union,
 * and the main one rather than a subquery. */
static void link_branches(const struct blocks *blocks)
{
    struct block *latest = blocks->items;
    for (struct block *block = latest + 1; block < blocks->items + blocks->count; block++) {
        if (block->kind != BLOCK_BRANCH) {
            latest = block->kind == BLOCK_DERIVED || block->is_dependent ? block : latest;
            continue;
        }
        struct block *head = block->last_branch ? block->last_branch : latest;
        if (head->is_dependent && !block->is_dependent && !block->last_branch)
            head = blocks->items;
        *(head->next_branch ? &head->last_branch->next_branch : &head->next_branch) = block;
        head->last_branch = block;
    }
}

/* MariaDB names the table that a recursive branch reads as the one that it fills. */
static void mark_recursion(const struct block *head, struct block *branch)
{
    for (uint32_t i = 0; i < branch->count; i++) {
        plangate_text name = branch->accesses[i].table;
        uint32_t id;
        if (take_named_id(&name, &id) && id == head->id)
            branch->accesses[i].flags |= ACCESS_RECURSIVE;
    }
}

/* With a temporary table, it is the result of the joins that is sorted, and not the first table. */
static bool stack_extras(struct builder *builder, struct slot *slot, struct access *first)
{
    if (!(first->flags & ACCESS_TEMPORARY) || (first->flags & ACCESS_FUNCTION))
        return true;
    bool is_sorted = first->flags & ACCESS_SORTED;
    first->flags &= ~(unsigned)ACCESS_SORTED;
    return (!is_sorted || mysql_stack_operator(builder, slot, TEXT("sort"), first->line)) &&
           mysql_stack_operator(builder, slot, TEXT("temporary table"), first->line);
}

/* The table does not say how often a subquery ran. A filter's input was added right after it. */
static double rows_tested(const struct builder *builder, const struct node *asker)
{
    return builder->nodes.items[asker->op.id + mysql_is_filter(asker)]->op.actual_rows;
}

static bool add_branch(struct blocks *blocks, struct slot slot, struct block *block)
{
    struct builder *builder = blocks->reader->builder;
    if (slot.role == PLANGATE_ROLE_SUBPLAN)
        block->accesses->actual_loops = rows_tested(builder, slot.parent);
    struct node *top = stack_extras(builder, &slot, block->accesses)
                           ? mysql_add_accesses(builder, slot, block->accesses, block->count)
                           : NULL;
    if (!top)
        return false;
    block->asker = top;
    for (const struct access *access = block->accesses; access < block->accesses + block->count;
         access++) {
        plangate_text name = access->table;
        uint32_t id;
        if ((access->flags & ACCESS_RECURSIVE) || !take_named_id(&name, &id))
            continue;
        struct block *source = block_with(blocks, id);
        if (!source)
            return build_fail_at(builder, access->scan,
                                 "incomplete plan: it has no rows with the id %u" DUMP_AGAIN, id);
        source->reader = source->reader ? source->reader : access->scan;
    }
    return true;
}

/* A subquery is taken to belong to the block with the next lower id that is none itself. */
static bool find_slot(const struct blocks *blocks, const struct block *block, struct slot *slot)
{
    const uint32_t furthest = 64;
    if (block->reader) {
        *slot = (struct slot){block->reader, PLANGATE_ROLE_INPUT};
        bool is_stacked = mysql_stack_operator(blocks->reader->builder, slot, TEXT("materialize"),
                                               block->accesses->line);
        if (is_stacked)
            slot->parent->is_kept = !block->is_dependent;
        return is_stacked;
    }
    const struct block *owner = blocks->items;
    struct block **place = place_of(blocks, block->id);
    for (uint32_t i = 0; i < furthest && place-- > blocks->by_id; i++)
        if ((*place)->asker && (*place)->kind != BLOCK_SUBQUERY &&
            (block->kind == BLOCK_SUBQUERY || (*place)->kind != BLOCK_DERIVED)) {
            owner = *place;
            break;
        }
    *slot = (struct slot){owner->asker,
                          block->is_dependent ? PLANGATE_ROLE_SUBPLAN : PLANGATE_ROLE_INITPLAN};
    return true;
}

static bool add_block(struct blocks *blocks, struct block *block)
{
    struct builder *builder = blocks->reader->builder;
    struct slot slot = {NULL, PLANGATE_ROLE_INPUT};
    const struct access *only = block->count == 1 && !block->next_branch ? block->accesses : NULL;
    if (block->kind == BLOCK_MAIN
            ? !mysql_stack_statement(builder, &slot, blocks->write, blocks->target, only)
            : !find_slot(blocks, block, &slot))
        return false;
    if (block->next_branch &&
        !mysql_stack_operator(builder, &slot,
                              block->is_result_kept ? TEXT("union materialize") : TEXT("append"),
                              block->accesses->line))
        return false;
    for (struct block *branch = block; branch; branch = branch->next_branch) {
        mark_recursion(block, branch);
        if (!add_branch(blocks, slot, branch))
            return false;
    }
    return true;
}

bool table_add_blocks(struct table_reader *reader)
{
    struct builder *builder = reader->builder;
    struct blocks blocks = {
        .reader = reader,
        .items = BUILD_ARRAY(builder, struct block, reader->rows.count),
        .by_id = BUILD_ARRAY(builder, struct block *, reader->rows.count),
    };
    if (!blocks.items || !blocks.by_id)
        return false;
    group_rows(&blocks);
    if (!blocks.count || blocks.items[0].id > 1)
        return build_fail(builder, (struct place){0},
                          "incomplete plan: it has no row with the id 1" DUMP_AGAIN);
    read_results(&blocks);
    link_branches(&blocks);
    for (uint32_t i = 0; i < blocks.count; i++)
        if (blocks.items[i].kind != BLOCK_BRANCH && !add_block(&blocks, &blocks.items[i]))
            return false;
    return true;
}
