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
    json_error_t error;
    event->line = line;
    event->failed = false;
    event->object = json_loadb(text.data, text.size, JSON_REJECT_DUPLICATES, &error);
    if (json_is_object(event->object))
        return true;
    /* jansson goes on to quote the text, which may be a literal. */
    plangate_text reason = event->object ? TEXT("it is an array") : text_of_string(error.text);
    event_fail(event, "this line is no JSON object: %.*s\na trace has one event to a line",
               TEXT_ARGS(text_head(reason, text_find_nocase(reason, " near "))));
    event->error.column = event->object || error.position < 1 ? 1 : (uint32_t)error.position;
    return false;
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
    const char *key;
    json_t *value;
    json_object_foreach (event->object, key, value)
        if (!is_among(TEXT("time event comment"), text_of_string(key)) &&
            !is_among(text_of_string(names), text_of_string(key)))
            return event_fail(event, "this event has no field \"%s\"\nits fields are: %s", key,
                              names);
    return true;
}

/* null counts as absent. */
static json_t *field_of(struct event *event, const char *field, bool required)
{
    json_t *value = json_object_get(event->object, field);
    if (value && !json_is_null(value))
        return value;
    if (required)
        event_fail(event, "this event needs \"%s\"", field);
    return NULL;
}

const char *event_string(struct event *event, const char *field, bool required)
{
    json_t *value = field_of(event, field, required);
    if (value && !json_is_string(value))
        event_fail(event, "\"%s\" must be a string", field);
    return json_string_value(value);
}

plangate_text event_id(struct event *event, const char *field, bool required)
{
    json_t *value = field_of(event, field, required);
    if (json_is_integer(value))
        return text_of_string(json_string_value(json_sprintf("%lld", json_integer_value(value))));
    return text_of_string(event_string(event, field, required));
}

double event_number(struct event *event, const char *field, double most)
{
    json_t *value = field_of(event, field, false);
    double number = json_is_number(value) ? json_number_value(value) : NAN;
    if (!value || (number >= 0 && number <= most))
        return number;
    event_fail(event, "\"%s\" must be a number from 0 to %g", field, most);
    return NAN;
}

bool event_flag(struct event *event, const char *field)
{
    json_t *value = field_of(event, field, false);
    if (value && !json_is_boolean(value))
        event_fail(event, "\"%s\" must be true or false", field);
    return json_is_true(value);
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
    json_t *value = field_of(event, "time", true);
    if (!json_is_string(value)) {
        double seconds = event_number(event, "time", latest_second);
        return isnan(seconds) ? 0 : llround(seconds * PLANGATE_SECOND);
    }
    plangate_text text = text_of_string(json_string_value(value));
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

static void read_estimate(struct event *event, const char *name, const json_t *value,
                          plangate_estimate *estimates)
{
    struct nearest nearest = nearest_to(text_of_string(name));
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++) {
        if (!text_is_nocase(nearest.typed, plangate_operand_describe(operand)->name))
            continue;
        double number = json_is_boolean(value) ? json_is_true(value) : json_number_value(value);
        if (json_is_boolean(value) || (json_is_number(value) && number >= 0))
            estimates[operand] = (plangate_estimate){number, PLANGATE_EXACT};
        else if (!json_is_null(value))
            event_fail(event, "the estimate %s must be a number from 0 up, true, false or null",
                       name);
        return;
    }
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++)
        nearest_offer(&nearest, plangate_operand_describe(operand)->name);
    event_fail(event, "there is no estimate %s\n%s%s", name, nearest.word ? "did you mean " : "",
               nearest.word ? nearest.word : "");
}

bool event_estimates(struct event *event, plangate_estimate estimates[PLANGATE_OPERAND_COUNT])
{
    json_t *given = field_of(event, "estimates", false);
    if (given && !json_is_object(given))
        event_fail(event, "\"estimates\" must be an object");
    for (size_t i = 0; i < PLANGATE_OPERAND_COUNT; i++)
        estimates[i] = (plangate_estimate){NAN, PLANGATE_UNKNOWN};
    const char *name;
    json_t *value;
    json_object_foreach (given, name, value)
        read_estimate(event, name, value, estimates);
    return given;
}
