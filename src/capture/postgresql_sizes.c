/* Makes a small table look large. The planner takes a table's rows to be reltuples / relpages times
 * its real pages, and a change to those two columns of pg_class rolls back like any other. */
#include "base/number.h"
#include "capture/postgresql.h"

#include <stdlib.h>

/* After a column's name in the list, where the count is of its nulls. */
#define NULLS_SUFFIX "=null"

enum {
    MAX_COUNTED_PAGES = 2000, /* Past this, the statistics say how large a table is. */
    MIN_WANTED_ROWS = 100,    /* Below this, a size changes no plan that matters. */
};

/* It reads only the catalog, and locks no table. */
static const char tables_query[] =
    "WITH RECURSIVE tree AS ("
    "  SELECT oid, 0::oid AS parent, ARRAY[relnamespace::regnamespace::text, relname::text] AS path"
    "  FROM pg_class WHERE relkind IN ('r', 'm', 'p') AND NOT relispartition"
    "    AND relpersistence <> 't'"
    "    AND relnamespace::regnamespace::text NOT IN ('pg_catalog', 'information_schema')"
    "  UNION ALL SELECT c.oid, tree.oid, path || c.relname::text"
    "  FROM tree JOIN pg_inherits ON inhparent = tree.oid JOIN pg_class c ON c.oid = inhrelid"
    "  WHERE c.relispartition AND c.relkind IN ('r', 'p')),"
    " listed AS (SELECT *, row_number() OVER (ORDER BY path COLLATE \"C\") - 1 AS position"
    "  FROM tree) "
    "SELECT nspname || '.' || relname, relname, c.oid, format('%I.%I', nspname, relname),"
    "  above.position, relkind = 'p', relpages, reltuples::numeric,"
    "  (SELECT string_agg(attname || suffix || ' ' || count::bigint, ' '"
    "      ORDER BY attname, suffix)"
    "   FROM pg_stats, LATERAL (VALUES ('', greatest(n_distinct, round(-n_distinct * reltuples))),"
    "     ('" NULLS_SUFFIX "', round(null_frac * reltuples))) counts (suffix, count)"
    "   WHERE schemaname = nspname AND tablename = relname AND NOT inherited"
    "     AND count > 0 AND attname ~ '^\\w+$') "
    "FROM listed JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = relnamespace"
    "  LEFT JOIN listed above ON above.oid = listed.parent ORDER BY listed.position";

enum column {
    NAME,
    BARE_NAME,
    OID,
    QUOTED_NAME,
    PARENT,
    IS_PARTITIONED,
    PAGES,
    ROWS,
    COLUMN_COUNTS,
};

static plangate_text text_at(const PGresult *result, int row, int column)
{
    return text_of_string(PQgetvalue(result, row, column));
}

bool postgresql_list_tables(struct connection *connection, struct tables *tables)
{
    struct arena *arena = &tables->arena;
    PGresult *result = postgresql_query(connection, "%s", tables_query);
    for (int row = 0; result && row < PQntuples(result); row++) {
        double rows = number_parse(text_at(result, row, ROWS));
        struct table table = {
            .name = keep_text(arena, text_at(result, row, NAME)),
            .bare_name = text_of_string(keep_text(arena, text_at(result, row, BARE_NAME))),
            .id = keep_text(arena, text_at(result, row, OID)),
            .sql = keep_text(arena, text_at(result, row, QUOTED_NAME)),
            .parent = PLANGATE_NONE,
            .has_partitions = text_is_nocase(text_at(result, row, IS_PARTITIONED), "t"),
            .pages = number_parse(text_at(result, row, PAGES)),
            .rows = rows < 0 ? NAN : rows,
            .column_counts = keep_text(arena, text_at(result, row, COLUMN_COUNTS)),
            .wanted = NAN,
        };
        count_parse(text_at(result, row, PARENT), &table.parent);
        tables_add(tables, table);
    }
    return succeeded(result) || postgresql_complain(connection, "list the tables");
}

/* Clears a result, and returns its one value; NAN if there was none. */
static double number_of(PGresult *result)
{
    double number = result && PQntuples(result) ? number_parse(text_at(result, 0, 0)) : NAN;
    PQclear(result);
    return number;
}

static double real_pages(struct connection *connection, const struct table *table)
{
    return number_of(postgresql_query(
        connection, "SELECT pg_relation_size(%s) / current_setting('block_size')::int", table->id));
}

static double real_rows(struct connection *connection, const struct table *table)
{
    double pages = real_pages(connection, table);
    if (isnan(pages))
        return pages;
    if (pages > MAX_COUNTED_PAGES && table->pages > 0 && table->rows > 0)
        return table->rows / table->pages * pages;
    return number_of(postgresql_query(connection,
                                      "SELECT count(*) FROM (SELECT FROM ONLY %s LIMIT %.0f) t",
                                      table->sql, table->wanted));
}

/* Only a row gives a table its first page, which stays when the row is rolled back. While it is
 * inserted, the catalog says that the table has no constraint, trigger or rule to refuse it. */
static bool add_page(struct connection *connection, const struct table *table)
{
    return succeeded(postgresql_query(
        connection,
        "SAVEPOINT placeholder;"
        "UPDATE pg_class SET relkind = 'r', relchecks = 0, relispartition = false,"
        "  relhastriggers = false, relhasrules = false, relrowsecurity = false,"
        "  relhasindex = false WHERE oid = %s;"
        "UPDATE pg_attribute SET attnotnull = false, attidentity = '', attgenerated = ''"
        "  WHERE attrelid = %s AND attnum > 0;"
        "INSERT INTO %s SELECT (NULL::%s).*;"
        "ROLLBACK TO placeholder",
        table->id, table->id, table->sql, table->sql));
}

/* Without statistics the planner takes every column to have 200 values, so that one customer would
 * have a 200th of all orders. With statistics but no histogram, it takes any range to hold one row.
 * So a time, which is mostly searched by ranges, gets them only for the sake of its nulls. */
static bool add_column_counts(struct connection *connection, const struct table *table)
{
    const plangate_catalog *catalog = connection->options->catalog;
    PGresult *columns = postgresql_query(
        connection,
        "SELECT attnum, attname, attname || '" NULLS_SUFFIX "',"
        "  atttypid IN ('timestamp'::regtype, 'timestamptz'::regtype, 'date'::regtype) "
        "FROM pg_attribute WHERE attrelid = %s AND attnum > 0 AND NOT EXISTS"
        "  (SELECT FROM pg_statistic WHERE starelid = attrelid AND staattnum = attnum)",
        table->id);
    bool is_added = columns;
    for (int row = 0; is_added && row < PQntuples(columns); row++) {
        double values = table_column_count(table, text_at(columns, row, 1), catalog);
        double nulls = table_column_count(table, text_at(columns, row, 2), catalog);
        bool is_time = text_is_nocase(text_at(columns, row, 3), "t");
        if (isnan(nulls) && (is_time || isnan(values)))
            continue;
        /* The zeros say that each of the five slots for lists of values is empty. */
        is_added = succeeded(
            postgresql_query(connection,
                             "INSERT INTO pg_statistic VALUES (%s, %s, false, %.9f, 0, %.0f,"
                             "  0,0,0,0,0, 0,0,0,0,0, 0,0,0,0,0)",
                             table->id, PQgetvalue(columns, row, 0),
                             fmin(1, fmax(0, nulls) / table->wanted), fmax(0, values)));
    }
    PQclear(columns);
    return is_added;
}

/* The lock that was taken to measure the table keeps VACUUM from taking its page away again. Of its
 * indexes, only a partial one has rows of its own to the planner. */
static bool resize(struct connection *connection, const struct table *table, double rows)
{
    if (real_pages(connection, table) == 0 && !add_page(connection, table))
        return false;
    return add_column_counts(connection, table) &&
           succeeded(postgresql_query(
               connection,
               "UPDATE pg_class SET relpages = size, relallvisible = size, reltuples = %.0f"
               "  FROM (SELECT pg_relation_size(%s) / current_setting('block_size')::int) t (size)"
               "  WHERE oid = %s;"
               "UPDATE pg_class SET reltuples = reltuples * %f FROM pg_index"
               "  WHERE indexrelid = oid AND indrelid = %s AND indpred IS NOT NULL"
               "    AND reltuples > 0",
               table->wanted, table->id, table->id, table->wanted / fmax(1, rows), table->id));
}

static bool is_to_grow(const struct table *table)
{
    return !table->has_partitions && table->wanted >= MIN_WANTED_ROWS && !table->failure;
}

/* Returns false if the connection is lost. */
static bool note_failure(struct connection *connection, struct tables *tables, struct table *table)
{
    table->failure = keep_text(&tables->arena, postgresql_failure(connection));
    return succeeded(postgresql_query(connection, "ROLLBACK TO table_start"));
}

static bool start_table(struct connection *connection)
{
    return succeeded(postgresql_query(connection, "RELEASE table_start; SAVEPOINT table_start"));
}

bool postgresql_impose_sizes(struct connection *connection, struct tables *tables)
{
    bool is_connected = succeeded(postgresql_query(connection, "SAVEPOINT table_start"));
    for (uint32_t i = 0; i < tables->all.count && is_connected; i++) {
        struct table *table = &tables->all.items[i];
        /* A table that the statistics show to be large is not so much as locked. */
        if (!is_to_grow(table) ||
            (table->pages > MAX_COUNTED_PAGES && !is_far_smaller(table->rows, table->wanted)))
            continue;
        table->rows = start_table(connection) ? real_rows(connection, table) : NAN;
        if (isnan(table->rows))
            is_connected = note_failure(connection, tables, table);
    }
    bool is_full_size = tables_are_full_size(tables);
    for (uint32_t i = 0; i < tables->all.count && is_connected && !is_full_size; i++) {
        struct table *table = &tables->all.items[i];
        if (!is_to_grow(table) || !is_far_smaller(table->rows, table->wanted))
            continue;
        table->is_resized = start_table(connection) && resize(connection, table, table->rows);
        if (table->is_resized)
            table->rows = table->wanted;
        else
            is_connected = note_failure(connection, tables, table);
    }
    if (!is_connected)
        return postgresql_complain(connection, "give the tables their sizes");
    return !connection->options->capture.statistics ||
           postgresql_impose_statistics(connection, tables);
}
