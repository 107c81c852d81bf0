/* Where a PostgreSQL plan ends, and which of its lines are the rest of the one before. */
#include "find/finder.h"
#include "postgresql/reader.h"

enum {
    NARROWEST_WRAP = 30, /* No terminal breaks a line before this. */
};

struct gathering {
    struct session *session;
    struct frame frame;
    size_t line_start; /* In the session's text. */
    size_t last_width; /* Of the latest line in the file, in bytes. */
    size_t widest;
    size_t root_indent;
    bool line_is_node;
    bool has_figures;
    bool in_summary;
};

static plangate_text current_line(const struct gathering *gathering)
{
    return text_after(buffer_text(&gathering->session->text), gathering->line_start);
}

static void note_width(struct gathering *gathering, const struct cell *cell)
{
    gathering->last_width = cell->indent + text_trim_end(cell->text).size;
    gathering->widest =
        gathering->last_width > gathering->widest ? gathering->last_width : gathering->widest;
}

static void add_line(plangate_finder *finder, struct gathering *gathering, const struct cell *cell)
{
    struct buffer *text = &gathering->session->text;
    session_start_line(finder);
    gathering->line_start = text->size;
    buffer_repeat(text, ' ', cell->indent);
    add_cell_text(text, cell);
    note_width(gathering, cell);
}

/* psql pads or marks a line that it wraps, and starts the rest at the same margin as the first. */
static void join_line(struct gathering *gathering, struct cell cell, bool is_wrapped_by_psql)
{
    struct buffer *text = &gathering->session->text;
    plangate_text line = current_line(gathering);
    note_width(gathering, &cell);
    if (is_wrapped_by_psql) {
        if (!take_wrap_mark(&line) && text_ends(line, " "))
            line.size--;
        if (cell.continues)
            cell.text = text_after(cell.text, cell.text.data[0] == '.' ? 1 : strlen("…"));
        cell.indent -= cell.indent < gathering->root_indent ? cell.indent : gathering->root_indent;
        text->size = gathering->line_start + line.size;
    }
    buffer_repeat(text, ' ', cell.indent);
    add_cell_text(text, &cell);
}

static bool is_unbalanced(plangate_text line)
{
    int depth = 0;
    char quote = 0;
    for (size_t i = 0; i < line.size; i++) {
        char c = line.data[i];
        if (quote || c == '\'' || c == '"')
            quote = (char)(!quote ? c : quote == c ? 0 : quote);
        else
            depth += (c == '(') - (c == ')');
    }
    return quote || depth > 0;
}

static bool starts_summary(plangate_text words)
{
    static const char *const starts[] = {"Planning",
                                         "Execution Time:",
                                         "Total runtime:",
                                         "JIT:",
                                         "Settings:",
                                         "Trigger ",
                                         "Optimizer",
                                         "Query Identifier:",
                                         "Serialization:",
                                         "Slice statistics:",
                                         "Statement statistics:",
                                         "Memory used:",
                                         "Memory wanted:",
                                         "Dispatcher statistics:",
                                         "Data locality statistics:",
                                         "(slice"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts(words, starts[i]))
            return true;
    return false;
}

static bool is_root(plangate_text words)
{
    plangate_text description = postgresql_before_figures(words);
    enum resemblance resemblance = postgresql_resemblance(description);
    return resemblance == NODE_WITH_OBJECT || (resemblance && description.size < words.size);
}

/* Whether psql's wrapped format has filled the line to the width of its heading. */
static bool is_full(const struct gathering *gathering, plangate_text previous)
{
    size_t ruler = gathering->session->ruler_width;
    return ruler && ruler != SIZE_MAX && previous.size >= ruler &&
           count_columns(previous) <= ruler + 1 && count_columns(previous) >= ruler;
}

static bool lacks_figures(const struct gathering *gathering, plangate_text line,
                          plangate_text words)
{
    return gathering->line_is_node && gathering->has_figures &&
           (!text_ends(line, ")") || text_starts(words, "(") || is_unbalanced(line));
}

enum relation {
    NEW_LINE,
    REST_OF_LINE,
    REST_FROM_PSQL,
    IGNORED,
    END_OF_PLAN,
    CLOSES_PLAN,
};

static enum relation relate_shallow(struct gathering *gathering, const struct lines *lines,
                                    const struct cell *cell)
{
    plangate_text words = text_trim_end(cell->text);
    plangate_text line = text_trim_end(current_line(gathering));
    if (is_session_line(lines->text) || is_root(words))
        return CLOSES_PLAN;
    if (starts_summary(words)) {
        gathering->in_summary = true;
        return NEW_LINE;
    }
    bool is_adjacent = lines->number == lines->previous_line + 1;
    bool was_cut_to_width = is_adjacent && gathering->last_width >= NARROWEST_WRAP &&
                            gathering->last_width + 1 >= gathering->widest;
    bool is_whole_node = gathering->line_is_node && gathering->has_figures;
    if (is_unbalanced(line) ||
        (!is_whole_node && (was_cut_to_width || (is_adjacent && text_ends(line, ",")))))
        return REST_OF_LINE;
    return END_OF_PLAN;
}

static enum relation relate(struct gathering *gathering, const struct lines *lines,
                            const struct cell *cell)
{
    plangate_text words = text_trim_end(cell->text);
    plangate_text line = current_line(gathering);
    plangate_text unmarked = line;
    bool has_mark = take_wrap_mark(&unmarked);
    if (has_mark && cell->continues &&
        (lines->text.data[0] != '.' || gathering->root_indent ||
         !frame_is_bare(gathering->frame)) &&
        (gathering->session->ruler_width != SIZE_MAX || !gathering->line_is_node ||
         text_starts(cell->text, "…")))
        return REST_FROM_PSQL;
    if (lines_at_conflict(lines))
        return NEW_LINE;
    if (is_frame_line(lines->text) || !words.size)
        return IGNORED;
    if (text_starts(words, "->") && text_trim(line).size)
        return NEW_LINE;
    bool is_deep = cell->indent >= gathering->root_indent + 2;
    enum relation relation = NEW_LINE;
    if (lacks_figures(gathering, text_trim_end(line), words) &&
        (is_deep || !is_session_line(lines->text)))
        relation = REST_OF_LINE;
    else if (!is_deep)
        relation = relate_shallow(gathering, lines, cell);
    bool may_be_rest = relation == REST_OF_LINE ||
                       (has_mark && relation != CLOSES_PLAN && !gathering->root_indent);
    bool is_padded = gathering->frame.has_right_bar || is_full(gathering, lines_previous(lines));
    return may_be_rest && is_padded && (has_mark || text_ends(line, " ")) ? REST_FROM_PSQL
                                                                          : relation;
}

void gather_text(plangate_finder *finder, struct frame frame, bool is_certain)
{
    struct lines *lines = &finder->lines;
    struct cell cell = unframe(frame, lines->raw);
    struct gathering gathering = {.session = &finder->postgresql,
                                  .frame = frame,
                                  .root_indent = cell.indent,
                                  .line_is_node = true};
    gathering.has_figures = text_contains(cell.text, "(co") || text_contains(cell.text, "(actual");
    add_line(finder, &gathering, &cell);
    enum relation relation = END_OF_PLAN;
    while (!cell.ends_field && !lines->fault && lines_next(lines)) {
        cell = unframe(frame, lines->raw);
        relation = relate(&gathering, lines, &cell);
        if (relation >= END_OF_PLAN) {
            lines_unread(lines);
            break;
        }
        if (relation == NEW_LINE) {
            gathering.line_is_node = text_starts(cell.text, "->");
            is_certain |= gathering.line_is_node;
            add_line(finder, &gathering, &cell);
        } else if (relation != IGNORED) {
            join_line(&gathering, cell, relation == REST_FROM_PSQL);
        }
    }
    bool has_row_count = relation == CLOSES_PLAN && text_starts(lines->text, "(");
    if (is_certain)
        session_add_plan(finder, &postgresql_text, has_row_count || cell.ends_field);
    finder->postgresql.text.size = finder->postgresql.line_offsets.size = 0;
}

struct nesting {
    int depth;
    bool in_string;
    bool is_escaped;
};

/* Returns how much of the text the object takes: all, unless it closes there. */
static size_t follow(struct nesting *nesting, plangate_text text)
{
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        bool was_escaped = nesting->is_escaped;
        nesting->is_escaped = nesting->in_string && c == '\\' && !was_escaped;
        nesting->in_string ^= c == '"' && !was_escaped;
        nesting->depth += nesting->in_string ? 0 : (c == '{') - (c == '}');
        if (!nesting->depth)
            return i + 1;
    }
    return text.size;
}

static bool is_plan_json(plangate_text text)
{
    text_take(&text, "{");
    return !text.size || text_starts(text, "\"Plan\"") || text_starts(text, "\"Query Text\"");
}

/* A list holds a plan for each statement that rules made of one. Returns whether it goes on. */
static bool add_json_line(plangate_finder *finder, struct nesting *nesting, plangate_text words,
                          bool is_new_line)
{
    struct session *session = &finder->postgresql;
    for (;; is_new_line = true) {
        while (!nesting->depth && (text_take(&words, "[") || text_take(&words, ",")))
            continue;
        if (!nesting->depth && !text_starts(words, "{"))
            return !text_trim(words).size;
        if (is_new_line)
            session_start_line(finder);
        size_t size = follow(nesting, words);
        buffer_add_text(&session->text, text_head(words, size));
        if (nesting->depth)
            return session->line_offsets.size > 2 * sizeof(uint32_t) ||
                   is_plan_json(text_trim(buffer_text(&session->text)));
        session_add_plan(finder, &postgresql_json, true);
        words = text_trim_start(text_after(words, size));
    }
}

static bool continues_json(const struct nesting *nesting, const struct lines *lines,
                           plangate_text words)
{
    if (!nesting->depth)
        return text_starts(words, "{");
    return text_starts(words, "\"") || lines_at_conflict(lines) ||
           !(is_session_line(lines->text) || is_frame_line(lines->text));
}

void gather_json(plangate_finder *finder, struct frame frame)
{
    struct lines *lines = &finder->lines;
    struct session *session = &finder->postgresql;
    struct nesting nesting = {0};
    struct buffer line = {0};
    /* CSV and pgAdmin put the whole of it, newlines and all, in one pair of quotes. */
    bool opens_field = frame.quote == '"';
    frame.in_field |= opens_field;
    frame.keeps_quotes = true;
    bool was_wrapped = false;
    bool goes_on = true;
    uint64_t first_line = lines->number;
    do {
        plangate_text raw =
            opens_field ? text_after(lines->raw, text_span(lines->raw, '"') + 1) : lines->raw;
        opens_field = false;
        struct cell cell = unframe(frame, raw);
        if (lines->number > first_line &&
            !(was_wrapped || continues_json(&nesting, lines, cell.text))) {
            lines_unread(lines);
            break;
        }
        if (was_wrapped && cell.continues)
            cell.text = text_after(cell.text, cell.text.data[0] == '.' ? 1 : strlen("…"));
        bool is_wrapped = !take_newline_mark(&cell.text) && take_wrap_mark(&cell.text);
        line.size = 0;
        add_cell_text(&line, &cell);
        goes_on =
            add_json_line(finder, &nesting, buffer_text(&line), !was_wrapped) && !cell.ends_field;
        was_wrapped = is_wrapped;
    } while (goes_on && !lines->fault && lines_next(lines));
    finder_check_memory(finder, !line.failed);
    buffer_free(&line);
    if (session->text.size > 1 && is_plan_json(text_trim(buffer_text(&session->text))))
        session_add_plan(finder, &postgresql_json, false);
    session->text.size = session->line_offsets.size = 0;
}
