/* Brings a plan and the run-time statistics of the same statement together. */
#ifndef INPUT_STATISTICS_MATCH_H
#define INPUT_STATISTICS_MATCH_H

#include "input/piece.h"

struct piece_queue {
    plangate_piece *first;
    plangate_piece *last;
    size_t count;
    size_t bytes;
};

void queue_push(struct piece_queue *queue, plangate_piece *piece);

/* NULL if it is empty. */
plangate_piece *queue_pop(struct piece_queue *queue);

void queue_clear(struct piece_queue *queue);

/* Whether a queue of recent plans has grown past what is worth keeping. */
bool queue_is_long(const struct piece_queue *queue);

/* These return false when memory runs out. */
bool give_statistics_to_plans(const struct piece_queue *plans, const plangate_piece *statistics);
bool give_plan_to_statistics(const struct piece_queue *plans, plangate_piece *statistics);

#endif
