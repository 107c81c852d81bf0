/* The statements that a transcript has prepared, by name. */
#ifndef INPUT_PREPARED_H
#define INPUT_PREPARED_H

#include "base/buffer.h"
#include "base/hash.h"
#include "input/piece.h"

struct statement {
    UT_hash_handle hh;
    struct buffer sql;
    struct buffer warnings; /* As in struct origin. */
    uint64_t line;
    bool prepared; /* The client has said so. */
    bool failed;
    size_t name_size;
    char name[];
};

/* Only the latest are kept, so that memory does not follow the file. All zeros is an empty set. */
struct statements {
    struct statement *by_name; /* uthash keeps them in the order in which they came. */
    size_t bytes;
};

/* Replaces any statement of that name. It may forget the oldest. NULL when memory runs out. */
struct statement *statements_prepare(struct statements *statements, plangate_text name,
                                     plangate_text sql, uint64_t line);

/* Names are in any letter case, unless they are quoted. */
struct statement *statements_find(const struct statements *statements, plangate_text name);

void statements_free(struct statements *statements);

#endif
