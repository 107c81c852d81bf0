/* Replays a JSON Lines trace of events, as docs/replay.md describes it. */
#ifndef CLI_REPLAY_TRACE_H
#define CLI_REPLAY_TRACE_H

#include "cli/input.h"
#include "cli/replay/player.h"

/* Whether the start of a file looks like one. */
bool is_trace(plangate_text head);

/* Plays the whole input on a player that has been started, and finishes that. */
void trace_play(struct player *player, const plangate_rules *rules, const char *file,
                struct input *input);

#endif
