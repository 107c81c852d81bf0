/* Subtrees are pushed together until their outlines touch, and a parent is centred on its children.
 * A subtree takes over the outline of its tallest child, so merging costs only the height of the
 * shorter ones. */
#include "cli/picture/layout.h"

#include "cli/report/phrases.h"

#include <stdlib.h>

enum {
    PITCH = BOX_WIDTH + 24,
    LEVEL_GAP = 14,
    FORK_GAP = 16, /* More, where edges run sideways. */
};

struct subtree {
    uint32_t depth;
    uint32_t height;   /* In levels. */
    uint32_t tallest;  /* Its child with the greatest height. */
    uint32_t previous; /* Its sibling to the left, or 0. */
    uint32_t outline;  /* Its first row of extents. */
    long origin;       /* Where its top box stands in the coordinates of those. */
    long offset;       /* From its parent. */
};

struct extent {
    long left;
    long right;
};

struct forest {
    const plangate_plan *plan;
    uint32_t count;
    struct subtree *subtrees;
    struct extent *extents;
};

bool is_labelled(const plangate_plan *plan, uint32_t position)
{
    const plangate_operator *op = plangate_plan_operator(plan, position);
    return plangate_plan_summary(plan)->fragment_count > 1 &&
           plangate_plan_fragment(plan, op->fragment)->top == position;
}

static void measure(const struct forest *forest)
{
    struct subtree *subtrees = forest->subtrees;
    for (uint32_t i = forest->count; i--;) {
        const plangate_operator *op = plangate_plan_operator(forest->plan, i);
        const plangate_operator *parent = plangate_plan_operator(forest->plan, op->parent);
        subtrees[i].height++;
        if (parent && op->end < parent->end)
            subtrees[op->end].previous = i;
        if (parent && subtrees[i].height >= subtrees[op->parent].height) {
            subtrees[op->parent].height = subtrees[i].height;
            subtrees[op->parent].tallest = i;
        }
    }
    uint32_t free_row = subtrees[0].height;
    for (uint32_t i = 1; i < forest->count; i++) {
        const struct subtree *parent = &subtrees[plangate_plan_operator(forest->plan, i)->parent];
        subtrees[i].depth = parent->depth + 1;
        subtrees[i].outline = parent->tallest == i ? parent->outline + 1 : free_row;
        free_row += parent->tallest == i ? 0 : subtrees[i].height;
    }
}

/* Puts `added` as near as it goes to one side of the outline, which then takes it in. */
static void put_beside(const struct forest *forest, struct extent *outline, struct subtree *added,
                       bool to_right)
{
    const struct extent *own = &forest->extents[added->outline];
    long shift = 0;
    for (uint32_t row = 0; row < added->height; row++) {
        long needed = to_right ? outline[row].right + PITCH - own[row].left
                               : outline[row].left - PITCH - own[row].right;
        if (!row || (to_right ? needed > shift : needed < shift))
            shift = needed;
    }
    for (uint32_t row = 0; row < added->height; row++)
        if (to_right)
            outline[row].right = own[row].right + shift;
        else
            outline[row].left = own[row].left + shift;
    added->offset = added->origin + shift;
}

static void arrange_children(const struct forest *forest, uint32_t position)
{
    const plangate_plan *plan = forest->plan;
    struct subtree *subtrees = forest->subtrees;
    struct subtree *whole = &subtrees[position];
    struct extent *below = &forest->extents[whole->outline + 1];
    uint32_t end = plangate_plan_operator(plan, position)->end;
    if (whole->tallest) {
        subtrees[whole->tallest].offset = subtrees[whole->tallest].origin;
        for (uint32_t i = plangate_plan_operator(plan, whole->tallest)->end; i < end;
             i = plangate_plan_operator(plan, i)->end)
            put_beside(forest, below, &subtrees[i], true);
        for (uint32_t i = subtrees[whole->tallest].previous; i; i = subtrees[i].previous)
            put_beside(forest, below, &subtrees[i], false);
        whole->origin = (below->left + below->right) / 2;
    }
    forest->extents[whole->outline] = (struct extent){whole->origin, whole->origin};
    for (uint32_t i = position + 1; i < end; i = plangate_plan_operator(plan, i)->end)
        subtrees[i].offset -= whole->origin;
}

/* A level gets only the room that its labels and edges need. Returns the height. */
static long place_levels(const struct forest *forest, struct spot *spots)
{
    struct level {
        bool has_label;
        bool has_fork;
        long y;
    } *levels = calloc(forest->subtrees[0].height, sizeof *levels);
    if (!levels)
        return 0;
    for (uint32_t i = 0; i < forest->count; i++) {
        levels[forest->subtrees[i].depth].has_label |= is_labelled(forest->plan, i);
        levels[forest->subtrees[i].depth].has_fork |= forest->subtrees[i].previous != 0;
    }
    long y = 0;
    for (uint32_t depth = 0; depth < forest->subtrees[0].height; depth++) {
        levels[depth].y = y + LEVEL_GAP + (levels[depth].has_label ? LABEL_HEIGHT : 0) +
                          (levels[depth].has_fork ? FORK_GAP : 0);
        y = levels[depth].y + BOX_HEIGHT;
    }
    for (uint32_t i = 0; i < forest->count; i++)
        spots[i].y = levels[forest->subtrees[i].depth].y;
    free(levels);
    return y + MARGIN;
}

static long place_columns(const struct forest *forest, struct spot *spots)
{
    struct extent all = {0, 0};
    for (uint32_t i = 1; i < forest->count; i++) {
        spots[i].x =
            spots[plangate_plan_operator(forest->plan, i)->parent].x + forest->subtrees[i].offset;
        all.left = spots[i].x < all.left ? spots[i].x : all.left;
        all.right = spots[i].x > all.right ? spots[i].x : all.right;
    }
    for (uint32_t i = 0; i < forest->count; i++)
        spots[i].x += MARGIN - all.left;
    return all.right - all.left + BOX_WIDTH + 2L * MARGIN;
}

bool lay_out(struct layout *layout, const plangate_plan *plan)
{
    uint32_t count = plangate_plan_summary(plan)->operator_count;
    struct forest forest = {plan, count, calloc(count, sizeof(struct subtree)),
                            calloc(count, sizeof(struct extent))};
    *layout = (struct layout){.spots = calloc(count, sizeof(struct spot))};
    if (forest.subtrees && forest.extents && layout->spots) {
        measure(&forest);
        for (uint32_t i = count; i--;)
            arrange_children(&forest, i);
        layout->width = place_columns(&forest, layout->spots);
        layout->height = place_levels(&forest, layout->spots);
    }
    free(forest.subtrees);
    free(forest.extents);
    return layout->height;
}
