#include "input/entries.h"

#include "input/finder.h"
#include "input/plan_marks.h"
#include "plan/builder.h"

#include <stdio.h>

enum {
    MAX_SETTINGS_BYTES = 1024
};

static void note_setting(plangate_finder *finder, bool is_banner)
{
    struct entries *entries = &finder->entries;
    if (is_banner && entries->promise != PROMISED_BY_BANNER) {
        entries_settle(finder);
        entries->settings.size = 0;
    }
    if (is_banner)
        entries_promise(finder, PROMISED_BY_BANNER, finder->line.number);
    if (entries->settings.size > MAX_SETTINGS_BYTES)
        entries->settings.size = 0;
    buffer_add_text(&entries->settings, text_head(finder->line.text, MAX_SETTINGS_BYTES));
    buffer_add_char(&entries->settings, '\n');
    finder_check_memory(finder, !entries->settings.failed);
}

static void note_trailer(struct entries *entries, const struct client_line *said)
{
    struct session *session = &entries->session;
    if (said->role == LINE_COMPILED && session->kind == COMMAND_PREPARE)
        session->prepared.latest->is_compiled = true;
    if (said->role == LINE_NO_PLAN &&
        (entries->has_heading || entries->promise == PROMISED_BY_EXPLAIN))
        entries_forget_promise(entries);
}

/* Statements and messages are no rows, so a quote or a bar at their edge is their own, unless
 * somebody has drawn a box around the whole transcript. */
static void restore_frame(plangate_finder *finder)
{
    if (finder->unwrap.frame.has_left_bar)
        return;
    finder->entries.is_classified &= !finder->unwrap.framed.raw.size;
    unwrap_restore_frame(&finder->unwrap);
}

/* As where a tool has numbered the lines of a transcript. */
static bool is_clients_only_unframed(const plangate_finder *finder)
{
    const struct line *framed = &finder->unwrap.framed;
    struct client_line said = {.role = LINE_OTHER};
    if (framed->raw.size && !finder->unwrap.is_joined && !line_is_conflict(framed))
        read_client_line(&finder->unwrap.forms, framed->text, &said);
    return framed->raw.size && !said.role;
}

static void take_client_line(plangate_finder *finder, const struct client_line *said)
{
    if ((said->role == LINE_PROMPT || said->role >= LINE_WARNING) && !finder->unwrap.frame.quote &&
        !is_clients_only_unframed(finder)) {
        restore_frame(finder);
        said = finder_client_line(finder);
    }
    switch (said->role) {
    case LINE_PROMPT:
        take_statement(finder, said->engine, said->rest, true);
        break;
    case LINE_QUERY_TEXT:
        entries_settle(finder);
        entries_promise(finder, PROMISED_BY_LOG, finder->line.number);
        take_query_text(finder, said->engine, said->rest);
        break;
    case LINE_HEADING:
        entries_note_heading(finder, finder->line.number);
        break;
    case LINE_BANNER:
    case LINE_SETTING:
        note_setting(finder, said->role == LINE_BANNER);
        break;
    case LINE_NO_PLAN:
    case LINE_TRAILER:
    case LINE_COMPILED:
        note_trailer(&finder->entries, said);
        break;
    case LINE_WARNING:
        session_add_warning(finder);
        break;
    case LINE_LOGGED_PLAN:
        take_logged_plan(finder);
        break;
    default:
        take_message(finder);
    }
}

static bool take_echoed_statement(plangate_finder *finder)
{
    /* Where every statement has a prompt, SQL without one is mostly a command's output. So it is
     * while the commands of a line are still being answered. */
    const struct session *session = &finder->entries.session;
    bool is_output =
        session->next_typed || (session->has_prompts && session->engine->client->always_prompts);
    if (is_output && !text_starts_nocase(finder->line.text, "explain"))
        return false;
    const struct engine *engine = echoing_engine(finder->line.text);
    /* An operator may be named like the statement that it carries out. */
    if (!engine || (text_ends_nocase(finder->line.text, "]") &&
                    entries_probe(finder, NULL).certainty == SURELY_A_PLAN))
        return false;
    restore_frame(finder);
    take_statement(finder, engine, finder->line.text, false);
    return true;
}

/* Returns whether the line is stray. What is indented below it goes with it. */
static bool take_stray_text(plangate_finder *finder, bool follows_stray)
{
    const struct line *framed = &finder->unwrap.framed;
    const struct plan_mark *mark =
        find_plan_mark(&finder->unwrap.marks, framed->raw.size ? framed->text : finder->line.text);
    if (!mark)
        return follows_stray;
    if (!follows_stray) {
        char message[sizeof(plangate_error)] =
            "this looks like part of a plan, but belongs to none that could be read\n"
            "take away what stands before each line, or dump the plan again";
        if (mark->refusal)
            (void)snprintf(message, sizeof message, NOT_READ "it is %s", mark->refusal);
        entries_forget_promise(&finder->entries);
        finder_add_quoted_fault(finder, finder->line.number, message, finder->line.raw);
    }
    size_t margin = line_margin(&finder->line).size;
    while (finder_next_line(finder))
        if (finder->line.follows_blank || line_margin(&finder->line).size <= margin ||
            finder_client_line(finder)->role) {
            finder_unread(finder);
            break;
        }
    return true;
}

static void take_other_text(plangate_finder *finder, bool follows_stray)
{
    struct entries *entries = &finder->entries;
    plangate_text text = finder->line.text;
    entries->has_heading = false;
    if (text_starts_nocase(text, "--") || text_starts_nocase(text, "/*"))
        session_note_name(&entries->session, &sql_any_dialect, text);
    /* It may turn out to be the heading of a table, or the root of a tree. */
    entries->previous.size = 0;
    entries->previous_line = finder->line.number;
    if (is_letter(text.data[0]) || text.data[0] == '(' || text_starts_nocase(text, "->"))
        buffer_add_text(&entries->previous, finder->line.raw);
    finder_check_memory(finder, !entries->previous.failed);
    entries->follows_stray = take_stray_text(finder, follows_stray);
}

static void report_damaged_record(plangate_finder *finder)
{
    if (finder->unwrap.damaged_record)
        finder_add_fault(finder, finder->unwrap.damaged_record,
                         "this log entry is cut off or damaged" DUMP_AGAIN);
    finder->unwrap.damaged_record = 0;
}

/* A row stands one blank inside the ruler under its heading, and may look like any message. */
static bool is_result_row(plangate_finder *finder)
{
    struct entries *entries = &finder->entries;
    size_t margin = line_margin(&finder->line).size;
    bool is_row = margin == entries->row_margin && margin && !finder->line.follows_blank;
    if (finder->unwrap.is_border)
        entries->row_margin = entries->previous.size ? margin + 1 : 0;
    else if (finder->line.follows_blank || margin < entries->row_margin)
        entries->row_margin = 0;
    return is_row;
}

/* A quoted plan may have what seems a prompt before each line, and a copied table before its
 * heading. */
static bool is_clients(plangate_finder *finder, const struct client_line *said)
{
    if (is_result_row(finder) && said->role >= LINE_WARNING)
        return false;
    if (said->role != LINE_PROMPT)
        return said->role;
    return !is_plan_text(finder, text_trim(said->rest)) &&
           (finder->line.text.data[0] != '#' ||
            entries_probe(finder, NULL).certainty < SURELY_A_PLAN);
}

/* The line that has ended an entry keeps its class, unless more wrappings now come off it. */
static bool next_entry(plangate_finder *finder)
{
    const struct unwrap *unwrap = &finder->unwrap;
    struct line old = unwrap->line;
    bool may_keep = unwrap->again && !unwrap->framed.raw.size;
    bool has_next = unwrap_next_entry(&finder->unwrap);
    finder->entries.is_classified &=
        may_keep && unwrap->line.number == old.number && unwrap->line.text.data == old.text.data;
    return has_next;
}

bool entries_take_next(plangate_finder *finder)
{
    struct entries *entries = &finder->entries;
    if (entries->session.next_typed && !entries->promise)
        session_run(finder);
    /* A client's line that has ended a plan is out of its wrappings already. */
    if (finder->unwrap.again && entries->is_classified && entries->said.role == LINE_TRAILER) {
        entries->row_margin = 0;
        unwrap_next(&finder->unwrap);
        return true;
    }
    if (!next_entry(finder))
        return false;
    if (finder->unwrap.is_border && entries->has_heading)
        return true;
    report_damaged_record(finder);
    bool follows_stray = entries->follows_stray;
    entries->follows_stray = false;
    const struct client_line *said = finder_client_line(finder);
    if (is_clients(finder, said)) {
        take_client_line(finder, said);
    } else if (starts_dump(finder->line.text)) {
        take_dump(finder);
    } else if (entries->has_heading || !take_echoed_statement(finder)) {
        struct plan_start probe = entries_probe(finder, NULL);
        if (!probe.certainty) {
            take_other_text(finder, follows_stray);
            return true;
        }
        probe.take(finder);
    }
    entries->previous.size = 0;
    return true;
}

void entries_finish(plangate_finder *finder)
{
    report_damaged_record(finder);
    do {
        entries_settle(finder);
        session_run(finder);
    } while (finder->entries.promise);
}

void entries_free(struct entries *entries)
{
    session_free(&entries->session);
    buffer_free(&entries->settings);
    buffer_free(&entries->previous);
}
