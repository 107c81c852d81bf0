/* `check --against`: the plans whose verdict differs under two scripts, by from and to. */
#ifndef CLI_CHECK_MOVES_H
#define CLI_CHECK_MOVES_H

#include "cli/report/json_values.h"

/* A verdict, as far as a move goes: admitted with one of four levels, or one of the three other
 * outcomes. */
enum {
    STANDING_COUNT = 7
};

/* All zeros is an empty set. */
struct moves {
    struct move_group {
        uint64_t count;
        struct buffer lines;
    } groups[STANDING_COUNT][STANDING_COUNT];
};

/* If the plan has moved, counts it, and adds it to its group's lines or, as JSON, to the page. */
void moves_note(struct moves *moves, struct page *page, const struct entry *entry,
                const plangate_verdict *before, bool as_json);

/* Appends `part` to `all`, and frees it. */
void moves_collect(struct moves *all, struct moves *part);

void text_moves(struct page *page, const struct moves *moves);
json_t *json_moves(const struct moves *moves);
void moves_free(struct moves *moves);

#endif
