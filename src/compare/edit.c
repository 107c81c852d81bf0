/* Says how a statement's SQL was edited: what stands between the words that both share at the start
 * and at the end. */
#include "compare/changes.h"
#include "compare/predicates.h"

enum {
    MAX_QUOTED_BYTES = 60
};

struct words {
    LIST_OF(plangate_text) list;
    uint32_t start;
    uint32_t end;
};

static const char masked[] = "?";

/* A literal becomes `masked`. The words come from a masked copy, as only masking knows what to do
 * with a quote that is not closed. */
static bool split(struct words *words, const plangate_plan *plan, struct arena *arena)
{
    char *copy = ARENA_ARRAY(arena, char, plan->summary.statement.size);
    if (!copy)
        return false;
    plangate_text sql = {copy, plangate_plan_mask(plan, plan->summary.statement, copy, NULL)};
    struct sql_lexer lexer = {.dialect = &plan->engine->sql};
    while (sql.size) {
        struct sql_token token = sql_take(&lexer, &sql);
        if (token.kind == SQL_SPACE || text_is_nocase(token.text, ";"))
            continue;
        plangate_text *word = LIST_ADD(arena, words->list);
        if (!word)
            return false;
        *word = text_is_nocase(token.text, masked) ? text_of_string(masked) : token.text;
    }
    words->end = words->list.count;
    return true;
}

static bool needs_blank(plangate_text last, plangate_text next)
{
    if (last.data != masked && next.data != masked)
        return text_end(last) != next.data;
    return !text_is_nocase(last, "(") && !strchr("),:", next.data[0]);
}

static void quote(struct buffer *out, const struct words *words)
{
    size_t limit = out->size + MAX_QUOTED_BYTES;
    for (uint32_t i = words->start; i < words->end; i++) {
        plangate_text word = words->list.items[i];
        buffer_add(out, i > words->start && needs_blank(words->list.items[i - 1], word) ? " " : "");
        if (out->size + word.size > limit) {
            buffer_add(out, "…");
            return;
        }
        buffer_add_text(out, word);
    }
}

static bool both_have_words(const struct words *older, const struct words *newer)
{
    return older->start < older->end && newer->start < newer->end;
}

static bool starts_with_cast(const struct words *words)
{
    return words->start < words->end && text_is_nocase(words->list.items[words->start], ":");
}

static void skip_shared_start(struct words *older, struct words *newer)
{
    while (both_have_words(older, newer) &&
           text_equal_nocase(older->list.items[older->start], newer->list.items[newer->start])) {
        older->start++;
        newer->start++;
    }
}

static void add_edit(struct buffer *out, struct words *older, struct words *newer)
{
    skip_shared_start(older, newer);
    while (both_have_words(older, newer) && text_equal_nocase(older->list.items[older->end - 1],
                                                              newer->list.items[newer->end - 1])) {
        older->end--;
        newer->end--;
    }
    /* A cast means nothing without its operand. */
    if (older->start && newer->start && (starts_with_cast(older) || starts_with_cast(newer))) {
        older->start--;
        newer->start--;
    }
    if (both_have_words(older, newer)) {
        buffer_add(out, "SQL: ");
        quote(out, older);
        buffer_add(out, " → ");
        quote(out, newer);
    } else if (older->start < older->end || newer->start < newer->end) {
        buffer_add(out, older->start < older->end ? "SQL lost " : "SQL gained ");
        quote(out, older->start < older->end ? older : newer);
    }
}

/* The position of the outermost FROM; the count of words if there is none. */
static uint32_t find_from(const struct words *words)
{
    uint32_t i = 0;
    for (int depth = 0; i < words->end && (depth || !text_is_nocase(words->list.items[i], "from"));
         i++)
        depth +=
            text_is_nocase(words->list.items[i], "(") - text_is_nocase(words->list.items[i], ")");
    return i;
}

/* What follows FROM shapes the plan, so an edit there must not hide behind one of the columns. */
static void skip_columns(struct words *older, struct words *newer)
{
    struct words tails[] = {*older, *newer};
    tails[0].start = find_from(older);
    tails[1].start = find_from(newer);
    if (!both_have_words(&tails[0], &tails[1]))
        return;
    skip_shared_start(&tails[0], &tails[1]);
    if (tails[0].start < tails[0].end || tails[1].start < tails[1].end) {
        *older = tails[0];
        *newer = tails[1];
    }
}

void describe_edit(struct diff *diff, const plangate_plan *before, const plangate_plan *after)
{
    plangate_text was = before->summary.statement;
    plangate_text now = after->summary.statement;
    if (!was.size || !now.size || text_equal(was, now))
        return;
    struct arena arena = {0};
    struct words older = {0};
    struct words newer = {0};
    if (split(&older, before, &arena) && split(&newer, after, &arena)) {
        skip_columns(&older, &newer);
        add_edit(&diff->words, &older, &newer);
        /* Other literals are worth a word only where the plan offers no better cause. */
        if (!diff->words.size && !diff->changes.count &&
            literals_key(before) != literals_key(after))
            buffer_add(&diff->words, "SQL has other literals");
        diff->view.sql_change = diff->words.size || diff->words.failed ? keep_words(diff) : NULL;
    } else {
        diff->failed = true;
    }
    arena_free(&arena);
}
