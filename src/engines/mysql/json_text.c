/* Makes JSON that can be loaded of what the servers print. MariaDB does not escape its strings, and
 * before 10.7 it repeats keys. */
#include "base/buffer.h"
#include "engines/json_extent.h"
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

static void add_marked(struct buffer *out, plangate_text text, uint32_t line)
{
    for (size_t size; (size = text_span_any(text, ":")) < text.size;) {
        plangate_text key = text_head(text, size);
        text = text_drop(text, size + 1);
        plangate_text located = text_ends_nocase(key, "\"operation\"")    ? TEXT("\"operation\"")
                                : text_ends_nocase(key, "\"table_name\"") ? TEXT("\"table_name\"")
                                                                          : NO_TEXT;
        bool may_repeat = text_ends_nocase(key, "\"table\"") ||
                          text_ends_nocase(key, "\"block-nl-join\"") ||
                          text_ends_nocase(key, "\"duplicates_removal\"") ||
                          text_ends_nocase(key, "-each-record\"");
        buffer_add_text(out, text_head(key, size - (located.size || may_repeat)));
        if (located.size) {
            buffer_add(out, " line\":");
            buffer_add_integer(out, line);
            buffer_add_char(out, ',');
            buffer_add_text(out, located);
        } else if (may_repeat) {
            buffer_add_char(out, ' ');
            buffer_add_integer(out, out->size);
            buffer_add_char(out, '"');
        }
        buffer_add_char(out, ':');
    }
    buffer_add_text(out, text);
}

static void rewrite(struct buffer *out, plangate_text text)
{
    bool is_mariadb = text_has(text, '\\') && text_contains_nocase(text, "\"query_block\"") &&
                      !text_contains_nocase(text, "\"rows_examined_per_scan\"");
    for (uint32_t number = 0; text.size; number++) {
        plangate_text line = text_take_until(&text, '\n');
        plangate_text content = json_lone_string(line);
        if (content.size && is_raw(content, is_mariadb)) {
            add_marked(out, text_between(line.data, content.data), number);
            add_escaped(out, content);
            buffer_add_text(out, text_between(text_end(content), text_end(line)));
        } else {
            add_marked(out, line, number);
        }
        buffer_add_char(out, '\n');
    }
}

json_t *mysql_load_json(struct builder *builder)
{
    plangate_text text = {builder->text, builder->size};
    if (!builder->piece->origin.is_closed) {
        build_fail(builder, (struct place){.line = builder->piece->line_count - 1},
                   "incomplete plan: its JSON does not end" DUMP_AGAIN);
        return NULL;
    }
    if (text.size > PLANGATE_MAX_DETAILS &&
        !build_check_details(builder,
                             text_count(text, ',') + text_count(text, '[') + text_count(text, '{')))
        return NULL;
    struct buffer rewritten = {0};
    rewrite(&rewritten, text);
    json_t *top = NULL;
    json_error_t error;
    plangate_status status =
        rewritten.failed
            ? PLANGATE_NO_MEMORY
            : json_load_text(buffer_text(&rewritten),
                             JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &top, &error);
    buffer_free(&rewritten);
    if (status == PLANGATE_NO_MEMORY)
        build_no_memory(builder);
    else if (status != PLANGATE_OK) /* The library's own message may quote a literal. */
        build_fail(builder, (struct place){.line = (uint32_t)(error.line > 0 ? error.line - 1 : 0)},
                   "damaged plan: this is not valid JSON" DUMP_AGAIN);
    return top;
}
