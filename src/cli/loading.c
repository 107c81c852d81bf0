#include "cli/loading.h"

#include "cli/each_plan.h"

#include <stdlib.h>

/* How many plans may stand between two renderings of one PREPARE. */
enum {
    WINDOW = 64
};

struct loader {
    struct report_writer *writer;
    take_plan_fn *take;
    void *context;
    struct collection window;
};

struct loaded_batch {
    struct collection read;
    bool out_of_memory;
};

static bool append(void *context, struct loaded_plan *loaded)
{
    struct collection *collection = context;
    collection->is_folder = *loaded->relative && (collection->is_folder || !collection->count);
    *(collection->first ? &collection->last->next : &collection->first) = loaded;
    collection->last = loaded;
    collection->count++;
    loaded->next = NULL;
    return true;
}

static struct loaded_plan *take_first(struct collection *collection)
{
    struct loaded_plan *first = collection->first;
    collection->first = first->next;
    collection->count--;
    return first;
}

void loaded_plan_free(struct loaded_plan *loaded)
{
    if (loaded)
        plangate_plan_free(loaded->plan);
    free(loaded);
}

static void keep_plan(void *context, void *notes, struct report_batch *batch,
                      struct visited_plan *item)
{
    (void)context;
    (void)batch;
    struct loaded_batch *loaded_batch = notes;
    size_t size = strlen(item->file) + 1;
    struct loaded_plan *loaded = calloc(1, sizeof *loaded + size);
    if (!loaded || plangate_plan_shape(item->plan, &loaded->shape) != PLANGATE_OK) {
        loaded_batch->out_of_memory = true;
        free(loaded);
        return;
    }
    memcpy(loaded->file, item->file, size);
    loaded->relative = loaded->file + (item->relative - item->file);
    loaded->key = plangate_plan_key(item->plan);
    loaded->plan = item->plan;
    item->plan = NULL;
    append(&loaded_batch->read, loaded);
}

static unsigned imprecision_of(const struct loaded_plan *loaded)
{
    unsigned imprecision = 0;
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++)
        imprecision += plangate_plan_summary(loaded->plan)->estimates[operand].quality;
    return imprecision;
}

static void link_renderings(const struct collection *window, struct loaded_plan *latest)
{
    uint64_t line = plangate_plan_summary(latest->plan)->prepare_line;
    for (struct loaded_plan *other = window->first; other && line; other = other->next) {
        if (other->richer || plangate_plan_summary(other->plan)->prepare_line != line ||
            strcmp(other->file, latest->file) != 0)
            continue;
        if (imprecision_of(latest) < imprecision_of(other)) {
            other->richer = latest;
            latest->poorer = other;
        } else {
            latest->richer = other;
            latest->poorer = other->poorer;
            other->poorer = latest;
        }
        return;
    }
}

static void hand_over(struct loader *loader, size_t left)
{
    while (loader->window.count > left)
        if (!loader->take(loader->context, take_first(&loader->window)))
            writer_no_memory(loader->writer);
}

static void take_batch(void *context, void *notes, struct report_batch *batch)
{
    (void)batch;
    struct loader *loader = context;
    struct loaded_batch *loaded_batch = notes;
    if (loaded_batch->out_of_memory)
        writer_no_memory(loader->writer);
    while (loaded_batch->read.count) {
        struct loaded_plan *loaded = take_first(&loaded_batch->read);
        link_renderings(&loader->window, loaded);
        append(&loader->window, loaded);
        hand_over(loader, WINDOW);
    }
}

static void free_batch(void *notes)
{
    collection_free(&((struct loaded_batch *)notes)->read);
}

void load_plans(struct report_writer *writer, char *const *paths, size_t path_count,
                take_plan_fn *take, void *context)
{
    struct loader loader = {.writer = writer, .take = take, .context = context};
    for_each_plan(&(struct plan_visitor){.writer = writer,
                                         .paths = paths,
                                         .path_count = path_count,
                                         .context = &loader,
                                         .notes_size = sizeof(struct loaded_batch),
                                         .visit = keep_plan,
                                         .collect = take_batch,
                                         .free_notes = free_batch});
    hand_over(&loader, 0);
    writer->totals.plans = 0; /* Which of them count is for the command to say. */
}

void collect(struct collection *collection, struct report_writer *writer, char *const *paths,
             size_t path_count)
{
    load_plans(writer, paths, path_count, append, collection);
}

void collection_free(struct collection *collection)
{
    while (collection->count)
        loaded_plan_free(take_first(collection));
}
