/* Keeps a group's piece in the host's store, or else in memory. */
#ifndef WORKLOAD_STORE_H
#define WORKLOAD_STORE_H

#include <plangate/workload.h>

struct store {
    plangate_store_write_fn *write; /* NULL if the host has none. */
    plangate_store_read_fn *read;
    void *context;
};

/* All zeros holds nothing. */
struct kept_piece {
    union {
        plangate_piece *piece;
        uint64_t address; /* If `stored_size` is not 0. */
    };
    size_t stored_size;
};

static inline bool is_kept(struct kept_piece kept)
{
    return kept.stored_size || kept.piece;
}

/* Moves it to the store, if it is not there yet and the store takes it. */
void kept_piece_store(struct kept_piece *kept, const struct store *store);

plangate_status kept_piece_read(struct kept_piece kept, const struct store *store,
                                const plangate_catalog *catalog, plangate_plan **plan);

void kept_piece_free(struct kept_piece kept);

#endif
