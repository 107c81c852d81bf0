#include "workload.h"

#include "base/hash.h"

#include <glob.h>

static const char script[] =
    "OBEY rules/guide*.wms;\n"
    "ADD RULE CONN anyone (LOGIN ICASE(role.user), WARN-LOW);\n"
    "ADD RULE COMP scans (OR, FULL_SCAN \"*o*\", OPERATOR \"*join\", EST_COST > 5, WARN-LOW);\n"
    "ADD RULE COMP idle (NUM_JOINS > 3, WARN-LOW);\n"
    "ADD RULE EXEC long (ELAPSED_TIME > 5, WARN-HIGH, CANCEL);\n"
    "WAIVE scans FOR \"Q*\" UNTIL 2027-06-30 COMMENT \"an index is on its way\";\n"
    "ADD SERVICE nightly PRIORITY LOW, COMMENT \"what can wait\";\n"
    "ALTER SERVICE nightly COMP (scans, COMPRULE1, COMPRULE3);\n"
    "ALTER SERVICE nightly EXEC (long);\n"
    "ALTER WMS CONN (anyone nightly);\n";

static const plangate_client client = {.attributes[PLANGATE_LOGIN] = "ROLE.USER"};

void inputs_read(struct inputs *inputs)
{
    *inputs = (struct inputs){
        .baseline = read_testdata("neoview/neoview_n.txt"),
        .table_sizes = read_testdata("catalog/table_sizes.csv"),
        .create_servers = read_testdata("catalog/create_servers.txt"),
        .syscat_servers = read_testdata("catalog/syscat_servers.txt"),
    };
    glob_t found;
    const char *pattern = TESTDATA "/{db2,impala,mysql,neoview,oracle,postgresql,statistics}/*.*";
    assert_int_equal(glob(pattern, GLOB_BRACE, NULL, &found), 0);
    assert_in_range(found.gl_pathc, 1, MAX_SAMPLES);
    for (; inputs->sample_count < found.gl_pathc; inputs->sample_count++) {
        const char *name = found.gl_pathv[inputs->sample_count] + strlen(TESTDATA "/");
        inputs->samples[inputs->sample_count] = (struct sample){strdup(name), read_testdata(name)};
    }
    globfree(&found);
}

void inputs_free(struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->sample_count; i++) {
        free((char *)inputs->samples[i].name);
        free(inputs->samples[i].text);
    }
    free(inputs->baseline);
    free(inputs->table_sizes);
    free(inputs->create_servers);
    free(inputs->syscat_servers);
}

plangate_status site_open(struct site *site, const struct inputs *inputs)
{
    *site = (struct site){.catalog = plangate_catalog_new()};
    plangate_rules_options options = {.path = TESTDATA "/site.wms", .allow_obey = true};
    plangate_status status = site->catalog ? PLANGATE_OK : PLANGATE_NO_MEMORY;
    if (status == PLANGATE_OK)
        status =
            plangate_catalog_read_tables(site->catalog, text_of_string(inputs->table_sizes), NULL);
    if (status == PLANGATE_OK)
        status = plangate_catalog_read_servers(site->catalog,
                                               text_of_string(inputs->create_servers), NULL);
    if (status == PLANGATE_OK)
        status = plangate_catalog_read_servers(site->catalog,
                                               text_of_string(inputs->syscat_servers), NULL);
    if (status == PLANGATE_OK)
        status = plangate_rules_parse(script, strlen(script), &options, &site->rules, NULL);
    if (status == PLANGATE_OK)
        status =
            plangate_plan_read(inputs->baseline, strlen(inputs->baseline), &site->baseline, NULL);
    return status;
}

void site_close(struct site *site)
{
    plangate_plan_free(site->baseline);
    plangate_rules_free(site->rules);
    plangate_catalog_free(site->catalog);
}

static void mix_text(uint64_t *digest, plangate_text text)
{
    *digest = XXH3_64bits_withSeed(text.data, text.size, *digest);
}

static void mix_figure(uint64_t *digest, double figure)
{
    mix_text(digest, (plangate_text){(const char *)&figure, sizeof figure});
}

static void mix_warning(void *digest, const plangate_rule *rule, const plangate_error *warning)
{
    (void)rule;
    mix_text(digest, text_of_string(warning->message));
}

static void mix_operator(uint64_t *digest, const plangate_operator *op)
{
    mix_text(digest, op->name);
    mix_text(digest, op->table);
    const double figures[] = {op->parent, op->traits,      op->rows,
                              op->cost,   op->actual_rows, op->actual_ms};
    mix_text(digest, (plangate_text){(const char *)figures, sizeof figures});
    for (uint32_t i = 0; i < op->token_count; i++) {
        mix_text(digest, op->tokens[i].value);
        mix_figure(digest, plangate_token_number(&op->tokens[i]));
    }
}

static plangate_time read_clock(void *clock)
{
    return *(plangate_time *)clock;
}

static plangate_cancel_reply cancel(void *clock, const plangate_cancellation *request)
{
    (void)clock;
    (void)request;
    return PLANGATE_CANCEL_DONE;
}

static plangate_status govern(const struct site *site, const plangate_plan *plan, uint64_t *digest)
{
    plangate_time clock = 0;
    plangate_host host = {.context = &clock, .now = read_clock, .cancel = cancel};
    plangate_governor *governor = plangate_governor_new(site->rules, &host);
    if (!governor)
        return PLANGATE_NO_MEMORY;
    plangate_connection *connection;
    plangate_query *query = NULL;
    if (plangate_connect(governor, &client, &connection, NULL) == PLANGATE_OK)
        query = plangate_prepare(connection, &(plangate_statement){.plan = plan});
    plangate_status status = PLANGATE_NO_MEMORY;
    if (query) {
        plangate_query_execute(query);
        status = plangate_governor_set_rules(governor, site->rules);
        for (; clock < 10 * PLANGATE_MINUTE; clock += PLANGATE_MINUTE)
            plangate_governor_tick(governor);
        mix_figure(digest, plangate_query_record(query)->substate);
    }
    plangate_governor_free(governor);
    return status;
}

static plangate_status export_json(const plangate_plan *plan, const plangate_verdict *verdict,
                                   uint64_t *digest)
{
    char *json[2] = {NULL, NULL};
    plangate_status status = plangate_plan_json(plan, NULL, PLANGATE_JSON_MASK_LITERALS, &json[0]);
    if (status == PLANGATE_OK)
        status = plangate_verdict_json(verdict, &(plangate_case){.plan = plan}, 0, &json[1]);
    for (size_t i = 0; i < COUNT_OF(json); i++) {
        mix_text(digest, text_of_string(json[i]));
        plangate_json_free(json[i]);
    }
    return status;
}

static plangate_status compare(const struct site *site, const plangate_plan *plan, uint64_t *digest)
{
    uint64_t shape = 0;
    plangate_diff *diff = NULL;
    plangate_status status = plangate_plan_shape(plan, &shape);
    bool overlap = false;
    if (status == PLANGATE_OK)
        status = plangate_plan_overlap(site->baseline, plan, &overlap);
    *digest ^= shape + overlap;
    if (status == PLANGATE_OK)
        status = plangate_plan_compare(site->baseline, plan, NULL, &diff);
    for (uint32_t i = 0; diff && i < diff->change_count; i++)
        mix_text(digest, text_of_string(diff->changes[i].message));
    plangate_diff_free(diff);
    return status;
}

static plangate_status digest_plan(const struct site *site, const plangate_plan *plan,
                                   uint64_t *digest)
{
    const plangate_summary *summary = plangate_plan_summary(plan);
    *digest ^= plangate_plan_key(plan);
    mix_text(digest, summary->statement);
    for (uint32_t i = 0; i < summary->operator_count; i++)
        mix_operator(digest, plangate_plan_operator(plan, i));
    for (size_t i = 0; i < PLANGATE_OPERAND_COUNT; i++)
        mix_figure(digest, summary->estimates[i].value);
    for (uint32_t i = 0; i < summary->cancel_reason_count; i++)
        mix_text(digest, text_of_string(summary->cancel_reasons[i]));
    for (plangate_finding finding = {0}; plangate_plan_next_finding(plan, &finding);)
        mix_text(digest, text_of_string(finding.message));
    plangate_route route;
    plangate_status status =
        plangate_rules_route(site->rules, &client, PLANGATE_RULE_COMP, &route, NULL);
    if (status != PLANGATE_OK)
        return status;
    plangate_verdict verdict;
    plangate_judge(&route, &(plangate_case){.plan = plan}, &verdict);
    mix_text(digest,
             (plangate_text){(const char *)verdict.results, route.service->compilation.count});
    status = export_json(plan, &verdict, digest);
    if (status == PLANGATE_OK)
        status = compare(site, plan, digest);
    return status == PLANGATE_OK ? govern(site, plan, digest) : status;
}

static plangate_status digest_piece(const struct site *site, const plangate_piece *piece,
                                    plangate_quarry quarry, uint64_t *digest)
{
    plangate_plan *plan = NULL;
    plangate_snapshot *snapshot = NULL;
    plangate_error error;
    plangate_status status =
        quarry == PLANGATE_FIND_SNAPSHOTS
            ? plangate_piece_read_snapshot(piece, site->catalog, &snapshot, &error)
            : plangate_piece_read(piece, site->catalog, &plan, &error);
    if (plan)
        status = digest_plan(site, plan, digest);
    else if (snapshot)
        mix_text(digest, (plangate_text){(const char *)snapshot->counters.values,
                                         sizeof snapshot->counters.values});
    else
        mix_text(digest, text_of_string(error.message));
    plangate_plan_free(plan);
    plangate_snapshot_free(snapshot);
    return status == PLANGATE_BAD_INPUT ? PLANGATE_OK : status;
}

static plangate_status digest_pieces(const struct site *site, const char *text,
                                     plangate_quarry quarry, uint64_t *digest)
{
    plangate_finder *finder = plangate_finder_from_text(text, strlen(text));
    if (!finder)
        return PLANGATE_NO_MEMORY;
    plangate_finder_seek(finder, quarry);
    plangate_status status = PLANGATE_OK;
    plangate_piece *piece;
    while (status == PLANGATE_OK &&
           (status = plangate_finder_next(finder, &piece)) == PLANGATE_OK) {
        status = digest_piece(site, piece, quarry, digest);
        plangate_piece_free(piece);
    }
    plangate_finder_free(finder);
    return status == PLANGATE_END ? PLANGATE_OK : status;
}

static plangate_status add_piece(plangate_workload *workload, plangate_piece *piece)
{
    plangate_plan *plan;
    plangate_status status = plangate_piece_read(piece, NULL, &plan, NULL);
    if (plan)
        status = plangate_workload_add(workload, "dump", NULL, piece, plan);
    else
        plangate_piece_free(piece);
    plangate_plan_free(plan);
    return status == PLANGATE_BAD_INPUT ? PLANGATE_OK : status;
}

static plangate_status add_text(plangate_workload *workload, const char *text)
{
    plangate_finder *finder = plangate_finder_from_text(text, strlen(text));
    plangate_renderings *queue = plangate_renderings_new();
    plangate_status status = workload && finder && queue ? PLANGATE_OK : PLANGATE_NO_MEMORY;
    for (bool has_ended = false; status == PLANGATE_OK && !has_ended;) {
        plangate_piece *piece;
        status = plangate_finder_next(finder, &piece);
        has_ended = status == PLANGATE_END;
        if (status == PLANGATE_OK || has_ended)
            status = has_ended ? PLANGATE_OK : plangate_renderings_add(queue, piece);
        while (status == PLANGATE_OK && (piece = plangate_renderings_take(queue, has_ended)))
            status = add_piece(workload, piece);
    }
    plangate_renderings_free(queue);
    plangate_finder_free(finder);
    return status;
}

/* Adds the text twice, so that there is something to fold. */
static plangate_status fill(plangate_workload *workload, const char *text, uint64_t *digest)
{
    plangate_status status = add_text(workload, text);
    if (status == PLANGATE_OK)
        status = add_text(workload, text);
    if (status != PLANGATE_OK)
        return status;
    const plangate_census *census = plangate_workload_finish(workload);
    for (size_t i = 0; census && i < census->group_count; i++)
        mix_figure(digest, census->groups[i]->totals[PLANGATE_EST_COST].value);
    return census ? PLANGATE_OK : PLANGATE_NO_MEMORY;
}

static plangate_status digest_workloads(const char *text, uint64_t *digest)
{
    static const char accepted[] = "EXPLAIN SELECT * FROM orders WHERE id = 1;\n"
                                   "Seq Scan on orders  (cost=0.00..9.00 rows=1 width=4)\n"
                                   "  Filter: (id = 1)\n";
    plangate_workload *ranked = plangate_workload_new_ranked(NULL, PLANGATE_OPERAND_COUNT);
    plangate_workload *before = plangate_workload_new(NULL);
    plangate_workload *after = plangate_workload_new(NULL);
    plangate_pairing *pairing = NULL;
    plangate_status status = fill(ranked, text, digest);
    if (status == PLANGATE_OK)
        status = fill(before, accepted, digest);
    if (status == PLANGATE_OK)
        status = fill(after, text, digest);
    if (status == PLANGATE_OK)
        status = plangate_pairing_new(before, after, &pairing);
    for (size_t i = 0; status == PLANGATE_OK; i++) {
        plangate_pair *pair;
        status = plangate_pairing_read(pairing, i, NULL, &pair);
        if (pair)
            mix_text(digest, text_of_string(pair->diff->summary));
        plangate_pair_free(pair);
    }
    plangate_pairing_free(pairing);
    plangate_workload_free(ranked);
    plangate_workload_free(before);
    plangate_workload_free(after);
    return status == PLANGATE_END ? PLANGATE_OK : status;
}

plangate_status digest_text(const struct site *site, const char *text, uint64_t *digest)
{
    plangate_rules_review(site->rules, mix_warning, digest);
    plangate_status status = digest_pieces(site, text, PLANGATE_FIND_PLANS_WITH_ACTUALS, digest);
    if (status == PLANGATE_OK)
        status = digest_workloads(text, digest);
    return status == PLANGATE_OK ? digest_pieces(site, text, PLANGATE_FIND_SNAPSHOTS, digest)
                                 : status;
}

uint64_t digest_all(const struct site *site, const struct inputs *inputs)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < inputs->sample_count; i++)
        if (digest_text(site, inputs->samples[i].text, &digest) != PLANGATE_OK)
            return 0;
    return digest;
}
