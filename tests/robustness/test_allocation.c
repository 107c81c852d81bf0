/* Fails the first allocation, then the second, and so on until a run completes. */
#include "workload.h"

#include <errno.h>

static size_t countdown; /* To the allocation that fails; 0 if none is to. */
static ptrdiff_t live_blocks;

static bool is_to_fail(void)
{
    if (!countdown || --countdown)
        return false;
    errno = ENOMEM;
    return true;
}

/* The linker's --wrap sends the library's calls here, and dictates the names. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);

void *__wrap_realloc(void *block, size_t size)
{
    void *moved = is_to_fail() ? NULL : __real_realloc(block, size);
    live_blocks += moved && !block;
    return moved;
}

void *__wrap_malloc(size_t size)
{
    return __wrap_realloc(NULL, size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    void *block = __wrap_malloc(count * size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *__wrap_reallocarray(void *block, size_t count, size_t size)
{
    return __wrap_realloc(block, count * size);
}

void __wrap_free(void *block)
{
    live_blocks -= block != NULL;
    __real_free(block);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static struct inputs inputs;
static struct site shared_site;

static void fail_each_allocation(plangate_status (*attempt)(const char *text), const char *text)
{
    for (size_t doomed = 1;; doomed++) {
        live_blocks = 0;
        countdown = doomed;
        plangate_status status = attempt(text);
        bool has_failed = !countdown;
        countdown = 0;
        if (live_blocks || (has_failed && status != PLANGATE_NO_MEMORY))
            fail_msg("allocation %zu: status %d, %td blocks leaked", doomed, status, live_blocks);
        if (!has_failed) {
            assert_int_not_equal(status, PLANGATE_NO_MEMORY);
            assert_true(doomed > 1);
            return;
        }
    }
}

static plangate_status use_finder(const char *text)
{
    return digest_text(&shared_site, text, &(uint64_t){0});
}

static plangate_status read_one_plan(const char *text)
{
    plangate_plan *plan;
    plangate_status status = plangate_plan_read(text, strlen(text), &plan, NULL);
    assert_int_equal(status == PLANGATE_OK, plan != NULL);
    plangate_plan_free(plan);
    return status;
}

static plangate_status open_site(const char *text)
{
    (void)text;
    struct site site;
    plangate_status status = site_open(&site, &inputs);
    site_close(&site);
    return status;
}

static const char db2_script[] =
    "CONNECT TO sales; CREATE WORKLOAD w APPLNAME('x');\n"
    "CREATE THRESHOLD cost FOR SERVICE CLASS small UNDER bi ACTIVITIES\n"
    "  WHEN ESTIMATEDSQLCOST > 5 COLLECT ACTIVITY DATA WITH DETAILS STOP EXECUTION;\n"
    "CREATE THRESHOLD cpu FOR DATABASE ACTIVITIES WHEN CPUTIME > 1 HOUR FORCE APPLICATION;\n"
    "ALTER THRESHOLD cpu WHEN CPUTIME > 2 HOURS REMAP ACTIVITY TO slow DISABLE;\n"
    "ALTER THRESHOLD cost WHEN EXCEEDED CONTINUE; DROP THRESHOLD cpu; DROP THRESHOLD lost;\n"
    "CREATE WORK CLASS SET sizes (big WORK TYPE READ FOR TIMERONCOST FROM 9, rest WORK TYPE ALL);\n"
    "ALTER WORK CLASS SET sizes ADD loads WORK TYPE LOAD POSITION BEFORE rest;\n"
    "CREATE WORK ACTION SET limits FOR DATABASE USING WORK CLASS SET sizes\n"
    "  (cost ON WORK CLASS big PREVENT EXECUTION, l ON WORK CLASS loads PREVENT EXECUTION);\n"
    "ALTER WORK ACTION SET limits ADD r ON WORK CLASS rest WHEN SQLROWSREAD > 9 CONTINUE;\n"
    "INFO RULE cost;\n";

static plangate_status parse_script(const char *text)
{
    plangate_rules *rules;
    plangate_status status = plangate_rules_parse(text, strlen(text), NULL, &rules, NULL);
    assert_true(status == PLANGATE_NO_MEMORY ? !rules : status == PLANGATE_OK);
    plangate_rules_free(rules);
    return status;
}

static void db2_definitions_survive(void **state)
{
    (void)state;
    fail_each_allocation(parse_script, db2_script);
}

static void reading_survives(void **state)
{
    const struct sample *sample = *state;
    fail_each_allocation(use_finder, sample->text);
    fail_each_allocation(read_one_plan, sample->text);
}

static void scripts_and_catalogs_survive(void **state)
{
    (void)state;
    fail_each_allocation(open_site, NULL);
}

int main(void)
{
    inputs_read(&inputs);
    assert_int_equal(site_open(&shared_site, &inputs), PLANGATE_OK);
    const struct CMUnitTest tests[] = {cmocka_unit_test(scripts_and_catalogs_survive),
                                       cmocka_unit_test(db2_definitions_survive)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL) +
                   run_table("reading_survives", reading_survives, inputs.samples,
                             inputs.sample_count, sizeof *inputs.samples);
    site_close(&shared_site);
    inputs_free(&inputs);
    return failures;
}
