#include "sql/comments.h"

#include "base/pattern.h"

enum {
    MAX_NAME_BYTES = 200
};

plangate_text sql_comment_value(const struct sql_dialect *dialect, plangate_text sql,
                                const char *label)
{
    struct sql_lexer lexer = {.dialect = dialect};
    while (text_has(sql, ':')) {
        struct sql_token token;
        do
            token = sql_take(&lexer, &sql);
        while (token.kind != SQL_COMMENT && sql.size);
        plangate_text text = token.text;
        if (token.kind == SQL_COMMENT && pattern_take(&text, "%{-/*# }") &&
            pattern_take(&text, label) && pattern_take(&text, ":")) {
            text_take_end_nocase(&text, "*/");
            return text_trim(text);
        }
    }
    return (plangate_text){NULL, 0};
}

plangate_text sql_comment_name(const struct sql_dialect *dialect, plangate_text sql)
{
    plangate_text name = text_head(sql_comment_value(dialect, sql, "name"), MAX_NAME_BYTES);
    size_t size = 0;
    while (size < name.size && (is_name_char(name.data[size]) || strchr("-./", name.data[size])))
        size++;
    return text_head(name, size);
}
