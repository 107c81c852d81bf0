/* Neither a host's threads nor its locale change a result. */
#include "workload.h"

#include <locale.h>
#include <pthread.h>

static struct inputs inputs;

struct worker {
    pthread_t thread;
    const struct site *site;
    uint64_t digest;
};

/* With the site that all share, and then with one of its own. */
static void *work(void *context)
{
    struct worker *worker = context;
    struct site own;
    worker->digest = digest_all(worker->site, &inputs);
    if (site_open(&own, &inputs) != PLANGATE_OK || digest_all(&own, &inputs) != worker->digest)
        worker->digest = 0;
    site_close(&own);
    return NULL;
}

static void threads_get_the_results_of_one(void **state)
{
    (void)state;
    struct site site;
    assert_int_equal(site_open(&site, &inputs), PLANGATE_OK);
    struct worker alone = {.site = &site};
    struct worker workers[8];
    for (size_t i = 0; i < COUNT_OF(workers); i++) {
        workers[i] = alone;
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
    work(&alone); /* Last, so that anything set up on first use is raced for. */
    assert_int_not_equal(alone.digest, 0);
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        assert_int_equal(workers[i].digest, alone.digest);
    site_close(&site);
}

static uint64_t digest_under(const char *locale, const char *decimal_point)
{
    assert_non_null(setlocale(LC_ALL, locale));
    assert_string_equal(localeconv()->decimal_point, decimal_point);
    struct site site;
    assert_int_equal(site_open(&site, &inputs), PLANGATE_OK);
    uint64_t digest = digest_all(&site, &inputs);
    site_close(&site);
    assert_int_not_equal(digest, 0);
    return digest;
}

static void a_german_locale_changes_nothing(void **state)
{
    (void)state;
    uint64_t german = digest_under("de_DE", ",");
    assert_int_equal(german, digest_under("C", "."));
}

int main(void)
{
    inputs_read(&inputs);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_get_the_results_of_one),
        cmocka_unit_test(a_german_locale_changes_nothing),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    inputs_free(&inputs);
    return failures;
}
