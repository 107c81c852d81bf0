#include "engines/aliases.h"

#include "base/name_table.h"
#include "engines/phrases.h"

enum {
    MAX_SEARCHED_BYTES = 64 << 10
};

// clang-format off
static const struct keyword_row {
    struct name name;
    enum keyword keyword;
} keyword_rows[] = {
    {NAME("connect"), FOLLOWS_TABLE},
    {NAME("cross"), FOLLOWS_TABLE},
    {NAME("except"), FOLLOWS_TABLE},
    {NAME("fetch"), FOLLOWS_TABLE},
    {NAME("for"), FOLLOWS_TABLE},
    {NAME("force"), FOLLOWS_TABLE},
    {NAME("from"), STARTS_TABLES},
    {NAME("full"), FOLLOWS_TABLE},
    {NAME("group"), ENDS_TABLES},
    {NAME("having"), ENDS_TABLES},
    {NAME("ignore"), FOLLOWS_TABLE},
    {NAME("inner"), FOLLOWS_TABLE},
    {NAME("intersect"), FOLLOWS_TABLE},
    {NAME("into"), STARTS_TABLES},
    {NAME("join"), STARTS_TABLES},
    {NAME("left"), FOLLOWS_TABLE},
    {NAME("limit"), ENDS_TABLES},
    {NAME("minus"), FOLLOWS_TABLE},
    {NAME("natural"), FOLLOWS_TABLE},
    {NAME("on"), FOLLOWS_TABLE},
    {NAME("order"), ENDS_TABLES},
    {NAME("partition"), FOLLOWS_TABLE},
    {NAME("right"), FOLLOWS_TABLE},
    {NAME("sample"), FOLLOWS_TABLE},
    {NAME("select"), ENDS_TABLES},
    {NAME("set"), ENDS_TABLES},
    {NAME("start"), FOLLOWS_TABLE},
    {NAME("straight_join"), STARTS_TABLES},
    {NAME("union"), FOLLOWS_TABLE},
    {NAME("update"), STARTS_TABLES},
    {NAME("use"), FOLLOWS_TABLE},
    {NAME("using"), FOLLOWS_TABLE},
    {NAME("values"), ENDS_TABLES},
    {NAME("where"), ENDS_TABLES},
    {NAME("window"), ENDS_TABLES},
};
// clang-format on

enum keyword keyword_of(plangate_text word)
{
    static const struct name_table keywords = NAME_TABLE(keyword_rows);
    const struct keyword_row *row = word.size > 1 ? name_table_find(&keywords, word) : NULL;
    return row ? row->keyword : NO_KEYWORD;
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
        (text_end(table) == rest.data && keyword_of(table) >= ENDS_TABLES))
        return;
    *sql = rest;
    struct sql_token alias = take_word_of_sql(dialect, &rest);
    if (text_is_nocase(alias.text, "as"))
        alias = take_word_of_sql(dialect, &rest);
    bool has_alias = alias.kind == SQL_NAME && !keyword_of(alias.text);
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
        enum keyword keyword = is_word ? keyword_of(part) : NO_KEYWORD;
        if (first == '(')
            in_list = in_list << 1 | (in_list & 1);
        else if (first == ')')
            in_list >>= in_list > (outermost | 1);
        else if (keyword >= ENDS_TABLES)
            in_list = (in_list & ~UINT64_C(1)) | (keyword == STARTS_TABLES);
        /* After the outermost list, no other comes without a FROM. */
        if (keyword == ENDS_TABLES && in_list == outermost && sql.data > next_from &&
            (next_from = sql.data + find_phrase(sql, "from")) == text_end(sql))
            break;
        if ((in_list & 1) && (keyword == STARTS_TABLES || first == ',' || first == '('))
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
