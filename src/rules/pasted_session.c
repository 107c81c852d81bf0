#include "rules/pasted_session.h"

#include "sql/tokens.h"

static bool is_prompt(plangate_text line)
{
    return text_starts_nocase(line, "SQL>") || text_starts_nocase(line, "NS%");
}

/* Such a line is never skipped, as the script would then mean something else in silence. */
static bool changes_rules(plangate_text line)
{
    static const char *const verbs[] = {"ADD",     "ALTER", "DELETE", "HOLD",
                                        "RELEASE", "START", "STOP"};
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        if (text_take_keyword(&line, verbs[i]))
            return text_take_keyword(&line, "RULE") || text_take_keyword(&line, "SERVICE") ||
                   text_take_keyword(&line, "WMS");
    return text_take_keyword(&line, "OBEY") ||
           (text_take_keyword(&line, "WAIVE") && text_contains_nocase(line, " FOR"));
}

const char *skip_banner(const struct script *script)
{
    const struct scan *scan = &script->scan;
    for (plangate_text rest = text_between(scan->text + 1, scan_end(scan)); rest.size;) {
        plangate_text line = text_take_until(&rest, '\n');
        plangate_text words = text_trim(line);
        if (is_prompt(words))
            return line.data - 1;
        if (text_has(line, ';') || changes_rules(words) || text_starts_nocase(words, "@"))
            break;
    }
    return scan->text;
}

const char *skip_command(struct script *script, plangate_text start)
{
    plangate_text rest = text_between(start.data, scan_end(&script->scan));
    plangate_text command = sql_take_statement(&sql_any_dialect, &rest);
    bool swallows = false;
    for (plangate_text lines = command; lines.size && !swallows;)
        swallows = changes_rules(text_trim(text_take_until(&lines, '\n')));
    if (swallows || !text_ends_nocase(text_trim_end(command), ";")) {
        script_fail(script, start, "this command does not end\nadd a ';'");
        return NULL;
    }
    if (!rest.size)
        return scan_end(&script->scan);
    plangate_text output = rest;
    if (!script->prompted ||
        sql_skip_comments(&sql_any_dialect, text_take_until(&output, '\n')).size)
        return rest.data;
    while (output.size) {
        plangate_text line = text_take_until(&output, '\n');
        if (is_prompt(text_trim(line)) || changes_rules(text_trim(line)))
            return line.data - 1;
    }
    return scan_end(&script->scan);
}
