/* A plan as SVG elements, for a file of its own and for the HTML page. picture.css styles them. */
#ifndef CLI_PICTURE_DRAWING_H
#define CLI_PICTURE_DRAWING_H

#include "cli/report/report.h"

struct drawing {
    long width;
    long height;
    const char *measure; /* As in struct marks. */
    uint32_t worst;
    uint32_t cause;
};

/* `differs` is as in plangate_diff, and may be NULL. Uses `page->scratch`. */
struct drawing draw_plan(struct page *page, struct buffer *out, const struct entry *entry,
                         const bool *differs);

#endif
