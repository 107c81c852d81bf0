#include "capture/statements.h"

#include "base/error.h"
#include "cli/input.h"
#include "cli/walk.h"

#include <strings.h>

enum {
    MAX_NAME_BYTES = 180 /* With a key and a suffix, it is still a file's name. */
};

struct statement *statements_add(struct statements *statements, const char *file, uint64_t line,
                                 plangate_text sql, plangate_text values)
{
    struct arena *arena = &statements->arena;
    struct statement *statement = allocated(ARENA_ARRAY(arena, struct statement, 1));
    *statement = (struct statement){
        .file = file,
        .line = line,
        .sql = {keep_text(arena, sql), sql.size},
        .values = {keep_text(arena, values), values.size},
        .key = plangate_sql_key(sql),
    };
    *(struct statement **)allocated(LIST_ADD(arena, statements->all)) = statement;
    return statement;
}

const char *statements_keep_name(struct statements *statements, plangate_text name)
{
    char *kept = (char *)keep_text(&statements->arena, name);
    for (size_t i = 0; i < name.size; i++)
        if (kept[i] == '/' && i)
            kept[i] = '.';
        else if (!is_name_char(kept[i]) && !(kept[i] == '.' && i))
            kept[i] = i ? '-' : '_';
    return kept;
}

struct session_state statements_new_session(struct statements *statements)
{
    return (struct session_state){.dialect = &statements->driver->sql,
                                  .wanted = statements->driver->planner_settings,
                                  .pool = &statements->setting_pool};
}

uint64_t statement_executions(const struct statement *statement)
{
    uint64_t most = 1;
    for (size_t i = 0; i < LOG_KIND_COUNT; i++)
        most = statement->counts[i] > most ? statement->counts[i] : most;
    return most;
}

/* Some file systems ignore letter case. */
static int by_name(const void *a, const void *b)
{
    const struct statement *first = *(struct statement *const *)a;
    const struct statement *second = *(struct statement *const *)b;
    int order = strcasecmp(first->name, second->name);
    order = order ? order : strcmp(first->file, second->file);
    return order ? order : (first->line > second->line) - (first->line < second->line);
}

enum distinction {
    BY_FILE,
    BY_KEY,
    BY_COUNT, /* Only their literals differ. */
    DISTINCTION_COUNT,
};

static void lengthen_name(struct statements *statements, struct statement *statement,
                          enum distinction distinction, uint32_t count)
{
    struct buffer name = {0};
    plangate_text old = text_head(text_of_string(statement->name), MAX_NAME_BYTES);
    if (distinction == BY_FILE && statement->stem &&
        !text_equal(old, text_of_string(statement->stem)))
        buffer_printf(&name, "%.*s.",
                      TEXT_ARGS(text_head(text_of_string(statement->stem), MAX_NAME_BYTES / 4)));
    buffer_add_text(&name, old);
    if (distinction == BY_KEY)
        buffer_printf(&name, "-%08x", (unsigned)(statement->key >> 32));
    if (distinction == BY_COUNT && count > 1)
        buffer_printf(&name, "-%u", count);
    statement->name = statements_keep_name(statements, text_of_string(string_of(&name)));
    buffer_free(&name);
}

/* A name must not depend on a statement's place, or adding one would rename all after it. */
static void make_names_distinct(struct statements *statements)
{
    uint32_t count = statements->all.count;
    struct statement **sorted = allocated(
        arena_copy(&statements->arena, statements->all.items, count * sizeof(struct statement *)));
    for (enum distinction distinction = 0; distinction < DISTINCTION_COUNT; distinction++) {
        qsort(sorted, count, sizeof(struct statement *), by_name);
        for (uint32_t first = 0, end = 0; first < count; first = end) {
            while (end < count && strcasecmp(sorted[end]->name, sorted[first]->name) == 0)
                end++;
            for (uint32_t i = first; i < end && end - first > 1; i++)
                lengthen_name(statements, sorted[i], distinction, i - first + 1);
        }
    }
}

static const char *stem_of(struct statements *statements, const struct walked *walked)
{
    plangate_text stem = text_of_string(walked->relative[0] ? walked->relative : walked->path);
    const char *slash = text_last(stem, "/");
    if (slash && !walked->relative[0])
        stem = text_between(slash + 1, text_end(stem));
    text_take_end_nocase(&stem, ".sql");
    stem = text_after(stem, stem.size > MAX_NAME_BYTES ? stem.size - MAX_NAME_BYTES : 0);
    return statements_keep_name(statements,
                                !stem.size || text_is_nocase(stem, "-") ? TEXT("statement") : stem);
}

static void read_file(struct statements *statements, const struct walked *walked)
{
    struct input input;
    plangate_text path = text_of_string(walked->path);
    text_take_nocase(&path, "./");
    const char *file = keep_text(&statements->arena, path);
    if (walked->problem)
        error_set(&input.error, PLANGATE_READ_FAILED, 0, "%s", walked->problem);
    if (walked->problem || !input_open(&input, walked->path, statements->options->encoding)) {
        complain_about(statements->options, file, "error", &input.error);
        statements->is_incomplete = true;
        return;
    }
    if (text_ends_nocase(path, ".sql") ||
        verb_kind_of(&statements->driver->sql, input_peek(&input)))
        read_sql_file(statements, &input, file, stem_of(statements, walked));
    else
        read_log(statements, &input, file);
    input_close(&input);
}

void statements_read(struct statements *statements)
{
    const struct options *options = statements->options;
    struct walk walk = {
        .options = options, .paths = options->paths, .path_count = options->path_count};
    for (struct walked walked; walk_next(&walk, &walked);)
        read_file(statements, &walked);
    walk_end(&walk);
    if (statements->all.count)
        make_names_distinct(statements);
    for (uint32_t i = 0; i < statements->all.count; i++) {
        const struct statement *statement = statements->all.items[i];
        name_index_add(&statements->by_name, text_of_string(statement->name), i);
        if (!i || statement->file != statements->all.items[i - 1]->file)
            name_index_add(&statements->by_file, text_of_string(statement->file), i);
    }
}

void statements_free(struct statements *statements)
{
    HASH_CLEAR(hh, statements->logged);
    HASH_CLEAR(hh, statements->sessions);
    name_index_free(&statements->setting_pool);
    name_index_free(&statements->by_name);
    name_index_free(&statements->by_file);
    arena_free(&statements->arena);
}
