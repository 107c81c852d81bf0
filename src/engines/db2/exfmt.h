/* One statement of a db2exfmt report: lexer/db2_exfmt.l and parser/db2_exfmt.y. */
#ifndef ENGINES_DB2_EXFMT_H
#define ENGINES_DB2_EXFMT_H

#include "engines/db2/reader.h"

/* One end of an edge, or the reading or writing of an object. */
struct stream {
    uint32_t number;
    uint32_t other; /* An operator's id; PLANGATE_NONE for an object. */
    uint32_t line;
    bool is_input;
    plangate_text object;
    double rows;
    double actual_rows;
    struct node *node;
};

enum object_field {
    OBJECT_SCHEMA,
    OBJECT_NAME,
    OBJECT_TYPE,
    OBJECT_BASE_SCHEMA,
    OBJECT_BASE_NAME,
    OBJECT_STATISTICS_TIME,
    OBJECT_FIELD_COUNT,
};

struct object {
    plangate_text fields[OBJECT_FIELD_COUNT]; /* `data` is NULL where the line is absent. */
};

/* What an operator's predicates and arguments come to. */
struct exfmt_facts {
    double key_filter; /* The product of the key predicates' filter factors. */
    uint32_t key_numbers[32];
    uint32_t key_count;
    double sort_rows;
    double sort_width;
    bool skips_partitions;
    uint64_t outer_tables; /* A bit for each that its predicates use, and no input brings. */
};

struct exfmt_reader {
    struct scan scan;
    struct builder *builder;
    plangate_text statement_type;
    unsigned release;
    bool has_diagnostics;
    plangate_text graph; /* And all that follows it. */
    uint32_t graph_line;

    struct node *node;
    plangate_text key; /* Of the argument or the predicate being read. */
    plangate_text value;
    uint32_t predicate_number;

    LIST_OF(struct stream) streams;
    LIST_OF(struct object) objects;
    LIST_OF(plangate_warning) warnings;
};

bool db2_exfmt_run(struct exfmt_reader *reader);

/* Takes the SQL that starts at `start`, under its heading. Returns where the report goes on. */
const char *exfmt_take_sql(struct exfmt_reader *reader, const char *start, plangate_text *sql);

bool exfmt_diagnostic(struct exfmt_reader *reader, plangate_text first_line);
void exfmt_diagnostic_line(struct exfmt_reader *reader, plangate_text line);
bool exfmt_object_field(struct exfmt_reader *reader, enum object_field field, plangate_text value);

/* exfmt_graph.c: adds the operators, streams and objects of a report that has no details. */
bool exfmt_read_graph(struct exfmt_reader *reader);

/* details.c */
bool exfmt_add_operator(struct exfmt_reader *reader, uint32_t id, plangate_text name);
void exfmt_note_partitions(struct exfmt_reader *reader, bool is_broadcast);
bool exfmt_begin_operator(struct exfmt_reader *reader, plangate_text heading);
bool exfmt_cost(struct exfmt_reader *reader, plangate_text figure);
bool exfmt_measure(struct exfmt_reader *reader, plangate_text line);
void exfmt_begin_value(struct exfmt_reader *reader, plangate_text key);
void exfmt_value_line(struct exfmt_reader *reader, plangate_text line);
bool exfmt_end_argument(struct exfmt_reader *reader);
void exfmt_begin_predicate(struct exfmt_reader *reader, plangate_text heading);
bool exfmt_filter_factor(struct exfmt_reader *reader, plangate_text figure);
bool exfmt_end_predicate(struct exfmt_reader *reader);

/* Whether the columns of the latest stream matter. */
bool exfmt_awaits_columns(const struct exfmt_reader *reader);
void exfmt_columns(struct exfmt_reader *reader, plangate_text columns);

/* streams.c */
bool exfmt_stream(struct exfmt_reader *reader, plangate_text line);
bool exfmt_stream_rows(struct exfmt_reader *reader, plangate_text figure, bool is_actual);

/* Checks that both ends of each edge agree, and adds the edges, rows and tables. */
bool exfmt_connect(struct exfmt_reader *reader);

#endif
