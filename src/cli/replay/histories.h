/* Replays snapshots of statistics. One query's may be anywhere, so all are gathered first. */
#ifndef CLI_REPLAY_HISTORIES_H
#define CLI_REPLAY_HISTORIES_H

#include "base/hash.h"
#include "cli/replay/player.h"

/* All zeros is an empty set. */
struct histories {
    struct history *by_id;
    size_t execution_count;
    struct arena arena;
};

/* Takes the snapshot over. Its errors go to the player's batch. */
void histories_add(struct histories *histories, struct player *player, const char *file,
                   plangate_snapshot *snapshot);

/* Plays them all on one clock, to the end, and frees them. */
void histories_play(struct histories *histories, struct player *player);

#endif
