#include "cli/progress.h"

#include "base/number.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static double next_time;
static bool is_drawn;

void progress_show(uint64_t count, const char *noun)
{
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &clock);
    double now = (double)clock.tv_sec + (double)clock.tv_nsec / 1e9;
    if (next_time == 0)
        next_time = now + 1;
    if (now < next_time)
        return;
    next_time = now + 0.1;
    is_drawn = isatty(STDERR_FILENO);
    if (is_drawn) {
        (void)fflush(stdout);
        (void)fprintf(stderr, ERASE_LINE "plangate: %s %s so far",
                      number_format((double)count).text, noun);
    }
}

void progress_clear(void)
{
    if (is_drawn)
        (void)fputs(ERASE_LINE, stderr);
    is_drawn = false;
}
