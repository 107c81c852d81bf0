#include "cli/replay/listing.h"

#include "base/calendar.h"
#include "cli/replay/outcomes.h"
#include "cli/report/json_model.h"
#include "cli/report/phrases.h"

#include <math.h>

static const struct grid_column connection_columns[] = {
    {"connection", ALIGN_ELASTIC}, {"login", ALIGN_LEFT},  {"application", ALIGN_LEFT},
    {"service", ALIGN_LEFT},       {"status", ALIGN_LEFT}, {"pass-through", ALIGN_LEFT}};

static const struct grid_column query_columns[] = {
    {"query", ALIGN_ELASTIC},      {"connection", ALIGN_ELASTIC}, {"service", ALIGN_LEFT},
    {"state", ALIGN_LEFT},         {"substate", ALIGN_LEFT},      {"warning", ALIGN_LEFT},
    {"elapsed", ALIGN_RIGHT},      {"executions", ALIGN_RIGHT},   {"rows used", ALIGN_RIGHT},
    {"rows accessed", ALIGN_RIGHT}};

void listing_start(struct listing *listing)
{
    *listing =
        (struct listing){.connections = {connection_columns, COUNT_OF(connection_columns), {0}},
                         .queries = {query_columns, COUNT_OF(query_columns), {0}}};
}

static void add_cells(struct grid *grid, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_plain(grid_cell(grid), text_of_string(texts[i]));
}

static void add_json(struct buffer *list, const json_t *item)
{
    buffer_add(list, list->size ? ",\n" : "\n");
    json_write(list, item);
}

static void list_connection(struct listing *listing, const plangate_connection *connection)
{
    const plangate_client *client = plangate_connection_client(connection);
    const char *cells[] = {((const struct played_connection *)client->user)->id,
                           client->attributes[PLANGATE_LOGIN],
                           client->attributes[PLANGATE_APPL],
                           plangate_connection_route(connection)->service->name,
                           plangate_activity_name(plangate_connection_activity(connection)),
                           plangate_connection_passthru(connection)};
    static const char *const keys[COUNT_OF(cells)] = {"id",      "login",  "appl",
                                                      "service", "status", "passthru"};
    json_t *object = JSON_OBJECT({"file", json_cstring(client->attributes[PLANGATE_FILE])});
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        JSON_ADD(object, {keys[i], json_text(text_of_string(cells[i]))});
    add_json(&listing->connections_json, object);
    add_cells(&listing->connections, cells, COUNT_OF(cells));
    listing->connection_count++;
}

static void add_query_row(struct grid *grid, const struct played_query *query,
                          const plangate_record *record, plangate_time now)
{
    add_plain(grid_cell(grid), query->id);
    const char *cells[] = {query->connection->id, record->route.service->name,
                           plangate_state_name(record->state),
                           record->remote_pending && !record->substate
                               ? plangate_activity_name(PLANGATE_ACTIVITY_REMOTE)
                               : plangate_substate_name(record->substate),
                           record->warning ? plangate_level_name(record->warning) : NULL};
    add_cells(grid, cells, COUNT_OF(cells));
    add_duration(grid_cell(grid), now - record->requested_at);
    grid_number(grid, record->aggregated ? (double)record->executions : NAN);
    grid_number(grid, round(record->counters.values[PLANGATE_USED_ROWS]));
    grid_number(grid, round(record->counters.values[PLANGATE_ACCESSED_ROWS]));
}

static void list_query(struct player *player, const struct played_query *query)
{
    if (query->first) {
        plangate_counters counters = player_counters(player, query);
        plangate_query_update(query->handle, &counters);
    }
    plangate_record record =
        record_brought_up_to(player->clock, *plangate_query_record(query->handle));
    struct outcome outcome = {.file = query->file,
                              .line = query->line,
                              .id = query->id,
                              .statement = query->statement,
                              .record = &record,
                              .grew_evenly = query->grew_evenly};
    struct listing *listing = player->listing;
    add_json(&listing->queries_json,
             JSON_ADD(json_outcome(&player->batch->diagnostics, &outcome),
                      {"connection", json_text(text_of_string(query->connection->id))}));
    add_query_row(&listing->queries, query, &record, player->clock);
    listing->query_count++;
}

void list_activity(struct player *player)
{
    for (plangate_connection *connection = NULL;
         (connection = plangate_governor_next_connection(player->governor, connection));) {
        list_connection(player->listing, connection);
        for (plangate_query *query = NULL;
             (query = plangate_connection_next_query(connection, query));) {
            const plangate_record *record = plangate_query_record(query);
            if (record->state != PLANGATE_PREPARED && !record->is_final)
                list_query(player, record->user);
        }
    }
}

static void print_json(struct listing *listing, struct buffer *out, plangate_time time)
{
    buffer_add(out, "{\"version\":1,\"time\":\"");
    add_timestamp(out, time, 'T');
    buffer_printf(out, "\",\"connections\":[%s\n],", buffer_string(&listing->connections_json));
    buffer_printf(out, "\"queries\":[%s\n]}\n", buffer_string(&listing->queries_json));
}

static void print_text(struct listing *listing, struct page *page, plangate_time time)
{
    struct buffer *out = &page->out;
    grid_print(page, &listing->connections);
    buffer_add(out, listing->connection_count ? "\n" : "");
    grid_print(page, &listing->queries);
    buffer_add(out, listing->query_count ? "\nAt " : "At ");
    add_timestamp(out, time, ' ');
    buffer_add(out, ": ");
    add_count(out, listing->connection_count, "connection");
    buffer_add(out, ", ");
    add_count(out, listing->query_count, "query");
    buffer_add_char(out, '\n');
}

void listing_print(struct listing *listing, struct page *page, plangate_time time, bool as_json)
{
    page->out.failed |= listing->connections_json.failed || listing->queries_json.failed;
    if (as_json) {
        print_json(listing, &page->out, time);
        buffer_free(&listing->connections.cells);
        buffer_free(&listing->queries.cells);
    } else {
        print_text(listing, page, time);
    }
    buffer_free(&listing->connections_json);
    buffer_free(&listing->queries_json);
}
