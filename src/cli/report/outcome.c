#include "cli/report/outcome.h"

#include "base/calendar.h"
#include "base/number.h"
#include "cli/report/phrases.h"
#include "cli/report/terminal.h"

const char *const service_tally_names[] = {"queries",   "executions", "completed", "waited",
                                           "held",      "rejected",   "cancelled", "warned",
                                           "undecided", "unfinished", "bypassed"};
const char *const rule_tally_names[] = {"true", "unknown", "too_early"};
const char *const counter_fields[] = {"used_rows",   "accessed_rows",   "memory_kb",
                                      "cpu_seconds", "elapsed_minutes", "rows_returned"};

const char even_growth_note[] =
    "Counters are taken to grow evenly between snapshots, and from the start of an "
    "execution to its first snapshot or its end.";

uint64_t replay_total(const struct replay_totals *replayed, enum service_tally tally)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < replayed->script->service_count; i++)
        total += replayed->services[i][tally];
    return total;
}

bool was_stopped(const plangate_record *record)
{
    return record->state == PLANGATE_REJECTED || record->error || record->rows_limited;
}

const char *outcome_word(const plangate_record *record)
{
    static const char *const words[] = {"never executed", "still waiting",   "still executing",
                                        "still held",     "still suspended", "rejected",
                                        "completed"};
    if (record->error)
        return record->cancel_uncertain ? "cancellation in doubt" : "cancelled";
    return record->rows_limited ? "stopped at MAX_ROWS_FETCHED" : words[record->state];
}

bool is_telling(const plangate_record *record, const plangate_ruling *ruling)
{
    return ruling->result == PLANGATE_RESULT_TRUE || ruling->too_early ||
           (ruling->result == PLANGATE_RESULT_UNKNOWN && record->undecided && ruling->rule->action);
}

static void add_figures(struct buffer *out, const plangate_record *record,
                        const plangate_ruling *ruling)
{
    unsigned named = 0;
    for (uint32_t i = 0; i < ruling->rule->condition_count; i++) {
        const plangate_condition *condition = &ruling->rule->conditions[i];
        unsigned bit = 1U << condition->counter;
        if (condition->test == PLANGATE_TEST_WORK_CLASS)
            continue;
        if (!(named & bit))
            buffer_printf(out, "%s%s %s%s", named ? ", " : " (",
                          plangate_counter_name(condition->counter),
                          ruling->counters.lower_bounds & bit ? "at least " : "",
                          number_format(ruling->counters.values[condition->counter]).text);
        if (condition->test == PLANGATE_TEST_COUNTER_ESTIMATE)
            buffer_printf(out, ", %s %s", plangate_operand_describe(condition->operand)->name,
                          number_format(record->estimates[condition->counter].value).text);
        named |= bit;
    }
    buffer_add_char(out, ')');
}

void add_ruling(struct buffer *out, const plangate_record *record, const plangate_ruling *ruling)
{
    const plangate_rule *rule = ruling->rule;
    add_plain(out, text_of_string(rule->name));
    buffer_add(out, " (");
    add_rule_effect(out, rule);
    buffer_add_char(out, ')');
    if (!ruling->reason) {
        buffer_add(out, " cannot be decided: the input lacks a figure for ");
        for (uint32_t i = 0; i < rule->condition_count; i++) {
            buffer_add(out, i ? " or " : "");
            add_plain(out, text_of_string(rule->conditions[i].text));
        }
        return;
    }
    if (ruling->too_early) {
        buffer_add(out, " would have been true, but the query ended before the first check");
    } else if (rule->type == PLANGATE_RULE_EXEC) {
        buffer_add(out, " after ");
        add_duration(out, ruling->time - record->requested_at);
    }
    buffer_add(out, ": ");
    add_plain(out, text_of_string(ruling->reason));
    if (rule->type == PLANGATE_RULE_EXEC)
        add_figures(out, record, ruling);
}
