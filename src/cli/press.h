/* Publishes a run's reports. Threads fill sheets, and the press takes them one at a time. */
#ifndef CLI_PRESS_H
#define CLI_PRESS_H

#include "cli/options.h"
#include "cli/output.h"
#include "report/diagnostic.h"

struct press {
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
    } reports[MOST_REPORTS];
    size_t report_count;
    struct style diagnostic_style;
    struct totals totals;
    struct closing closing;
    bool is_serial;
    bool broken; /* Something could not be written, so there is no point in going on. */
};

/* A part of every report. */
struct sheet {
    const struct press *press;
    struct page pages[MOST_REPORTS];
    struct page diagnostics;
    struct totals totals;
};

/* Calls a format's function, if it has that one, for each page of a sheet. */
#define SHEET_ADD(sheet, function, ...)                                   \
    for (size_t page_ = 0; page_ < (sheet)->press->report_count; page_++) \
        if ((sheet)->press->reports[page_].format->function)              \
    (sheet)->press->reports[page_].format->function(&(sheet)->pages[page_], __VA_ARGS__)

/* `script` may be NULL. Complains and returns false on failure, after which the press needs no
 * closing. */
bool press_open(struct press *press, const struct options *options, const plangate_script *script);

/* Breaks the press, and says why unless it is broken already. */
void press_no_memory(struct press *press);

/* Writes the sheet out, and empties it. */
void press_take(struct press *press, struct sheet *sheet);

/* Ends the reports, and returns the run's exit status. */
enum exit_status press_close(struct press *press);

void sheet_start(struct sheet *sheet, const struct press *press);
void sheet_error(struct sheet *sheet, const char *file, const plangate_error *error);
void sheet_warning(struct sheet *sheet, const char *file, const plangate_error *warning);
void sheet_free(struct sheet *sheet);

#endif
