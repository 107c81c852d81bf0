/* Says how a statement's SQL was edited: what stands between the words that both share at the start
 * and at the end. */
#include "compare/changes.h"

enum {
    MAX_QUOTED_BYTES = 60
};

struct words {
    LIST_OF(plangate_text) list;
    uint32_t start;
    uint32_t end;
};

static const char masked[] = "?";

/* A literal becomes `masked`. */
static bool split(struct words *words, const plangate_plan *plan, struct arena *arena)
{
    struct sql_lexer lexer = {.dialect = &plan->engine->sql};
    for (plangate_text sql = plan->summary.statement; sql.size;) {
        struct sql_token token = sql_take(&lexer, &sql);
        if (token.kind == SQL_SPACE || token.kind == SQL_COMMENT || text_is_nocase(token.text, ";"))
            continue;
        plangate_text *word = LIST_ADD(arena, words->list);
        if (!word)
            return false;
        *word = token.kind == SQL_LITERAL ? text_of_string(masked) : token.text;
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

static bool both_have_words(const struct words *old, const struct words *new)
{
    return old->start < old->end && new->start < new->end;
}

static bool starts_with_cast(const struct words *words)
{
    return words->start < words->end && text_is_nocase(words->list.items[words->start], ":");
}

static void add_edit(struct buffer *out, struct words *old, struct words *new)
{
    while (both_have_words(old, new) &&
           text_equal_nocase(old->list.items[old->start], new->list.items[new->start]))
        old->start = ++new->start;
    while (both_have_words(old, new) &&
           text_equal_nocase(old->list.items[old->end - 1], new->list.items[new->end - 1])) {
        old->end--;
        new->end--;
    }
    /* A cast means nothing without its operand. */
    if (old->start && (starts_with_cast(old) || starts_with_cast(new)))
        old->start = --new->start;
    if (both_have_words(old, new)) {
        buffer_add(out, "SQL: ");
        quote(out, old);
        buffer_add(out, " → ");
        quote(out, new);
    } else if (old->start < old->end || new->start < new->end) {
        buffer_add(out, old->start < old->end ? "SQL lost " : "SQL gained ");
        quote(out, old->start < old->end ? old : new);
    } else {
        buffer_add(out, "SQL differs only in literals, comments or layout");
    }
}

void describe_edit(struct diff *diff, const plangate_plan *before, const plangate_plan *after)
{
    plangate_text was = before->summary.statement;
    plangate_text now = after->summary.statement;
    if (!was.size || !now.size || text_equal(was, now))
        return;
    struct arena arena = {0};
    struct words old = {0};
    struct words new = {0};
    if (split(&old, before, &arena) && split(&new, after, &arena)) {
        add_edit(&diff->words, &old, &new);
        diff->view.sql_change = keep_words(diff);
    } else {
        diff->failed = true;
    }
    arena_free(&arena);
}
