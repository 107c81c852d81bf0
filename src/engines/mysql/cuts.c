/* A tree or a table without a box has no mark at its end. Where the input ends with it, the
 * statement may show that a part is missing. Only parts that no optimizer removes are counted. */
#include "engines/aliases.h"
#include "engines/mysql/reader.h"

enum sql_clause {
    IN_OTHER_CLAUSE,
    IN_SELECT_LIST,
    IN_TABLE_LIST,
};

/* Of the outermost query blocks. */
struct statement_parts {
    uint32_t tables; /* Before any outer join, whose inner side may be removed. */
    uint32_t set_operations;
    uint32_t subqueries; /* In the select list, with a table. */
};

static enum sql_clause count_outer_word(struct statement_parts *parts, enum sql_clause clause,
                                        plangate_text word)
{
    if (is_among_words(word, TEXT("union intersect except"))) {
        parts->set_operations++;
        return IN_OTHER_CLAUSE;
    }
    if (text_is_nocase(word, "select"))
        return IN_SELECT_LIST;
    if (clause == IN_SELECT_LIST ? text_is_nocase(word, "from")
                                 : clause && is_among_words(word, TEXT(", join straight_join"))) {
        parts->tables++;
        return IN_TABLE_LIST;
    }
    if (clause != IN_TABLE_LIST)
        return clause;
    parts->tables = text_is_nocase(word, "right") ? 0 : parts->tables;
    return table_list_edge(word) || is_among_words(word, TEXT("left right for returning"))
               ? IN_OTHER_CLAUSE
               : clause;
}

static struct statement_parts count_parts(plangate_text sql)
{
    struct statement_parts parts = {0};
    enum sql_clause clause = IN_OTHER_CLAUSE;
    int depth = 0;
    bool is_in_item = false; /* A bracket is a whole item of the select list, and no operand. */
    bool awaits_table = false;
    plangate_text before = NO_TEXT;
    for (plangate_text word; (word = take_word_of_sql(&mysql_engine.sql, &sql).text).size;
         before = word) {
        if (text_is_nocase(before, ".") || text_is_nocase(before, "@"))
            continue;
        if (!depth) {
            is_in_item = clause == IN_SELECT_LIST && is_among_words(before, TEXT(", select"));
            awaits_table = false;
            clause = count_outer_word(&parts, clause, word);
        } else if (depth == 1 && is_in_item && text_is_nocase(before, "(")) {
            awaits_table = text_is_nocase(word, "select");
        } else if (depth == 1 && awaits_table && text_is_nocase(before, "from")) {
            parts.subqueries += !text_is_nocase(word, "dual");
            awaits_table = false;
        }
        depth += text_is_nocase(word, "(") - text_is_nocase(word, ")");
    }
    return parts;
}

static bool fail_on_missing(struct builder *builder, const char *part)
{
    return build_fail(builder, (struct place){.line = builder->piece->line_count - 1},
                      "incomplete plan: it ends before %s of its statement" DUMP_AGAIN, part);
}

bool mysql_check_table_end(struct builder *builder, uint32_t rows)
{
    if (builder->piece->origin.is_closed)
        return true;
    struct statement_parts parts = count_parts(builder->plan->summary.statement);
    return rows >= parts.tables + parts.subqueries || fail_on_missing(builder, "the last table");
}

/* With a temporary table or a write, a subquery may be missing from a whole tree: see
 * omissions.c. */
static bool hides_select_list(const plangate_operator *op)
{
    return op->kind == PLANGATE_KIND_MATERIALIZE || op->kind == PLANGATE_KIND_VALUES ||
           op->kind == PLANGATE_KIND_UNKNOWN || is_write(op->kind) ||
           (op->traits & PLANGATE_WINDOW) || text_ends_nocase(op->name, "temporary table") ||
           text_is_nocase(op->name, "stream results");
}

bool mysql_check_tree_end(struct builder *builder)
{
    if (builder->piece->origin.is_closed)
        return true;
    struct statement_parts parts = count_parts(builder->plan->summary.statement);
    struct statement_parts shown = {0};
    for (uint32_t i = 0; i < builder->nodes.count; i++) {
        const struct node *node = builder->nodes.items[i];
        uint32_t inputs = mysql_facts_of(node)->inputs;
        shown.set_operations += node->op.kind == PLANGATE_KIND_UNION && inputs ? inputs - 1 : 0;
        shown.subqueries += is_subplan(node);
        parts.subqueries = hides_select_list(&node->op) ? 0 : parts.subqueries;
    }
    if (shown.set_operations && shown.set_operations < parts.set_operations)
        return fail_on_missing(builder, "the last branch");
    return shown.subqueries >= parts.subqueries || fail_on_missing(builder, "the last subquery");
}
