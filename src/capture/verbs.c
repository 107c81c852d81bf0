#include "capture/verbs.h"

#define PLANNED_VERBS TEXT("select insert update delete merge replace with values table")

enum verb_kind verb_kind_of(const struct sql_dialect *dialect, plangate_text sql)
{
    sql = sql_skip_comments(dialect, sql);
    plangate_text verb = text_take_identifier(&sql);
    if (verb.size ? is_among_words(verb, PLANNED_VERBS) : text_starts_nocase(sql, "("))
        return PLANNED_VERB;
    return is_among_words(
               verb,
               TEXT("abort alter analyze begin call checkpoint close cluster comment commit "
                    "copy create deallocate declare discard do drop end execute explain fetch "
                    "grant listen load lock move notify prepare refresh reindex release reset "
                    "revoke rollback savepoint set show start truncate unlisten use vacuum"))
               ? UTILITY_VERB
               : UNKNOWN_VERB;
}

/* From the first of the words that stands outside brackets; empty if none does. */
static plangate_text from_word(const struct sql_dialect *dialect, plangate_text sql,
                               plangate_text words)
{
    struct sql_lexer lexer = {.dialect = dialect};
    int depth = 0;
    for (plangate_text rest = sql; rest.size; sql = rest) {
        struct sql_token token = sql_take(&lexer, &rest);
        depth += text_is_nocase(token.text, "(") - text_is_nocase(token.text, ")");
        if (!depth && token.kind == SQL_NAME && is_among_words(token.text, words))
            break;
    }
    return sql;
}

static plangate_text after_word(const struct sql_dialect *dialect, plangate_text sql,
                                plangate_text word)
{
    return text_after(from_word(dialect, sql, word), word.size);
}

/* `rest` follows CREATE. A view's query does not run, and nor does one WITH NO DATA. */
static plangate_text filling_query(const struct sql_dialect *dialect, plangate_text rest)
{
    plangate_text word;
    do
        word = text_take_word(&rest);
    while (word.size &&
           is_among_words(word, TEXT("or replace global local temp temporary unlogged")));
    if (!is_among_words(word, TEXT("table materialized")) || text_ends_nocase(rest, " no data"))
        return NO_TEXT;
    text_take_end_nocase(&rest, "with data");
    return after_word(dialect, rest, TEXT("as"));
}

plangate_text query_within(const struct sql_dialect *dialect, plangate_text sql)
{
    plangate_text rest = sql;
    plangate_text query = NO_TEXT;
    if (text_take_keyword(&rest, "declare"))
        query = after_word(dialect, rest, TEXT("for"));
    else if (text_take_keyword(&rest, "prepare"))
        query = after_word(dialect, rest, TEXT("as"));
    else if (text_take_keyword(&rest, "explain"))
        query = from_word(dialect, rest, PLANNED_VERBS);
    else if (text_take_keyword(&rest, "create"))
        query = filling_query(dialect, rest);
    else if (text_take_keyword(&rest, "copy") && text_starts_nocase(rest, "("))
        query = text_head(rest, rest.size - from_word(dialect, rest, TEXT("to")).size);
    return query.size && verb_kind_of(dialect, query) == PLANNED_VERB ? text_trim(query) : sql;
}
