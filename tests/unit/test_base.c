/* Numbers, name tables, literals and statement keys. */
#include "engines/postgresql/reader.h"
#include "support.h"

#include "base/number.h"
#include "engines/db2/reader.h"
#include "engines/neoview/columns.h"
#include "engines/neoview/reader.h"
#include "sql/tokens.h"

static const struct number_case {
    const char *text;
    double value;
} numbers[] = {
    {"0", 0},
    {"1,687,500", 1687500},
    {"28.8", 28.8},
    {"1.68E+006", 1.68e6},
    {"5.411E-007", 5.411e-7},
    {"2.8804e+06", 2880400},
    {"-1", -1},
    {".5", 0.5},
    {"1e32", 1e32},
    {"123456789012345678901234", 1.23456789012345678e23},
    {"1,234,567,890,123,456,789,012.5", 1.234567890123456789e21},
    {"0.0000000000000000000000025", 2.5e-24},
    {"", NAN},
    {",123", NAN},
    {"###", NAN},
    {"1,68", NAN},
    {"1.68E+", NAN},
    {"-", NAN},
    {"12 KB", NAN},
};

static void parses_number(void **state)
{
    const struct number_case *c = *state;
    double value = number_parse(text_of_string(c->text));
    if (isnan(c->value))
        assert_true(isnan(value));
    else
        assert_near(value, c->value);
}

static const struct number_case figures[] = {
    {"0", 0},
    {"999", 999},
    {"1,000", 1000},
    {"1,687,500", 1687500},
    {"28.8", 28.8},
    {"553.72", 553.716},
    {"0.0039", 0.00391},
    {"2.5e+21", 2.5e21},
    {"12,346", 12345.6},
    {"?", NAN},
};

static void formats_number(void **state)
{
    const struct number_case *c = *state;
    assert_string_equal(number_format(c->value).text, c->text);
}

static const struct table_case {
    const char *name;
    const struct name_table *table;
} tables[] = {
    {"Neoview operators", &neoview_operators}, {"Db2 operators", &db2_operators},
    {"Neoview keys", &neoview_keys},           {"Neoview columns", &column_headings},
    {"PostgreSQL nodes", &postgresql_nodes},   {"PostgreSQL details", &postgresql_details},
};

static void finds_every_row(void **state)
{
    const struct name_table *table = ((const struct table_case *)*state)->table;
    for (size_t i = 0; i < table->count; i++) {
        const struct name *row = name_table_row(table, i);
        if (name_table_find(table, name_text(row)) != row)
            fail_msg("%s is out of order", row->text);
    }
}

static const struct mask_case {
    const char *sql;
    const char *masked;
} masks[] = {
    {"a = 'it''s' and b2 > 1.5e+3", "a = ? and b2 > ?"},
    {"\"Col 7\" = x'1F' or c = _ucs2'ab'", "\"Col 7\" = ? or c = ?"},
    {"d = %(2016-01-27)", "d = %(?-?-?)"},
    {"a -- Ann's card\n/* 42 */= 'open", "a  \n = ?"},
    {"a = E'\\'x' and b = $t$y'$t$ and c = $1", "a = ? and b = ? and c = $1"},
    {"Q1.$RID$ = Q2.$RID$", "Q1.$RID$ = Q2.$RID$"},
};

static void masks_literals(void **state)
{
    const struct mask_case *c = *state;
    char out[128];
    assert_text((plangate_text){out, plangate_mask_literals(text_of_string(c->sql), out, NULL)},
                c->masked);
}

static const struct key_case {
    const char *first;
    const char *second;
    bool same;
} keys[] = {
    {"select a from t where b = 5", "SELECT a\n+>FROM t WHERE b=-70.5", true},
    {"select a from t where b in (1, 2, 3)", "select a from t /* why */ where b in ('x')", true},
    {"select a from t where b = 1", "select a from t where c = 1", false},
    {"select \"a\" from t", "select \"A\" from t", false},
    {"select 1, a from t", "select 1 a from t", false},
};

static uint64_t key_of(const char *sql)
{
    char *text;
    assert_true(
        asprintf(&text, ">>explain options 'f' %s;\n1 . 2 root 1.00E+000\n. . 1 values 1.00E+000\n",
                 sql) > 0);
    plangate_plan *plan = plan_of(text);
    uint64_t key = plangate_plan_key(plan);
    plangate_plan_free(plan);
    free(text);
    return key;
}

static void keys_follow_the_statement(void **state)
{
    const struct key_case *c = *state;
    assert_int_equal(key_of(c->first) == key_of(c->second), c->same);
}

/* Each is a whole statement, whose last semicolon is the first that counts. */
static const char *const statements[] = {
    "select 1;",           "select ';' || \";\";", "select 'it''s;';", "select E'\\';';",
    "select $x$;$x$;",     "select a$b$, c;",      "select q1.$rid$;", "select 1 -- ;\n;",
    "select /* ; */ 1/2;", "select 1e-5-1;",
};

static void takes_statement(void **state)
{
    const char *first = *(const char *const *)*state;
    char *both;
    assert_true(asprintf(&both, "%s select '$b$;';", first) > 0);
    plangate_text sql = text_of_string(both);
    assert_text(sql_take_statement(&sql_any_dialect, &sql), first);
    assert_text(sql_take_statement(&sql_any_dialect, &sql), " select '$b$;';");
    free(both);
}

int main(void)
{
    return RUN_TABLE(numbers, parses_number) + RUN_TABLE(figures, formats_number) +
           RUN_TABLE(tables, finds_every_row) + RUN_TABLE(masks, masks_literals) +
           RUN_TABLE(keys, keys_follow_the_statement) + RUN_TABLE(statements, takes_statement);
}
