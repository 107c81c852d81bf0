/* The output formats. Each writes text into buffers, so any thread can render any plan; the command
 * line puts the buffers in order. Like the command line, they use only the public header. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include <plangate.h>

#include "base/buffer.h"

enum command {
    COMMAND_CHECK,
    COMMAND_SHOW,
    COMMAND_REPLAY,
    COMMAND_RULES,
    COMMAND_COUNT,
};

#define FOR(command) (1U << COMMAND_##command)

struct style {
    enum command command;
    bool color;
    bool mask_literals;
    size_t width; /* In columns; 0 for no limit. */
};

/* Where a format writes. */
struct page {
    const struct style *style;
    struct buffer out;
    struct buffer later;         /* Goes after all the items, just before the end. */
    const struct ledger *ledger; /* At the end of a replay. */
    struct buffer scratch;       /* For the format's own use within one call. */
};

/* A plan, with the verdict on it if it was checked. */
struct entry {
    const char *file;
    const plangate_plan *plan;
    const plangate_case *subject;
    const plangate_verdict *verdict;
};

struct totals {
    uint64_t plans;
    uint64_t outcomes[PLANGATE_UNDECIDED + 1];
    uint64_t warned; /* Admitted with a warning. */
    uint64_t failed;
    uint64_t errors;
};

struct outcome;

/* Any of the functions may be NULL. */
struct format {
    const char *name;
    unsigned commands;
    /* Starts every item in `out` and in `later`, and is dropped from the first of each. */
    const char *separator;
    void (*begin)(struct page *page);
    void (*plan)(struct page *page, const struct entry *entry);
    void (*query)(struct page *page, const struct outcome *outcome);
    void (*error)(struct page *page, const char *file, const plangate_error *error);
    void (*rules)(struct page *page, const plangate_rules *rules);
    void (*before_later)(struct page *page);
    void (*end)(struct page *page, const struct totals *totals);
};

extern const struct format text_format;
extern const struct format json_format;
extern const struct format jsonl_format;
extern const struct format csv_format;

/* Goes through the formats, the default first. NULL past the last. */
const struct format *format_at(size_t position);

void page_free(struct page *page);

/* An error or a warning as compilers print them. */
void add_diagnostic(struct page *page, const char *file, const char *severity,
                    const plangate_error *error);

#endif
