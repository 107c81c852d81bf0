#include "cli/gather.h"

#include "cli/survey.h"

#include <stdlib.h>

/* How many plans may stand between two renderings of one PREPARE. */
enum {
    WINDOW = 64
};

struct gatherer {
    struct press *press;
    gather_fn *take;
    void *context;
    struct collection window;
};

struct batch {
    struct collection read;
    bool out_of_memory;
};

static bool append(void *context, struct specimen *specimen)
{
    struct collection *collection = context;
    collection->is_folder = *specimen->relative && (collection->is_folder || !collection->count);
    *(collection->first ? &collection->last->next : &collection->first) = specimen;
    collection->last = specimen;
    collection->count++;
    specimen->next = NULL;
    return true;
}

static struct specimen *take_first(struct collection *collection)
{
    struct specimen *first = collection->first;
    collection->first = first->next;
    collection->count--;
    return first;
}

void specimen_free(struct specimen *specimen)
{
    if (specimen)
        plangate_plan_free(specimen->plan);
    free(specimen);
}

static void keep_plan(void *context, void *notes, struct sheet *sheet, struct surveyed *item)
{
    (void)context;
    (void)sheet;
    struct batch *batch = notes;
    size_t size = strlen(item->file) + 1;
    struct specimen *specimen = calloc(1, sizeof *specimen + size);
    if (!specimen || plangate_plan_shape(item->plan, &specimen->shape) != PLANGATE_OK) {
        batch->out_of_memory = true;
        free(specimen);
        return;
    }
    memcpy(specimen->file, item->file, size);
    specimen->relative = specimen->file + (item->relative - item->file);
    specimen->key = plangate_plan_key(item->plan);
    specimen->plan = item->plan;
    item->plan = NULL;
    append(&batch->read, specimen);
}

static unsigned poverty_of(const struct specimen *specimen)
{
    unsigned poverty = 0;
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++)
        poverty += plangate_plan_summary(specimen->plan)->estimates[operand].quality;
    return poverty;
}

static void link_renderings(const struct collection *window, struct specimen *latest)
{
    uint64_t line = plangate_plan_summary(latest->plan)->prepare_line;
    for (struct specimen *other = window->first; other && line; other = other->next) {
        if (other->richer || plangate_plan_summary(other->plan)->prepare_line != line ||
            strcmp(other->file, latest->file) != 0)
            continue;
        if (poverty_of(latest) < poverty_of(other)) {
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

static void hand_over(struct gatherer *gatherer, size_t left)
{
    while (gatherer->window.count > left)
        if (!gatherer->take(gatherer->context, take_first(&gatherer->window)))
            press_no_memory(gatherer->press);
}

static void take_batch(void *context, void *notes, struct sheet *sheet)
{
    (void)sheet;
    struct gatherer *gatherer = context;
    struct batch *batch = notes;
    if (batch->out_of_memory)
        press_no_memory(gatherer->press);
    while (batch->read.count) {
        struct specimen *specimen = take_first(&batch->read);
        link_renderings(&gatherer->window, specimen);
        append(&gatherer->window, specimen);
        hand_over(gatherer, WINDOW);
    }
}

static void free_batch(void *notes)
{
    collection_free(&((struct batch *)notes)->read);
}

void gather(struct press *press, char *const *paths, size_t path_count, gather_fn *take,
            void *context)
{
    struct gatherer gatherer = {.press = press, .take = take, .context = context};
    survey_run(&(struct survey){.press = press,
                                .paths = paths,
                                .path_count = path_count,
                                .context = &gatherer,
                                .notes_size = sizeof(struct batch),
                                .visit = keep_plan,
                                .collect = take_batch,
                                .free_notes = free_batch});
    hand_over(&gatherer, 0);
    press->totals.plans = 0; /* Which of them count is for the command to say. */
}

void collect(struct collection *collection, struct press *press, char *const *paths,
             size_t path_count)
{
    gather(press, paths, path_count, append, collection);
}

void collection_free(struct collection *collection)
{
    while (collection->count)
        specimen_free(take_first(collection));
}
