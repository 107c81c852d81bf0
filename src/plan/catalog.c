#include "plan/catalog.h"

#include "base/arena.h"
#include "base/hash.h"

#include <math.h>

enum {
    LONGEST_NAME = 512
};

struct entry {
    UT_hash_handle hh;
    plangate_text type;
    double rows;
    bool is_ambiguous;
    const struct entry *full; /* For a bare name: the qualified table that it stands for. */
};

struct plangate_catalog {
    struct entry *servers;
    struct entry *tables;
    bool asynchrony;
    struct arena arena;
};

plangate_catalog *plangate_catalog_new(void)
{
    return calloc(1, sizeof(plangate_catalog));
}

void plangate_catalog_free(plangate_catalog *catalog)
{
    if (!catalog)
        return;
    HASH_CLEAR(hh, catalog->servers);
    HASH_CLEAR(hh, catalog->tables);
    arena_free(&catalog->arena);
    free(catalog);
}

static plangate_text key_for(plangate_text name, char room[LONGEST_NAME])
{
    size_t size = 0;
    for (size_t i = 0; i < name.size && size < LONGEST_NAME; i++)
        if (name.data[i] != '"' && name.data[i] != ' ')
            room[size++] = to_lower(name.data[i]);
    return (plangate_text){room, size};
}

static struct entry *find(struct entry *table, plangate_text name)
{
    char room[LONGEST_NAME] = "";
    plangate_text key = key_for(name, room);
    struct entry *entry;
    HASH_FIND(hh, table, key.data, key.size, entry);
    return entry;
}

static struct entry *find_or_add(plangate_catalog *catalog, struct entry **table,
                                 plangate_text name)
{
    struct entry *entry = find(*table, name);
    if (entry)
        return entry;
    char room[LONGEST_NAME] = "";
    plangate_text key = key_for(name, room);
    const char *kept = arena_string(&catalog->arena, key);
    entry = kept ? ARENA_ARRAY(&catalog->arena, struct entry, 1) : NULL;
    if (!entry)
        return NULL;
    *entry = (struct entry){.rows = NAN};
    HASH_ADD_KEYPTR(hh, *table, kept, key.size, entry);
    return entry->hh.tbl ? entry : NULL;
}

plangate_status plangate_catalog_add_server(plangate_catalog *catalog, plangate_text name,
                                            plangate_text type)
{
    const char *kept = arena_string(&catalog->arena, type);
    struct entry *entry = kept ? find_or_add(catalog, &catalog->servers, name) : NULL;
    if (entry)
        entry->type = (plangate_text){kept, type.size};
    return entry ? PLANGATE_OK : PLANGATE_NO_MEMORY;
}

void plangate_catalog_set_asynchrony(plangate_catalog *catalog, bool enabled)
{
    catalog->asynchrony = enabled;
}

plangate_status plangate_catalog_add_table(plangate_catalog *catalog, plangate_text name,
                                           double rows)
{
    struct entry *full = find_or_add(catalog, &catalog->tables, name);
    struct entry *bare = full ? find_or_add(catalog, &catalog->tables, text_bare_name(name)) : NULL;
    if (!bare)
        return PLANGATE_NO_MEMORY;
    bare->is_ambiguous |= bare->full && bare->full != full;
    bare->full = full;
    double smallest = bare->is_ambiguous ? fmin(bare->rows, rows) : rows;
    full->rows = rows;
    bare->rows = smallest;
    return PLANGATE_OK;
}

plangate_text catalog_server_type(const plangate_catalog *catalog, plangate_text server)
{
    const struct entry *entry = catalog ? find(catalog->servers, server) : NULL;
    return entry ? entry->type : NO_TEXT;
}

bool catalog_has_asynchrony(const plangate_catalog *catalog)
{
    return catalog && catalog->asynchrony;
}

double catalog_table_rows(const plangate_catalog *catalog, plangate_text table, bool *is_ambiguous)
{
    *is_ambiguous = false;
    if (!catalog || !catalog->tables)
        return NAN;
    /* NEO.SALES.ORDERS may be listed as that, as SALES.ORDERS or as ORDERS; but not as HR.ORDERS.
     */
    for (plangate_text name = table; name.size; text_take_until(&name, '.')) {
        const struct entry *entry = find(catalog->tables, name);
        if (entry && (name.size == table.size || !entry->full || entry->full == entry)) {
            *is_ambiguous = entry->is_ambiguous;
            return entry->rows;
        }
    }
    return NAN;
}
