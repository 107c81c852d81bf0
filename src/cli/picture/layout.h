/* Where each operator stands in a picture: a tidy tree, root at the top, in linear time. */
#ifndef CLI_PICTURE_LAYOUT_H
#define CLI_PICTURE_LAYOUT_H

#include <plangate.h>

enum {
    BOX_WIDTH = 212,
    BOX_HEIGHT = 40,
    LABEL_HEIGHT = 15, /* Above the top box of a fragment. */
    MARGIN = 16,
};

/* The top left corner of a box. */
struct spot {
    long x;
    long y;
};

struct layout {
    struct spot *spots; /* For each position. The caller frees it. */
    long width;
    long height;
};

/* Returns false when memory runs out. */
bool lay_out(struct layout *layout, const plangate_plan *plan);

/* Whether the operator is the top of a fragment in a plan that has several. */
bool is_labelled(const plangate_plan *plan, uint32_t position);

#endif
