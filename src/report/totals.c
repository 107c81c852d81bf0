/* The line that sums a run up. */
#include "report/outcome.h"
#include "report/phrases.h"
#include "report/workload.h"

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

static void add_tallies(struct buffer *out, const struct ledger *ledger)
{
    for (enum service_tally tally = TALLY_COMPLETED; tally < TALLY_COUNT; tally++) {
        unsigned long long count = ledger_total(ledger, tally);
        if (count || tally == TALLY_COMPLETED || tally == TALLY_REJECTED ||
            tally == TALLY_CANCELLED)
            buffer_printf(out, "%s %llu %s", tally == TALLY_COMPLETED ? ":" : ",", count,
                          service_tally_names[tally]);
    }
}

static void add_drifts(struct buffer *out, const struct totals *totals)
{
    for (plangate_drift drift = 0; drift < PLANGATE_DRIFT_COUNT; drift++)
        if (totals->drifts[drift] || drift <= PLANGATE_DRIFT_REGRESSED)
            buffer_printf(out, "%s %llu %s", drift ? "," : ":",
                          (unsigned long long)totals->drifts[drift], plangate_drift_name(drift));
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
    const struct closing *closing = page->closing;
    add_count(out, totals->plans, closing->ledger ? "query" : "plan");
    if (page->style->command == COMMAND_CHECK)
        add_outcomes(out, totals);
    if (page->style->command == COMMAND_DIFF)
        add_drifts(out, totals);
    if (closing->ledger)
        add_tallies(out, closing->ledger);
    if (closing->workload) {
        buffer_add(out, " of ");
        add_count(out, closing->workload->statement_count, "statement");
        add_remark(out, closing->workload->flipping_count, "statement", " with several shapes");
    }
    add_remark(out, totals->baselined, "violation", " in the baseline");
    add_remark(out, totals->waived, "violation", " waived");
    add_remark(out, totals->expired_waivers, "waiver", " expired");
    add_remark(out, totals->unused_waivers, "waiver", " unused");
    add_remark(out, totals->errors, "error", "");
}
