/* The errors and notices of clients and servers. */
#include "input/finder.h"
#include "input/plan_marks.h"

#include <stdio.h>

enum {
    TAB_WIDTH = 8,
    MAX_CODE_BYTES = 16,
};

/* A viewer may show the tab as blanks. */
bool continues_message(const plangate_finder *finder, size_t margin)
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
                                  !holds_plan_text(&finder->unwrap.marks, finder->line.text) &&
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
        name = (plangate_text){session->prepared.latest->name, session->prepared.latest->name_size};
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
        session->prepared.latest->has_failed = true;
    session->has_failed |= is_fault;
    entries->promise = NO_PROMISE;
    session_forget_subject(session);
}

static bool is_error(const struct client_line *said)
{
    return said->role >= LINE_ERROR && said->role <= LINE_FAILURE;
}

/* A prefix shows that the server is writing, unless it may be the number of a transcript's line. A
 * client can be sent any entry of the log, but has no prefix for it. */
static void note_writer(struct entries *entries, const struct client_line *said)
{
    bool has_prefix = said->prefix.size;
    bool may_be_clients =
        entries->writer == CLIENT_WRITER || !text_skip(said->prefix, "0123456789| \t").size;
    bool is_logged = has_prefix && !(is_error(said) && may_be_clients);
    if (said->is_from_client || said->role == LINE_FAILURE ||
        !said->engine->client->has_server_log ||
        (is_error(said) && !has_prefix && entries->log_has_prefix)) {
        entries->writer = CLIENT_WRITER;
    } else if (is_logged) {
        entries->writer = SERVER_WRITER;
        entries->log_has_prefix = has_prefix;
    }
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
        holds_plan_text(&finder->unwrap.marks, finder->line.text))
        finder_add_quoted_fault(finder, finder->line.number,
                                "this message holds part of a plan, which is not read\n"
                                "give the output of EXPLAIN as the client prints it",
                                finder->line.raw);
    skip_message(finder);
}
