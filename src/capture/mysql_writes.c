/* A read-only transaction refuses even to explain a write, so a write is explained without that
 * guard. The planner may then call its functions, and neither a sequence nor every table can
 * roll back. */
#include "capture/mysql.h"

#include <mysqld_error.h>

enum {
    ANYWHERE = 1,
    BEFORE_BRACKET = 2,
    IN_CONDITION = 4, /* The next value of a sequence is not taken for a column that is stored. */
};

/* Each name that could write when it is used, with a query that uses it and does not run. In a
 * read-only transaction the server refuses that if it could reach any write. */
static const char probes_query[] =
    "SELECT lower(name), kind, concat('EXPLAIN SELECT ', CASE kind"
    "    WHEN 'VIEW' THEN concat('1 FROM ', quoted)"
    "    WHEN 'SEQUENCE' THEN concat('nextval(', quoted, ') FROM DUAL')"
    "    ELSE concat(quoted, '() FROM DUAL') END, ' WHERE 0') "
    "FROM (SELECT name, kind, concat('`', replace(owner, '`', '``'), '`.`',"
    "        replace(name, '`', '``'), '`') AS quoted"
    "  FROM (SELECT routine_schema AS owner, routine_name AS name, 'FUNCTION' AS kind"
    "      FROM information_schema.routines WHERE routine_type = 'FUNCTION'"
    "    UNION ALL SELECT table_schema, table_name, table_type FROM information_schema.tables"
    "      WHERE table_type IN ('VIEW', 'SEQUENCE')) objects WHERE owner <> 'sys') named";

/* The server runs what stands in a comment that starts with ! or M!. */
static struct sql_token take_token(struct sql_lexer *lexer, plangate_text *sql)
{
    if (text_take_nocase(sql, "/*!") || text_take_nocase(sql, "/*M!"))
        *sql = text_skip(*sql, "0123456789");
    return sql->size ? sql_take(lexer, sql) : (struct sql_token){SQL_SPACE, NO_TEXT};
}

/* FOR UPDATE counts, and REPLACE(...) does not. */
enum mysql_effect mysql_effect_of(plangate_text sql)
{
    struct sql_lexer lexer = {.dialect = &mysql_driver.sql};
    enum mysql_effect effect = ONLY_READS;
    for (plangate_text previous = NO_TEXT; sql.size;) {
        struct sql_token token = take_token(&lexer, &sql);
        plangate_text word = token.text;
        if (token.kind != SQL_NAME)
            continue;
        if (text_is_nocase(word, "update") || text_is_nocase(word, "delete") ||
            (!previous.size && is_among_words(word, TEXT("insert replace"))))
            return WRITES;
        if (text_is_nocase(word, "into") ||
            (text_is_nocase(word, "share") && is_among_words(previous, TEXT("in for"))))
            effect = LOCKS_OR_EXPORTS;
        previous = word;
    }
    return effect;
}

static unsigned place_for(const char *kind)
{
    if (strcmp(kind, "VIEW") == 0)
        return ANYWHERE;
    return strcmp(kind, "SEQUENCE") == 0 ? IN_CONDITION : BEFORE_BRACKET;
}

static bool list_probes(struct connection *connection)
{
    struct probes *probes = &connection->probes;
    MYSQL_RES *result = mysql_ask(connection, probes_query);
    for (MYSQL_ROW row; result && (row = mysql_fetch_row(result));) {
        struct arena *arena = &probes->by_name.arena;
        name_index_add(&probes->by_name, text_of_string(keep_text(arena, text_of_string(row[0]))),
                       probes->all.count);
        *(struct probe *)allocated(LIST_ADD(arena, probes->all)) =
            (struct probe){keep_text(arena, text_of_string(row[2])), place_for(row[1])};
    }
    mysql_free_result(result);
    return probes->are_listed = result;
}

static bool is_refused(struct connection *connection, const struct probe *probe)
{
    if (!mysql_run(connection, "START TRANSACTION READ ONLY"))
        return true;
    mysql_free_result(mysql_ask(connection, probe->sql));
    bool is_write = mysql_errno(connection->server) == ER_CANT_EXECUTE_IN_READ_ONLY_TRANSACTION;
    return !mysql_run(connection, "ROLLBACK") || is_write;
}

static bool may_write(struct connection *connection, plangate_text name, unsigned places)
{
    struct buffer lower = {0};
    for (size_t i = 0; i < name.size; i++)
        buffer_add_char(&lower, to_lower(name.data[i]));
    const struct named_item *item =
        name_index_find(&connection->probes.by_name, text_of_string(string_of(&lower)));
    buffer_free(&lower);
    for (; item; item = item->namesake) {
        const struct probe *probe = &connection->probes.all.items[item->position];
        if ((places & probe->place) && is_refused(connection, probe))
            return true;
    }
    return false;
}

bool mysql_find_writer(struct connection *connection, plangate_text sql, plangate_text *writer)
{
    struct sql_lexer lexer = {.dialect = &mysql_driver.sql};
    *writer = NO_TEXT;
    if (!connection->probes.are_listed && !list_probes(connection))
        return false;
    for (bool is_in_condition = false; sql.size && connection->probes.all.count && !writer->size;) {
        struct sql_token token = take_token(&lexer, &sql);
        plangate_text name = mysql_unquote(token.text);
        if (token.kind != SQL_NAME)
            continue;
        is_in_condition |=
            is_among_words(token.text, TEXT("where select join straight_join order"));
        bool is_called = text_starts_nocase(sql_skip_comments(lexer.dialect, sql), "(");
        if (may_write(connection, name,
                      ANYWHERE | (is_called ? BEFORE_BRACKET : 0) |
                          (is_in_condition ? IN_CONDITION : 0)))
            *writer = name;
    }
    return true;
}
