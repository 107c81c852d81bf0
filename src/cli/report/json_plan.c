/* A plan and its parts, as src/json writes them, for the reports that hold them. */
#include "cli/report/json_model.h"
#include "json/objects.h"

static struct json_output output_to(struct page *page, struct buffer *out)
{
    return (struct json_output){out, &page->scratch, page->style->mask_literals};
}

static void begin_entry(const struct json_output *to, const struct entry *entry, bool whole)
{
    json_begin(to->out, NULL, '{');
    put_plan_members(to, entry->plan, entry->file, whole || !entry->verdict);
    if (entry->verdict)
        put_verdict(to, "verdict", entry->verdict, entry->subject);
}

void json_write_entry(struct page *page, const struct entry *entry)
{
    struct json_output to = output_to(page, &page->out);
    begin_entry(&to, entry, page->style->command == COMMAND_SHOW);
    json_end(to.out, '}');
    json_finish(to.out);
}

json_t *json_entry(struct page *page, const struct entry *entry, bool whole)
{
    struct json_output to = output_to(page, json_draft());
    begin_entry(&to, entry, whole);
    return json_drafted('}');
}

json_t *json_heading(struct page *page, const struct entry *entry)
{
    struct json_output to = output_to(page, json_draft());
    json_begin(to.out, NULL, '{');
    put_heading_members(&to, entry->plan, entry->file);
    return json_drafted('}');
}

json_t *json_keyed_diff(struct page *page, uint64_t key, const plangate_diff *diff,
                        const plangate_plan *plan)
{
    struct json_output to = output_to(page, json_draft());
    json_begin(to.out, NULL, '{');
    put_statement_key(&to, key);
    put_diff_members(&to, diff, plan);
    return json_drafted('}');
}

json_t *json_operator_id(const plangate_plan *plan, uint32_t position)
{
    put_operator_id(json_draft(), plan, position);
    return json_drafted(0);
}

json_t *json_measure(const plangate_plan *plan, plangate_operand operand,
                     plangate_estimate estimate)
{
    json_begin(json_draft(), NULL, '{');
    put_measure_members(json_draft(), plan, operand, estimate);
    return json_drafted('}');
}
