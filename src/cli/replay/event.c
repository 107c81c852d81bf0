#include "cli/replay/event.h"

#include "base/calendar.h"
#include "base/error.h"
#include "base/nearest.h"
#include "cli/report/outcome.h"

#include <math.h>

bool event_fail(struct event *event, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!event->failed)
        error_vset(&event->error, PLANGATE_BAD_INPUT, event->line, format, arguments);
    va_end(arguments);
    event->failed = true;
    return false;
}

bool event_parse(struct event *event, plangate_text text, uint64_t line)
{
    struct json_document document = {
        .values = &event->arena, .strings = &event->arena, .rejects_duplicates = true};
    event->line = line;
    event->failed = false;
    if (json_read(&document, text) == PLANGATE_NO_MEMORY)
        return event_fail(event, "out of memory");
    event->object = document.root;
    if (json_is(event->object, JSON_TYPE_OBJECT))
        return true;
    const char *reason = document.fault ? document.fault : "it is an array";
    if (text_span_any(text_head(text_trim(text), 1), "[{"))
        reason = "'{' expected";
    event_fail(event, "this line is no JSON object: %s\na trace has one event to a line", reason);
    event->error.column = document.fault_offset ? (uint32_t)document.fault_offset : 1;
    return false;
}

void event_free(struct event *event)
{
    arena_free(&event->arena);
    event->arena = (struct arena){0};
}

static bool is_among(plangate_text names, plangate_text key)
{
    while (names.size)
        if (text_equal(text_take_until(&names, ' '), key))
            return true;
    return false;
}

bool event_check_fields(struct event *event, const char *names)
{
    FOR_EACH_JSON_MEMBER (member, event->object)
        if (!is_among(TEXT("time event comment"), member->key) &&
            !is_among(text_of_string(names), member->key))
            return event_fail(event, "this event has no field \"%.*s\"\nits fields are: %s",
                              TEXT_ARGS(member->key), names);
    return true;
}

static bool is_boolean(const struct json_value *value)
{
    return json_is(value, JSON_TYPE_TRUE) || json_is(value, JSON_TYPE_FALSE);
}

/* null counts as absent. */
static const struct json_value *field_of(struct event *event, const char *field, bool required)
{
    const struct json_value *value = json_member(event->object, field);
    if (value && !json_is(value, JSON_TYPE_NULL))
        return value;
    if (required)
        event_fail(event, "this event needs \"%s\"", field);
    return NULL;
}

const char *event_string(struct event *event, const char *field, bool required)
{
    const struct json_value *value = field_of(event, field, required);
    if (value && !json_is(value, JSON_TYPE_STRING))
        event_fail(event, "\"%s\" must be a string", field);
    if (!json_is(value, JSON_TYPE_STRING))
        return NULL;
    const char *string = arena_string(&event->arena, value->text);
    if (!string)
        event_fail(event, "out of memory");
    return string;
}

plangate_text event_id(struct event *event, const char *field, bool required)
{
    const struct json_value *value = field_of(event, field, required);
    if (json_is(value, JSON_TYPE_NUMBER) && text_span_any(value->text, ".eE") == value->text.size)
        return value->text;
    return text_of_string(event_string(event, field, required));
}

double event_number(struct event *event, const char *field, double most)
{
    const struct json_value *value = field_of(event, field, false);
    double number = json_number_of(value);
    if (!value || (number >= 0 && number <= most))
        return number;
    event_fail(event, "\"%s\" must be a number from 0 to %g", field, most);
    return NAN;
}

bool event_flag(struct event *event, const char *field)
{
    const struct json_value *value = field_of(event, field, false);
    if (value && !is_boolean(value))
        event_fail(event, "\"%s\" must be true or false", field);
    return json_is(value, JSON_TYPE_TRUE);
}

unsigned event_choice(struct event *event, const char *field, const char *choices,
                      unsigned otherwise)
{
    const char *value = event_string(event, field, false);
    plangate_text rest = text_of_string(choices);
    for (unsigned choice = 0; value && rest.size; choice++)
        if (text_is_nocase(text_take_until(&rest, '|'), value))
            return choice;
    if (value)
        event_fail(event, "\"%s\" must be one of %s", field, choices);
    return otherwise;
}

plangate_time event_time(struct event *event)
{
    const double latest_second = 1e10;
    const struct json_value *value = field_of(event, "time", true);
    if (!json_is(value, JSON_TYPE_STRING)) {
        double seconds = event_number(event, "time", latest_second);
        return isnan(seconds) ? 0 : llround(seconds * PLANGATE_SECOND);
    }
    plangate_text text = value->text;
    plangate_time time = 0;
    if (!timestamp_take(&text, &time) || (text.size && !text_is_nocase(text, "Z")))
        event_fail(event, "\"time\" is no time\ngive seconds, or the server's local time, as in "
                          "\"2027-03-01T09:30:00\"");
    return time;
}

void event_counters(struct event *event, plangate_counters *counters)
{
    for (plangate_counter counter = 0; counter < PLANGATE_ELAPSED_TIME; counter++) {
        double value = event_number(event, counter_fields[counter], LARGEST_COUNTER);
        counters->values[counter] = isnan(value) ? counters->values[counter] : value;
    }
}

static void read_estimate(struct event *event, const struct json_value *value,
                          plangate_estimates *estimates)
{
    struct nearest nearest = nearest_to(value->key);
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++) {
        if (!text_is_nocase(nearest.typed, plangate_operand_describe(operand)->name))
            continue;
        double number = is_boolean(value) ? json_is(value, JSON_TYPE_TRUE) : json_number_of(value);
        if (number >= 0)
            plangate_estimates_set(estimates, operand, number, PLANGATE_EXACT);
        else if (!json_is(value, JSON_TYPE_NULL))
            event_fail(event, "the estimate %.*s must be a number from 0 up, true, false or null",
                       TEXT_ARGS(value->key));
        return;
    }
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++)
        nearest_offer(&nearest, plangate_operand_describe(operand)->name);
    event_fail(event, "there is no estimate %.*s\n%s%s", TEXT_ARGS(value->key),
               nearest.word ? "did you mean " : "", nearest.word ? nearest.word : "");
}

bool event_estimates(struct event *event, plangate_estimates *estimates)
{
    const struct json_value *given = field_of(event, "estimates", false);
    if (given && !json_is(given, JSON_TYPE_OBJECT))
        event_fail(event, "\"estimates\" must be an object");
    estimates->are_set = 0;
    FOR_EACH_JSON_MEMBER (member, given)
        read_estimate(event, member, estimates);
    return given;
}
