/* The statements that a transcript has prepared, by name. */
#ifndef INPUT_PREPARED_H
#define INPUT_PREPARED_H

#include "base/buffer.h"
#include "base/hash.h"
#include "input/piece.h"

struct prepared {
    UT_hash_handle hh;
    struct buffer sql;
    struct buffer warnings; /* As in struct origin. */
    uint64_t line;
    bool is_compiled; /* The client has said so. */
    bool has_failed;
    size_t name_size;
    char name[];
};

/* Only the latest are kept, so that memory does not follow the file. All zeros is an empty set. */
struct prepared_set {
    struct prepared *by_name; /* uthash keeps them in the order in which they came. */
    struct prepared *latest;  /* Most searches are for it. */
    size_t bytes;
};

/* Replaces any statement of that name. It may forget the oldest. False when memory runs out. */
bool prepared_add(struct prepared_set *statements, plangate_text name, plangate_text sql,
                  uint64_t line);

/* Names are in any letter case, unless they are quoted. */
struct prepared *prepared_find(const struct prepared_set *statements, plangate_text name);

void prepared_free(struct prepared_set *statements);

#endif
