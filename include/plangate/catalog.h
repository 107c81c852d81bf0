/* What a site knows and its plans do not print. Include <plangate.h>. */
#ifndef PLANGATE_CATALOG_H
#define PLANGATE_CATALOG_H

#include "base.h"

/* Fill it on one thread; after that, any number may read plans with it. It keeps copies. */
typedef struct plangate_catalog plangate_catalog;

/* NULL when memory runs out. */
PLANGATE_API plangate_catalog *plangate_catalog_new(void);
PLANGATE_API void plangate_catalog_free(plangate_catalog *catalog);

/* A federated server's type, such as "DB2/UDB". Names match in any letter case, and the latest
 * wins. */
PLANGATE_API plangate_status plangate_catalog_add_server(plangate_catalog *catalog,
                                                         plangate_text name, plangate_text type);

/* Adds the servers in CREATE SERVER statements, or in a listing of SYSCAT.SERVERS. Such text can
 * hold passwords, so an error never quotes it. */
PLANGATE_API plangate_status plangate_catalog_read_servers(plangate_catalog *catalog,
                                                           plangate_text text,
                                                           plangate_error *error);

/* Declares that federated asynchrony is enabled, which a plan shows only where it is used. */
PLANGATE_API void plangate_catalog_set_asynchrony(plangate_catalog *catalog, bool enabled);

/* How many rows a table has. The name may be qualified. 0 and less mean that it is not known. */
PLANGATE_API plangate_status plangate_catalog_add_table(plangate_catalog *catalog,
                                                        plangate_text name, double rows);

/* The rows of the table that a plan would mean by this name; NAN if that is not certain. */
PLANGATE_API double plangate_catalog_table_rows(const plangate_catalog *catalog,
                                                plangate_text name);

/* Adds the tables in CSV text, or in a table as psql prints it. Columns are found by their
 * headings; without any, a line is a name and a number of rows. Two sizes for one name are an
 * error. */
PLANGATE_API plangate_status plangate_catalog_read_tables(plangate_catalog *catalog,
                                                          plangate_text text,
                                                          plangate_error *error);

#endif
