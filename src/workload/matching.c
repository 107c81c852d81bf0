#include "workload/matching.h"

#include "base/keyed.h"
#include "workload/clues.h"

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
    bool are_files;          /* Each side is one file, so their paths say nothing. */
    struct clue_index index; /* Of the old statements that are left. */
    struct clue *clues;      /* Room for those of any new statement. */
    struct keyed *runs; /* For each of them, the length and the start of its run in the index. */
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

static bool index_old_statements(struct matcher *matcher)
{
    struct party *party = &matcher->before;
    struct clue_index *index = &matcher->index;
    if (!take_features(party, &matcher->scratch))
        return false;
    size_t count = 0;
    for (size_t i = 0; i < party->count; i++)
        count += party->matches[i].partner ? 0 : count_clues(&party->features[i]);
    if (!(index->clues = ARENA_ARRAY(&matcher->scratch, struct clue, count)))
        return false;
    for (uint32_t i = 0; i < party->count; i++)
        if (!party->matches[i].partner)
            index->count += list_clues(&party->features[i], path_of(matcher, party->statements[i]),
                                       i, index->clues + index->count);
    clues_sort(index);
    return true;
}

static bool prepare_new_statements(struct matcher *matcher)
{
    struct party *party = &matcher->after;
    if (!take_features(party, &matcher->scratch))
        return false;
    size_t most = 0;
    for (size_t i = 0; i < party->count; i++)
        if (!party->matches[i].partner && count_clues(&party->features[i]) > most)
            most = count_clues(&party->features[i]);
    matcher->clues = ARENA_ARRAY(&matcher->scratch, struct clue, most);
    matcher->runs = ARENA_ARRAY(&matcher->scratch, struct keyed, most);
    return matcher->clues && matcher->runs;
}

static void drop_matched_from_index(struct matcher *matcher)
{
    struct clue_index *index = &matcher->index;
    size_t kept = 0;
    for (size_t i = 0; i < index->count; i++)
        if (!matcher->before.matches[index->clues[i].statement].partner)
            index->clues[kept++] = index->clues[i];
    index->count = kept;
}

struct offer {
    float score;
    uint32_t before;
    uint32_t after;
    bool keeps_filter;
};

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
static size_t find_offers(const struct matcher *matcher, uint32_t after,
                          struct offer offers[MAX_CANDIDATES])
{
    const struct clue_index *index = &matcher->index;
    struct keyed *runs = matcher->runs;
    size_t run_count =
        list_clues(&matcher->after.features[after],
                   path_of(matcher, matcher->after.statements[after]), after, matcher->clues);
    for (size_t i = 0; i < run_count; i++) {
        struct clue_index run = clues_find(index, matcher->clues[i].key);
        runs[i] = (struct keyed){run.count, (size_t)(run.clues - index->clues)};
    }
    keyed_sort(runs, run_count);
    size_t count = 0;
    size_t tried = 0;
    for (size_t i = 0; i < run_count; i++) {
        size_t length = runs[i].key;
        /* Of too many, take those near the same place, so that not all want the same few. */
        size_t middle = length * after / matcher->after.count;
        size_t first = middle > MAX_CANDIDATES / 2 && length > MAX_CANDIDATES
                           ? middle - MAX_CANDIDATES / 2
                           : 0;
        for (size_t j = first; j < length && tried < MAX_CANDIDATES; j++) {
            size_t before = index->clues[runs[i].position + j].statement;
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

/* `offers` has room for the most that all new statements can get. Returns how many they did. */
static size_t list_offers(const struct matcher *matcher, struct offer *offers)
{
    for (size_t i = 0; i < matcher->before.count; i++)
        matcher->before.keys[i].key = 0;
    size_t total = 0;
    for (uint32_t i = 0; i < matcher->after.count && matcher->index.count; i++) {
        struct offer found[MAX_CANDIDATES];
        size_t count = matcher->after.matches[i].partner ? 0 : find_offers(matcher, i, found);
        for (size_t j = 0; j < count && j < MAX_OFFERS; j++)
            offers[total++] = found[j];
    }
    return total;
}

static size_t accept_offers(struct matcher *matcher, struct offer *offers, size_t count)
{
    size_t accepted = 0;
    qsort(offers, count, sizeof *offers, best_first);
    for (size_t i = 0; i < count; i++) {
        struct offer offer = offers[i];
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
    struct offer *offers =
        ARENA_ARRAY(&matcher->scratch, struct offer, MAX_OFFERS * count_unmatched(&matcher->after));
    if (!offers || !index_old_statements(matcher) || !prepare_new_statements(matcher))
        return false;
    for (unsigned pass = 0;
         pass < max_passes && accept_offers(matcher, offers, list_offers(matcher, offers)); pass++)
        drop_matched_from_index(matcher);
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
