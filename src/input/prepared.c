#include "input/prepared.h"

/* Each link of a chain is a cache miss, and uthash would let chains grow to ten. */
#undef HASH_BKT_CAPACITY_THRESH
#define HASH_BKT_CAPACITY_THRESH 4U

enum {
    LONGEST_NAME = 256,
    MAX_BYTES = 4 << 20,
};

static plangate_text normal_name(plangate_text name, char room[LONGEST_NAME])
{
    if (text_starts_nocase(name, "\""))
        return text_head(text_bare_name(name), LONGEST_NAME);
    name = text_head(name, LONGEST_NAME);
    for (size_t i = 0; i < name.size; i++)
        room[i] = to_upper(name.data[i]);
    return (plangate_text){room, name.size};
}

struct prepared *prepared_find(const struct prepared_set *statements, plangate_text name)
{
    char room[LONGEST_NAME];
    struct prepared *statement = NULL;
    name = normal_name(name, room);
    struct prepared *latest = statements->latest;
    if (latest && text_equal(name, (plangate_text){latest->name, latest->name_size}))
        return latest;
    if (name.size)
        HASH_FIND(hh, statements->by_name, name.data, name.size, statement);
    return statement;
}

static size_t bytes_of(const struct prepared *statement)
{
    /* Warnings come later, so this allows for a few. */
    return sizeof *statement + statement->name_size + statement->sql.capacity + 512;
}

static void forget(struct prepared_set *statements, struct prepared *statement)
{
    if (statements->latest == statement)
        statements->latest = NULL;
    HASH_DEL(statements->by_name, statement); // NOLINT(clang-analyzer-unix.Malloc): uthash relinks
    statements->bytes -= bytes_of(statement);
    buffer_free(&statement->sql);
    buffer_free(&statement->warnings);
    free(statement);
}

static struct prepared *add(struct prepared_set *statements, plangate_text name)
{
    char room[LONGEST_NAME];
    name = normal_name(name, room);
    while (statements->by_name && statements->bytes > MAX_BYTES)
        forget(statements, statements->by_name);
    struct prepared *statement = calloc(1, sizeof *statement + name.size);
    if (!statement)
        return NULL;
    statement->name_size = name.size;
    memcpy(statement->name, name.data, name.size);
    HASH_ADD(hh, statements->by_name, name[0], name.size, statement);
    if (statement->hh.tbl)
        return statement;
    free(statement);
    return NULL;
}

bool prepared_add(struct prepared_set *statements, plangate_text name, plangate_text sql,
                  uint64_t line)
{
    struct prepared *statement = prepared_find(statements, name);
    if (statement)
        statements->bytes -= bytes_of(statement);
    else if (!(statement = add(statements, name)))
        return false;
    statement->sql.size = statement->warnings.size = 0;
    statement->is_compiled = statement->has_failed = false;
    statement->line = line;
    statements->latest = statement;
    buffer_add_text(&statement->sql, sql);
    statements->bytes += bytes_of(statement);
    return !statement->sql.failed;
}

void prepared_free(struct prepared_set *statements)
{
    struct prepared *statement;
    struct prepared *next;
    HASH_ITER (hh, statements->by_name, statement, next)
        forget(statements, statement);
}
