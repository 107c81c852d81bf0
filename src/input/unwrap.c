#include "input/unwrap.h"

#include "base/tabs.h"

/* Takes the first line of an entry out of its prefixes and its envelope. */
static bool open_first_line(struct unwrap *unwrap)
{
    struct line *line = &unwrap->line;
    while (!line->is_decoded) {
        prefixes_find(unwrap);
        if (line->text.size && !envelope_find(unwrap))
            break;
        unwrap->prefixes.entry_source = 0;
        if (!next_decoded(unwrap))
            return false;
    }
    unwrap->prefixes.entry_source = unwrap->prefixes.line_source;
    return true;
}

static void note_ruler(struct unwrap *unwrap)
{
    bool follows_border = unwrap->is_border;
    unwrap->is_border = is_border(unwrap->line.text);
    if (unwrap->is_border) /* Two in a row are one that a terminal has broken. */
        unwrap->ruler_width = follows_border ? BROKEN_RULER : count_columns(unwrap->line.text);
    else if (!follows_border)
        unwrap->ruler_width = 0;
}

bool unwrap_next_entry(struct unwrap *unwrap)
{
    bool again = unwrap->again;
    unwrap->again = false;
    if (again && unwrap->is_joined)
        return true;
    if (again && unwrap->framed.raw.size)
        unwrap->line = unwrap->framed;
    do {
        unwrap->prefixes.entry_source = 0;
        unwrap->framed.raw.size = 0;
        unwrap->is_joined = false;
        if ((!again && !next_decoded(unwrap)) || !open_first_line(unwrap))
            return false;
        again = false;
        note_ruler(unwrap);
        frame_find(unwrap);
    } while (!unwrap->is_border && may_have_frame(unwrap) && !frame_remove(unwrap, true));
    return true;
}

void unwrap_replace_tabs(struct unwrap *unwrap)
{
    size_t size = expand_tabs(unwrap->line.raw, NULL);
    char *room = buffer_reserve(&unwrap->expanded, size);
    if (lines_check_memory(&unwrap->lines, room))
        line_set(&unwrap->line, (plangate_text){room, expand_tabs(unwrap->line.raw, room)});
}

void unwrap_restore_frame(struct unwrap *unwrap)
{
    if (unwrap->framed.raw.size && !unwrap->is_joined)
        unwrap->line = unwrap->framed;
    unwrap->framed.raw.size = 0;
    unwrap->frame = (struct frame){0};
    unwrap->ruler_width = 0;
}

void unwrap_free(struct unwrap *unwrap)
{
    buffer_free(&unwrap->lines.window);
    prefixes_free(&unwrap->prefixes);
    numbered_free(&unwrap->envelope.lines);
    buffer_free(&unwrap->cell);
    buffer_free(&unwrap->expanded);
}
