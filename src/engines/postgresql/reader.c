#include "engines/postgresql/reader.h"

#include "base/number.h"

/* Of one node, with the CTEs above it. Each is sought by name among the rest. */
enum {
    MAX_SUBPLANS = 2000
};

struct postgresql_reader *postgresql_start(struct builder *builder, size_t size)
{
    struct postgresql_reader *reader = builder->facts =
        build_checked(builder, arena_alloc(builder->arena, size));
    if (!reader)
        return NULL;
    scan_start(&reader->scan, builder->text, builder->size);
    reader->builder = builder;
    reader->leader_idles = reader->has_motions = false;
    reader->has_trailer = builder->piece->origin.is_closed;
    builder->plan->elapsed_ms =
        builder->piece->origin.has_run ? builder->piece->origin.elapsed_ms : NAN;
    return reader;
}

static plangate_role role_under(struct node *parent, plangate_text label)
{
    if (label.size)
        return text_starts_nocase(label, "CTE")    ? PLANGATE_ROLE_CTE
               : text_starts_nocase(label, "Init") ? PLANGATE_ROLE_INITPLAN
                                                   : PLANGATE_ROLE_SUBPLAN;
    uint32_t position = facts_of(parent)->inputs++;
    if ((parent->op.kind != PLANGATE_KIND_JOIN && parent->op.kind != PLANGATE_KIND_UNKNOWN) ||
        position > 1)
        return PLANGATE_ROLE_INPUT;
    if (position)
        return PLANGATE_ROLE_INNER;
    return parent->op.kind == PLANGATE_KIND_JOIN ? PLANGATE_ROLE_OUTER : PLANGATE_ROLE_INPUT;
}

struct node *postgresql_add_node(struct postgresql_reader *reader, struct node *parent,
                                 plangate_text label, uint32_t line)
{
    struct builder *builder = reader->builder;
    static const struct node_facts blank = {
        .startup_cost = NAN, .ms_each = NAN, .workers_launched = NAN};
    struct node_facts *facts = BUILD_ARRAY(builder, struct node_facts, 1);
    plangate_role role = parent ? role_under(parent, label) : PLANGATE_ROLE_INPUT;
    struct node *node = facts ? build_child(builder, parent, role, line) : NULL;
    if (!node)
        return NULL;
    memcpy(facts, &blank, sizeof blank);
    facts->label = label;
    node->facts = facts;
    node->described = true;
    return node;
}

void postgresql_actuals(struct node *node, double ms, double rows, double loops)
{
    facts_of(node)->ms_each = ms;
    node->op.actual_requests = loops;
    node->op.actual_rows = rows * loops;
}

static bool reads_a_cte(const struct node *node)
{
    return text_is_nocase(node->base_name, "cte scan") ||
           text_is_nocase(node->base_name, "worktable scan");
}

/* Inside a CTE, its name means its work table; a CTE Scan of that name reads an outer CTE. */
static bool reads_cte(const struct node *scan, const struct node *cte)
{
    plangate_text name = text_after(facts_of(cte)->label, strlen("CTE "));
    bool is_inside = scan->position >= cte->position && scan->position < cte->op.end;
    return is_inside == text_is_nocase(scan->base_name, "worktable scan") &&
           text_equal(name, facts_of(scan)->source);
}

/* A scan reads the nearest CTE of its name that hangs from the scan itself or from a node above. */
static bool link_readers(struct builder *builder)
{
    const plangate_plan *plan = builder->plan;
    LIST_OF(const struct node *) in_scope = {0};
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        struct node *node = plan->nodes[i];
        while (in_scope.count &&
               plan->nodes[in_scope.items[in_scope.count - 1]->op.parent]->op.end <= i)
            in_scope.count--;
        uint32_t subplans = in_scope.count;
        FOR_EACH_CHILD (child, plan, i) {
            if (is_subplan(plan->nodes[child]) && ++subplans > MAX_SUBPLANS)
                return build_fail_at(builder, node,
                                     "this node has more subplans and CTEs than the limit of %d",
                                     MAX_SUBPLANS);
            if (plan->nodes[child]->op.role != PLANGATE_ROLE_CTE)
                continue;
            const struct node **slot = build_checked(builder, LIST_ADD(builder->arena, in_scope));
            if (!slot)
                return false;
            *slot = plan->nodes[child];
        }
        if (!reads_a_cte(node))
            continue;
        uint32_t count = in_scope.count;
        while (count && !reads_cte(node, in_scope.items[count - 1]))
            count--;
        if (!count)
            node->op.traits |= PLANGATE_HIDES_WORK;
        else if (!build_ref(builder, node, in_scope.items[count - 1]->position))
            return false;
    }
    return true;
}

static void judge_cancelling(struct builder *builder, const struct node *node)
{
    if (facts_of(node)->is_file)
        build_cancel_reason(builder, PLANGATE_CANCELLABLE,
                            "file_fdw reads a file on the server itself");
    else
        build_cancel_reason(builder, PLANGATE_MAYBE_CANCELLABLE,
                            "the plan does not name its foreign-data wrapper: postgres_fdw passes "
                            "a cancellation on, "
                            "and others may not");
}

/* Greenplum's "InitPlan  (slice4)" names a slice without a Motion. */
static void read_slice_label(struct node *node)
{
    plangate_text label = facts_of(node)->label;
    text_take_until(&label, '(');
    if (!node->opens && text_take_nocase(&label, "slice") && count_take(&label, &node->slice)) {
        node->opens = PLANGATE_FRAGMENT_PARALLEL;
        node->op.senders = 1;
    }
}

bool postgresql_interpret(struct builder *builder)
{
    struct postgresql_reader *reader = builder->facts;
    plangate_plan *plan = builder->plan;
    bool has_subplans = false;
    bool has_exchanges = false;
    bool has_custom_scans = false;
    if (isnan(plan->nodes[0]->op.rows))
        plan->row_quality = PLANGATE_UNKNOWN;
    postgresql_check_start(reader);
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        struct node *node = plan->nodes[i];
        bool is_custom_scan = text_is_nocase(node->base_name, "custom scan");
        has_custom_scans |= is_custom_scan;
        if (is_custom_scan)
            postgresql_read_provider(plan, node);
        else if (isnan(node->op.rows) && postgresql_prints_no_figures(node))
            postgresql_borrow_figures(plan, node);
        if (!postgresql_check_node(reader, node))
            return false;
        if (is_subplan(node))
            read_slice_label(node);
        has_subplans |= is_subplan(node) || reads_a_cte(node);
        has_exchanges |= node->op.kind == PLANGATE_KIND_EXCHANGE;
        node->feeds_remote = i && plan->nodes[node->op.parent]->remote &&
                             is_write(plan->nodes[node->op.parent]->op.kind);
        if (node->remote)
            judge_cancelling(builder, node);
    }
    if (has_subplans && !link_readers(builder))
        return false;
    if (has_exchanges)
        postgresql_derive_copies(reader);
    postgresql_derive_correlation(builder);
    postgresql_derive_rows(reader);
    postgresql_check_end(reader);
    if (has_custom_scans)
        postgresql_add_task_costs(plan);
    postgresql_derive_times(plan);
    return builder->status == PLANGATE_OK;
}
