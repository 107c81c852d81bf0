/* What the comments of a statement say about it. */
#ifndef SQL_COMMENTS_H
#define SQL_COMMENTS_H

#include "sql/tokens.h"

/* What follows "label:" in the first comment that starts so; `data` is NULL if none does. */
plangate_text sql_comment_value(const struct sql_dialect *dialect, plangate_text sql,
                                const char *label);

/* As sqlc and yesql give it: "-- name: ListOrders :many". Empty if there is none. */
plangate_text sql_comment_name(const struct sql_dialect *dialect, plangate_text sql);

#endif
