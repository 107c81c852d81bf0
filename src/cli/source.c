#include "cli/source.h"

#include "base/error.h"
#include "report/json_values.h"

bool source_open(struct source *source, const struct options *options, const char *path,
                 plangate_error *error)
{
    source->finder = NULL;
    if (!input_open(&source->input, path, options->encoding)) {
        *error = source->input.error;
        return false;
    }
    source->finder = plangate_finder_new(input_read, &source->input);
    if (!source->finder) {
        input_close(&source->input);
        error_no_memory(error);
        return false;
    }
    static const plangate_quarry quarries[COMMAND_COUNT] = {
        [COMMAND_SHOW] = PLANGATE_FIND_PLANS_WITH_ACTUALS,
        [COMMAND_REPLAY] = PLANGATE_FIND_SNAPSHOTS,
    };
    plangate_finder_seek(source->finder, quarries[options->command]);
    return true;
}

plangate_status source_next(struct source *source, plangate_piece **piece, plangate_error *error)
{
    plangate_status status = plangate_finder_next(source->finder, piece);
    json_keep_values(false); /* The library shares jansson, and so its allocator. */
    if (status == PLANGATE_READ_FAILED)
        *error = source->input.error;
    else if (status == PLANGATE_NO_MEMORY)
        error_no_memory(error);
    if (status != PLANGATE_OK)
        source_close(source);
    return status;
}

void source_close(struct source *source)
{
    if (!source->finder)
        return;
    plangate_finder_free(source->finder);
    input_close(&source->input);
    source->finder = NULL;
}
