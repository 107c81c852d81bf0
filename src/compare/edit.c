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

static int depth_change(plangate_text word)
{
    return text_is_nocase(word, "(") - text_is_nocase(word, ")");
}

static bool is_operator(plangate_text word)
{
    static const char words[][8] = {"between", "ilike", "in", "is", "like", "limit", "offset"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_is_nocase(word, words[i]))
            return true;
    return word.size == 1 && strchr("=<>!~@&|+-/%:.", word.data[0]);
}

static bool lacks_start(const struct words *words)
{
    if (words->start == words->end)
        return false;
    int depth = 0;
    for (uint32_t i = words->start; i < words->end && depth >= 0; i++)
        depth += depth_change(words->list.items[i]);
    plangate_text first = words->list.items[words->start];
    bool is_clause = text_is_nocase(first, "limit") || text_is_nocase(first, "offset");
    return depth < 0 || (is_operator(first) && !is_clause) ||
           is_operator(words->list.items[words->start - 1]) ||
           (depth_change(first) > 0 && !is_keyword(words->list.items[words->start - 1]) &&
            !text_is_nocase(words->list.items[words->start - 1], ","));
}

static bool lacks_end(const struct words *words)
{
    if (words->start == words->end)
        return false;
    int depth = 0;
    for (uint32_t i = words->end; i > words->start && depth <= 0; i--)
        depth += depth_change(words->list.items[i - 1]);
    return depth > 0 || is_operator(words->list.items[words->end - 1]) ||
           text_is_nocase(words->list.items[words->end], ".");
}

/* An operator means nothing without its operands, nor a bracket without its partner. The words
 * around an edit are the same on both sides. */
static void widen(struct words *older, struct words *newer)
{
    const int most = 12;
    for (int i = 0;
         i < most && older->start && newer->start && (lacks_start(older) || lacks_start(newer));
         i++) {
        older->start--;
        newer->start--;
    }
    for (int i = 0; i < most && older->end < older->list.count && newer->end < newer->list.count &&
                    (lacks_end(older) || lacks_end(newer));
         i++) {
        older->end++;
        newer->end++;
    }
}

static void trim_commas(struct words *words)
{
    words->start +=
        words->start + 1 < words->end && text_is_nocase(words->list.items[words->start], ",");
    words->end -=
        words->start + 1 < words->end && text_is_nocase(words->list.items[words->end - 1], ",");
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
    widen(older, newer);
    trim_commas(older);
    trim_commas(newer);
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
        depth += depth_change(words->list.items[i]);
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
