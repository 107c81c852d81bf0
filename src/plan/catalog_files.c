/* The files that fill a plangate_catalog. */
#include <plangate/catalog.h>

#include "base/error.h"
#include "base/number.h"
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

/* A cell of CSV. A doubled quote stays doubled, which names can bear. */
static plangate_text take_cell(plangate_text *line, char separator)
{
    bool quoted = false;
    size_t size = 0;
    for (; size < line->size && (quoted || line->data[size] != separator); size++)
        quoted ^= line->data[size] == '"';
    plangate_text cell = text_head(*line, size);
    *line = text_after(*line, size + 1);
    return text_trim(cell);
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
    return unquoted(take_cell(&line, ','));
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

static plangate_text without_mark(plangate_text text)
{
    return text_starts_nocase(text, "\xEF\xBB\xBF") ? text_after(text, 3) : text;
}

plangate_status plangate_catalog_read_servers(plangate_catalog *catalog, plangate_text text,
                                              plangate_error *error)
{
    size_t count = 0;
    text = without_mark(text);
    if (read_definitions(catalog, text, &count) != PLANGATE_OK ||
        (!count && read_listing(catalog, text, &count) != PLANGATE_OK))
        return error_no_memory(error);
    return count ? PLANGATE_OK
                 : error_set(
                       error, PLANGATE_BAD_INPUT, 1,
                       "no server found\ngive CREATE SERVER statements in UTF-8, or the output of "
                       "SELECT SERVERNAME, SERVERTYPE FROM SYSCAT.SERVERS");
}

/* A name may hold one too, as in "a|b,7". Then a letter follows it. */
static bool separates(plangate_text line, char separator)
{
    size_t end = text_span(line, separator);
    return end < line.size && !(end + 1 < line.size && is_letter(line.data[end + 1]));
}

static char separator_of(plangate_text line)
{
    const char *separator = ";\t|";
    while (*separator && !separates(line, *separator))
        separator++;
    return (char)(*separator ? *separator : ',');
}

/* "1.234" could be a thousand or one. */
static bool is_ambiguous(plangate_text figure)
{
    const char *point = text_last(figure, ".");
    return point && text_end(figure) - point == 4 && figure.size <= 7 &&
           !text_contains_nocase(figure, "e");
}

plangate_status plangate_catalog_read_tables(plangate_catalog *catalog, plangate_text text,
                                             plangate_error *error)
{
    text = without_mark(text);
    char line_end = text_has(text, '\n') ? '\n' : '\r';
    bool has_tables = false;
    for (uint64_t number = 1; text.size; number++) {
        plangate_text line = text_take_until(&text, line_end);
        plangate_text rest = line;
        char separator = separator_of(line);
        plangate_text name = unquoted(take_cell(&rest, separator));
        plangate_text figure = unquoted(take_cell(&rest, separator));
        while (rest.size && rest.data[0] == separator)
            rest = text_trim_start(text_after(rest, 1));
        double rows = number_parse(figure);
        bool is_heading =
            !has_tables && (!figure.size || !(is_digit(figure.data[0]) || figure.data[0] == '-'));
        if (is_heading || (!name.size && !figure.size))
            continue;
        if (isnan(rows) || !name.size || text_trim(rest).size || is_ambiguous(figure)) {
            error_set(error, PLANGATE_BAD_INPUT, number,
                      "expected a table's name and its number of rows\nwrite the number in plain "
                      "digits, as in public.orders,600000");
            error_quote(error, line, 0, line.size);
            return PLANGATE_BAD_INPUT;
        }
        has_tables = true;
        /* PostgreSQL lists -1 for a table that was never analysed. */
        if (rows >= 0 && plangate_catalog_add_table(catalog, name, rows) != PLANGATE_OK)
            return error_no_memory(error);
    }
    return has_tables ? PLANGATE_OK
                      : error_set(error, PLANGATE_BAD_INPUT, 1,
                                  "no table found\ngive a table and its rows to a line, as in "
                                  "public.orders,600000");
}
