/* The one place that names the engines. */
#include "engines/engine.h"

extern const struct engine neoview_engine;
extern const struct engine db2_engine;
extern const struct engine impala_engine;
extern const struct engine mysql_engine;
extern const struct engine oracle_engine;
extern const struct engine postgresql_engine;

/* A statement that is echoed without a prompt goes to the first whose client may have written
 * it. */
const struct engine *const engines[] = {
    &mysql_engine, &oracle_engine, &impala_engine, &postgresql_engine, &neoview_engine, &db2_engine,
};

const size_t engine_count = COUNT_OF(engines);
