/* Run-time statistics, and plans that ran. */
#include "target.h"

static void read_snapshot(const plangate_piece *piece)
{
    plangate_snapshot *snapshot;
    plangate_error error;
    plangate_status status = plangate_piece_read_snapshot(piece, NULL, &snapshot, &error);
    if (status != PLANGATE_OK) {
        require_explained(status, &error);
        return;
    }
    touch(snapshot->id);
    touch(snapshot->statement);
    REQUIRE(snapshot->elapsed >= 0);
    if (snapshot->plan)
        require_sound(snapshot->plan);
    plangate_snapshot_free(snapshot);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    for_each_piece((plangate_text){data, size}, PLANGATE_FIND_SNAPSHOTS, read_snapshot);
    return 0;
}
