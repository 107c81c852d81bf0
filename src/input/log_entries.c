/* The entries of a server's log that hold a statement or a plan. */
#include "base/calendar.h"
#include "base/keyed.h"
#include "base/number.h"
#include "base/pattern.h"
#include "input/finder.h"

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

static size_t hex_digits(plangate_text text)
{
    return text.size - text_skip(text, "0123456789abcdef").size;
}

/* "5f3b2a1c.1a2b", a session's start and its process, or else "[123]", "[123-4]" or "pid=123". */
static plangate_text session_id_in(plangate_text prefix)
{
    const size_t time_digits = 8;
    plangate_text process = NO_TEXT;
    for (plangate_text rest; prefix.size; prefix = rest) {
        size_t size = hex_digits(prefix);
        rest = text_drop(prefix, size ? size : 1);
        if (size == time_digits && text_take_nocase(&rest, ".") && hex_digits(rest))
            return text_between(prefix.data, rest.data + hex_digits(rest));
        plangate_text after = prefix;
        bool is_bracketed = pattern_matches(after, "[%d]") || pattern_matches(after, "[%d-%d]");
        if (!process.size && pattern_take(&after, is_bracketed ? "[%d" : "pid%[=:]%d"))
            process = text_between(prefix.data, after.data);
    }
    return process;
}

/* syslog's header names the process. Other collectors name only the server. */
static uint64_t session_of(const plangate_finder *finder, plangate_text prefix)
{
    const struct prefixes *collector = &finder->unwrap.prefixes;
    plangate_text id = session_id_in(prefix);
    if (id.size)
        return key_with_text(collector->entry_source, id);
    return collector->has_syslog ? collector->entry_source : 0;
}

uint64_t plangate_piece_session(const plangate_piece *piece)
{
    return piece->session;
}

void take_logged_statement(plangate_finder *finder, const struct client_line *said)
{
    struct session *session = &finder->entries.session;
    plangate_piece piece = {.line = finder->line.number,
                            .session = session_of(finder, said->prefix),
                            .is_statement = true};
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
    uint64_t session =
        finder->quarry == PLANGATE_FIND_STATEMENTS ? session_of(finder, said.prefix) : 0;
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
    /* A search for statements stops at each piece, so all in the queue are of this entry. */
    for (plangate_piece *piece = finder->found.first; session && piece; piece = piece->next)
        piece->session = session;
    entries->log_margin = 0;
}
