/* Gives a plan its own checked copy of a piece's text. */
#ifndef PLAN_SOURCE_H
#define PLAN_SOURCE_H

#include "plan/builder.h"

/* Sets the builder's text, and the plan's name and statement. */
bool source_load(struct builder *builder);

/* A copy that lives as long as the plan; empty on failure. */
plangate_text source_keep(struct builder *builder, plangate_text text);

#endif
