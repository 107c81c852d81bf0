#include "engines/aliases.h"

#include "plan/names.h"

enum {
    MAX_SEARCHED_BYTES = 64 << 10
};

static plangate_text unquoted(plangate_text name)
{
    return name.size > 1 && (name.data[0] == '`' || name.data[0] == '"')
               ? (plangate_text){name.data + 1, name.size - 2}
               : name;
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

static bool ends_table_list(plangate_text word)
{
    return text_is_nocase(word, "where") || text_is_nocase(word, "select") ||
           text_is_nocase(word, "set") || text_is_nocase(word, "group") ||
           text_is_nocase(word, "order") || text_is_nocase(word, "having") ||
           text_is_nocase(word, "limit") || text_is_nocase(word, "values");
}

bool starts_table_list(plangate_text word)
{
    return text_is_nocase(word, "from") || text_is_nocase(word, "join") ||
           text_is_nocase(word, "update") || text_is_nocase(word, "into") ||
           text_is_nocase(word, "straight_join");
}

static bool follows_table(plangate_text word)
{
    return ends_table_list(word) || starts_table_list(word) ||
           is_among_words(word, TEXT("on using inner left right full cross natural union intersect "
                                     "except minus use force ignore partition for window fetch "
                                     "connect start sample"));
}

static void add_reference(struct references *list, const struct sql_dialect *dialect,
                          plangate_text sql)
{
    plangate_text table = take_table(dialect, &sql);
    if (!table.size || ends_table_list(table) || list->count == MAX_REFERENCES)
        return;
    struct sql_token alias = take_word_of_sql(dialect, &sql);
    if (text_is_nocase(alias.text, "as"))
        alias = take_word_of_sql(dialect, &sql);
    bool has_alias = alias.kind == SQL_NAME && !follows_table(alias.text);
    list->items[list->count++] =
        (struct reference){table, has_alias ? unquoted(alias.text) : table};
}

void find_references(struct references *list, const plangate_plan *plan)
{
    const struct sql_dialect *dialect = &plan->engine->sql;
    plangate_text sql = text_head(plan->summary.statement, MAX_SEARCHED_BYTES);
    list->count = 0;
    uint64_t in_list = 0; /* A bit for each open bracket, the innermost lowest. */
    for (struct sql_token token; (token = take_word_of_sql(dialect, &sql)).text.size;) {
        char sign = (char)(token.kind == SQL_SYMBOL ? token.text.data[0] : ' ');
        if (sign == '(')
            in_list = in_list << 1 | (in_list & 1);
        else if (sign == ')')
            in_list >>= 1;
        else if (ends_table_list(token.text))
            in_list &= ~(uint64_t)1;
        bool starts = starts_table_list(token.text);
        in_list |= starts ? UINT64_C(1) : 0;
        if (starts || ((in_list & 1) && (sign == ',' || sign == '(')))
            add_reference(list, dialect, sql);
    }
}

plangate_text table_called(const struct references *list, plangate_text name)
{
    plangate_text table = NO_TEXT;
    for (uint32_t i = 0; i < list->count; i++) {
        if (!text_equal_nocase(list->items[i].alias, name))
            continue;
        if (table.size && !text_equal_nocase(table, list->items[i].table))
            return NO_TEXT;
        table = list->items[i].table;
    }
    return table;
}

plangate_text alias_for(const struct references *list, plangate_text table)
{
    plangate_text alias = NO_TEXT;
    for (uint32_t i = 0; i < list->count; i++) {
        if (!text_equal_nocase(list->items[i].table, table))
            continue;
        if (alias.size && !text_equal_nocase(alias, list->items[i].alias))
            return NO_TEXT;
        alias = list->items[i].alias;
    }
    return alias;
}
