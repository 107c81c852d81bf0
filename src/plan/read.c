/* Takes a piece through its reader and the passes. */
#include "base/error.h"
#include "passes/passes.h"
#include "plan/dump_heading.h"
#include "plan/snapshot.h"
#include "plan/text_copy.h"

/* A guess that lets most plans live in one allocation. */
static size_t arena_size_for(const plangate_piece *piece)
{
    const size_t most = 96 << 10;
    size_t working = 4096 + 8 * piece->text.size;
    return plangate_piece_size(piece) + (working < most ? working : most);
}

static const plangate_plan blank_plan = {
    .elapsed_ms = NAN,
    .seconds = {NAN, PLANGATE_UNKNOWN},
    .cpu_seconds = {NAN, PLANGATE_UNKNOWN},
    .memory_kb = {NAN, PLANGATE_UNKNOWN},
    .missing_statistics = {NAN, PLANGATE_UNKNOWN},
};

static plangate_plan *new_plan(const plangate_piece *piece)
{
    struct arena arena = {.block_size = arena_size_for(piece)};
    plangate_plan *plan = arena_copy(&arena, &blank_plan, sizeof blank_plan);
    if (!plan)
        return NULL;
    plan->arena = arena;
    plan->engine = piece->layout->engine;
    plangate_summary *summary = &plan->summary;
    summary->dialect = plan->engine->name;
    summary->layout = piece->layout->name;
    summary->cost_unit = plan->engine->cost_unit;
    summary->line = piece->line;
    summary->prepare_line = piece->origin.prepare_line;
    summary->executions = 1;
    summary->estimates = plan->estimates;
    return plan;
}

bool builder_start(struct builder *builder, const plangate_piece *piece, plangate_error *error)
{
    *builder = (struct builder){.plan = new_plan(piece), .piece = piece, .error = error};
    if (!builder->plan)
        return build_no_memory(builder);
    builder->arena = &builder->plan->arena;
    return true;
}

static bool build(struct builder *builder)
{
    const struct layout *layout = builder->piece->layout;
    if (!build_load_text(builder) || !layout->parse(builder) ||
        !(layout->is_outline ? build_outline(builder) : build_tree(builder)) ||
        !layout->interpret(builder) || !derive_unknown_work(builder) ||
        !derive_fragments(builder) || !add_actual_rows(builder))
        return false;
    if (builder->piece->origin.is_dump && !dump_apply_heading(builder))
        return false;
    derive_correlation(builder->plan);
    derive_rows(builder->plan, builder->catalog);
    derive_products(builder->plan);
    derive_estimates(builder->plan);
    return builder->status == PLANGATE_OK;
}

plangate_status plangate_piece_read(const plangate_piece *piece, const plangate_catalog *catalog,
                                    plangate_plan **plan, plangate_error *error)
{
    *plan = NULL;
    if (!piece->layout)
        return piece_fault(piece, error);
    if (piece->layout->is_statistics)
        return error_set(error, PLANGATE_REFUSED, piece->line,
                         "this piece is a snapshot, and no plan");
    struct builder builder;
    if (!builder_start(&builder, piece, error))
        return builder.status;
    /* A dump was made for the sizes that it lists, so they outrank the site's. */
    plangate_catalog *listed = piece->origin.is_dump ? dump_table_sizes(&builder) : NULL;
    builder.catalog = listed ? listed : catalog;
    if (builder.status == PLANGATE_OK && build(&builder))
        *plan = builder.plan;
    else
        plangate_plan_free(builder.plan);
    if (*plan && piece->origin.is_dump)
        dump_note_sizes(*plan, listed);
    plangate_catalog_free(listed);
    return builder.status;
}

static plangate_status read_next(plangate_finder *finder, const plangate_catalog *catalog,
                                 plangate_plan **plan, plangate_error *error)
{
    plangate_piece *piece;
    plangate_status status = plangate_finder_next(finder, &piece);
    if (status == PLANGATE_OK)
        status = plangate_piece_read(piece, catalog, plan, error);
    plangate_piece_free(piece);
    return status;
}

static plangate_status expect_end(plangate_finder *finder, plangate_error *error)
{
    plangate_plan *second = NULL;
    plangate_status status = read_next(finder, NULL, &second, error);
    if (second)
        status = error_set(error, PLANGATE_BAD_INPUT, second->summary.line,
                           "a second plan, where one was expected\n"
                           "use a plangate_finder for text with several plans");
    plangate_plan_free(second);
    return status == PLANGATE_END ? PLANGATE_OK : status;
}

plangate_status plangate_plan_read_with(const char *text, size_t size,
                                        const plangate_catalog *catalog, plangate_plan **plan,
                                        plangate_error *error)
{
    *plan = NULL;
    plangate_finder *finder = plangate_finder_from_text(text, size);
    plangate_status status = finder ? read_next(finder, catalog, plan, error) : PLANGATE_NO_MEMORY;
    if (status == PLANGATE_OK)
        status = expect_end(finder, error);
    plangate_finder_free(finder);
    if (status != PLANGATE_OK) {
        plangate_plan_free(*plan);
        *plan = NULL;
    }
    return status == PLANGATE_NO_MEMORY ? error_no_memory(error) : status;
}

plangate_status plangate_plan_read(const char *text, size_t size, plangate_plan **plan,
                                   plangate_error *error)
{
    return plangate_plan_read_with(text, size, NULL, plan, error);
}
