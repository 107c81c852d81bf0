/* When two operators work on the same table. Shapes, pairing and baselines all ask here. */
#ifndef COMPARE_TABLES_H
#define COMPARE_TABLES_H

#include "plan/names.h"

struct table {
    uint64_t key; /* 0 if the operator names none. The partitions of one table share theirs. */
    bool is_partition;
};

/* Only the first `name_bytes` of the name count. */
struct table table_at(const plangate_plan *plan, uint32_t position, size_t name_bytes);

/* Of its table or else its index, without a schema. A partition goes by the name of its table. */
plangate_text object_name(const plangate_plan *plan, const plangate_operator *op);

/* How much of a name two plans can be compared on, as some layouts cut names. */
size_t comparable_bytes(const plangate_plan *before, const plangate_plan *after);

#endif
