/* Counts and reports what became of the queries in a replay. */
#ifndef CLI_REPLAY_OUTCOMES_H
#define CLI_REPLAY_OUTCOMES_H

#include "cli/replay/player.h"

/* Takes a record that is final, or as far as the query got. */
void outcome_note(struct player *player, struct played_query *query, const plangate_record *record);

/* The governor counts the time in a state only once that state ends. */
plangate_record record_brought_up_to(plangate_time now, plangate_record record);

/* Reports a query whose executions were merged. */
void outcome_conclude(struct player *player, struct played_query *query);

/* Notes the state that the query has entered. */
void outcome_track(struct played_query *query, const plangate_record *record, plangate_time now);

#endif
