#include "findings/windows.h"

#include "plan/predicates.h"

/* What a window function needs for each row. */
enum reach {
    REACH_FRAME,
    REACH_NEIGHBOURS,
    REACH_PARTITION,
};

static enum reach reach_of(plangate_text function)
{
    static const struct {
        char name[13];
        enum reach reach;
    } functions[] = {
        {"row_number", REACH_NEIGHBOURS}, {"rank", REACH_NEIGHBOURS},
        {"dense_rank", REACH_NEIGHBOURS}, {"lag", REACH_NEIGHBOURS},
        {"lead", REACH_NEIGHBOURS},       {"first_value", REACH_NEIGHBOURS},
        {"ntile", REACH_PARTITION},       {"percent_rank", REACH_PARTITION},
        {"cume_dist", REACH_PARTITION},
    };
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (text_is_nocase(function, functions[i].name))
            return functions[i].reach;
    return REACH_FRAME;
}

static plangate_text take_word(struct sql_lexer *lexer, plangate_text *sql)
{
    while (sql->size) {
        struct sql_token token = sql_take(lexer, sql);
        if (token.kind != SQL_SPACE && token.kind != SQL_COMMENT)
            return token.text;
    }
    return NO_TEXT;
}

/* Takes a window's definition, from after its opening bracket. Partitions may be of any size, and a
 * definition that starts with a name may inherit some. */
static bool needs_all_rows(struct sql_lexer *lexer, plangate_text *sql, enum reach reach)
{
    plangate_text word = take_word(lexer, sql);
    if (text_is_nocase(word, ")"))
        return reach != REACH_NEIGHBOURS;
    if (!text_is_nocase(word, "order") && !text_is_nocase(word, "rows") &&
        !text_is_nocase(word, "range"))
        return false;
    bool is_endless = false;
    for (int depth = 1; depth && sql->size;) {
        plangate_text next = take_word(lexer, sql);
        depth += text_is_nocase(next, "(") - text_is_nocase(next, ")");
        is_endless |= text_is_nocase(word, "unbounded") && text_is_nocase(next, "following");
        word = next;
    }
    return reach == REACH_PARTITION || (reach == REACH_FRAME && is_endless);
}

bool defeats_limit(const plangate_plan *plan, const struct node *node)
{
    if (!(node->op.traits & PLANGATE_WINDOW) || node->op.end == node->position + 1 ||
        !(plan->nodes[node->position + 1]->share < 1))
        return false;
    struct sql_lexer lexer = {.dialect = &plan->engine->sql};
    enum reach reach = REACH_FRAME;
    plangate_text last = NO_TEXT;
    for (plangate_text sql = searchable_statement(plan); sql.size;) {
        plangate_text word = take_word(&lexer, &sql);
        bool opens = text_is_nocase(word, "(");
        if (text_is_nocase(last, "over")) {
            if (opens && needs_all_rows(&lexer, &sql, reach))
                return true;
            reach = REACH_FRAME;
        } else if (opens && reach == REACH_FRAME) {
            reach = reach_of(last);
        }
        last = word;
    }
    return false;
}
