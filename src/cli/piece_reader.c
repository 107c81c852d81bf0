#include "cli/piece_reader.h"

#include "base/error.h"

bool piece_reader_open(struct piece_reader *reader, const struct options *options, const char *path,
                       plangate_error *error)
{
    reader->finder = NULL;
    if (!input_open(&reader->input, path, options->encoding)) {
        *error = reader->input.error;
        return false;
    }
    reader->finder = plangate_finder_new(input_read, &reader->input);
    if (!reader->finder) {
        input_close(&reader->input);
        error_no_memory(error);
        return false;
    }
    static const plangate_quarry quarries[COMMAND_COUNT] = {
        [COMMAND_SHOW] = PLANGATE_FIND_PLANS_WITH_ACTUALS,
        [COMMAND_REPLAY] = PLANGATE_FIND_SNAPSHOTS,
    };
    plangate_finder_seek(reader->finder, quarries[options->command]);
    bool is_gate = options->command == COMMAND_CHECK || options->command == COMMAND_DIFF;
    plangate_finder_allow_errors(reader->finder, options->allows_errors || !is_gate);
    return true;
}

plangate_status piece_reader_next(struct piece_reader *reader, plangate_piece **piece,
                                  plangate_error *error)
{
    plangate_status status = plangate_finder_next(reader->finder, piece);
    if (status == PLANGATE_READ_FAILED)
        *error = reader->input.error;
    else if (status == PLANGATE_NO_MEMORY)
        error_no_memory(error);
    if (status != PLANGATE_OK)
        piece_reader_close(reader);
    return status;
}

void piece_reader_close(struct piece_reader *reader)
{
    if (!reader->finder)
        return;
    plangate_finder_free(reader->finder);
    input_close(&reader->input);
    reader->finder = NULL;
}
