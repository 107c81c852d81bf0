#include "cli/loading.h"

#include "cli/each_plan.h"

#include <unistd.h>

enum {
    KEPT_IN_MEMORY = 4 << 20 /* Bytes of plans, so that a small run needs no temporary file. */
};

struct loader {
    struct report_writer *writer;
    plangate_workload *workload;
};

/* The plans of one batch, on their way from its thread to the workload. */
struct loaded_batch {
    LIST_OF(struct visited_plan) plans;
    struct arena arena;
    bool out_of_memory;
};

/* Most plans come from the same file as the one before. */
static const char *keep_name(struct loaded_batch *loaded, const char *last, const char *name)
{
    return last && strcmp(last, name) == 0 ? last
                                           : arena_string(&loaded->arena, text_of_string(name));
}

static void keep_plan(void *context, void *notes, struct report_batch *batch,
                      struct visited_plan *item)
{
    (void)context;
    (void)batch;
    struct loaded_batch *loaded = notes;
    const struct visited_plan *last =
        loaded->plans.count ? &loaded->plans.items[loaded->plans.count - 1] : NULL;
    const char *file = keep_name(loaded, last ? last->file : NULL, item->file);
    const char *relative = keep_name(loaded, last ? last->relative : NULL, item->relative);
    struct visited_plan *kept = file && relative ? LIST_ADD(&loaded->arena, loaded->plans) : NULL;
    loaded->out_of_memory |= !kept;
    if (!kept)
        return;
    *kept = (struct visited_plan){file, relative, item->plan, item->piece};
    item->plan = NULL;
    item->piece = NULL;
}

static void free_batch(void *notes)
{
    struct loaded_batch *loaded = notes;
    for (uint32_t i = 0; i < loaded->plans.count; i++) {
        plangate_plan_free(loaded->plans.items[i].plan);
        plangate_piece_free(loaded->plans.items[i].piece);
    }
    arena_free(&loaded->arena);
    *loaded = (struct loaded_batch){0};
}

static void stop_for(struct report_writer *writer, plangate_status status)
{
    if (status == PLANGATE_READ_FAILED)
        writer->broken = !complain("cannot read a temporary file");
    writer_no_memory(writer);
}

static void add_batch(void *context, void *notes, struct report_batch *batch)
{
    (void)batch;
    const struct loader *loader = context;
    struct loaded_batch *loaded = notes;
    if (loaded->out_of_memory)
        writer_no_memory(loader->writer);
    for (uint32_t i = 0; i < loaded->plans.count && !loader->writer->broken; i++) {
        struct visited_plan *item = &loaded->plans.items[i];
        plangate_status status = plangate_workload_add(loader->workload, item->file, item->relative,
                                                       item->piece, item->plan);
        if (status != PLANGATE_OK)
            stop_for(loader->writer, status);
        item->piece = NULL;
    }
    free_batch(loaded);
}

/* Where there is no room for a temporary file, plans stay in memory. */
static bool write_plan(void *context, const void *bytes, size_t size, uint64_t *address)
{
    struct plan_file *file = context;
    bool is_first = file->offered <= KEPT_IN_MEMORY;
    file->offered += size;
    if (is_first && file->offered > KEPT_IN_MEMORY)
        file->stream = open_unnamed_file();
    *address = file->size;
    if (!file->stream ||
        pwrite(fileno(file->stream), bytes, size, (off_t)file->size) != (ssize_t)size)
        return false;
    file->size += size;
    return true;
}

static bool read_plan(void *context, uint64_t address, void *bytes, size_t size)
{
    const struct plan_file *file = context;
    return pread(fileno(file->stream), bytes, size, (off_t)address) == (ssize_t)size;
}

const plangate_census *load_workload(struct report_writer *writer, plangate_workload *workload,
                                     char *const *paths, size_t path_count)
{
    struct loader loader = {writer, workload};
    if (workload)
        plangate_workload_use_store(workload, write_plan, read_plan, &writer->plans);
    if (workload && !writer->broken)
        for_each_plan(&(struct plan_visitor){.writer = writer,
                                             .paths = paths,
                                             .path_count = path_count,
                                             .context = &loader,
                                             .notes_size = sizeof(struct loaded_batch),
                                             .visit = keep_plan,
                                             .collect = add_batch,
                                             .free_notes = free_batch});
    writer->totals.plans = 0; /* Which of them count is for the command to say. */
    const plangate_census *census =
        workload && !writer->broken ? plangate_workload_finish(workload) : NULL;
    if (!census)
        writer_no_memory(writer);
    return census;
}

bool counts_executions(const plangate_script *script)
{
    for (uint32_t i = 0; i < script->rules.count; i++)
        for (uint32_t j = 0; j < script->rules.items[i]->condition_count; j++)
            if (script->rules.items[i]->conditions[j].operand == PLANGATE_EXECUTIONS)
                return true;
    return false;
}

void for_each_group(struct report_writer *writer, const plangate_census *census, size_t limit,
                    group_visitor *visit, void *context)
{
    struct report_batch batch;
    batch_start(&batch, writer);
    for (size_t i = 0; !writer->broken && i < census->group_count; i++) {
        if (census->groups[i]->rank >= limit)
            continue;
        plangate_plan *plan;
        plangate_status status = plangate_group_read(census->groups[i], &plan);
        if (status == PLANGATE_OK)
            visit(context, &batch, census->groups[i], plan);
        else
            stop_for(writer, status);
        writer_take(writer, &batch);
        plangate_plan_free(plan);
    }
    batch_free(&batch);
}

void for_each_folded(struct report_writer *writer, char *const *paths, size_t path_count,
                     group_visitor *visit, void *context)
{
    plangate_workload *workload = plangate_workload_new(writer->options->catalog);
    const plangate_census *census = load_workload(writer, workload, paths, path_count);
    if (census)
        for_each_group(writer, census, SIZE_MAX, visit, context);
    plangate_workload_free(workload);
}

static void visit_pairs(struct report_writer *writer, const plangate_pairing *pairing,
                        pair_visitor *visit, void *context)
{
    struct report_batch batch;
    batch_start(&batch, writer);
    plangate_status status = PLANGATE_OK;
    for (size_t i = 0; status == PLANGATE_OK && !writer->broken; i++) {
        plangate_pair *pair;
        status = plangate_pairing_read(pairing, i, &writer->options->tolerance, &pair);
        if (pair)
            visit(context, &batch, pair);
        writer_take(writer, &batch);
        plangate_pair_free(pair);
    }
    if (status != PLANGATE_END)
        stop_for(writer, status);
    batch_free(&batch);
}

void for_each_pair(struct report_writer *writer, char *baseline, char *const *paths,
                   size_t path_count, pair_visitor *visit, void *context)
{
    plangate_workload *before = plangate_workload_new(writer->options->catalog);
    plangate_workload *after = plangate_workload_new(writer->options->catalog);
    plangate_pairing *pairing = NULL;
    /* A plan that the baseline fails to give may be the counterpart of any. */
    bool holds_errors = writer->holds_errors;
    writer->holds_errors = false;
    bool has_baseline = load_workload(writer, before, &baseline, 1);
    writer->holds_errors = holds_errors;
    if (has_baseline && load_workload(writer, after, paths, path_count) &&
        plangate_pairing_new(before, after, &pairing) == PLANGATE_OK)
        visit_pairs(writer, pairing, visit, context);
    else
        writer_no_memory(writer);
    plangate_pairing_free(pairing);
    plangate_workload_free(before);
    plangate_workload_free(after);
}
