/* Puts sample values in place of a statement's parameters. */
#ifndef CAPTURE_PARAMETERS_H
#define CAPTURE_PARAMETERS_H

#include "capture/memory.h"
#include "sql/tokens.h"

/* A parameter is $1, :name, @name, sqlc.arg(name), %(name)s or ?. `values` lists SQL expressions,
 * each by position or after "name =". Parameters without a value become $1, $2 and so on, and
 * `*unbound` says how many there are. Returns a value that no parameter takes, if there is one. */
plangate_text bind_parameters(const struct sql_dialect *dialect, plangate_text sql,
                              plangate_text values, struct buffer *out, uint32_t *unbound);

#endif
