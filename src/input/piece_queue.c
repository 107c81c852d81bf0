#include "input/piece_queue.h"

enum {
    MAX_PIECES = 256,
    MAX_BYTES = 4 << 20,
};

void queue_push(struct piece_queue *queue, plangate_piece *piece)
{
    *(queue->first ? &queue->last->next : &queue->first) = piece;
    queue->last = piece;
    queue->count++;
    queue->bytes += plangate_piece_size(piece);
}

plangate_piece *queue_pop(struct piece_queue *queue)
{
    plangate_piece *piece = queue->first;
    if (piece) {
        queue->first = piece->next;
        queue->count--;
        queue->bytes -= plangate_piece_size(piece);
    }
    return piece;
}

void queue_clear(struct piece_queue *queue)
{
    while (queue->first)
        plangate_piece_free(queue_pop(queue));
}

bool queue_is_long(const struct piece_queue *queue)
{
    return queue->count > MAX_PIECES || queue->bytes > MAX_BYTES;
}
