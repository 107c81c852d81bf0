/* Pieces in the order in which they were found. */
#ifndef INPUT_PIECE_QUEUE_H
#define INPUT_PIECE_QUEUE_H

#include "input/piece.h"

/* All zeros is an empty one. */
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

#endif
