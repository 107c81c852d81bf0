/* Turns the lines of a file into the lines that a client or a server once wrote.
 *
 * Three layers come off in turn: prefixes, an envelope and a frame. The first line of an entry
 * shows which of them there are, and they then apply to the entry's other lines. So nothing inside
 * a statement or a plan can start a wrapping of its own. */
#ifndef INPUT_UNWRAP_H
#define INPUT_UNWRAP_H

#include "input/client_lines.h"
#include "input/lines.h"
#include "input/numbered_text.h"
#include "input/plan_marks.h"

struct unwrap;

/* What a mail program or a log collector puts before every line. */
struct prefixes {
    bool are_active;
    bool expects_prompts;  /* A client that has a prompt before every statement is writing. */
    bool has_syslog;       /* The latest line had syslog's header. */
    uint64_t line_source;  /* Who wrote the latest line, as a hash; 0 if its prefix does not say. */
    uint64_t entry_source; /* Within an entry, the lines of any other source wait. */
    struct waiting_line *waiting;
    struct waiting_line *served; /* It holds the latest line's text. */
};

/* Decodes the current line, and perhaps more, into `envelope.lines`. Returns false if the line is
 * no envelope of this kind. */
typedef bool open_envelope_fn(struct unwrap *unwrap);

/* A record or a string that holds lines in another form. */
struct envelope {
    open_envelope_fn *open; /* NULL if there is none. */
    struct numbered_text lines;
    size_t next_byte;
    uint32_t next_line;
    bool is_whole_record;
};

/* What a client draws around a result. */
struct frame {
    bool is_drawn; /* It has any of the parts that follow, the margin aside. */
    bool has_left_bar;
    bool has_right_bar;
    bool has_row_numbers;
    bool has_newline_marks;
    bool follows_border;
    char quote;
    bool in_field;       /* The lines are all in one quoted field of a CSV file. */
    plangate_text title; /* The column's name, which stands before each row; or empty. */
    size_t margin;       /* The blanks before the first row. A wrap mark replaces the last. */
};

#define BROKEN_RULER SIZE_MAX

struct unwrap {
    struct line line;
    struct lines lines;
    struct prefixes prefixes;
    struct envelope envelope;
    uint64_t damaged_record; /* The line of one that was cut off, until it is reported. */

    struct frame frame;
    struct line framed;     /* The current line before it lost its frame; else `raw` is empty. */
    struct buffer cell;     /* It holds a line that is out of its frame. */
    struct buffer expanded; /* It holds a line that had tabs. */
    struct line ahead;  /* A line that was looked at, and is the next; else its `raw` is empty. */
    size_t ruler_width; /* In columns, of the one directly above the entry; 0 without one. */
    bool is_border;     /* The entry's first line is a border or a ruler. */
    bool is_joined;     /* The current line was wrapped, so it cannot be unframed anew. */
    bool again;
    struct mark_index marks;
    struct form_index forms; /* A frame may repeat a client's heading. */
};

/* prefixes.c */

bool prefixes_next(struct unwrap *unwrap);

/* Takes the prefixes off an entry's first line. */
void prefixes_find(struct unwrap *unwrap);

/* Makes the current line the next one again. */
void prefixes_put_back(struct unwrap *unwrap);
void prefixes_free(struct prefixes *prefixes);

static inline bool next_unprefixed(struct unwrap *unwrap)
{
    return RARELY(unwrap->prefixes.are_active || unwrap->prefixes.waiting)
               ? prefixes_next(unwrap)
               : lines_next(&unwrap->lines, &unwrap->line);
}

/* envelopes.c */

bool envelope_next(struct unwrap *unwrap);

/* Opens an entry's first line if it is an envelope, and returns whether it was. */
bool envelope_find(struct unwrap *unwrap);

static inline bool next_decoded(struct unwrap *unwrap)
{
    if (RARELY(unwrap->ahead.raw.size)) {
        unwrap->line = unwrap->ahead;
        unwrap->ahead.raw.size = 0;
        return true;
    }
    return RARELY(unwrap->envelope.open) ? envelope_next(unwrap) : next_unprefixed(unwrap);
}

/* log_records.c and row_lists.c */
open_envelope_fn open_csv_record, open_csv_entry, open_json_record, open_syslog_message;
open_envelope_fn open_row_list, open_escaped_line;

/* frames.c */

/* Sets the frame from an entry's first line. */
void frame_find(struct unwrap *unwrap);

/* Takes the frame off the current line, and joins its wrapped parts. Returns false if the line is
 * only frame. */
bool frame_remove(struct unwrap *unwrap, bool is_first);

/* A border, a ruler, or the head of a record that has a row to each column. */
bool is_border(plangate_text text);

size_t count_columns(plangate_text text);

/* Whether the first part of a wrapped row ends in a blank only because a wide character did not
 * fit. */
bool is_padding_for_wide(plangate_text start, plangate_text rest);

/* Even without a drawn frame, CSV quotes some rows, and psql marks those that it wraps. */
static inline bool may_have_frame(const struct unwrap *unwrap)
{
    const struct line *line = &unwrap->line;
    char last = line->text.data[line->text.size - 1];
    return unwrap->frame.is_drawn || last == '"' || last == '.' || (last & 0x80);
}

/* unwrap.c */

/* Moves to the first line of the next entry. False at the end of the input, or on a fault. */
bool unwrap_next_entry(struct unwrap *unwrap);

/* Moves to the next line, in the wrappings of the entry. */
static inline bool unwrap_next(struct unwrap *unwrap)
{
    if (unwrap->again) {
        unwrap->again = false;
        return true;
    }
    do {
        unwrap->framed.raw.size = 0;
        unwrap->is_joined = false;
        if (!next_decoded(unwrap))
            return false;
    } while (RARELY(may_have_frame(unwrap)) && !frame_remove(unwrap, false));
    return true;
}

/* Makes either call give the current line once more. */
static inline void unwrap_unread(struct unwrap *unwrap)
{
    unwrap->again = true;
}

void unwrap_replace_tabs(struct unwrap *unwrap);

/* Gives the current line blanks for its tabs, for a layout in which columns count. */
static inline void unwrap_expand_tabs(struct unwrap *unwrap)
{
    if (RARELY(text_has_any(unwrap->line.raw, "\t")))
        unwrap_replace_tabs(unwrap);
}

/* Says that what looked like a frame is part of the entry, and puts it back. */
void unwrap_restore_frame(struct unwrap *unwrap);

void unwrap_free(struct unwrap *unwrap);

#endif
