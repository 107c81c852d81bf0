/* The wording that all formats share. What these add is harmless text on one line, which a format
 * then only has to escape in its own way. */
#ifndef CLI_REPORT_PHRASES_H
#define CLI_REPORT_PHRASES_H

#include "cli/report/report.h"

#define FOR_EACH_OPERATOR(op, position, plan)                                            \
    for (uint32_t position = 0; ((op) = plangate_plan_operator(plan, position)) != NULL; \
         (position)++)

enum {
    SAMPLE_BYTES = 72 /* Of a statement that only has to be recognised. */
};

ALWAYS_INLINE void add_strings(struct buffer *out, const char *const *strings, size_t count)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        buffer_add(out, strings[i]);
}

/* Adds each of its strings, far faster than buffer_printf does. */
#define ADD_STRINGS(out, ...)                            \
    add_strings(out, (const char *const[]){__VA_ARGS__}, \
                COUNT_OF(((const char *const[]){__VA_ARGS__})))

/* "1 plan", "2 plans". */
void add_count(struct buffer *out, uint64_t count, const char *noun);

/* Without a leading "./", which CI services do not expect. */
plangate_text path_in_checkout(const char *file);

/* "file:line", or only the file for line 0. */
void add_place(struct buffer *out, const char *file, uint64_t line);

/* Adds SQL as it is or masked, as the style says. It may hold any bytes. `plan`, which gives the
 * dialect, may be NULL. */
void add_raw_sql(const struct page *page, struct buffer *out, const plangate_plan *plan,
                 plangate_text sql, bool *in_literal);

/* Up to `most` bytes of it, on one line. */
void add_sql(struct page *page, struct buffer *out, const plangate_plan *plan, plangate_text sql,
             size_t most);

/* A token's key and value, masked as the style says. They hold until `page->scratch` next changes.
 * `in_literal` is false before an operator's first token. */
plangate_token shown_token(struct page *page, const plangate_plan *plan,
                           const plangate_token *token, bool *in_literal);

/* A compiler's message may give values without quotes, after a colon, so masking ends it there. */
static inline plangate_text shown_message(const struct page *page, plangate_text message)
{
    return page->style->mask_literals ? masked_message(message) : message;
}

static inline bool has_object(const plangate_operator *op)
{
    return op->table.size || op->alias.size || op->index.size;
}

/* "ORDERS O using OX2"; nothing if the operator names no table. */
void add_object(struct buffer *out, const plangate_operator *op, bool qualified);

/* "file_scan #4 on ORDERS". */
void add_operator(struct buffer *out, const plangate_operator *op);

/* "Q21: select … from t where ...", with about `most` bytes of the statement. */
void add_named_sql(struct page *page, struct buffer *out, const plangate_plan *plan,
                   plangate_text name, plangate_text sql, size_t most);

/* The same for a plan's own name and statement. */
void add_subject_within(struct page *page, struct buffer *out, const plangate_plan *plan,
                        size_t most);

/* The same, short enough for a line of its own. */
void add_subject(struct page *page, struct buffer *out, const plangate_plan *plan);

/* All the operators of a captured dump have the line of its statement, which tells none apart. */
static inline bool has_own_lines(const plangate_plan *plan)
{
    return !plangate_plan_summary(plan)->source_file;
}

/* "line 12: ", if the plan's operators have lines of their own. */
void add_line_number(struct buffer *out, const plangate_plan *plan, const plangate_operator *op);

/* Whether the token is a join's predicate, a scan's keys or a filter. */
bool is_predicate(const plangate_token *token);

/* False for a layout that leaves out the text of predicates. */
bool prints_predicates(const plangate_plan *plan);

/* "file_scan #4 on ORDERS: a full scan reads 5,000,000 rows". */
void add_finding(struct buffer *out, const plangate_plan *plan, const plangate_finding *finding);

/* The id of each kind of finding, once. `separator` also parts them from what `out` holds. */
void add_finding_ids(struct buffer *out, const plangate_plan *plan, const char *separator);

/* "esp 2 ×8". */
void add_fragment(struct buffer *out, const plangate_fragment *fragment);

/* Rows are told in whole numbers, and a fraction of one as one. */
double whole_rows(double rows);

/* That, if the operand counts rows. */
double round_rows(plangate_operand operand, double value);

/* "at least 33,500 rows", "probably true", "unknown". */
void add_estimate(struct buffer *out, const plangate_plan *plan, plangate_operand operand,
                  plangate_estimate estimate);

/* "WARN-MEDIUM, HOLD". */
void add_rule_effect(struct buffer *out, const plangate_rule *rule);

/* "12 plans: 10 admitted, ...". */
void add_totals(const struct page *page, struct buffer *out, const struct totals *totals);

#endif
