/* The one place that names the engines. */
#include "engines/engine.h"

extern const struct engine neoview_engine;
extern const struct engine db2_engine;
extern const struct engine postgresql_engine;

const struct engine *const engines[] = {
    &postgresql_engine,
    &neoview_engine,
    &db2_engine,
};

const size_t engine_count = COUNT_OF(engines);
