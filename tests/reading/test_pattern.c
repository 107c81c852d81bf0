#include "../unit/support.h"

#include "base/pattern.h"

/* `rest` is NULL where the text does not match. */
static const struct pattern_case {
    const char *name, *pattern, *text, *rest;
} cases[] = {
    {"letter case", "Time: ", "TIME: 3", "3"},
    {"too short", "Time: ", "Tim", NULL},
    {"digits", "(%d rows)", "(120 rows) x", " x"},
    {"no digits", "(%d rows)", "( rows)", NULL},
    {"one digit", "%9%9:", "123:", NULL},
    {"blanks at the end", "#%b", "#", ""},
    {"no blanks", "#%b", "#011", NULL},
    {"a word", "%w%b|", "db-1.x  | a", " a"},
    {"a word does not start with a dash", "%w", "-a", NULL},
    {"one of", "%[#>]", ">>", ">"},
    {"any number of", "a%{*!}b", "ab", ""},
    {"the end", "a%$", "ab", NULL},
    {"a wildcard goes past a false start", "psql:%*:%d: ", "psql:C:/a b.sql:7: x", "x"},
    {"a wildcard without blanks", "%s=# ", "a=b=# x", "x"},
    {"that stops at a blank", "%s=# ", "a b=# x", NULL},
    {"empty text", "%{ }", "", ""},
};

static void takes_what_matches(void **state)
{
    const struct pattern_case *c = *state;
    plangate_text text = text_of_string(c->text);
    assert_int_equal(pattern_take(&text, c->pattern), c->rest != NULL);
    assert_true(text_equal(text, text_of_string(c->rest ? c->rest : c->text)));
}

int main(void)
{
    return RUN_TABLE(cases, takes_what_matches);
}
