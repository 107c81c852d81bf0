/* The brackets that end a node's line: "(cost=...)", then "(actual ...)" or "(never executed)". */
#ifndef ENGINES_POSTGRESQL_FIGURES_H
#define ENGINES_POSTGRESQL_FIGURES_H

#include "engines/postgresql/reader.h"

/* Where they start, or the size of the line if it has none. */
size_t figures_start(plangate_text line);

/* Whether they start as no SQL does, unlike "(actual_cost)" and "(cost=5)". */
bool figures_are_certain(plangate_text figures);

/* Reads them into the node. Returns NULL, or else the place where they are not understood. */
const char *figures_read(plangate_text figures, struct node *node);

#endif
