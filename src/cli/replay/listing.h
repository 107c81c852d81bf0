/* `replay --at`: the governor's connections and queries at one moment. */
#ifndef CLI_REPLAY_LISTING_H
#define CLI_REPLAY_LISTING_H

#include "cli/replay/player.h"
#include "cli/report/grid.h"

/* Every trace has a clock of its own, so their rows are gathered, and printed at the end. */
struct listing {
    struct grid connections;
    struct grid queries;
    struct buffer connections_json;
    struct buffer queries_json;
    uint64_t connection_count;
    uint64_t query_count;
};

void listing_start(struct listing *listing);

/* Adds the player's connections and queries, as they stand, to its listing. */
void list_activity(struct player *player);

/* Adds it to the page, and frees it. */
void listing_print(struct listing *listing, struct page *page, plangate_time time, bool as_json);

#endif
