/* The finder, the reader of whichever layout it finds, the passes, the findings and the
 * comparison. */
#include "target.h"

static plangate_plan *previous; /* In the same input. */

static void compare_with_previous(const plangate_plan *plan)
{
    plangate_diff *diff;
    REQUIRE(plangate_plan_compare(previous, plan, NULL, &diff) == PLANGATE_OK);
    for (uint32_t i = 0; i < diff->change_count; i++)
        REQUIRE(diff->changes[i].message[0]);
    plangate_diff_free(diff);
}

static void read_plan(const plangate_piece *piece)
{
    plangate_plan *plan;
    plangate_error error;
    plangate_status status = plangate_piece_read(piece, NULL, &plan, &error);
    if (status != PLANGATE_OK) {
        require_explained(status, &error);
        return;
    }
    require_sound(plan);
    compare_with_previous(plan);
    plangate_plan_free(previous);
    previous = plan;
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    for_each_piece((plangate_text){data, size}, PLANGATE_FIND_PLANS_WITH_ACTUALS, read_plan);
    plangate_plan_free(previous);
    previous = NULL;
    return 0;
}
