/* Hands the JSON of a plan or a verdict to a host. */
#include "json/objects.h"

#include <stdlib.h>

static plangate_status hand_over(const struct json_output *to, char **json)
{
    json_finish(to->out);
    buffer_string(to->out);
    if (to->out->failed || to->scratch->failed)
        buffer_free(to->out);
    buffer_free(to->scratch);
    *json = to->out->data;
    return *json ? PLANGATE_OK : PLANGATE_NO_MEMORY;
}

plangate_status plangate_plan_json(const plangate_plan *plan, const char *file, unsigned options,
                                   char **json)
{
    struct json_output to = {&(struct buffer){0}, &(struct buffer){0},
                             options & PLANGATE_JSON_MASK_LITERALS};
    json_begin(to.out, NULL, '{');
    put_plan_members(&to, plan, file, !(options & PLANGATE_JSON_NO_OPERATORS));
    json_end(to.out, '}');
    return hand_over(&to, json);
}

plangate_status plangate_verdict_json(const plangate_verdict *verdict, const plangate_case *subject,
                                      unsigned options, char **json)
{
    struct json_output to = {&(struct buffer){0}, &(struct buffer){0},
                             options & PLANGATE_JSON_MASK_LITERALS};
    put_verdict(&to, NULL, verdict, subject);
    return hand_over(&to, json);
}

void plangate_json_free(char *json)
{
    free(json);
}
