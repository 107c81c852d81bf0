/* Finds each operator's parent in a plan whose tree is drawn by indentation. */
#ifndef ENGINES_OUTLINE_H
#define ENGINES_OUTLINE_H

#include "plan/builder.h"

/* An operator whose children may still follow. */
struct open_node {
    struct node *node;
    size_t indent;
    plangate_text label; /* The latest line below it that labels a child, such as "SubPlan 1". */
    size_t label_indent;
};

/* From the root down to the latest operator. All zeros is an empty one. */
struct outline {
    LIST_OF(struct open_node) open;
};

/* Closes the operators that a line at `indent` is not at least `step` columns inside of. Returns
 * the one that owns it, which is the root if no other does; NULL before the root. */
static inline struct open_node *outline_owner(struct outline *outline, size_t indent, size_t step)
{
    while (outline->open.count > 1 &&
           outline->open.items[outline->open.count - 1].indent + step > indent)
        outline->open.count--;
    return outline->open.count ? &outline->open.items[outline->open.count - 1] : NULL;
}

static inline bool outline_open(struct outline *outline, struct builder *builder, struct node *node,
                                size_t indent)
{
    struct open_node *open = build_checked(builder, LIST_ADD(builder->arena, outline->open));
    if (open)
        *open = (struct open_node){node, indent, NO_TEXT, SIZE_MAX};
    return open;
}

#endif
