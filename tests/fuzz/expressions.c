/* An expression by itself, and then at each place in a plan where one is read. */
#include "target.h"

#include "base/buffer.h"
#include "sql/expression.h"

static void require_tree(const struct term *top, const struct expression *expression,
                         plangate_text text)
{
    REQUIRE(first_part(top) == expression->terms);
    for (const struct term *term = expression->terms; term <= top; term++) {
        REQUIRE(first_part(term) >= expression->terms);
        REQUIRE(term->text.data >= text.data && text_end(term->text) <= text_end(text));
        bool needs_operand = term->kind == TERM_CAST || term->kind >= TERM_OPERATION;
        REQUIRE(!needs_operand || term->kind == TERM_OTHER || last_operand(term));
    }
}

static void require_fixes(const plangate_plan *plan)
{
    char fix[PLANGATE_FIX_SIZE];
    for (plangate_finding finding = {0}; plangate_plan_next_finding(plan, &finding);) {
        REQUIRE(!strpbrk(finding.message, "\n\033"));
        plangate_finding_fix(plan, &finding, true, fix);
        REQUIRE(!strpbrk(fix, "\n\033"));
    }
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    plangate_text text = {data, size};
    struct expression expression;
    for (plangate_text rest = text; rest.size;) {
        const struct term *top = expression_take(&expression, &sql_any_dialect, &rest);
        if (top)
            require_tree(top, &expression, text);
    }
    while (text.size) {
        plangate_text line = text_take_until(&text, '\n');
        struct buffer dump = {0};
        buffer_printf(&dump,
                      "Limit  (cost=9000.00..9000.01 rows=1 width=4)\n"
                      "  ->  Sort  (cost=9000.00..9001.00 rows=20000 width=4)\n"
                      "        Sort Key: %.*s\n"
                      "        ->  Seq Scan on o  (cost=0.00..8000.00 rows=20000 width=4)\n"
                      "              Filter: %.*s\n"
                      "              SubPlan 1\n"
                      "                ->  Seq Scan on t  (cost=0.00..900.00 rows=1 width=4)\n"
                      "                      Filter: %.*s\n",
                      TEXT_ARGS(line), TEXT_ARGS(line), TEXT_ARGS(line));
        plangate_plan *plan;
        plangate_error error;
        if (plangate_plan_read(dump.data, dump.size, &plan, &error) == PLANGATE_OK)
            require_fixes(plan);
        plangate_plan_free(plan);
        buffer_free(&dump);
    }
    return 0;
}
