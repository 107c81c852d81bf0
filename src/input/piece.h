/* What passes from finding to reading. */
#ifndef INPUT_PIECE_H
#define INPUT_PIECE_H

#include <plangate/read.h>

#include "base/text.h"

/* What the transcript around a plan says of its statement. */
struct origin {
    plangate_text name;
    plangate_text statement;
    plangate_text parameters;
    plangate_text warnings; /* One to a line, each after its line number in the file. */
    plangate_text settings; /* The lines of a report's or a dump's heading. */
    uint64_t prepare_line;
    int64_t ended_at; /* When it ran, and how long, if `has_run`. */
    double elapsed_ms;
    bool has_run;
    bool is_dump;
    bool has_heading;
    bool is_closed;       /* The client's own trailer follows it. */
    bool lacks_end;       /* What the client printed around it shows that it is cut off. */
    bool saw_compilation; /* So that no warning means that there was none. */
};

struct plangate_piece {
    /* NULL for a fault, whose message is `text`, and which may quote input in
     * `origin.statement`. */
    const struct layout *layout;
    plangate_text text; /* Whole lines. */
    uint64_t line;
    const uint32_t *line_offsets; /* From `line`, for each line of the text. */
    uint32_t line_count;          /* Of those offsets. */
    struct origin origin;
    uint64_t session;  /* See plangate_piece_session. */
    bool is_statement; /* It is neither a plan nor a fault, and all of it is in `origin`. */
    bool is_plain;     /* It is known to be plain ASCII. */
    struct plangate_piece *companion; /* A plan's statistics, or the reverse. Owned; may be NULL. */
    struct plangate_piece *next;      /* In the finder's queue. */
};

/* A copy that owns all its text, in one allocation, without the companion; NULL when memory runs
 * out. */
plangate_piece *piece_copy(const plangate_piece *piece);

/* Gives the error of a piece that is a fault. */
plangate_status piece_fault(const plangate_piece *piece, plangate_error *error);

/* The file's number for the line that `index` others precede in the text. */
static inline uint64_t piece_line_number(const plangate_piece *piece, uint32_t index)
{
    return piece->line +
           piece->line_offsets[index < piece->line_count ? index : piece->line_count - 1];
}

#endif
