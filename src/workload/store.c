/* What is stored is the one allocation that piece_copy makes. Its `next` holds where it stood, so
 * that its pointers can be moved to where it is read back. */
#include "workload/store.h"

#include "input/piece.h"

#include <stdlib.h>

void kept_piece_store(struct kept_piece *kept, const struct store *store)
{
    if (!store->write || kept->stored_size || kept->piece->companion)
        return;
    plangate_piece *copy = piece_copy(kept->piece);
    if (!copy)
        return;
    copy->next = copy;
    size_t size =
        sizeof *copy + copy->line_count * sizeof *copy->line_offsets + plangate_piece_size(copy);
    uint64_t address;
    if (store->write(store->context, copy, size, &address)) {
        plangate_piece_free(kept->piece);
        *kept = (struct kept_piece){.address = address, .stored_size = size};
    }
    plangate_piece_free(copy);
}

static const void *moved(const plangate_piece *piece, const void *pointer)
{
    return (const char *)piece + ((uintptr_t)pointer - (uintptr_t)piece->next);
}

static void move_pointers(plangate_piece *piece)
{
    struct origin *origin = &piece->origin;
    plangate_text *texts[] = {&piece->text,        &origin->name,     &origin->statement,
                              &origin->parameters, &origin->warnings, &origin->settings};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        texts[i]->data = moved(piece, texts[i]->data);
    if (piece->line_count)
        piece->line_offsets = moved(piece, piece->line_offsets);
    piece->next = NULL;
}

plangate_status kept_piece_read(struct kept_piece kept, const struct store *store,
                                const plangate_catalog *catalog, plangate_plan **plan)
{
    if (!kept.stored_size)
        return plangate_piece_read(kept.piece, catalog, plan, NULL);
    *plan = NULL;
    plangate_piece *piece = malloc(kept.stored_size);
    if (!piece)
        return PLANGATE_NO_MEMORY;
    plangate_status status = PLANGATE_READ_FAILED;
    if (store->read(store->context, kept.address, piece, kept.stored_size)) {
        move_pointers(piece);
        status = plangate_piece_read(piece, catalog, plan, NULL);
    }
    free(piece);
    return status;
}

void kept_piece_free(struct kept_piece kept)
{
    if (!kept.stored_size)
        plangate_piece_free(kept.piece);
}
