#include "cli/plan_source.h"

#include "base/error.h"

bool plan_source_open(struct plan_source *source, const struct options *options, const char *path,
                      plangate_error *error)
{
    source->renderings = NULL;
    source->status = PLANGATE_OK;
    source->is_open = piece_reader_open(&source->reader, options, path, error);
    if (source->is_open && options->command != COMMAND_SHOW &&
        !(source->renderings = plangate_renderings_new()))
        source->status = error_no_memory(&source->error);
    return source->is_open;
}

plangate_status plan_source_next(struct plan_source *source, plangate_piece **piece,
                                 plangate_error *error)
{
    plangate_renderings *queue = source->renderings;
    for (;;) {
        *piece = queue ? plangate_renderings_take(queue, source->status != PLANGATE_OK) : NULL;
        if (*piece || source->status != PLANGATE_OK)
            break;
        source->status = piece_reader_next(&source->reader, piece, &source->error);
        if (*piece && !queue)
            break;
        if (*piece && plangate_renderings_add(queue, *piece) != PLANGATE_OK)
            source->status = error_no_memory(&source->error);
    }
    if (*piece)
        return PLANGATE_OK;
    if (source->status != PLANGATE_END)
        *error = source->error;
    plan_source_close(source);
    return source->status;
}

void plan_source_close(struct plan_source *source)
{
    if (source->is_open) {
        piece_reader_close(&source->reader);
        plangate_renderings_free(source->renderings);
    }
    source->is_open = false;
}
