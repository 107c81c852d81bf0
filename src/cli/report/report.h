/* The output formats. Each writes text into buffers, so any thread can render any plan; the command
 * line puts the buffers in order. Like the command line, they use only the public header. */
#ifndef CLI_REPORT_REPORT_H
#define CLI_REPORT_REPORT_H

#include <plangate.h>

#include "base/buffer.h"
#include "json/shown.h"

enum command {
    COMMAND_CHECK,
    COMMAND_SHOW,
    COMMAND_DIFF,
    COMMAND_TOP,
    COMMAND_REPLAY,
    COMMAND_RULES,
    COMMAND_TUNE,
    COMMAND_CAPTURE,
    COMMAND_COUNT,
};

#define FOR(command) (1U << COMMAND_##command)

/* How far a picture of several plans has come. */
struct canvas {
    double width;
    double height;
};

struct style {
    enum command command;
    const char *command_name;
    const struct format *format;
    const plangate_script *script; /* If the command applies one. */
    bool color;
    bool mask_literals;
    bool undecided_passes;
    size_t width;          /* In columns; 0 for no limit. */
    struct canvas *canvas; /* For a format that is serial. */
};

/* What a command has worked out by its end. What it has not is NULL. */
struct run_summary {
    const struct replay_totals *replayed;
    const struct causes *causes;
    const struct workload *workload;
    const struct rule_counts *rule_counts;
    const struct undecided_groups *undecided;
    const struct moves *moves;
};

enum {
    LATER_PARTS = 2
};

/* Where a format writes. */
struct page {
    const struct style *style;
    struct buffer out;
    struct buffer later[LATER_PARTS];  /* These go after all of `out`, just before the end. */
    struct buffer words;               /* For text on its way to being escaped. */
    struct buffer scratch;             /* For the format's own use within one call. */
    const struct run_summary *summary; /* Only at the end, as is the next. */
    uint64_t left_out;                 /* Later items that did not fit. */
};

/* A plan, with the verdict on it if it was checked. */
struct entry {
    const char *file;
    const plangate_plan *plan;
    const plangate_case *subject;
    const plangate_verdict *verdict;
    const char *dump; /* The file that holds the plan, if `show` had to look for it; else NULL. */
};

struct totals {
    uint64_t plans;
    uint64_t outcomes[PLANGATE_UNDECIDED + 1];
    uint64_t warned; /* Admitted with a warning. */
    uint64_t failed;
    uint64_t errors;
    uint64_t waived; /* These two count rules, and the next two waivers. */
    uint64_t baselined;
    uint64_t unused_waivers;
    uint64_t expired_waivers;
    uint64_t wasteful; /* Of the added plans in a diff. */
    uint64_t statuses[PLANGATE_DRIFT_COUNT];
};

/* Those that fail the gate, and those that are undecided unless that passes. */
static inline uint64_t count_failures(const struct style *style, const struct totals *totals)
{
    return totals->failed + (style->undecided_passes ? 0 : totals->outcomes[PLANGATE_UNDECIDED]);
}

struct outcome;
struct pair;
struct group;
struct notice;

/* Any of the functions may be NULL. */
struct format {
    const char *name;
    unsigned commands;
    /* Starts every item in `out` and in `later`, and is dropped from the first of each. */
    const char *separator;
    const char *indent; /* Starts each line of a notice's details. */
    bool lists_passes;  /* It wants a notice of every plan. */
    bool is_serial;     /* Each item depends on those before it, so one thread writes them all. */
    /* If not 0, later items are left out past this size. Each starts a line with "-". */
    size_t max_later_bytes;
    const struct collector *collector; /* May be NULL; see collector.h. */
    void (*begin)(struct page *page);
    void (*pair)(struct page *page, const struct pair *pair);
    void (*group)(struct page *page, const struct workload *workload, const struct group *group);
    void (*warning)(struct page *page, const char *file, const plangate_error *warning);
    void (*notice)(struct page *page, const struct notice *notice); /* See notice.h. */
    void (*plan)(struct page *page, const struct entry *entry);
    void (*query)(struct page *page, const struct outcome *outcome);
    void (*error)(struct page *page, const char *file, const plangate_error *error);
    void (*rules)(struct page *page, const plangate_rules *rules);
    void (*before_later)(struct page *page, const struct totals *totals);
    void (*end)(struct page *page, const struct totals *totals);
};

extern const struct format text_format;
extern const struct format json_format;
extern const struct format jsonl_format;
extern const struct format csv_format;
extern const struct format sarif_format;
extern const struct format junit_format;
extern const struct format github_format;
extern const struct format markdown_format;
extern const struct format html_format;
extern const struct format svg_format;
extern const struct format dot_format;

/* Goes through the formats, the default first. NULL past the last. */
const struct format *format_at(size_t position);

void page_free(struct page *page);

#endif
