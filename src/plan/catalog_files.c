/* Reads a list of federated servers, and has what that shares with the list of table sizes. */
#include "base/error.h"
#include "plan/catalog.h"
#include "sql/tokens.h"

static plangate_text unquoted(plangate_text text)
{
    return text_trim(text_unquote(text_trim(text)));
}

static plangate_text take_sql_word(plangate_text *sql)
{
    *sql = sql_skip_comments(&sql_any_dialect, *sql);
    return sql->size ? sql_take(&(struct sql_lexer){.dialect = &sql_any_dialect}, sql).text
                     : NO_TEXT;
}

/* Only the two words that directly follow SERVER and TYPE are ever kept. */
static plangate_status read_definitions(plangate_catalog *catalog, plangate_text sql, size_t *count)
{
    for (plangate_text previous = NO_TEXT; sql.size;) {
        plangate_text word = take_sql_word(&sql);
        bool defines = text_is_nocase(previous, "create") && text_is_nocase(word, "server");
        previous = word;
        if (!defines)
            continue;
        plangate_text name = take_sql_word(&sql);
        ++*count;
        if (!text_is_nocase(take_sql_word(&sql), "type"))
            continue;
        plangate_text type = take_sql_word(&sql);
        if (text_starts_nocase(sql, "/") && !text_starts_nocase(sql, "/*") && type.size) {
            sql = text_after(sql, 1);
            type.size += 1 + text_take_identifier(&sql).size;
        }
        if (plangate_catalog_add_server(catalog, unquoted(name), unquoted(type)) != PLANGATE_OK)
            return PLANGATE_NO_MEMORY;
    }
    return PLANGATE_OK;
}

plangate_text take_cell(plangate_text *line, char separator)
{
    bool quoted = false;
    size_t size = 0;
    for (; size < line->size && (quoted || line->data[size] != separator); size++)
        quoted ^= line->data[size] == '"';
    plangate_text cell = text_head(*line, size);
    *line = text_after(*line, size + 1);
    return unquoted(cell);
}

/* The cell that stands under `title`: by position in the client's table, by commas in CSV. */
static plangate_text cell_under(plangate_text heading, const char *title, plangate_text line)
{
    size_t offset = text_find_nocase(heading, title);
    if (!text_has(heading, ',')) {
        plangate_text rest = text_after(line, offset);
        return rest.size && !is_blank(rest.data[0]) ? text_take_word(&rest) : NO_TEXT;
    }
    for (size_t commas = text_count(text_head(heading, offset), ','); commas; commas--)
        take_cell(&line, ',');
    return take_cell(&line, ',');
}

static plangate_status read_listing(plangate_catalog *catalog, plangate_text text, size_t *count)
{
    plangate_text heading = NO_TEXT;
    while (text.size) {
        plangate_text line = text_take_until(&text, '\n');
        if (text_contains_nocase(line, "SERVERNAME") && text_contains_nocase(line, "SERVERTYPE"))
            heading = text_contains_nocase(line, "select ") ? NO_TEXT : line;
        else if (text_contains_nocase(line, "record(s)"))
            heading = NO_TEXT;
        if (!heading.size || heading.data == line.data)
            continue;
        plangate_text name = cell_under(heading, "SERVERNAME", line);
        plangate_text type = cell_under(heading, "SERVERTYPE", line);
        if (!name.size || text_starts_nocase(name, "-"))
            continue;
        ++*count;
        if (!text_is_nocase(type, "-") &&
            plangate_catalog_add_server(catalog, name, type) != PLANGATE_OK)
            return PLANGATE_NO_MEMORY;
    }
    return PLANGATE_OK;
}

plangate_text without_byte_order_mark(plangate_text text)
{
    return text_starts_nocase(text, "\xEF\xBB\xBF") ? text_after(text, 3) : text;
}

plangate_status plangate_catalog_read_servers(plangate_catalog *catalog, plangate_text text,
                                              plangate_error *error)
{
    size_t count = 0;
    text = without_byte_order_mark(text);
    if (read_definitions(catalog, text, &count) != PLANGATE_OK ||
        (!count && read_listing(catalog, text, &count) != PLANGATE_OK))
        return error_no_memory(error);
    return count ? PLANGATE_OK
                 : error_set(
                       error, PLANGATE_BAD_INPUT, 1,
                       "no server found\ngive CREATE SERVER statements in UTF-8, or the output of "
                       "SELECT SERVERNAME, SERVERTYPE FROM SYSCAT.SERVERS");
}
