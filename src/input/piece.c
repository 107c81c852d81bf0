#include "input/piece.h"

#include "base/error.h"

#include <plangate/statistics.h>
#include <stdlib.h>

static plangate_text move_text(char **room, plangate_text text)
{
    plangate_text copy = {*room, text.size};
    if (text.size)
        memcpy(*room, text.data, text.size);
    *room += text.size;
    return copy;
}

size_t plangate_piece_size(const plangate_piece *piece)
{
    const struct origin *origin = &piece->origin;
    return piece->text.size + origin->name.size + origin->statement.size + origin->warnings.size +
           origin->settings.size + origin->parameters.size;
}

plangate_piece *piece_copy(const plangate_piece *piece)
{
    size_t offsets_size = piece->line_count * sizeof *piece->line_offsets;
    plangate_piece *copy = malloc(sizeof *copy + offsets_size + plangate_piece_size(piece));
    if (!copy)
        return NULL;
    *copy = *piece;
    copy->next = copy->companion = NULL;
    if (offsets_size)
        copy->line_offsets = memcpy(copy + 1, piece->line_offsets, offsets_size);
    char *room = (char *)(copy + 1) + offsets_size;
    copy->text = move_text(&room, piece->text);
    copy->origin.name = move_text(&room, piece->origin.name);
    copy->origin.statement = move_text(&room, piece->origin.statement);
    copy->origin.warnings = move_text(&room, piece->origin.warnings);
    copy->origin.parameters = move_text(&room, piece->origin.parameters);
    copy->origin.settings = move_text(&room, piece->origin.settings);
    return copy;
}

plangate_status piece_fault(const plangate_piece *piece, plangate_error *error)
{
    if (piece->is_statement)
        return error_set(error, PLANGATE_REFUSED, piece->line,
                         "this piece is a statement without a plan");
    plangate_text excerpt = piece->origin.statement;
    error_set(error, PLANGATE_BAD_INPUT, piece->line, "%.*s", TEXT_ARGS(piece->text));
    if (excerpt.size)
        error_quote(error, excerpt, 0, excerpt.size);
    return PLANGATE_BAD_INPUT;
}

bool plangate_piece_statement(const plangate_piece *piece, plangate_logged_statement *statement)
{
    const struct origin *origin = &piece->origin;
    if (piece->is_statement)
        *statement = (plangate_logged_statement){origin->statement, origin->parameters, piece->line,
                                                 origin->has_run};
    return piece->is_statement;
}

void plangate_piece_free(plangate_piece *piece)
{
    if (piece)
        free(piece->companion);
    free(piece);
}
