/* Where a plan in JSON starts and ends. */
#ifndef ENGINES_JSON_EXTENT_H
#define ENGINES_JSON_EXTENT_H

#include "input/finder.h"

struct json_shape {
    const struct layout *layout;
    const char *const *keys; /* Those that may come first in a plan's object. Ends with NULL. */
    const char *lone_key;    /* A member that is a plan even without the braces around it. */
};

/* What is inside the outermost quotes of a line such as `"key": "value",`; else empty. */
plangate_text json_lone_string(plangate_text line);

enum certainty json_plan_certainty(const struct json_shape *shape, plangate_text line);

/* Adds each plan of the list, or the one plan, that starts at the current line. */
void take_json_plans(plangate_finder *finder, const struct json_shape *claimant);

#endif
