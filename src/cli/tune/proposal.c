#include "cli/tune/proposal.h"

#include "base/number.h"
#include "cli/report/phrases.h"

/* The estimates that measure a plan's work, from the most telling. */
static const plangate_operand candidates[] = {PLANGATE_EST_COST, PLANGATE_EST_ACCESSED_ROWS,
                                              PLANGATE_EST_PEAK_ROWS, PLANGATE_EST_SCAN_OUTPUT_ROWS,
                                              PLANGATE_EST_CARDINALITY};

/* Two thresholds on one figure. `hold` counts the values above `reject` too. */
struct cuts {
    struct threshold reject;
    struct threshold hold;
    double miss; /* By how many values the two are off, together. */
};

static struct cuts cuts_of(const struct distribution *distribution, uint64_t total, bool is_whole,
                           const struct options *options)
{
    double rejected = (double)total * options->reject_percent / 100;
    double stopped = rejected + (double)total * options->hold_percent / 100;
    struct cuts cuts = {distribution_cut(distribution, rejected, is_whole),
                        distribution_cut(distribution, stopped, is_whole), 0};
    cuts.miss =
        fabs((double)cuts.reject.above - rejected) + fabs((double)cuts.hold.above - stopped);
    /* A workload that shows nothing to reject says little of where that starts. */
    if (!cuts.reject.above)
        cuts.reject = threshold_times_ten(cuts.reject);
    return cuts;
}

static void add_heading(struct buffer *out, const char *what)
{
    buffer_printf(out, "-- %-22s %9s %7s %11s %13s %15s %17s\n", what, "known", "bounds", "median",
                  "90%", "99%", "largest");
}

static void add_row(struct buffer *out, const char *name, const struct distribution *distribution)
{
    static const double shares[] = {0.5, 0.9, 0.99, 1};
    if (!distribution->known)
        return;
    buffer_printf(out, "-- %-22s %9s", name, number_format((double)distribution->known).text);
    buffer_printf(out, " %7s", number_format((double)distribution->bounds).text);
    for (size_t i = 0; i < COUNT_OF(shares); i++)
        buffer_printf(out, " %*s", 11 + 2 * (int)i,
                      number_format(distribution_quantile(distribution, shares[i])).text);
    buffer_add_char(out, '\n');
}

static void add_estimates(struct buffer *out, const struct dialect_measures *own)
{
    buffer_printf(out, "\n-- Dialect %s: ", own->dialect);
    add_count(out, own->plans, "plan");
    buffer_add(out, "\n--\n");
    add_heading(out, "estimate");
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++)
        if (operand != PLANGATE_EXECUTIONS)
            add_row(out, plangate_operand_describe(operand)->name, &own->estimates[operand]);
}

struct proposed_rule {
    const char *type;
    const char *name;
    const char *dialect; /* If the rule needs a guard. */
    const char *figure;
    struct threshold threshold;
    const char *effect;
    const char *verb;
    uint64_t count;
    uint64_t total;
    const char *noun;
};

static void add_rule(struct buffer *out, const struct proposed_rule *rule)
{
    buffer_printf(out, "\nADD RULE %s %s", rule->type, rule->name);
    for (const char *p = rule->dialect; p && *p; p++)
        buffer_printf(out, "%s%c", p == rule->dialect ? "_" : "", to_upper(*p));
    buffer_add(out, " (");
    if (rule->dialect)
        buffer_printf(out, "AND, DIALECT \"%s\", ", rule->dialect);
    buffer_printf(out, "%s > ", rule->figure);
    add_threshold(out, rule->threshold);
    buffer_printf(out, ", %s)\n    COMMENT \"%s %s of ", rule->effect, rule->verb,
                  number_format((double)rule->count).text);
    add_count(out, rule->total, rule->noun);
    buffer_printf(out, " (%.1f%%)\";\n", 100.0 * (double)rule->count / (double)rule->total);
}

static uint64_t count_decided(const struct distribution *distribution)
{
    return distribution->known - distribution->bounds;
}

static struct cuts cuts_on(const struct dialect_measures *own, plangate_operand operand,
                           const struct options *options)
{
    return cuts_of(&own->estimates[operand], own->plans, plangate_operand_describe(operand)->in_wms,
                   options);
}

/* Of those that decide the most plans, the most telling, unless ties keep it from the shares. */
static plangate_operand choose_operand(const struct dialect_measures *own,
                                       const struct options *options)
{
    double tolerance = fmax(1, (double)own->plans / 100);
    plangate_operand best = candidates[0];
    for (size_t i = 1; i < COUNT_OF(candidates); i++) {
        uint64_t decided = count_decided(&own->estimates[candidates[i]]);
        uint64_t most = count_decided(&own->estimates[best]);
        if (decided > most ||
            (decided == most && cuts_on(own, candidates[i], options).miss + tolerance <
                                    cuts_on(own, best, options).miss))
            best = candidates[i];
    }
    return best;
}

static bool add_compilation_rules(struct buffer *out, const struct dialect_measures *own,
                                  bool is_mixed, const struct options *options)
{
    plangate_operand operand = choose_operand(own, options);
    const struct distribution *distribution = &own->estimates[operand];
    const char *name = plangate_operand_describe(operand)->name;
    if (!distribution->known) {
        buffer_add(out,
                   "--\n-- These plans have no estimate of their work, so no rule fits them.\n");
        return false;
    }
    uint64_t undecided = own->plans - count_decided(distribution);
    if (undecided)
        buffer_printf(
            out,
            "--\n-- No estimate of work decides all of these plans. %s decides the most,\n"
            "-- and leaves up to %s undecided.\n",
            name, number_format((double)undecided).text);
    struct cuts cuts = cuts_on(own, operand, options);
    const char *guard = is_mixed ? own->dialect : NULL;
    uint64_t rejected = options->reject_percent > 0 ? cuts.reject.above : 0;
    if (options->reject_percent > 0)
        add_rule(out, &(struct proposed_rule){"COMP", "TOO_HEAVY", guard, name, cuts.reject,
                                              "WARN-HIGH, REJECT", "rejects", rejected, own->plans,
                                              "plan"});
    /* With the same threshold, the first rule would hide the second. */
    if (options->reject_percent > 0 && cuts.hold.step >= cuts.reject.step)
        buffer_add(out, options->hold_percent > 0
                            ? "\n-- The plans are too few, or too alike, to hold that share.\n"
                            : "");
    else if (options->hold_percent > 0)
        add_rule(out, &(struct proposed_rule){"COMP", "HEAVY", guard, name, cuts.hold,
                                              "WARN-MEDIUM, HOLD", "holds",
                                              cuts.hold.above - rejected, own->plans, "plan"});
    return true;
}

static void add_execution_rules(struct buffer *out, const struct measures *measures,
                                const struct options *options)
{
    static const char *const warnings[] = {[PLANGATE_ACCESSED_ROWS] = "READS_MUCH",
                                           [PLANGATE_TOTAL_MEM_ALLOC] = "MUCH_MEMORY",
                                           [PLANGATE_ELAPSED_TIME] = "SLOW"};
    const double first_check_minutes = 5;
    const struct distribution *times = &measures->counters[PLANGATE_ELAPSED_TIME];
    buffer_add(out, "\n-- What ran: ");
    add_count(out, times->known, "execution");
    buffer_add(out, ". ELAPSED_TIME is in minutes, CPU_TIME in seconds, and memory in KB.\n--\n");
    add_heading(out, "counter");
    for (plangate_counter counter = 0; counter <= PLANGATE_ELAPSED_TIME; counter++)
        add_row(out, plangate_counter_name(counter), &measures->counters[counter]);
    struct cuts cuts = cuts_of(times, times->known, false, options);
    if (threshold_value(cuts.hold) < first_check_minutes)
        buffer_add(out, "--\n-- WMS first checks a query after 5 minutes, which is too late for "
                        "these rules: give replay\n-- --check-every SECONDS, and a governor its "
                        "check_interval.\n");
    if (options->reject_percent > 0)
        add_rule(out, &(struct proposed_rule){"EXEC", "RUNAWAY", NULL, "ELAPSED_TIME", cuts.reject,
                                              "WARN-HIGH, CANCEL", "cancels", cuts.reject.above,
                                              times->known, "execution"});
    for (plangate_counter counter = 0; counter < COUNT_OF(warnings); counter++) {
        const struct distribution *own = &measures->counters[counter];
        bool is_time = counter == PLANGATE_ELAPSED_TIME;
        struct threshold warning = cuts_of(own, own->known, !is_time, options).hold;
        bool is_hidden = is_time && options->reject_percent > 0 && warning.step >= cuts.reject.step;
        if (warnings[counter] && own->known && options->hold_percent > 0 && !is_hidden)
            add_rule(out,
                     &(struct proposed_rule){"EXEC", warnings[counter], NULL,
                                             plangate_counter_name(counter), warning, "WARN-MEDIUM",
                                             "is true of", warning.above, own->known, "execution"});
    }
}

bool add_proposal(struct buffer *out, const struct measures *measures,
                  const struct options *options)
{
    buffer_printf(
        out,
        "-- Fitted by plangate tune to hold about %g%% of a workload, and to reject about "
        "%g%%.\n-- Figures are rounded up to two digits. Of the known ones, \"bounds\" are "
        "only lower bounds.\n",
        options->hold_percent, options->reject_percent);
    bool has_rules = measures->counters[PLANGATE_ELAPSED_TIME].known;
    struct buffer others = {0}; /* The conditions for a plan that no rule is fitted to. */
    for (const struct dialect_measures *own = measures->dialects; own; own = own->next) {
        add_estimates(out, own);
        if (add_compilation_rules(out, own, measures->dialects->next, options))
            buffer_printf(&others, "NOT DIALECT \"%s\", ", own->dialect);
    }
    if (others.size && measures->dialects && measures->dialects->next)
        buffer_printf(out,
                      "\nADD RULE COMP OTHER_DIALECT (AND, %sWARN-MEDIUM, HOLD)\n"
                      "    COMMENT \"no rule was fitted to this engine's plans\";\n",
                      buffer_string(&others));
    has_rules |= others.size > 0;
    out->failed |= others.failed;
    buffer_free(&others);
    if (measures->counters[PLANGATE_ELAPSED_TIME].known)
        add_execution_rules(out, measures, options);
    return has_rules;
}
