/* The SQL tokenizer in each way of quoting, masking, and `capture`'s parameters, masks and
 * settings. */
#include "target.h"

#include "capture/parameters.h"
#include "capture/postgresql.h"
#include "capture/settings.h"
#include "sql/comments.h"

static void require_same_end(const struct sql_dialect *dialect, plangate_text sql)
{
    struct sql_lexer lexer = {.dialect = dialect};
    plangate_text rest = sql;
    while (rest.size) {
        struct sql_token token = sql_take(&lexer, &rest);
        REQUIRE(token.text.size);
        if (token.kind == SQL_SYMBOL && token.text.data[0] == ';')
            break;
    }
    sql_take_statement(dialect, &sql);
    REQUIRE(sql.size == rest.size);
}

static void follow_settings(const struct sql_dialect *dialect, plangate_text script)
{
    static const char *const every_name[] = {"*", NULL};
    struct name_index pool = {0};
    struct session_state session = {.dialect = dialect, .wanted = every_name, .pool = &pool};
    while (script.size) {
        plangate_text sql = sql_take_statement(dialect, &script);
        settings_follow(&session, sql);
        settings_follow_calls(&session, sql, text_of_string("$1 = 'a', $2 = NULL"));
        REQUIRE(session.settings.count <= MAX_SETTINGS);
    }
    name_index_free(&pool);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    static const struct sql_dialect with_backslashes = {
        .has_hash_comments = true, .escapes_always = true, .has_double_strings = true};
    const struct sql_dialect *dialects[] = {&sql_any_dialect, &with_backslashes};
    plangate_text sql = {data, size};
    struct buffer out = {0};
    for (size_t i = 0; i < COUNT_OF(dialects); i++) {
        uint32_t unbound;
        char *masked = allocated(malloc(size + 1));
        require_same_end(dialects[i], sql);
        follow_settings(dialects[i], sql);
        REQUIRE(sql_mask(dialects[i], sql, masked, NULL) <= size);
        free(masked);
        touch(sql_comment_name(dialects[i], sql));
        touch(bind_parameters(dialects[i], sql, sql_comment_value(dialects[i], sql, "params"), &out,
                              &unbound));
    }
    postgresql_mask_plan(sql, &out);
    buffer_free(&out);
    return 0;
}
