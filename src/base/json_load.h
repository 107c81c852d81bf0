/* Parses JSON in a way that survives running out of memory, which jansson 2.14 alone does not. */
#ifndef BASE_JSON_LOAD_H
#define BASE_JSON_LOAD_H

#include <plangate/base.h>

#include <jansson.h>

/* As json_loadb. On PLANGATE_OK the caller owns *value; otherwise it is NULL, and for
 * PLANGATE_BAD_INPUT `error` says why. */
plangate_status json_load_text(plangate_text text, size_t flags, json_t **value,
                               json_error_t *error);

#endif
