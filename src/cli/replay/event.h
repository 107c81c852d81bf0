/* One line of a trace, and its fields. A getter that meets a bad value records the error and
 * returns the default, so a handler reads all that it needs and checks `failed` once. */
#ifndef CLI_REPLAY_EVENT_H
#define CLI_REPLAY_EVENT_H

#include "base/json_reader.h"
#include "cli/report/report.h"

#define LARGEST_COUNTER 1e32

struct event {
    struct arena arena;
    const struct json_value *object;
    uint64_t line;
    bool failed;
    plangate_error error;
};

/* Keeps the first error, and returns false. What follows a newline is the hint. */
bool event_fail(struct event *event, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The event and its strings last until event_free, which a failure needs too. */
bool event_parse(struct event *event, plangate_text text, uint64_t line);
void event_free(struct event *event);

/* Fails on a field that is not among the blank-separated `names`. */
bool event_check_fields(struct event *event, const char *names);

/* NULL if it is absent, which is an error if it is `required`. */
const char *event_string(struct event *event, const char *field, bool required);

/* A string or a whole number. */
plangate_text event_id(struct event *event, const char *field, bool required);

/* From 0 to `most`; NAN if it is absent. */
double event_number(struct event *event, const char *field, double most);

bool event_flag(struct event *event, const char *field);

/* The position of its value among "a|b|c", or `otherwise`. */
unsigned event_choice(struct event *event, const char *field, const char *choices,
                      unsigned otherwise);

plangate_time event_time(struct event *event);

/* Overwrites the counters that the event gives. */
void event_counters(struct event *event, plangate_counters *counters);

/* False if the event has none. Those that it does not name are unknown. */
bool event_estimates(struct event *event, plangate_estimates *estimates);

#endif
