#include "engines/neoview/transcript.h"

#include "engines/neoview/extents.h"
#include "engines/neoview/reader.h"
#include "input/finder.h"

enum {
    MAX_WARNING_BYTES = 64 << 10
};

/* The size of the line's prompt; 0 if it has none. */
static size_t prompt_size(plangate_text line)
{
    if (text_starts_nocase(line, ">>") || text_starts_nocase(line, "+>"))
        return 2;
    return text_starts_nocase(line, "SQL>") ? 4 : 0;
}

static bool is_diagnostic(plangate_text line)
{
    return text_take_nocase(&line, "***") &&
           (text_starts_nocase(line, "WARNING") || text_starts_nocase(line, "ERROR"));
}

static bool is_trailer(plangate_text line)
{
    return text_starts_nocase(line, "--- ") && line.size > 4 && is_name_char(line.data[4]);
}

bool is_client_line(plangate_text line)
{
    return (prompt_size(line) && !is_conflict_marker(line)) || is_trailer(line) ||
           is_diagnostic(line);
}

/* Finds the name in "... FROM TABLE(EXPLAIN(NULL, 'Q1'))". */
static void read_function_call(struct transcript *transcript, plangate_text sql)
{
    plangate_text call =
        text_has(sql, '(') ? text_after(sql, text_find_nocase(sql, "explain")) : NO_TEXT;
    while (text_take_nocase(&call, "explain") && !text_take_nocase(&call, "("))
        call = text_after(call, text_find_nocase(call, "explain"));
    if (!call.size)
        return;
    text_take_until(&call, ',');
    text_take_until(&call, '\'');
    plangate_text name = text_take_until(&call, '\'');
    transcript->kind = COMMAND_EXPLAIN;
    transcript->subject_name = text_has(name, '%') ? NO_TEXT : name;
    /* With a filter, no rows may be the right answer; and other columns may make no plan. */
    transcript->owes_plan =
        !text_contains_nocase(call, "where") &&
        (text_contains_nocase(sql, "seq_num") || text_contains_nocase(sql, "select *"));
}

/* The name is a slice of `typed`, which is the transcript's own. */
static plangate_text fold_in_place(plangate_text name)
{
    for (size_t i = 0; i < name.size && name.data[0] != '"'; i++)
        ((char *)name.data)[i] = to_upper(name.data[i]);
    return name;
}

static void read_explain(struct transcript *transcript, plangate_text operand)
{
    transcript->kind = COMMAND_EXPLAIN;
    transcript->owes_plan = true;
    if (text_take_keyword(&operand, "options") && text_take_nocase(&operand, "'")) {
        text_take_until(&operand, '\'');
        operand = text_trim_start(operand);
    }
    plangate_text rest = operand;
    text_take_keyword(&rest, "statement");
    plangate_text name = text_take_identifier(&rest);
    rest = text_trim(rest);
    if (!rest.size || text_is_nocase(rest, ";"))
        transcript->subject_name = fold_in_place(name);
    else if (!text_take_keyword(&operand, "for") && !text_take_keyword(&operand, "procedure"))
        transcript->subject_sql = text_trim(operand);
}

static void read_prepare(plangate_finder *finder, plangate_text rest)
{
    struct transcript *transcript = &finder->neoview;
    plangate_text name = text_take_identifier(&rest);
    rest = sql_skip_comments(&neoview_engine.sql, rest);
    if (!name.size || !text_take_keyword(&rest, "from"))
        return;
    transcript->latest =
        statements_prepare(&transcript->statements, name, text_trim(rest), transcript->line);
    if (finder_check_memory(finder, transcript->latest))
        transcript->kind = COMMAND_PREPARE;
}

static void read_execute(struct transcript *transcript, plangate_text rest)
{
    const struct statement *executed =
        statements_find(&transcript->statements, text_take_identifier(&rest));
    if (executed)
        read_function_call(transcript, buffer_text(&executed->sql));
    else
        transcript->kind = COMMAND_EXECUTE;
}

static void read_command(plangate_finder *finder)
{
    struct transcript *transcript = &finder->neoview;
    transcript->is_typing = false;
    finder_check_memory(finder, !transcript->typed.failed);
    for (plangate_text line =
             sql_skip_comments(&neoview_engine.sql, buffer_text(&transcript->typed));
         line.size; line = sql_skip_comments(&neoview_engine.sql, line)) {
        plangate_text sql = sql_take_statement(&neoview_engine.sql, &line);
        transcript->kind = COMMAND_OTHER;
        transcript->subject_name = transcript->subject_sql = NO_TEXT;
        if (text_take_keyword(&sql, "prepare"))
            read_prepare(finder, sql);
        else if (text_take_keyword(&sql, "explain") || text_take_keyword(&sql, "display_explain"))
            read_explain(transcript, sql);
        else if (text_take_keyword(&sql, "execute"))
            read_execute(transcript, sql);
        else if (text_take_keyword(&sql, "select"))
            read_function_call(transcript, sql);
    }
}

void transcript_finish(plangate_finder *finder)
{
    struct transcript *transcript = &finder->neoview;
    if (transcript->is_typing)
        read_command(finder);
    if (transcript->owes_plan && !transcript->is_ignoring && !transcript->in_condition)
        finder_add_fault(
            finder, transcript->line,
            "this EXPLAIN is not followed by a plan\n"
            "the transcript is cut off or filtered, or no such statement was prepared");
    transcript->owes_plan = false;
}

/* ?ignore and ?ifMX each end their own block; #if ends at #endif. */
static void follow_directive(struct transcript *transcript, plangate_text directive)
{
    directive = text_after(directive, 1);
    if (text_starts_nocase(directive, "ignore"))
        transcript->is_ignoring = !transcript->is_ignoring;
    else if (text_starts_nocase(directive, "if") || text_starts_nocase(directive, "endif"))
        transcript->in_condition =
            text_starts_nocase(directive, "if") &&
            !(transcript->in_condition && text_starts_nocase(directive, "ifM"));
}

static void look_at_prompt(plangate_finder *finder, plangate_text line)
{
    struct transcript *transcript = &finder->neoview;
    plangate_text typed = text_after(line, prompt_size(line));
    if (line.data[0] != '+') {
        transcript_finish(finder);
        transcript->kind = COMMAND_OTHER;
        transcript->typed.size = transcript->warnings.size = 0;
        transcript->line = finder->lines.number;
        typed = text_trim_start(typed);
        if (text_starts_nocase(typed, "?") || text_starts_nocase(typed, "#"))
            follow_directive(transcript, typed);
        transcript->is_typing = typed.size && (is_letter(typed.data[0]) || typed.data[0] == '/');
    }
    if (transcript->is_typing && transcript->typed.size < PLANGATE_MAX_LINE_BYTES) {
        buffer_add_text(&transcript->typed, typed);
        buffer_add_char(&transcript->typed, '\n');
    }
}

static void note_warning(plangate_finder *finder, plangate_text line)
{
    struct transcript *transcript = &finder->neoview;
    struct buffer *warnings =
        transcript->kind == COMMAND_PREPARE ? &transcript->latest->warnings : &transcript->warnings;
    if (warnings->size > MAX_WARNING_BYTES) {
        /* Those that set UPDATE_STATS_WARNING must not be lost, so they displace the rest. */
        if (!text_contains_nocase(line, "[6008]") && !text_contains_nocase(line, "[6011]"))
            return;
        warnings->size = 0;
    }
    buffer_add_integer(warnings, finder->lines.number);
    buffer_add_text(warnings, line);
    buffer_add_char(warnings, '\n');
    finder_check_memory(finder, !warnings->failed);
}

static void report_error(plangate_finder *finder, plangate_text line)
{
    struct transcript *transcript = &finder->neoview;
    char reason[200];
    text_take_nocase(&line, "***");
    plangate_text code = text_take_word(&line);
    /* The engine gives values without quotes, as in "Source Value:John". */
    size_t size =
        plangate_mask_literals(text_head(text_take_until(&line, ':'), sizeof reason), reason, NULL);
    finder_add_fault(finder, finder->lines.number,
                     "EXPLAIN%s%.*s failed: %.*s %.*s\nfix the statement and dump its plan again",
                     transcript->subject_name.size ? " of " : "",
                     TEXT_ARGS(transcript->subject_name), TEXT_ARGS(code), (int)size, reason);
}

static void note_error(plangate_finder *finder, plangate_text line)
{
    struct transcript *transcript = &finder->neoview;
    if (transcript->kind == COMMAND_PREPARE)
        transcript->latest->failed = true;
    /* Without an echo, any error may be an EXPLAIN's. One failure often prints several. */
    bool follows_error = transcript->kind == COMMAND_UNSEEN
                             ? transcript->error_line && text_contains_nocase(line, "[8822]")
                             : transcript->error_line > transcript->line;
    if ((transcript->kind == COMMAND_EXPLAIN || transcript->kind == COMMAND_UNSEEN) &&
        !follows_error) {
        report_error(finder, line);
        transcript->error_line = finder->lines.number;
    }
    transcript->owes_plan = false;
    /* A syntax error repeats its statement, which is no new EXPLAIN. */
    if (text_ends_nocase(line, "at or before:") && lines_next(&finder->lines) &&
        !text_starts_nocase(finder->lines.text, "explain"))
        lines_unread(&finder->lines);
}

bool transcript_look(plangate_finder *finder)
{
    struct transcript *transcript = &finder->neoview;
    plangate_text line = finder->lines.text;
    if (prompt_size(line) && !lines_at_conflict(&finder->lines)) {
        look_at_prompt(finder, line);
        return true;
    }
    if (transcript->is_typing)
        read_command(finder);
    if (is_trailer(line)) {
        if (transcript->kind == COMMAND_PREPARE &&
            text_starts_nocase(line, "--- SQL command prepared"))
            transcript->latest->prepared = true;
    } else if (!is_diagnostic(line)) {
        return extents_look(finder);
    } else if (text_contains_nocase(text_head(line, strlen("*** WARNING")), "WARN")) {
        note_warning(finder, line);
    } else {
        note_error(finder, line);
    }
    return true;
}

struct origin transcript_claim(plangate_finder *finder, plangate_text printed_name)
{
    struct transcript *transcript = &finder->neoview;
    struct origin origin = {.name = printed_name, .warnings = buffer_text(&transcript->warnings)};
    if (transcript->kind == COMMAND_EXPLAIN) {
        origin.statement = transcript->subject_sql;
        origin.name = printed_name.size ? printed_name : transcript->subject_name;
    }
    const struct statement *statement = statements_find(&transcript->statements, origin.name);
    /* A query prepared before the log began is taken to explain the latest statement. */
    if (transcript->kind == COMMAND_EXECUTE && !origin.name.size)
        statement = transcript->latest;
    if (statement && statement->failed)
        finder_add_fault(
            finder, statement->line,
            "the PREPARE of %.*s failed, so the plan after it is an older statement's\n"
            "fix the statement and dump its plan again",
            (int)statement->name_size, statement->name);
    else if (statement)
        origin = statement_origin(statement);
    transcript->owes_plan = false;
    transcript->subject_name = transcript->subject_sql = NO_TEXT;
    transcript->warnings.size = 0;
    if (transcript->kind == COMMAND_EXECUTE)
        transcript->kind = COMMAND_OTHER;
    return origin;
}

void transcript_free(plangate_finder *finder)
{
    statements_free(&finder->neoview.statements);
    buffer_free(&finder->neoview.typed);
    buffer_free(&finder->neoview.warnings);
}
