/* The output of GET STATISTICS and DISPLAY STATISTICS: lexer/neoview_statistics.l and
 * parser/neoview_statistics.y. */
#ifndef ENGINES_NEOVIEW_STATISTICS_H
#define ENGINES_NEOVIEW_STATISTICS_H

#include "plan/snapshot.h"
#include "plan/syntax.h"

extern const struct layout neoview_statistics;

enum label {
    LABEL_OTHER,
    LABEL_QID,
    LABEL_START,
    LABEL_END,
    LABEL_ELAPSED,
    LABEL_QUERY_TYPE,
    LABEL_SOURCE,
    LABEL_EST_ACCESSED,
    LABEL_EST_USED,
    LABEL_RETURNED,
    LABEL_ACCESSED,
    LABEL_USED,
    LABEL_BUSY_TIME,
    LABEL_MEMORY,
    LABEL_LAST_COUNTER,
};

struct labelled {
    enum label label;
    plangate_text value;
};

enum statistics_table {
    TABLE_OF_OPERATORS,
    TABLE_OF_OPERATORS_ID_FIRST,
    TABLE_OF_TABLES,
    TABLE_OF_TABLES_ON_ONE_LINE,
    TABLE_OF_TABLES_OLDER,
    TABLE_OF_BIG_OPERATORS,
};

struct statistics_reader {
    struct scan scan;
    struct builder *builder;
    struct snapshot *snapshot;
    unsigned labels; /* A bit for each that has been read. */
    unsigned memory_parts;
    bool has_trailer;

    enum statistics_table table;
    uint32_t rows;          /* In that table. */
    uint32_t awaited;       /* Operators that are named as children and have not come. */
    plangate_counters sums; /* Over its rows. */
};

bool neoview_statistics_run(struct statistics_reader *reader);

bool statistics_label(struct statistics_reader *reader, struct labelled line);
void statistics_begin_table(struct statistics_reader *reader, enum statistics_table table);
bool statistics_row(struct statistics_reader *reader, plangate_text row);
bool statistics_end_table(struct statistics_reader *reader);

/* The statement in a block's text; it may run over several lines. */
plangate_text statistics_source(plangate_text block);

#endif
