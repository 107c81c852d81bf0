/* The library's objects as JSON, for the command and for hosts. docs/json.md describes them.
 * Keys are as in base/json_writer.h. A `_members` function adds to an object that is open. */
#ifndef JSON_OBJECTS_H
#define JSON_OBJECTS_H

#include <plangate.h>

#include "base/json_writer.h"

struct json_output {
    struct buffer *out;
    struct buffer *scratch; /* Its text is overwritten. Check it for failure as well as `out`. */
    bool mask_literals;
};

/* plan.c */

void put_plan_members(const struct json_output *to, const plangate_plan *plan, const char *file,
                      bool with_operators);

/* Where the plan is, and what it is for. */
void put_heading_members(const struct json_output *to, const plangate_plan *plan, const char *file);

void put_statement_key(const struct json_output *to, uint64_t key);

void put_measure_members(struct buffer *out, const plangate_plan *plan, plangate_operand operand,
                         plangate_estimate estimate);

/* A figure, or true or false. */
void put_estimate_value(struct buffer *out, plangate_operand operand, plangate_estimate estimate);

/* With its literals masked, if they are to be. */
void put_sql(const struct json_output *to, const char *key, const plangate_plan *plan,
             plangate_text sql);

/* operators.c */

void put_operators(const struct json_output *to, const plangate_plan *plan);
void put_fragments(const struct json_output *to, const plangate_plan *plan);

/* null if there is none at that position, or no plan. */
void put_operator_id(struct buffer *out, const plangate_plan *plan, uint32_t position);

/* verdict.c */

void put_verdict(const struct json_output *to, const char *key, const plangate_verdict *verdict,
                 const plangate_case *subject);

/* `plan` is the new one. */
void put_diff_members(const struct json_output *to, const plangate_diff *diff,
                      const plangate_plan *plan);

#endif
