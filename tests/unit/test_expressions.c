/* The grammar of expressions, and what is made of a predicate. */
#include "support.h"

#include "plan/predicates.h"

/* A tree is written in postorder: each term's name, and its size if it has operands. */
static const struct tree_case {
    const char *name;
    const char *text;
    const char *tree; /* NULL if it is not understood. */
} trees[] = {
    {"qualified", "(s.t.a = \"B c\".\"d.e\")", "s.t:a \"B c\":\"d.e\" =/3"},
    {"precedence", "a + 1 * 2 < 3 OR NOT b AND c", "a 1 2 */3 +/5 3 </7 b NOT/2 c AND/4 OR/12"},
    {"keyword at the start of a name", "(NOT inactive)", "inactive NOT/2"},
    {"casts", "(a)::character varying(9)[]::s.t", "a character varying(9)[]/2 s.t/3"},
    {"zone", "'x'::timestamp(3) with time zone", "'x' timestamp(3) with time zone/2"},
    {"interval", "a + '1'::interval day to second(2)", "a '1' interval day to second(2)/2 +/4"},
    {"standard cast", "CAST(a AS DECIMAL(9, 2))", "a DECIMAL(9, 2)/2"},
    {"quotes", "f(E'it\\'s', $x$a, b$x$, '')", "E'it\\'s' $x$a, b$x$ '' f/4"},
    {"extract", "EXTRACT(month FROM t.day)", "t:day EXTRACT/2"},
    {"keywords in a call", "TRIM(BOTH FROM a)", "a TRIM/2"},
    {"aggregate", "PARTIAL count(*) FILTER (WHERE a)", "count a /3"},
    {"window", "rank() OVER (?)", "rank ? OVER/3"},
    {"case", "CASE a WHEN 1 THEN b ELSE NULL END", "a 1 b NULL CASE/5"},
    {"constants", "a = ANY (ARRAY[1, 2, 3, b])", "a 1 b /3 ANY/4 =/6"},
    {"between", "a BETWEEN 1 AND 2 AND b IN (3, c)", "a 1 2 BETWEEN/4 b 3 c /3 IN/5 AND/10"},
    {"subplans", "((hashed SubPlan 10) OR (InitPlan 1).col1)",
     "hashed:SubPlan 10 InitPlan 1 col1/2 OR/4"},
    {"parameters", "f($1, :name, ?, CURRENT_DATE)", "$1 :name ? CURRENT_DATE f/5"},
    {"operators", "((a ->> 'k') ? b[1:2])", "a 'k' ->>/3 b 1 2 /4 ?/8"},
    {"list", "a DESC NULLS LAST, f(b, c)", "a DESC NULLS LAST/2; b c f/3"},
    {"long name", "a_name_that_is_longer_than_a_match /* . */ < 1.5e-3",
     "a_name_that_is_longer_than_a_match 1.5e-3 </3"},
    {"open bracket", "(a = 1", NULL},
    {"open quote", "a = 'b", NULL},
    {"prose", "so many words", NULL},
};

static void write_tree(struct buffer *out, const struct term *top)
{
    for (const struct term *term = first_part(top); term <= top; term++) {
        buffer_printf(out, "%s%.*s%s%.*s", out->size ? " " : "", TEXT_ARGS(term->qualifier),
                      term->qualifier.size ? ":" : "", TEXT_ARGS(term->name));
        if (term->size > 1)
            buffer_printf(out, "/%u", term->size);
    }
}

static void gives_its_tree(void **state)
{
    const struct tree_case *row = *state;
    struct expression expression;
    struct buffer out = {0};
    for (plangate_text rest = text_of_string(row->text); rest.size;) {
        const struct term *top = expression_take(&expression, &sql_any_dialect, &rest);
        assert_int_equal(top != NULL, row->tree != NULL);
        buffer_add(&out, out.size ? ";" : "");
        if (top)
            write_tree(&out, top);
    }
    assert_string_equal(buffer_string(&out), row->tree ? row->tree : "");
    buffer_free(&out);
}

static const struct size_case {
    const char *name;
    const char *start, *repeated, *end;
    bool is_understood;
} sizes[] = {
    {"long literal", "a = '", "x", "'", true},
    {"many constants", "a IN (", "'x'::text, ", "1)", true},
    {"many parameters", "a IN (", "$1, ", "$2)", true},
    {"many terms", "", "a OR ", "b", false},
    {"deep brackets", "", "(", "a", false},
};

static void has_limits(void **state)
{
    const struct size_case *row = *state;
    struct buffer text = {0};
    buffer_add(&text, row->start);
    for (int i = 0; i < 10000; i++)
        buffer_add(&text, row->repeated);
    buffer_add(&text, row->end);
    struct expression expression;
    plangate_text rest = buffer_text(&text);
    assert_int_equal(expression_take(&expression, &sql_any_dialect, &rest) != NULL,
                     row->is_understood);
    buffer_free(&text);
}

static const struct predicate_case {
    const char *filter;
    enum predicate_form form;
    const char *column;
    const char *wrapper;
} predicates[] = {
    {"(5 = a)", FORM_EQUALITY, "a", ""},
    {"(o.b = t.a)", FORM_EQUALITY, "a", ""},
    {"((a)::text = 'x'::text)", FORM_EQUALITY, "a", ""},
    {"((a)::text = '42'::text)", FORM_EQUALITY, "a", "text"},
    {"((lower(a))::text >= $1)", FORM_RANGE, "a", "lower"},
    {"(a = b)", FORM_OTHER, "a", ""},
    {"(a <> 1)", FORM_OTHER, "a", ""},
    {"(a <> ALL ('{1}'::integer[]))", FORM_OTHER, "a", ""},
    {"((a = 1) OR (a IS NULL))", FORM_LIST, "a", ""},
    {"((a = 1) OR (b = 1))", FORM_DISJUNCTION, "a", ""},
    {"(a ~~ 'x%'::text)", FORM_PREFIX, "a", ""},
    {"(a ~~* 'x%'::text)", FORM_PATTERN, "a", ""},
    {"(a ~~ (('%'::text || $1) || '%'::text))", FORM_WILDCARD, "a", ""},
    {"(a !~~ '%x'::text)", FORM_OTHER, "a", ""},
    {"(NOT (ANY (a = (hashed SubPlan 1).col1)))", FORM_NOT_IN, "a", ""},
    {"(a = {", FORM_UNKNOWN, "", ""},
};

static void has_its_form(void **state)
{
    const struct predicate_case *row = *state;
    char text[256];
    (void)snprintf(text, sizeof text,
                   "Seq Scan on t  (cost=0.00..1.00 rows=1 width=4)\n  Filter: %s\n", row->filter);
    plangate_plan *plan = plan_of(text);
    const plangate_operator *scan = plangate_plan_operator(plan, 0);
    struct predicates list = {0};
    add_predicates(&list, plan, scan, CLAUSE_CONDITIONS, scan);
    assert_int_equal(list.count, 1);
    assert_int_equal(list.items[0].form, row->form);
    assert_text(list.items[0].column, row->column);
    assert_text(list.items[0].wrapper, row->wrapper);
    plangate_plan_free(plan);
}

int main(void)
{
    return RUN_TABLE(trees, gives_its_tree) + RUN_TABLE(sizes, has_limits) +
           RUN_TABLE(predicates, has_its_form);
}
