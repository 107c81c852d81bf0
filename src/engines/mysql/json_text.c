/* Makes JSON that can be loaded of what the servers print. MariaDB does not escape its strings, and
 * before 10.7 it repeats keys. */
#include "base/buffer.h"
#include "engines/json_extent.h"
#include "engines/json_plan.h"
#include "engines/mysql/json.h"

static bool is_valid_string(plangate_text content)
{
    while ((content = text_after(content, text_span_any(content, "\\\"\t"))).size) {
        if (content.data[0] != '\\' || content.size < 2 || !strchr("\"\\/bfnrtu", content.data[1]))
            return false;
        content = text_drop(content, 2);
    }
    return true;
}

static bool has_whole_literals(plangate_text sql)
{
    struct sql_lexer lexer = {.dialect = &mysql_engine.sql};
    while (sql.size)
        sql_take(&lexer, &sql);
    return !lexer.open;
}

/* A backslash that SQL has doubled is valid JSON too, but would lose its double there. */
static bool is_raw(plangate_text content, bool is_mariadb)
{
    if (text_span_any(content, "\\\"\t") == content.size)
        return false;
    return !is_valid_string(content) ||
           (is_mariadb && !text_has(content, '"') && has_whole_literals(content));
}

static void add_escaped(struct buffer *out, plangate_text content)
{
    for (size_t i = 0; i < content.size; i++) {
        char c = content.data[i];
        buffer_add(out, c == '"' || c == '\\' ? "\\" : "");
        buffer_add_char(out, (char)((uint8_t)c < ' ' ? ' ' : c));
    }
}

static bool may_repeat(plangate_text key)
{
    return text_is_nocase(key, "table") || text_is_nocase(key, "block-nl-join") ||
           text_is_nocase(key, "duplicates_removal") || text_ends_nocase(key, "-each-record");
}

/* Only its backslashes can make a raw string valid JSON of another meaning. */
static bool has_raw_backslash(plangate_text text)
{
    return text_has(text, '\\') && text_contains_nocase(text, "\"query_block\"") &&
           !text_contains_nocase(text, "\"rows_examined_per_scan\"");
}

static void rewrite(struct buffer *out, plangate_text text, bool is_mariadb)
{
    while (text.size) {
        plangate_text line = text_take_until(&text, '\n');
        plangate_text content = json_lone_string(line);
        if (content.size && is_raw(content, is_mariadb)) {
            buffer_add_text(out, text_between(line.data, content.data));
            add_escaped(out, content);
            buffer_add_text(out, text_between(text_end(content), text_end(line)));
        } else {
            buffer_add_text(out, line);
        }
        buffer_add_char(out, '\n');
    }
}

const struct json_value *mysql_load_json(struct builder *builder, struct arena *values)
{
    plangate_text text = {builder->text, builder->size};
    if (!builder->piece->origin.is_closed) {
        build_fail(builder, (struct place){.line = builder->piece->line_count - 1},
                   "incomplete plan: its JSON does not end" DUMP_AGAIN);
        return NULL;
    }
    const struct json_document document = {
        .values = values, .rejects_duplicates = true, .may_repeat = may_repeat};
    struct json_document unchanged = document;
    unchanged.strings = builder->arena;
    values->block_size = 8 << 10;
    bool is_mariadb = has_raw_backslash(text);
    plangate_status status =
        is_mariadb ? PLANGATE_BAD_INPUT : json_read_in_place(&unchanged, builder->text, text.size);
    if (status != PLANGATE_BAD_INPUT)
        return status == PLANGATE_OK ? unchanged.root : build_checked(builder, NULL);
    arena_free(values);
    struct buffer rewritten = {0};
    rewrite(&rewritten, text, is_mariadb);
    const struct json_value *top = rewritten.failed
                                       ? build_checked(builder, NULL)
                                       : build_json(builder, document, buffer_text(&rewritten));
    buffer_free(&rewritten);
    return top;
}
