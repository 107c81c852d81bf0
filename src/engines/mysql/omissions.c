/* A whole tree may lack subqueries that compute values: those of an UPDATE's SET, of ON DUPLICATE
 * KEY UPDATE, and in some releases those of an INSERT ... SELECT or inside an aggregate. The
 * optimizer removes only the subqueries of conditions, so the statement shows the loss. */
#include "base/name_table.h"
#include "engines/aliases.h"
#include "engines/mysql/reader.h"

enum {
    MAX_BRACKETS = 64 /* What is nested deeper is not counted. */
};

enum part {
    AMONG_TABLES, /* Or before any clause. */
    AMONG_VALUES,
    ELSEWHERE, /* In a condition, or a common table expression, which may go unused. */
};

struct bracket {
    enum part part;
    bool is_query; /* So its words start clauses, as those of EXTRACT(... FROM ...) do not. */
};

static enum part part_after(enum part part, plangate_text before, plangate_text word)
{
    static const struct clause {
        struct name word;
        enum part part;
    } rows[] = {
        {NAME("except"), AMONG_TABLES},    {NAME("from"), AMONG_TABLES},
        {NAME("group"), ELSEWHERE},        {NAME("having"), ELSEWHERE},
        {NAME("intersect"), AMONG_TABLES}, {NAME("join"), AMONG_TABLES},
        {NAME("on"), ELSEWHERE},           {NAME("order"), ELSEWHERE},
        {NAME("select"), AMONG_VALUES},    {NAME("set"), AMONG_VALUES},
        {NAME("union"), AMONG_TABLES},     {NAME("where"), ELSEWHERE},
        {NAME("window"), ELSEWHERE},       {NAME("with"), ELSEWHERE},
    };
    static const struct name_table clauses = NAME_TABLE(rows);
    if (word.size < 2 || text_is_nocase(before, ".") || text_is_nocase(before, "@"))
        return part;
    if (text_is_nocase(word, "update"))
        return text_is_nocase(before, "key") ? AMONG_VALUES : AMONG_TABLES;
    if (part == AMONG_TABLES && (text_is_nocase(word, "values") || text_is_nocase(word, "value")))
        return AMONG_VALUES;
    const struct clause *clause = name_table_find(&clauses, word);
    return clause ? clause->part : part;
}

/* Those inside other subqueries are left out. */
static uint32_t count_stated(plangate_text sql)
{
    struct bracket open[MAX_BRACKETS];
    struct bracket *inner = open;
    *inner = (struct bracket){AMONG_TABLES, true};
    uint32_t count = 0;
    plangate_text before = NO_TEXT;
    for (plangate_text word; (word = take_word_of_sql(&mysql_engine.sql, &sql).text).size;
         before = word) {
        bool starts_query =
            text_is_nocase(before, "(") && is_among_words(word, TEXT("select with"));
        if (starts_query && inner > open && inner->part != AMONG_TABLES) {
            count += mysql_skip_bracket(&sql) && inner->part == AMONG_VALUES;
            inner--;
        } else if (text_is_nocase(word, "(") && inner == &open[MAX_BRACKETS - 1]) {
            mysql_skip_bracket(&sql);
            word = TEXT(")");
        } else if (text_is_nocase(word, "(")) {
            inner[1] = (struct bracket){inner->part, false};
            inner++;
        } else if (text_is_nocase(word, ")")) {
            inner -= inner > open;
        } else if ((inner->is_query |= starts_query)) {
            inner->part = part_after(inner->part, before, word);
        }
    }
    return count;
}

static uint32_t count_shown(const plangate_plan *plan)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan->summary.operator_count;) {
        const struct node *node = plan->nodes[i];
        if (text_starts_nocase(node->op.name, "zero rows"))
            return UINT32_MAX; /* It stands for any subqueries, which then never run. */
        const plangate_token *heading =
            is_subplan(node) ? plangate_operator_token(&node->op, "heading") : NULL;
        count += heading && !text_contains_nocase(heading->value, "in condition");
        i = is_subplan(node) ? node->op.end : i + 1;
    }
    return count;
}

void mysql_mark_incomplete(plangate_plan *plan, const char *remark, const char *remedy)
{
    plan_mark_incomplete(plan, remark, remedy);
    plan->cost_quality = PLANGATE_AT_LEAST;
}

void mysql_note_omissions(plangate_plan *plan)
{
    plangate_text sql = plan->summary.statement;
    if (!text_contains_nocase(text_drop(sql, text_span_any(sql, "(")), "select") ||
        count_shown(plan) >= count_stated(sql))
        return;
    mysql_mark_incomplete(
        plan,
        "the statement has a subquery that the plan leaves out, so the estimates are lower bounds",
        "to see all subqueries, dump the plan with FORMAT=TRADITIONAL");
}
