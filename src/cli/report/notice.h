/* A verdict or a pair reduced to words, for the formats that only pass words on. */
#ifndef CLI_REPORT_NOTICE_H
#define CLI_REPORT_NOTICE_H

#include "cli/report/report.h"

enum grade {
    GRADE_SILENT, /* It simply passes. */
    GRADE_NOTE,
    GRADE_WARNING,
    GRADE_FAILURE,
    GRADE_ERROR, /* The input could not be read. */
};

/* The texts are harmless, as in phrases.h. Each line of the details ends in a newline. */
struct notice {
    enum grade grade;
    bool is_undecided;
    const char *file;
    uint64_t line;
    const plangate_plan *plan; /* NULL for an error or a warning about a file. */
    plangate_text headline;    /* "hold, warning high" */
    plangate_text subject;     /* "Q21: select ..." */
    plangate_text details;
};

enum grade grade_of_verdict(const struct style *style, const plangate_verdict *verdict);
enum grade grade_of_pair(const struct style *style, const struct pair *pair);

/* A format's hooks, which call its `notice`. */
void notice_plan(struct page *page, const struct entry *entry);
void notice_pair(struct page *page, const struct pair *pair);
void notice_error(struct page *page, const char *file, const plangate_error *error);
void notice_warning(struct page *page, const char *file, const plangate_error *warning);

#endif
