/* Looks things up in a plangate_catalog, which may be NULL. */
#ifndef PLAN_CATALOG_H
#define PLAN_CATALOG_H

#include <plangate/catalog.h>

/* Empty if it is not known. */
plangate_text catalog_server_type(const plangate_catalog *catalog, plangate_text server);

bool catalog_has_asynchrony(const plangate_catalog *catalog);

/* NAN if it is not known. `*is_ambiguous` says that several tables have this bare name; the result
 * is then the smallest of them. */
double catalog_table_rows(const plangate_catalog *catalog, plangate_text table, bool *is_ambiguous);

#endif
