/* The line that sums a run up. */
#include "cli/report/outcome.h"
#include "cli/report/phrases.h"
#include "cli/report/workload.h"

static void add_outcomes(struct buffer *out, const struct totals *totals)
{
    static const char *const words[] = {"admitted", "held", "rejected", "undecided"};
    for (plangate_outcome outcome = 0; outcome <= PLANGATE_UNDECIDED; outcome++) {
        buffer_printf(out, "%s %llu %s", outcome ? "," : ":",
                      (unsigned long long)totals->outcomes[outcome], words[outcome]);
        if (outcome == PLANGATE_ADMIT && totals->warned)
            buffer_printf(out, " (%llu with a warning)", (unsigned long long)totals->warned);
    }
}

static void add_tallies(struct buffer *out, const struct replay_totals *replayed)
{
    for (enum service_tally tally = TALLY_COMPLETED; tally < TALLY_COUNT; tally++) {
        unsigned long long count = replay_total(replayed, tally);
        if (count || tally == TALLY_COMPLETED || tally == TALLY_REJECTED ||
            tally == TALLY_CANCELLED)
            buffer_printf(out, "%s %llu %s", tally == TALLY_COMPLETED ? ":" : ",", count,
                          service_tally_names[tally]);
    }
}

static void add_statuses(struct buffer *out, const struct totals *totals)
{
    for (plangate_drift status = 0; status < PLANGATE_DRIFT_COUNT; status++)
        if (totals->statuses[status] || status <= PLANGATE_DRIFT_REGRESSED)
            buffer_printf(out, "%s %llu %s", status ? "," : ":",
                          (unsigned long long)totals->statuses[status],
                          plangate_drift_name(status));
}

static void add_remark(struct buffer *out, uint64_t count, const char *noun, const char *remark)
{
    if (!count)
        return;
    buffer_add(out, "; ");
    add_count(out, count, noun);
    buffer_add(out, remark);
}

void add_totals(const struct page *page, struct buffer *out, const struct totals *totals)
{
    const struct run_summary *summary = page->summary;
    add_count(out, totals->plans, summary->replayed ? "query" : "plan");
    if (page->style->command == COMMAND_CHECK)
        add_outcomes(out, totals);
    if (page->style->command == COMMAND_DIFF)
        add_statuses(out, totals);
    if (summary->replayed)
        add_tallies(out, summary->replayed);
    if (summary->workload) {
        buffer_add(out, " of ");
        add_count(out, summary->workload->census->statement_count, "statement");
        add_remark(out, summary->workload->census->flipping_count, "statement",
                   " with several shapes");
    }
    add_remark(out, totals->wasteful, "new statement", " wasteful");
    if (page->style->command == COMMAND_CHECK)
        add_remark(out, totals->statuses[PLANGATE_DRIFT_MISSING], "statement",
                   " of the baseline missing");
    add_remark(out, totals->baselined, "violation", " in the baseline");
    add_remark(out, totals->waived, "violation", " waived");
    add_remark(out, totals->expired_waivers, "waiver", " expired");
    add_remark(out, totals->unused_waivers, "waiver", " unused");
    add_remark(out, totals->errors, "error", "");
}
