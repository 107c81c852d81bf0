/* The script that `tune` prints. */
#ifndef CLI_TUNE_PROPOSAL_H
#define CLI_TUNE_PROPOSAL_H

#include "cli/tune/measures.h"

/* Returns whether it has any rule. */
bool add_proposal(struct buffer *out, const struct measures *measures,
                  const struct options *options);

#endif
