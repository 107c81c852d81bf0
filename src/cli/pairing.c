#include "cli/pairing.h"

#include "base/keyed.h"

/* What two plans must share to be paired in a round. One statement may stand in a file many times,
 * so those that did not change are paired first, and the rest then in order. */
enum round {
    BY_EVERYTHING,
    BY_LITERALS,
    BY_KEY_AND_SHAPE,
    BY_KEY,
    BY_STATEMENT, /* It may have moved to another file. */
    BY_NAME,
    BY_ORDER,
};

struct lineup {
    struct loaded_plan **plans;
    struct keyed *keys;
    size_t count;
};

struct pairing {
    struct lineup before;
    struct lineup after;
    enum round round;
    int folders; /* How many of the two sides are. */
    bool out_of_memory;
};

static uint64_t key_with_details(uint64_t key, const plangate_summary *summary)
{
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++) {
        uint64_t bits;
        memcpy(&bits, &summary->estimates[operand].value, sizeof bits);
        key = key_with(key, bits);
    }
    return key_with_text(key_with_text(key, summary->name), summary->statement);
}

/* As much of it as both sides have. */
static plangate_text path_of(const struct pairing *pairing, const struct loaded_plan *loaded)
{
    const plangate_summary *summary = plangate_plan_summary(loaded->plan);
    plangate_text path = text_of_string(pairing->folders == 2 ? loaded->relative : NULL);
    /* Tables alone do not tell which of a folder's plans is meant. */
    if (pairing->folders == 1 && !summary->statement.size && !summary->name.size)
        path = text_of_string(basename(loaded->file));
    text_take_end_nocase(&path, ".gz");
    return path;
}

/* 0 if the plan sits this round out. */
static uint64_t key_in(const struct pairing *pairing, const struct loaded_plan *loaded)
{
    const plangate_summary *summary = plangate_plan_summary(loaded->plan);
    uint64_t path = key_with_text(1, path_of(pairing, loaded));
    uint64_t statement = key_with(path, loaded->key);
    switch (pairing->round) {
    case BY_EVERYTHING:
        return key_with_details(key_with(statement, loaded->shape), summary);
    case BY_LITERALS:
        return summary->statement.size ? key_with_text(statement, summary->statement) : 0;
    case BY_KEY_AND_SHAPE:
        return key_with(statement, loaded->shape);
    case BY_KEY:
        return statement;
    case BY_STATEMENT:
        return summary->statement.size ? loaded->key : 0;
    case BY_NAME:
        return summary->name.size ? key_with_text(path, summary->name) : 0;
    default:
        return path;
    }
}

static plangate_text verb_of(plangate_text statement)
{
    plangate_text verb = text_take_identifier(&statement);
    return text_is_nocase(verb, "with") ? NO_TEXT : verb;
}

/* Place alone must not pair a deleted statement with a new one: that would hide a missing plan. */
static bool may_be_related(struct pairing *pairing, const struct loaded_plan *before,
                           const struct loaded_plan *after)
{
    const plangate_summary *was = plangate_plan_summary(before->plan);
    const plangate_summary *now = plangate_plan_summary(after->plan);
    if (pairing->round == BY_ORDER && was->name.size && now->name.size)
        return false;
    bool overlap;
    pairing->out_of_memory |=
        plangate_plan_overlap(before->plan, after->plan, &overlap) != PLANGATE_OK;
    plangate_text verbs[] = {verb_of(was->statement), verb_of(now->statement)};
    return overlap && (!verbs[0].size || !verbs[1].size || text_equal_nocase(verbs[0], verbs[1]));
}

static bool make_pair(void *context, size_t left, size_t right)
{
    struct pairing *pairing = context;
    struct loaded_plan *before = pairing->before.plans[left];
    struct loaded_plan *after = pairing->after.plans[right];
    if (pairing->round >= BY_NAME && !may_be_related(pairing, before, after))
        return false;
    before->partner = after;
    after->partner = before;
    return true;
}

static size_t list_keys(const struct pairing *pairing, const struct lineup *lineup)
{
    size_t count = 0;
    for (size_t i = 0; i < lineup->count; i++) {
        const struct loaded_plan *loaded = lineup->plans[i];
        lineup->keys[count] = (struct keyed){loaded->partner ? 0 : key_in(pairing, loaded), i};
        count += lineup->keys[count].key != 0;
    }
    return count;
}

static bool line_up(struct lineup *lineup, const struct collection *collection, struct arena *arena)
{
    lineup->plans = ARENA_ARRAY(arena, struct loaded_plan *, collection->count);
    lineup->keys = ARENA_ARRAY(arena, struct keyed, collection->count);
    if (!lineup->plans || !lineup->keys)
        return false;
    for (struct loaded_plan *loaded = collection->first; loaded; loaded = loaded->next)
        if (!loaded->richer)
            lineup->plans[lineup->count++] = loaded;
    return true;
}

bool pair_up(const struct collection *before, const struct collection *after)
{
    struct arena arena = {0};
    struct pairing pairing = {.folders = before->is_folder + after->is_folder};
    /* Between a file and a folder, a place in the order means nothing. */
    enum round last = pairing.folders == 1 ? BY_STATEMENT : BY_ORDER;
    bool is_ready =
        line_up(&pairing.before, before, &arena) && line_up(&pairing.after, after, &arena);
    for (; is_ready && pairing.round <= last; pairing.round++)
        keyed_pair(pairing.before.keys, list_keys(&pairing, &pairing.before), pairing.after.keys,
                   list_keys(&pairing, &pairing.after), make_pair, &pairing);
    arena_free(&arena);
    return is_ready && !pairing.out_of_memory;
}

const struct loaded_plan *counterpart(const struct loaded_plan *loaded)
{
    const plangate_summary *summary = plangate_plan_summary(loaded->plan);
    const struct loaded_plan *richest = loaded;
    while (richest->richer)
        richest = richest->richer;
    const struct loaded_plan *best = richest->partner;
    if (best && best->key != richest->key && summary->statement.size && !summary->name.size)
        return NULL;
    for (const struct loaded_plan *other = best; other && loaded != richest; other = other->poorer)
        if (strcmp(plangate_plan_summary(other->plan)->layout, summary->layout) == 0)
            best = other;
    return best;
}
