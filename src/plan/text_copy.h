/* Gives a plan its own checked copy of a piece's text. */
#ifndef PLAN_TEXT_COPY_H
#define PLAN_TEXT_COPY_H

#include "plan/builder.h"

/* Sets the builder's text, and the plan's name and statement. */
bool build_load_text(struct builder *builder);

/* A copy that lives as long as the plan; empty on failure. */
plangate_text build_copy(struct builder *builder, plangate_text text);

#endif
