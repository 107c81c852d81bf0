/* The messages of clients and servers, and the entries of a server's log. */
#include "base/calendar.h"
#include "base/number.h"
#include "base/pattern.h"
#include "input/finder.h"
#include "input/plan_marks.h"

#include <stdio.h>

enum {
    TAB_WIDTH = 8,
    MAX_CODE_BYTES = 16,
};

/* A server starts each further line of a message with a tab, which a viewer may show as blanks. */
static bool continues_message(const plangate_finder *finder, size_t margin)
{
    plangate_text indent = text_after(line_margin(&finder->line), margin);
    return text_starts_nocase(indent, "\t") ||
           (finder->entries.writer == SERVER_WRITER && indent.size >= TAB_WIDTH);
}

/* Skips the rest of a message, with its details. A client prints a value's newlines as they are,
 * inside quotes. Returns whether the statement that caused it is given too. */
static bool skip_message(plangate_finder *finder)
{
    size_t margin = line_margin(&finder->line).size;
    bool from_client = finder->entries.writer != SERVER_WRITER;
    bool in_quotes = from_client && text_count(finder->line.text, '"') % 2;
    bool repeats_statement = from_client && text_ends_nocase(finder->line.text, ":");
    bool has_cause = false;
    for (; finder_next_line(finder); repeats_statement = false) {
        if (continues_message(finder, margin)) {
            in_quotes = false; /* It is the server's own form. */
            continue;
        }
        enum line_role role = finder_client_line(finder)->role;
        bool is_more = role ? role == LINE_DETAIL || role == LINE_CAUSE || role == LINE_ERROR_SEQUEL
                            : (in_quotes || repeats_statement) && !is_border(finder->line.text) &&
                                  !holds_plan_text(finder->line.text) &&
                                  entries_probe(finder, NULL).certainty < LIKELY_A_PLAN;
        if (!is_more) {
            finder_unread(finder);
            break;
        }
        has_cause |= role == LINE_CAUSE;
        in_quotes =
            from_client && !has_cause && in_quotes != (text_count(finder->line.text, '"') % 2);
    }
    return has_cause;
}

/* A message may hold any value, in any quoting or none. So only its code and a known phrase of it
 * are ever repeated. */
static void describe_error(plangate_finder *finder, const struct client_line *said, char *message,
                           size_t capacity)
{
    const struct session *session = &finder->entries.session;
    const struct client *client = said->engine->client;
    plangate_text text = text_head(finder->line.text, sizeof(plangate_error));
    plangate_text words = text_skip(text, "* ");
    plangate_text code =
        client->has_codes ? text_head(text_take_word(&words), MAX_CODE_BYTES) : NO_TEXT;
    const char *const *phrase = client->error_phrases;
    while (*phrase && !text_contains_nocase(text, *phrase))
        phrase++;
    enum command_kind kind = said->role == LINE_FAILURE ? COMMAND_OTHER : session->kind;
    bool is_explain = kind == COMMAND_EXPLAIN || kind == COMMAND_UNSEEN;
    plangate_text name = is_explain ? buffer_text(&session->name) : NO_TEXT;
    if (kind == COMMAND_PREPARE)
        name = (plangate_text){session->latest->name, session->latest->name_size};
    (void)snprintf(message, capacity,
                   "%s%s%.*s failed%s%s%.*s%s%s%s\n%s; --literals keep shows the message",
                   is_explain                ? "EXPLAIN"
                   : kind == COMMAND_PREPARE ? "PREPARE"
                                             : "a command",
                   name.size ? " of " : "", TEXT_ARGS(name), code.size || *phrase ? ":" : "",
                   code.size ? " " : "", TEXT_ARGS(code), *phrase ? " … " : "",
                   *phrase ? *phrase : "", *phrase ? " …" : "",
                   is_explain || said->role == LINE_FAILURE
                       ? "fix it and dump the plans again"
                       : "it may hide or change plans: fix it, or give --allow-errors");
}

static bool counts_as_fault(const plangate_finder *finder, const struct client_line *said)
{
    const struct entries *entries = &finder->entries;
    const struct session *session = &entries->session;
    if (said->role == LINE_FAILURE)
        return true;
    /* One failure often prints several errors. */
    if (session->has_prompts && session->has_failed)
        return false;
    return !finder->allows_errors || session->kind == COMMAND_EXPLAIN ||
           session->kind == COMMAND_UNSEEN;
}

static void take_error(plangate_finder *finder, const struct client_line *said)
{
    struct entries *entries = &finder->entries;
    struct session *session = &entries->session;
    char message[sizeof(plangate_error)];
    char room[sizeof(plangate_error)];
    plangate_text excerpt = text_head(finder->line.raw, sizeof room);
    excerpt.data = memcpy(room, excerpt.data, excerpt.size);
    uint64_t line = finder->line.number;
    bool is_fault = counts_as_fault(finder, said);
    describe_error(finder, said, message, sizeof message);
    if (skip_message(finder)) {
        entries->writer = SERVER_WRITER;
        entries->log_has_prefix = said->prefix.size;
        return;
    }
    if (is_fault)
        finder_add_quoted_fault(finder, line, message, excerpt);
    if (session->kind == COMMAND_PREPARE)
        session->latest->failed = true;
    session->has_failed |= is_fault;
    entries->promise = NO_PROMISE;
    session_forget_subject(session);
}

static bool is_error(const struct client_line *said)
{
    return said->role >= LINE_ERROR && said->role <= LINE_FAILURE;
}

/* A prefix shows that the server is writing. A client can be sent any entry of the log, but has no
 * prefix for it. */
static void note_writer(struct entries *entries, const struct client_line *said)
{
    bool has_prefix = said->prefix.size;
    bool is_logged = has_prefix && (!is_error(said) || entries->writer != CLIENT_WRITER);
    if (said->is_from_client || said->role == LINE_FAILURE ||
        !said->engine->client->has_server_log ||
        (is_error(said) && !has_prefix && entries->log_has_prefix)) {
        entries->writer = CLIENT_WRITER;
    } else if (is_logged) {
        entries->writer = SERVER_WRITER;
        entries->log_has_prefix = has_prefix;
    }
}

static void collect_message(plangate_finder *finder, plangate_text start, struct buffer *text)
{
    size_t margin = line_margin(&finder->line).size;
    add_statement_line(finder, text, start);
    while (finder_next_line(finder)) {
        if (!continues_message(finder, margin)) {
            finder_unread(finder);
            break;
        }
        add_statement_line(finder, text, text_after(finder->line.raw, margin + 1));
    }
}

static void take_logged_statement(plangate_finder *finder, const struct client_line *said)
{
    struct session *session = &finder->entries.session;
    plangate_piece piece = {.line = finder->line.number, .is_statement = true};
    session_forget_subject(session);
    collect_message(finder, said->rest, &session->sql);
    if (finder_next_line(finder)) {
        const struct client_line *next = finder_client_line(finder);
        plangate_text values = next->rest;
        if (next->role == LINE_DETAIL &&
            pattern_take(&values, said->engine->client->parameters_label))
            collect_message(finder, values, &session->parameters);
        else
            finder_unread(finder);
    }
    piece.origin = (struct origin){.statement = text_trim(buffer_text(&session->sql)),
                                   .parameters = text_trim(buffer_text(&session->parameters)),
                                   .has_run = said->role == LINE_TIMED_STATEMENT};
    finder_add(finder, &piece);
    session_forget_subject(session);
}

void take_message(plangate_finder *finder)
{
    struct entries *entries = &finder->entries;
    struct client_line said = entries->said;
    note_writer(entries, &said);
    if (said.role > LINE_LOG && finder->quarry == PLANGATE_FIND_STATEMENTS) {
        take_logged_statement(finder, &said);
        return;
    }
    if (entries->writer != SERVER_WRITER && is_error(&said)) {
        take_error(finder, &said);
        return;
    }
    if (entries->writer != SERVER_WRITER && said.role == LINE_NOTICE && !entries->follows_stray &&
        holds_plan_text(finder->line.text))
        finder_add_quoted_fault(finder, finder->line.number,
                                "this message holds part of a plan, which is not read\n"
                                "give the output of EXPLAIN as the client prints it",
                                finder->line.raw);
    skip_message(finder);
}

bool entries_is_in_log_entry(plangate_finder *finder)
{
    if (line_margin(&finder->line).size >= finder->entries.log_margin ||
        !finder_client_line(finder)->role)
        return true;
    finder_unread(finder);
    return false;
}

/* The time in a log's prefix is that of the statement's end. */
static int64_t time_in(plangate_text prefix)
{
    for (int64_t time; prefix.size; prefix = text_drop(prefix, 1))
        if (is_digit(prefix.data[0]) &&
            timestamp_take(&(plangate_text){prefix.data, prefix.size}, &time))
            return time;
    return 0;
}

void take_logged_plan(plangate_finder *finder)
{
    struct entries *entries = &finder->entries;
    struct client_line said = entries->said;
    size_t margin = line_margin(&finder->line).size;
    /* A client can be sent the entry too, between an EXPLAIN ANALYZE and its own plan. */
    if (entries->promise != PROMISED_BY_EXPLAIN)
        entries_settle(finder);
    session_forget_subject(&entries->session);
    entries_promise(finder, PROMISED_BY_LOG, finder->line.number);
    entries->has_run = true;
    entries->elapsed_ms = number_take(&said.rest);
    entries->ended_at = finder->quarry == PLANGATE_FIND_SNAPSHOTS ? time_in(said.prefix) : 0;
    bool has_prefix = said.prefix.size && !said.is_from_client;
    if (!finder_next_line(finder))
        return;
    entries->log_margin = line_margin(&finder->line).size > margin ? margin + 1 : 0;
    entries->writer = entries->log_margin || has_prefix ? SERVER_WRITER : CLIENT_WRITER;
    entries->log_has_prefix = has_prefix;
    bool has_sql = finder_client_line(finder)->role == LINE_QUERY_TEXT;
    struct plan_start plan = has_sql ? take_query_text(finder, said.engine, entries->said.rest)
                                     : entries_probe(finder, NULL);
    if (!has_sql)
        finder_unread(finder);
    if (plan.certainty && finder_next_line(finder))
        plan.take(finder);
    entries->log_margin = 0;
}
