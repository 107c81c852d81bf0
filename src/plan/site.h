/* Looks things up in a plangate_catalog, which may be NULL. */
#ifndef PLAN_SITE_H
#define PLAN_SITE_H

#include <plangate/catalog.h>

/* Empty if it is not known. */
plangate_text site_server_type(const plangate_catalog *catalog, plangate_text server);

bool site_has_asynchrony(const plangate_catalog *catalog);

/* NAN if it is not known. `*is_ambiguous` says that several tables have this bare name; the result
 * is then the smallest of them. */
double site_table_rows(const plangate_catalog *catalog, plangate_text table, bool *is_ambiguous);

#endif
