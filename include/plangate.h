/* plangate: reads EXPLAIN output and says what workload rules would do with the query.
 *
 * The library never prints, exits or aborts. It keeps no global state, starts no threads and
 * ignores the host's locale. Failures come back as a plangate_status, running out of memory
 * included. Objects that are handed out as `const` never change, so threads may share them; any
 * other object belongs to one thread at a time. Every `_free` function accepts NULL. */
#ifndef PLANGATE_H
#define PLANGATE_H

#include "plangate/base.h"
#include "plangate/catalog.h"
#include "plangate/compare.h"
#include "plangate/findings.h"
#include "plangate/governor.h"
#include "plangate/json.h"
#include "plangate/plan.h"
#include "plangate/read.h"
#include "plangate/rules.h"
#include "plangate/statistics.h"
#include "plangate/verdict.h"
#include "plangate/workload.h"

#endif
