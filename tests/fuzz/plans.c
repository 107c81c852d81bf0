/* The finder, the reader of whichever layout it finds, and the passes. */
#include "target.h"

static void read_plan(const plangate_piece *piece)
{
    plangate_plan *plan;
    plangate_error error;
    plangate_status status = plangate_piece_read(piece, NULL, &plan, &error);
    if (status == PLANGATE_OK)
        require_sound(plan);
    else
        require_explained(status, &error);
    plangate_plan_free(plan);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    for_each_piece((plangate_text){data, size}, PLANGATE_FIND_PLANS_WITH_ACTUALS, read_plan);
    return 0;
}
