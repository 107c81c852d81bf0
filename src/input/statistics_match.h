/* Brings a plan and the run-time statistics of the same statement together. */
#ifndef INPUT_STATISTICS_MATCH_H
#define INPUT_STATISTICS_MATCH_H

#include "input/piece_queue.h"

/* These return false when memory runs out. */
bool give_statistics_to_plans(const struct piece_queue *plans, const plangate_piece *statistics);
bool give_plan_to_statistics(const struct piece_queue *plans, plangate_piece *statistics);

#endif
