/* What every reader builds a plan with. A call that fails records why and returns false or NULL;
 * the reader then only has to stop. */
#ifndef PLAN_BUILDER_H
#define PLAN_BUILDER_H

#include "input/piece.h"
#include "plan/model.h"

struct builder {
    plangate_plan *plan;
    struct arena *arena;
    const plangate_piece *piece;
    char *text; /* The plan's own copy of the piece, followed by `scan_padding`. */
    size_t size;
    LIST_OF(struct node *) nodes; /* In the order of the text. */
    const plangate_catalog *catalog;
    void *facts;          /* The reader's own, from `parse` to `interpret`. */
    uint32_t token_count; /* Of all nodes. */
    uint32_t cancel_reason_capacity;
    plangate_status status;
    plangate_error *error;
};

/* One way in which an engine prints plans. */
struct layout {
    const char *name;
    const struct engine *engine;
    /* Adds operators and edges, or, if `is_outline`, a root and children. */
    bool (*parse)(struct builder *builder);
    /* Derives the facts that need the finished tree. */
    bool (*interpret)(struct builder *builder);
    /* Whether the text is of a statement that ran. NULL if it never is. */
    bool (*has_run)(plangate_text text);
    bool is_statistics;   /* It fills the plan's `snapshot`, and adds no operators. */
    bool shares_subplans; /* A second parent, or a cycle, is a reference and no error. */
    bool lacks_ids;       /* Operators are numbered anew, in preorder. */
    bool uses_columns;    /* Tabs are expanded first. */
    bool is_outline;      /* Each operator comes after its parent, and none has an id. */
};

/* A place in the builder's text. Lines count from 0. */
struct place {
    uint32_t line;
    plangate_text span; /* May be empty. */
};

#define DUMP_AGAIN "\nthe plan is cut off, filtered or edited: dump it again, whole"
#define GET_AGAIN "\nthe statistics are cut off, filtered or edited: get them again, whole"

/* Record a fault and return false. What follows a newline in the message is the hint. */
bool build_fail(struct builder *builder, struct place place, const char *format, ...)
    __attribute__((cold, format(printf, 3, 4)));
bool build_fail_at(struct builder *builder, const struct node *node, const char *format, ...)
    __attribute__((cold, format(printf, 3, 4)));

bool build_no_memory(struct builder *builder) __attribute__((cold));

/* Passes on what the arena returned, recording a NULL. */
static inline void *build_checked(struct builder *builder, void *memory)
{
    if (!memory)
        build_no_memory(builder);
    return memory;
}

#define BUILD_ARRAY(builder, type, count) \
    ((type *)build_checked(builder, ARENA_ARRAY((builder)->arena, type, count)))

struct node *build_node(struct builder *builder, uint32_t id, uint32_t line);

/* Makes the operator with the id `child`, which may come later, the next child of `parent`. */
bool build_edge(struct builder *builder, struct node *parent, uint32_t child, plangate_role role);

/* Adds an operator to an outline. `parent` is NULL for the root. */
static inline struct node *build_child(struct builder *builder, const struct node *parent,
                                       plangate_role role, uint32_t line)
{
    /* Until the outline is built, ids and parents are places in the builder's list. */
    struct node *node = build_node(builder, builder->nodes.count, line);
    if (node && parent) {
        node->op.parent = parent->op.id;
        node->op.role = role;
    }
    return node;
}

/* Fails past the limit. A detail takes far more memory than the few bytes of text that make one. */
bool build_check_details(struct builder *builder, size_t count);

bool build_more_tokens(struct builder *builder, struct node *node);

static inline bool build_token(struct builder *builder, struct node *node, plangate_token token)
{
    if (node->op.token_count == node->token_capacity && !build_more_tokens(builder, node))
        return false;
    ((plangate_token *)node->op.tokens)[node->op.token_count++] = token;
    builder->token_count++;
    return true;
}

/* The node's remote source, which starts out unknown. */
struct remote *build_remote(struct builder *builder, struct node *node);

/* Adds a reason to the verdict on cancelling, which becomes the worst of them. */
void build_cancel_reason(struct builder *builder, plangate_cancelling verdict, const char *format,
                         ...) __attribute__((format(printf, 3, 4)));

/* "schema.name"; empty on failure. */
plangate_text build_qualified(struct builder *builder, plangate_text schema, plangate_text name);

/* A lower-case copy; empty on failure. */
plangate_text build_lower_case(struct builder *builder, plangate_text text);

/* Records that the node also reads the operator at `position`. */
bool build_ref(struct builder *builder, struct node *node, uint32_t position);

/* Checks that the edges form one tree, and puts the operators in preorder. */
bool build_tree(struct builder *builder);

/* The same for an outline, which has a root. */
bool build_outline(struct builder *builder);

#endif
