/* The graph that db2exfmt and db2expln draw: boxes of centred words, joined by lines. */
#ifndef ENGINES_DB2_DRAWING_H
#define ENGINES_DB2_DRAWING_H

#include "engines/db2/reader.h"

struct drawn_line {
    plangate_text text;
    uint32_t number; /* From the first line of the text. */
};

/* Without its blank lines. */
struct drawing {
    LIST_OF(struct drawn_line) lines;
};

bool drawing_load(struct builder *builder, struct drawing *drawing, plangate_text text);

/* Empty outside the drawing. */
static inline plangate_text drawing_line(const struct drawing *drawing, uint32_t line)
{
    return line < drawing->lines.count ? drawing->lines.items[line].text : NO_TEXT;
}

/* The word that covers the column, or else the nearest within `reach` columns. */
plangate_text drawing_word(const struct drawing *drawing, uint32_t line, size_t column,
                           size_t reach);

/* Drops all up to and with the next "(  7)", and returns that; nothing if there is none. */
plangate_text take_box_number(plangate_text *line, uint32_t *number);

#endif
