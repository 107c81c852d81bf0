/* What lets a plan past a rule: a waiver, or the same violation in its baseline. */
#ifndef RULES_EXEMPTIONS_H
#define RULES_EXEMPTIONS_H

#include <plangate/verdict.h>

/* Takes a result that is true or unknown, and returns the one that counts. */
plangate_result apply_exemptions(const plangate_rule *rule, const plangate_case *subject,
                                 plangate_result result);

#endif
