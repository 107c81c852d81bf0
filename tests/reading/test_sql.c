#include "../unit/support.h"

#include "base/buffer.h"
#include "sql/tokens.h"

static const struct sql_dialect standard = {0};
static const struct sql_dialect with_backslashes = {
    .has_hash_comments = true, .escapes_always = true, .has_double_strings = true};

/* `kept` is the text without its comments, and with a ? for each literal. */
static const struct token_case {
    const char *name;
    const struct sql_dialect *dialect;
    const char *sql, *kept;
} cases[] = {
    {"doubled quotes", &standard, "a='it''s\n;' b", "a=? b"},
    {"a backslash is plain", &standard, "'C:\\' b", "? b"},
    {"a quoted name", &standard, "\"it's \"\"a\"\"\" 1", "\"it's \"\"a\"\"\" ?"},
    {"flat comments", &standard, "a/* /* */b", "ab"},
    {"nested comments", &sql_any_dialect, "a/* /* x */\n it's */b", "ab"},
    {"an escape string", &sql_any_dialect, "E'a\\'\nb' c", "? c"},
    {"dollar quotes", &sql_any_dialect, "$a$ ' $$\n$b$ $a$ $1", "? $1"},
    {"no dollar quotes", &standard, "$a$ 'x'", "$a$ ?"},
    {"q with brackets", &sql_any_dialect, "q'[it's\n]]' a", "? a"},
    {"nq with a sign", &sql_any_dialect, "NQ'!it's!' a", "? a"},
    {"backslashes everywhere", &with_backslashes, "'a\\'b' \"c\\\"\nd\" e", "? ? e"},
    {"backticks and hashes", &with_backslashes, "`it's` 1 # it's\nb", "`it's` ? \nb"},
    {"numbers", &standard, "t1.c2>-1.5e+3", "t1.c2>-?"},
};

static void add_tokens(struct sql_lexer *lexer, plangate_text sql, struct buffer *kept)
{
    while (sql.size) {
        bool goes_on = lexer->open;
        struct sql_token token = sql_take(lexer, &sql);
        if (token.kind == SQL_LITERAL)
            buffer_add(kept, goes_on ? "" : "?");
        else if (token.kind != SQL_COMMENT)
            buffer_add_text(kept, token.text);
    }
}

static void tells_literals_whole_or_by_lines(void **state)
{
    const struct token_case *c = *state;
    plangate_text sql = text_of_string(c->sql);
    for (size_t split = 0; split < 2; split++) {
        struct sql_lexer lexer = {.dialect = c->dialect};
        struct buffer kept = {0};
        size_t first = split ? text_span(sql, '\n') : sql.size;
        add_tokens(&lexer, text_head(sql, first), &kept);
        add_tokens(&lexer, text_after(sql, first), &kept);
        assert_string_equal(buffer_string(&kept), c->kept);
        assert_int_equal(lexer.open, SQL_SPACE);
        buffer_free(&kept);
    }
}

int main(void)
{
    return RUN_TABLE(cases, tells_literals_whole_or_by_lines);
}
