#include "plan/catalog.h"

#include "base/arena.h"
#include "base/hash.h"

#include <math.h>

/* A server; or a table, under its whole name and under its bare one. Keys are in lower case. */
struct entry {
    UT_hash_handle hh;
    plangate_text type;
    plangate_text spelling; /* Empty unless a table is listed under this very name. */
    double rows;
    bool has_twin; /* Another table differs only in letter case. `rows` is the smaller. */

    /* Of the tables that have this as their bare name. */
    const struct entry *first_namesake;
    bool has_namesakes; /* More than one. */
    double smallest;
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

static plangate_text key_for(plangate_text name, char room[CATALOG_LONGEST_NAME])
{
    size_t size = 0;
    for (size_t i = 0; i < name.size && size < CATALOG_LONGEST_NAME; i++)
        if (name.data[i] != '"' && name.data[i] != ' ')
            room[size++] = to_lower(name.data[i]);
    return (plangate_text){room, size};
}

static struct entry *find(struct entry *table, plangate_text name)
{
    char room[CATALOG_LONGEST_NAME] = "";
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
    char room[CATALOG_LONGEST_NAME] = "";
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

/* Unknown if either is. */
static double smaller(double a, double b)
{
    return a < b || isnan(a) ? a : b;
}

plangate_status plangate_catalog_add_table(plangate_catalog *catalog, plangate_text name,
                                           double rows)
{
    struct entry *full = find_or_add(catalog, &catalog->tables, name);
    struct entry *bare = full ? find_or_add(catalog, &catalog->tables, text_bare_name(name)) : NULL;
    const char *spelling = bare ? arena_string(&catalog->arena, name) : NULL;
    if (!spelling)
        return PLANGATE_NO_MEMORY;
    /* Catalogs list -1 or 0 for a table that was never analysed. */
    rows = rows > 0 ? rows : NAN;
    if (!full->spelling.data)
        full->spelling = (plangate_text){spelling, name.size};
    full->has_twin |= !text_equal(full->spelling, name);
    if (full->has_twin)
        full->rows = smaller(full->rows, rows);
    else if (!isnan(rows))
        full->rows = rows;
    bare->first_namesake = bare->first_namesake ? bare->first_namesake : full;
    bare->has_namesakes |= bare->first_namesake != full;
    bare->smallest = bare->has_namesakes ? smaller(bare->smallest, full->rows) : full->rows;
    return PLANGATE_OK;
}

bool catalog_contradicts(const plangate_catalog *catalog, plangate_text table, double rows)
{
    const struct entry *entry = find(catalog->tables, table);
    return entry && text_equal(entry->spelling, table) && !entry->has_twin && entry->rows > 0 &&
           rows > 0 && entry->rows != rows;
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
    /* NEO.SALES.ORDERS may be listed as that, as SALES.ORDERS or as ORDERS; but not as
     * HR.ORDERS. */
    for (plangate_text name = table; name.size; text_take_until(&name, '.')) {
        const struct entry *entry = find(catalog->tables, name);
        if (entry && entry->first_namesake && name.size == table.size) {
            *is_ambiguous = entry->has_namesakes || entry->first_namesake->has_twin;
            return entry->smallest;
        }
        if (entry && entry->spelling.data) {
            *is_ambiguous = entry->has_twin;
            return entry->rows;
        }
    }
    return NAN;
}

double plangate_catalog_table_rows(const plangate_catalog *catalog, plangate_text name)
{
    bool is_ambiguous;
    double rows = catalog_table_rows(catalog, name, &is_ambiguous);
    return is_ambiguous ? NAN : rows;
}
