#include "engines/aliases.h"

#include "base/name_table.h"
#include "engines/phrases.h"

enum {
    MAX_SEARCHED_BYTES = 64 << 10
};

enum list_edge table_list_edge(plangate_text word)
{
    if (text_is_nocase(word, "from") || text_is_nocase(word, "join") ||
        text_is_nocase(word, "into") || text_is_nocase(word, "update") ||
        text_is_nocase(word, "straight_join"))
        return STARTS_TABLES;
    return text_is_nocase(word, "select") || text_is_nocase(word, "where") ||
                   text_is_nocase(word, "group") || text_is_nocase(word, "order") ||
                   text_is_nocase(word, "limit") || text_is_nocase(word, "having") ||
                   text_is_nocase(word, "values") || text_is_nocase(word, "window") ||
                   text_is_nocase(word, "set")
               ? ENDS_TABLES
               : NO_EDGE;
}

/* Whether the word after a table is SQL's own, and so no alias. */
static bool follows_table(plangate_text word)
{
    static const struct name rows[] = {
        NAME("connect"), NAME("cross"),  NAME("except"),  NAME("fetch"), NAME("for"),
        NAME("force"),   NAME("full"),   NAME("ignore"),  NAME("inner"), NAME("intersect"),
        NAME("left"),    NAME("minus"),  NAME("natural"), NAME("on"),    NAME("partition"),
        NAME("right"),   NAME("sample"), NAME("start"),   NAME("union"), NAME("use"),
        NAME("using"),
    };
    static const struct name_table words = NAME_TABLE(rows);
    return word.size > 1 && (table_list_edge(word) || name_table_find(&words, word));
}

static plangate_text unquoted(plangate_text name)
{
    return without_backticks(text_unquote(name));
}

struct sql_token take_word_of_sql(const struct sql_dialect *dialect, plangate_text *sql)
{
    while ((*sql = text_trim_gap(*sql)).size) {
        struct sql_token token = sql_take(&(struct sql_lexer){.dialect = dialect}, sql);
        if (token.kind != SQL_COMMENT)
            return token;
    }
    return (struct sql_token){SQL_SPACE, NO_TEXT};
}

plangate_text take_table(const struct sql_dialect *dialect, plangate_text *sql)
{
    for (plangate_text rest = *sql;; rest = text_drop(rest, 1)) {
        struct sql_token name = take_word_of_sql(dialect, &rest);
        if (name.kind != SQL_NAME)
            return NO_TEXT;
        if (!text_starts_nocase(rest, ".")) {
            *sql = rest;
            return unquoted(name.text);
        }
    }
}

/* Takes a table and its alias, if they come next. */
static void take_reference(struct references *list, const struct sql_dialect *dialect,
                           plangate_text *sql)
{
    plangate_text rest = *sql;
    plangate_text table = take_table(dialect, &rest);
    if (!table.size || list->count == MAX_REFERENCES ||
        (text_end(table) == rest.data && table_list_edge(table)))
        return;
    *sql = rest;
    struct sql_token alias = take_word_of_sql(dialect, &rest);
    if (text_is_nocase(alias.text, "as"))
        alias = take_word_of_sql(dialect, &rest);
    bool has_alias = alias.kind == SQL_NAME && !follows_table(alias.text);
    *sql = has_alias ? rest : *sql;
    list->items[list->count++] =
        (struct reference){table, has_alias ? unquoted(alias.text) : table};
}

/* Of the plain name that the text starts with, with any qualifiers. */
static size_t dotted_name_size(plangate_text sql)
{
    for (size_t size = 0;; size += sizeof(chunk)) {
        chunk bytes = chunk_of(sql.data + size, sql.size - size);
        chunk lower = bytes | 0x20;
        unsigned others =
            chunk_bits(((lower >= 'a') & (lower <= 'z')) | (bytes < 0) |
                       ((bytes >= '0') & (bytes <= '9')) | chunk_among(bytes, "_$.")) ^
            0xFFFF;
        if (others)
            return size + lowest_bit(others);
    }
}

/* Takes a name, a sign, or a quote or a comment, which may hide either. */
static plangate_text take_part(const struct sql_dialect *dialect, plangate_text *sql)
{
    size_t size = dotted_name_size(*sql);
    char next = (char)(size < sql->size ? sql->data[size] : ' ');
    if (next == '\'' || next == '#' ||
        (!size && (next == '"' || next == '`' || next == '-' || next == '/')))
        return sql_take(&(struct sql_lexer){.dialect = dialect}, sql).text;
    plangate_text part = text_head(*sql, size ? size : 1);
    *sql = text_drop(*sql, part.size);
    return part;
}

void find_references(struct references *list, const plangate_plan *plan)
{
    const struct sql_dialect *dialect = &plan->engine->sql;
    plangate_text sql = text_head(plan->summary.statement, MAX_SEARCHED_BYTES);
    list->count = 0;
    const uint64_t outermost = 2;
    uint64_t in_list = outermost; /* Below that mark, a bit for each level, the innermost lowest. */
    const char *next_from = sql.data;
    while ((sql = text_trim_gap(sql)).size) {
        plangate_text part = take_part(dialect, &sql);
        char first = part.data[0];
        bool is_word = part.size > 2 && is_letter(first) && part.data[1] != '.';
        enum list_edge edge = is_word ? table_list_edge(part) : NO_EDGE;
        if (first == '(')
            in_list = in_list << 1 | (in_list & 1);
        else if (first == ')')
            in_list >>= in_list > (outermost | 1);
        else if (edge)
            in_list = (in_list & ~UINT64_C(1)) | (edge == STARTS_TABLES);
        /* After the outermost list, no other comes without a FROM. */
        if (edge == ENDS_TABLES && in_list == outermost && sql.data > next_from &&
            (next_from = sql.data + text_find_nocase(sql, "from")) == text_end(sql))
            break;
        if ((in_list & 1) && (edge == STARTS_TABLES || first == ',' || first == '('))
            take_reference(list, dialect, &sql);
    }
}

static plangate_text only_match(const struct references *list, plangate_text name, bool wants_table)
{
    plangate_text match = NO_TEXT;
    for (const struct reference *item = list->items; item < list->items + list->count; item++) {
        plangate_text wanted = wants_table ? item->table : item->alias;
        if (!text_equal_nocase(wants_table ? item->alias : item->table, name))
            continue;
        if (match.size && !text_equal_nocase(match, wanted))
            return NO_TEXT;
        match = wanted;
    }
    return match;
}

plangate_text table_called(const struct references *list, plangate_text name)
{
    return only_match(list, name, true);
}

plangate_text alias_for(const struct references *list, plangate_text table)
{
    return only_match(list, table, false);
}
