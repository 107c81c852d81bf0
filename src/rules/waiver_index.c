#include "rules/waiver_index.h"

#include "base/hash.h"

/* A run is its own key: its characters in lower case, packed into one word. */
enum {
    LONGEST_RUN = sizeof(uint64_t)
};

struct bucket {
    uint64_t run;
    LIST_OF(const plangate_waiver *) waivers;
    UT_hash_handle hh;
};

struct waiver_index {
    struct bucket *buckets;
    unsigned run_sizes; /* A bit for each size that is in use. */
};

static uint64_t extend(uint64_t run, char c)
{
    return run << 8 | (uint8_t)to_lower(c);
}

static struct bucket *bucket_of(const struct waiver_index *index, uint64_t run)
{
    struct bucket *bucket;
    HASH_FIND(hh, index->buckets, &run, sizeof run, bucket);
    return bucket;
}

struct choice {
    uint64_t run;
    size_t size;
    uint32_t sharers;
};

static void consider(const struct waiver_index *index, plangate_text text, struct choice *best)
{
    struct choice choice = {.size = text.size};
    for (size_t i = 0; i < text.size; i++)
        choice.run = extend(choice.run, text.data[i]);
    const struct bucket *bucket = bucket_of(index, choice.run);
    choice.sharers = bucket ? bucket->waivers.count : 0;
    if (choice.sharers < best->sharers ||
        (choice.sharers == best->sharers && choice.size >= best->size))
        *best = choice;
}

/* The run that the fewest waivers share, and then the longest. It is empty for a glob such as "*".
 * Runs are not sought past a bracket or a backslash. */
static struct choice choose_run(const struct waiver_index *index, const char *glob)
{
    struct choice best = {.sharers = UINT32_MAX};
    for (plangate_text rest = {glob, strcspn(glob, "[\\")}; rest.size;) {
        plangate_text plain = text_head(rest, text_span_any(rest, "*?"));
        size_t size = plain.size < LONGEST_RUN ? plain.size : LONGEST_RUN;
        for (size_t start = 0; size && start + size <= plain.size; start++)
            consider(index, (plangate_text){plain.data + start, size}, &best);
        rest = text_after(rest, plain.size + 1);
    }
    return best;
}

bool waiver_index_add(struct waiver_index **index, const plangate_waiver *waiver,
                      struct arena *arena)
{
    if (!*index && !(*index = arena_copy(arena, &(struct waiver_index){0}, sizeof **index)))
        return false;
    struct choice choice = choose_run(*index, waiver->glob);
    struct bucket *bucket = bucket_of(*index, choice.run);
    if (!bucket) {
        bucket = arena_copy(arena, &(struct bucket){.run = choice.run}, sizeof *bucket);
        if (!bucket)
            return false;
        HASH_ADD(hh, (*index)->buckets, run, sizeof bucket->run, bucket);
        if (!bucket->hh.tbl)
            return false;
    }
    (*index)->run_sizes |= 1U << choice.size;
    const plangate_waiver **slot = LIST_ADD(arena, bucket->waivers);
    if (slot)
        *slot = waiver;
    return slot;
}

static void visit_bucket(const struct bucket *bucket,
                         void (*visit)(void *context, const plangate_waiver *waiver), void *context)
{
    for (uint32_t i = 0; bucket && i < bucket->waivers.count; i++)
        visit(context, bucket->waivers.items[i]);
}

void waiver_index_search(const struct waiver_index *index, plangate_text name,
                         void (*visit)(void *context, const plangate_waiver *waiver), void *context)
{
    if (index->run_sizes & 1)
        visit_bucket(bucket_of(index, 0), visit, context);
    uint64_t window = 0;
    for (size_t end = 0; end < name.size; end++) {
        window = extend(window, name.data[end]);
        for (unsigned sizes = index->run_sizes & ~1U; sizes; sizes &= sizes - 1) {
            size_t size = (size_t)__builtin_ctz(sizes);
            if (size <= end + 1)
                visit_bucket(bucket_of(index, window & UINT64_MAX >> 8 * (LONGEST_RUN - size)),
                             visit, context);
        }
    }
}

void waiver_index_free(struct waiver_index *index)
{
    if (index)
        HASH_CLEAR(hh, index->buckets);
}
