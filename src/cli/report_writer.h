/* Publishes a run's reports. Threads fill batches, and the writer takes them one at a time. */
#ifndef CLI_REPORT_WRITER_H
#define CLI_REPORT_WRITER_H

#include "cli/options.h"
#include "cli/output.h"
#include "cli/report/diagnostic.h"

/* An error that is reported only if the plan that was asked for does not turn up. */
struct held_error {
    char *file; /* NULL if there is none. */
    plangate_error error;
};

struct report_writer {
    const struct options *options;
    struct report {
        const struct format *format;
        struct style style;
        struct output output;
        bool has_items;
        struct spool { /* Holds what the format wants later, so that memory does not. */
            struct output output;
            bool has_items;
        } spools[LATER_PARTS];
        struct canvas canvas;
        void *collected; /* The state of the format's collector. */
    } reports[MAX_REPORTS];
    size_t report_count;
    struct style diagnostic_style;
    struct totals totals;
    struct run_summary summary;
    /* While this is set, errors with a place are dropped, but for the first from `held_from` on. */
    bool holds_errors;
    uint64_t held_from;
    struct held_error held;
    struct plan_file { /* The texts of a large workload's plans, which reports read again. */
        FILE *stream;
        uint64_t size;
        uint64_t offered; /* Bytes, those that stayed in memory included. */
    } plans;
    bool is_serial;
    bool broken; /* Something could not be written, so there is no point in going on. */
};

/* A part of every report. */
struct report_batch {
    const struct report_writer *writer;
    struct page pages[MAX_REPORTS];
    struct page diagnostics;
    struct totals totals;
    struct held_error held;
};

/* Calls a format's function, if it has that one, for each page of a batch. */
#define BATCH_ADD(batch, function, ...)                                    \
    for (size_t page_ = 0; page_ < (batch)->writer->report_count; page_++) \
        if ((batch)->writer->reports[page_].format->function)              \
    (batch)->writer->reports[page_].format->function(&(batch)->pages[page_], __VA_ARGS__)

/* `script` may be NULL. Complains and returns false on failure, after which the writer needs no
 * closing. */
bool writer_open(struct report_writer *writer, const struct options *options,
                 const plangate_script *script);

/* Stops the writer, and says why unless it is broken already. */
void writer_no_memory(struct report_writer *writer);

/* Writes the batch out, and empties it. */
void writer_take(struct report_writer *writer, struct report_batch *batch);

/* Reports the error that was held, if any. */
void writer_release_error(struct report_writer *writer);

/* Ends the reports, and returns the run's exit status. */
enum exit_status writer_close(struct report_writer *writer);

void batch_start(struct report_batch *batch, const struct report_writer *writer);
void batch_error(struct report_batch *batch, const char *file, const plangate_error *error);
void batch_warning(struct report_batch *batch, const char *file, const plangate_error *warning);
void batch_free(struct report_batch *batch);

#endif
