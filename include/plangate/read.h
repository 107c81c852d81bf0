/* From text to plans. Include <plangate.h>.
 *
 * A finder makes one fast pass over its input and cuts out pieces: a plan's text, with its
 * statement and warnings. A piece stands alone, so any thread may read it, at any later time. */
#ifndef PLANGATE_READ_H
#define PLANGATE_READ_H

#include "catalog.h"
#include "plan.h"

/* Input past these limits is refused. */
enum {
    PLANGATE_MAX_LINE_BYTES = 8 << 20,
    PLANGATE_MAX_PLAN_BYTES = 64 << 20,
    PLANGATE_MAX_OPERATORS = 100000,
    PLANGATE_MAX_DETAILS = 2000000, /* The tokens of all operators, or the values in JSON. */
};

/* The simple way in: reads the one plan in `size` bytes of UTF-8 `text`, which needs no terminator
 * and is not kept. A second plan, or any damage anywhere in the text, is PLANGATE_BAD_INPUT.
 * On PLANGATE_OK the caller owns *plan; otherwise it is NULL. */
PLANGATE_API plangate_status plangate_plan_read(const char *text, size_t size, plangate_plan **plan,
                                                plangate_error *error);

/* The same, with a site's catalog, which may be NULL. */
PLANGATE_API plangate_status plangate_plan_read_with(const char *text, size_t size,
                                                     const plangate_catalog *catalog,
                                                     plangate_plan **plan, plangate_error *error);

typedef struct plangate_finder plangate_finder;
typedef struct plangate_piece plangate_piece;

/* Puts up to `capacity` bytes of UTF-8 in `buffer`. Returns how many, 0 at the end of the input,
 * or -1 on failure. */
typedef ptrdiff_t plangate_read_fn(void *source, char *buffer, size_t capacity);

/* Both return NULL when memory runs out. The finder borrows `source` or `text` while it lives. */
PLANGATE_API plangate_finder *plangate_finder_new(plangate_read_fn *read, void *source);
PLANGATE_API plangate_finder *plangate_finder_from_text(const char *text, size_t size);

/* Any error in a client's transcript is a fault, as a failed statement can hide or change plans.
 * This allows the errors of statements that are seen not to be an EXPLAIN, as in a regression
 * log. */
PLANGATE_API void plangate_finder_allow_errors(plangate_finder *finder, bool allowed);

/* Finds the next piece, which the caller then owns. Returns PLANGATE_END after the last one, and
 * also after a failure.
 *
 * Whatever is wrong with the text comes as a piece too, in its place among the others, and reading
 * that piece gives the error: a failed statement, input past a limit, input without any plan. */
PLANGATE_API plangate_status plangate_finder_next(plangate_finder *finder, plangate_piece **piece);

PLANGATE_API void plangate_finder_free(plangate_finder *finder);

/* Reads and analyses a piece. `catalog` may be NULL. On PLANGATE_OK the caller owns *plan, which
 * depends on neither; otherwise it is NULL. */
PLANGATE_API plangate_status plangate_piece_read(const plangate_piece *piece,
                                                 const plangate_catalog *catalog,
                                                 plangate_plan **plan, plangate_error *error);

/* When statements are sought in a server's log: a number that the entries of one connection share,
 * and no others. It is 0 where the log does not show whose an entry is. */
PLANGATE_API uint64_t plangate_piece_session(const plangate_piece *piece);

/* The bytes of text in a piece, for sharing work evenly among threads. */
PLANGATE_API size_t plangate_piece_size(const plangate_piece *piece);

PLANGATE_API void plangate_piece_free(plangate_piece *piece);

#endif
