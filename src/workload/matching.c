#include "workload/matching.h"

#include "base/keyed.h"
#include "workload/likeness.h"

#include <stdlib.h>

/* These keep the search for like statements linear. */
enum {
    MAX_CANDIDATES = 64, /* That one statement is compared with. */
    MAX_OFFERS = 8,      /* Of those, that it may be paired with. */
};

/* What two statements must share to be paired in a round. */
enum round {
    BY_PATH_NAME_AND_SQL,
    BY_NAME_AND_SQL,
    BY_PATH_AND_OWN_NAME,
    BY_OWN_NAME,
    BY_PATH_AND_SQL,
    BY_SQL,
    ROUND_COUNT,
};

struct party {
    struct statement *const *statements;
    size_t count;
    struct match *matches;
    struct keyed *keys;
    struct features *features; /* Only of those that are left for the last round. */
};

struct matcher {
    struct party before;
    struct party after;
    bool are_files; /* Each side is one file, so their paths say nothing. */
    struct arena scratch;
};

static uint64_t path_of(const struct matcher *matcher, const struct statement *statement)
{
    return matcher->are_files ? 0 : statement->path;
}

/* 0 if the statement sits this round out. */
static uint64_t key_in(const struct matcher *matcher, const struct statement *statement,
                       enum round round)
{
    uint64_t path = path_of(matcher, statement);
    uint64_t named = key_with(statement->name, statement->identity);
    switch (round) {
    case BY_PATH_NAME_AND_SQL:
        return key_with(path, named);
    case BY_NAME_AND_SQL:
        return statement->name ? named : 0;
    case BY_PATH_AND_OWN_NAME:
        return statement->has_own_name ? key_with(path, statement->name) : 0;
    case BY_OWN_NAME:
        return statement->has_own_name ? statement->name : 0;
    case BY_PATH_AND_SQL:
        return key_with(path, statement->identity);
    default:
        return statement->identity;
    }
}

/* A name that several statements share would pair them by position. */
static size_t drop_repeats(struct keyed *keys, size_t count)
{
    keyed_sort(keys, count);
    size_t kept = 0;
    for (size_t i = 0, end; i < count; i = end) {
        end = keyed_run_end(keys, i, count, keys[i].key);
        if (end == i + 1)
            keys[kept++] = keys[i];
    }
    return kept;
}

static size_t list_keys(const struct matcher *matcher, const struct party *party, enum round round)
{
    size_t count = 0;
    for (size_t i = 0; i < party->count; i++) {
        party->keys[count] = (struct keyed){
            party->matches[i].partner ? 0 : key_in(matcher, party->statements[i], round), i};
        count += party->keys[count].key != 0;
    }
    return round == BY_PATH_AND_OWN_NAME || round == BY_OWN_NAME ? drop_repeats(party->keys, count)
                                                                 : count;
}

static bool pair_up(void *context, size_t before, size_t after)
{
    struct matcher *matcher = context;
    matcher->before.matches[before].partner = matcher->after.statements[after];
    matcher->after.matches[after].partner = matcher->before.statements[before];
    return true;
}

/* SQL that was copied to one more file is not new, and one copy less is not missing. */
static void match_copies(const struct party *own, const struct party *other)
{
    for (size_t i = 0; i < other->count; i++)
        other->keys[i] = (struct keyed){other->statements[i]->identity, i};
    keyed_sort(other->keys, other->count);
    for (size_t i = 0; i < own->count; i++) {
        const struct statement *statement = own->statements[i];
        if (own->matches[i].partner || !statement->has_sql)
            continue;
        size_t found = keyed_find(other->keys, other->count, statement->identity);
        if (found < other->count && other->keys[found].key == statement->identity)
            own->matches[i].partner = other->statements[other->keys[found].position];
    }
}

static size_t count_unmatched(const struct party *party)
{
    size_t count = 0;
    for (size_t i = 0; i < party->count; i++)
        count += !party->matches[i].partner;
    return count;
}

static bool take_features(struct party *party, struct arena *arena)
{
    bool is_taken = (party->features = ARENA_ARRAY(arena, struct features, party->count));
    for (size_t i = 0; i < party->count && is_taken; i++) {
        const struct group *group = party->statements[i]->groups;
        while (!is_kept(group->kept))
            group = group->sibling;
        is_taken = party->matches[i].partner || features_take(&party->features[i], group, arena);
    }
    return is_taken;
}

typedef LIST_OF(struct keyed) keyed_list;

/* Adds all that a statement can be looked up by. */
static bool list_clues(struct matcher *matcher, const struct party *party, size_t position,
                       keyed_list *clues)
{
    const struct features *features = &party->features[position];
    uint64_t whole[] = {features->skeleton, path_of(matcher, party->statements[position])};
    const name_set sets[] = {
        features->tables, features->columns, features->words, {whole, COUNT_OF(whole), 0}};
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        for (uint32_t j = 0; j < sets[i].count; j++) {
            struct keyed *clue = LIST_ADD(&matcher->scratch, *clues);
            if (!clue)
                return false;
            *clue = (struct keyed){key_with(i, sets[i].items[j]), position};
        }
    return true;
}

struct offer {
    float score;
    uint32_t before;
    uint32_t after;
    bool keeps_filter;
};

typedef LIST_OF(struct offer) offer_list;

static int best_first(const void *a, const void *b)
{
    const struct offer *first = a;
    const struct offer *second = b;
    if (first->score != second->score)
        return first->score < second->score ? 1 : -1;
    if (first->after != second->after)
        return first->after < second->after ? -1 : 1;
    return (first->before > second->before) - (first->before < second->before);
}

/* An ORM's join resembles the statements on each of its tables, but descends from the one that
 * starts from the same table and runs about as often. */
static struct offer offer_for(const struct matcher *matcher, size_t before, size_t after)
{
    const double bonus = 0.15;
    const struct statement *was = matcher->before.statements[before];
    const struct statement *now = matcher->after.statements[after];
    const struct features *had = &matcher->before.features[before];
    const struct features *has = &matcher->after.features[after];
    bool share_place = path_of(matcher, was) == path_of(matcher, now);
    struct likeness likeness = likeness_of(had, has, share_place);
    int signs = share_place + (was->name == now->name) + (had->source == has->source) +
                (was->executions < 2 * now->executions && now->executions < 2 * was->executions);
    double score = likeness.score * (1 + bonus * signs);
    return (struct offer){(float)score, (uint32_t)before, (uint32_t)after, likeness.keeps_filter};
}

/* Follows the rarest clues first. Returns how many old statements are like the new one. */
static size_t find_offers(const struct matcher *matcher, const keyed_list *index, keyed_list *clues,
                          size_t after, struct offer offers[MAX_CANDIDATES])
{
    for (uint32_t i = 0; i < clues->count; i++) {
        uint64_t key = clues->items[i].key;
        size_t start = keyed_find(index->items, index->count, key);
        clues->items[i] =
            (struct keyed){keyed_find(index->items, index->count, key + 1) - start, start};
    }
    keyed_sort(clues->items, clues->count);
    size_t count = 0;
    size_t tried = 0;
    for (uint32_t i = 0; i < clues->count; i++) {
        size_t length = clues->items[i].key;
        /* Of too many, take those near the same place, so that not all want the same few. */
        size_t middle = length * after / matcher->after.count;
        size_t first = middle > MAX_CANDIDATES / 2 && length > MAX_CANDIDATES
                           ? middle - MAX_CANDIDATES / 2
                           : 0;
        for (size_t j = first; j < length && tried < MAX_CANDIDATES; j++) {
            size_t before = index->items[clues->items[i].position + j].position;
            uint64_t *seen_by = &matcher->before.keys[before].key;
            if (*seen_by == after + 1)
                continue;
            *seen_by = after + 1;
            tried++;
            offers[count] = offer_for(matcher, before, after);
            count += offers[count].score > 0;
        }
    }
    qsort(offers, count, sizeof *offers, best_first);
    return count;
}

static bool list_offers(struct matcher *matcher, offer_list *offers)
{
    keyed_list index = {0};
    for (size_t i = 0; i < matcher->before.count; i++) {
        matcher->before.keys[i].key = 0;
        if (!matcher->before.matches[i].partner &&
            !list_clues(matcher, &matcher->before, i, &index))
            return false;
    }
    if (!index.items) /* Each old statement has found its partner. */
        return true;
    keyed_sort(index.items, index.count);
    keyed_list clues = {0};
    for (size_t i = 0; i < matcher->after.count; i++, clues.count = 0) {
        if (matcher->after.matches[i].partner)
            continue;
        if (!list_clues(matcher, &matcher->after, i, &clues))
            return false;
        struct offer found[MAX_CANDIDATES];
        size_t count = find_offers(matcher, &index, &clues, i, found);
        for (size_t j = 0; j < count && j < MAX_OFFERS; j++) {
            struct offer *offer = LIST_ADD(&matcher->scratch, *offers);
            if (!offer)
                return false;
            *offer = found[j];
        }
    }
    return true;
}

static size_t accept_offers(struct matcher *matcher, offer_list *offers)
{
    size_t accepted = 0;
    if (offers->count)
        qsort(offers->items, offers->count, sizeof *offers->items, best_first);
    for (uint32_t i = 0; i < offers->count; i++) {
        struct offer offer = offers->items[i];
        struct match *match = &matcher->after.matches[offer.after];
        if (match->partner || matcher->before.matches[offer.before].partner)
            continue;
        accepted += pair_up(matcher, offer.before, offer.after);
        match->has_other_filter = !offer.keeps_filter;
    }
    return accepted;
}

static bool pair_if_related(void *context, size_t before, size_t after)
{
    struct matcher *matcher = context;
    if (matcher->before.matches[before].partner || matcher->after.matches[after].partner)
        return false;
    struct likeness likeness =
        likeness_of(&matcher->before.features[before], &matcher->after.features[after], true);
    if (likeness.shares_table)
        matcher->after.matches[after].has_other_filter = !likeness.keeps_filter;
    return likeness.shares_table && pair_up(matcher, before, after);
}

static size_t list_handles(const struct matcher *matcher, const struct party *party)
{
    size_t count = 0;
    for (size_t i = 0; i < party->count; i++) {
        const struct statement *statement = party->statements[i];
        party->keys[count] =
            (struct keyed){key_with(path_of(matcher, statement), statement->name), i};
        count += statement->name != 0;
    }
    return drop_repeats(party->keys, count);
}

/* A statement whose offers all went to others gets new ones in the next pass. */
static bool match_by_likeness(struct matcher *matcher)
{
    const unsigned max_passes = 8;
    if (!count_unmatched(&matcher->before) || !count_unmatched(&matcher->after))
        return true;
    if (!take_features(&matcher->before, &matcher->scratch) ||
        !take_features(&matcher->after, &matcher->scratch))
        return false;
    offer_list offers = {0};
    for (unsigned pass = 0; pass < max_passes; pass++, offers.count = 0) {
        if (!list_offers(matcher, &offers))
            return false;
        if (!accept_offers(matcher, &offers))
            break;
    }
    /* A client may number its statements anew, so its names for them come last. */
    keyed_pair(matcher->before.keys, list_handles(matcher, &matcher->before), matcher->after.keys,
               list_handles(matcher, &matcher->after), pair_if_related, matcher);
    return true;
}

static bool start_party(struct party *party, const plangate_workload *workload, struct arena *arena,
                        struct arena *scratch)
{
    size_t count = workload->statements.count;
    *party =
        (struct party){workload->statements.items, count, ARENA_ARRAY(arena, struct match, count),
                       ARENA_ARRAY(scratch, struct keyed, count), NULL};
    return party->matches && party->keys && memset(party->matches, 0, count * sizeof(struct match));
}

bool match_statements(struct matches *matches, const plangate_workload *before,
                      const plangate_workload *after, struct arena *arena)
{
    struct matcher matcher = {.are_files = before->file_count == 1 && after->file_count == 1};
    bool is_matched = start_party(&matcher.before, before, arena, &matcher.scratch) &&
                      start_party(&matcher.after, after, arena, &matcher.scratch);
    for (enum round round = 0; round < ROUND_COUNT && is_matched; round++)
        keyed_pair(matcher.before.keys, list_keys(&matcher, &matcher.before, round),
                   matcher.after.keys, list_keys(&matcher, &matcher.after, round), pair_up,
                   &matcher);
    if (is_matched) {
        match_copies(&matcher.after, &matcher.before);
        match_copies(&matcher.before, &matcher.after);
        is_matched = match_by_likeness(&matcher);
    }
    *matches = (struct matches){matcher.before.matches, matcher.after.matches};
    arena_free(&matcher.scratch);
    return is_matched;
}
