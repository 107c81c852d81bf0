#include "input/prepared.h"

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

struct statement *statements_find(const struct statements *statements, plangate_text name)
{
    char room[LONGEST_NAME];
    struct statement *statement = NULL;
    name = normal_name(name, room);
    if (name.size)
        HASH_FIND(hh, statements->by_name, name.data, name.size, statement);
    return statement;
}

static size_t bytes_of(const struct statement *statement)
{
    /* Warnings come later, so this allows for a few. */
    return sizeof *statement + statement->name_size + statement->sql.capacity + 512;
}

static void forget(struct statements *statements, struct statement *statement)
{
    HASH_DEL(statements->by_name, statement); // NOLINT(clang-analyzer-unix.Malloc): uthash relinks
    statements->bytes -= bytes_of(statement);
    buffer_free(&statement->sql);
    buffer_free(&statement->warnings);
    free(statement);
}

static struct statement *add(struct statements *statements, plangate_text name)
{
    char room[LONGEST_NAME];
    name = normal_name(name, room);
    while (statements->by_name && statements->bytes > MAX_BYTES)
        forget(statements, statements->by_name);
    struct statement *statement = calloc(1, sizeof *statement + name.size);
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

struct statement *statements_prepare(struct statements *statements, plangate_text name,
                                     plangate_text sql, uint64_t line)
{
    struct statement *statement = statements_find(statements, name);
    if (statement)
        statements->bytes -= bytes_of(statement);
    else if (!(statement = add(statements, name)))
        return NULL;
    statement->sql.size = statement->warnings.size = 0;
    statement->prepared = statement->failed = false;
    statement->line = line;
    buffer_add_text(&statement->sql, sql);
    statements->bytes += bytes_of(statement);
    return statement->sql.failed ? NULL : statement;
}

void statements_free(struct statements *statements)
{
    struct statement *statement;
    struct statement *next;
    HASH_ITER (hh, statements->by_name, statement, next)
        forget(statements, statement);
}
