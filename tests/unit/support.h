/* What the cmocka suites share. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <plangate.h>

#include "base/buffer.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

/* Runs `function` on each row of a table, under the row's own name. Rows start with that name. */
#define RUN_TABLE(rows, function) \
    run_table(#function, function, rows, COUNT_OF(rows), sizeof((rows)[0]))
int run_table(const char *group, CMUnitTestFunction function, const void *rows, size_t count,
              size_t size);

/* A file under testdata/. The caller frees it. */
char *read_testdata(const char *name);

/* A copy with the first `old` replaced; fails if there is none. Frees `text`. */
char *replaced(char *text, const char *old, const char *new);

/* These fail the test on an error. */
plangate_plan *plan_of(const char *text);
plangate_plan *plan_in(const char *name);
plangate_rules *rules_of(const char *script);

const plangate_operator *operator_with_id(const plangate_plan *plan, uint32_t id);

void assert_text(plangate_text text, const char *expected);
void assert_mentions(const char *text, const char *part);
void assert_near(double value, double expected);

/* "1250000" is exact, "~5" approximate, ">=5" a lower bound and "?" unknown. */
plangate_estimate estimate_written(const char *written);
void assert_estimate(const plangate_plan *plan, plangate_operand operand, const char *expected);

#endif
