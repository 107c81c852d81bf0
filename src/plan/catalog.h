/* Looks things up in a plangate_catalog, which may be NULL. */
#ifndef PLAN_CATALOG_H
#define PLAN_CATALOG_H

#include <plangate/catalog.h>

enum {
    CATALOG_LONGEST_NAME = 512
};

/* Empty if it is not known. */
plangate_text catalog_server_type(const plangate_catalog *catalog, plangate_text server);

bool catalog_has_asynchrony(const plangate_catalog *catalog);

/* NAN if it is not known. `*is_ambiguous` says that several tables have this bare name; the result
 * is then the smallest of them. */
double catalog_table_rows(const plangate_catalog *catalog, plangate_text table, bool *is_ambiguous);

/* Whether the table is listed already, with another known size. */
bool catalog_contradicts(const plangate_catalog *catalog, plangate_text table, double rows);

/* For the readers of its files. A cell of CSV loses its quotes; a doubled one stays doubled, which
 * names can bear. */
plangate_text take_cell(plangate_text *line, char separator);
plangate_text without_byte_order_mark(plangate_text text);

#endif
