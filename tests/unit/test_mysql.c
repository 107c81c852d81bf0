/* MySQL's and MariaDB's layouts, on model-written plans whose figures are worked by hand. */
#include "readings.h"

#define JOIN                                                           \
    "-> Nested loop inner join  (cost=2283 rows=500)\n"                \
    "    -> Filter: (c.city = 'it\\'s secret')  (cost=504 rows=500)\n" \
    "        -> Table scan on c  (cost=504 rows=5000)\n"               \
    "    -> Index lookup on o using k (customer_id = c.id)  (cost=2.54 rows=10)\n"
#define JOIN_OF(first, second)                                                                 \
    "nested loop inner join 500 (filter 500 (table scan " first " 5000), index lookup " second \
    " 10 x500)"
#define HASHED                                                \
    "-> Inner hash join (no condition)  (cost=9 rows=6e+6)\n" \
    "    -> Table scan on a  (cost=1 rows=2000)\n"            \
    "    -> Hash\n"                                           \
    "        -> Table scan on b  (cost=1 rows=3000)\n"
#define NESTED                                           \
    "-> Nested loop inner join  (cost=9 rows=6e+6)\n"    \
    "    -> Table scan on a  (cost=1 rows=2000)\n"       \
    "    -> Filter: (b.x > 'a.x')  (cost=1 rows=3000)\n" \
    "        -> Table scan on b  (cost=1 rows=3000)\n"
#define DERIVED                                                                     \
    "-> Nested loop inner join  (cost=9 rows=1000)\n"                               \
    "    -> Table scan on a  (cost=1 rows=100)\n"                                   \
    "    -> Index lookup on d using <auto_key0> (x = a.x)  (cost=80..82 rows=10)\n" \
    "        -> Materialize  (cost=80..80 rows=700)\n"                              \
    "            -> Table scan on b  (cost=70 rows=700)\n"
#define SCAN_OF(table) "    -> Table scan on " table "  (cost=1 rows=5)\n"
#define EXPLAIN(sql) "mysql> explain " sql ";\n"

static const struct reading trees[] = {
    {"rows come before the filter", JOIN, .tree = JOIN_OF("c", "o"),
     .estimates = "EST_ACCESSED_ROWS=~10000 SCAN_SIZE=5000 EST_COST=2283 CROSS_PRODUCT=~0"},
    {"a subquery runs for each row that is tested, or once",
     "-> Filter: (c.score > (select #2))  (cost=11 rows=50)\n"
     "    -> Table scan on c  (cost=11 rows=100)\n"
     "    -> Select #2 (subquery in condition; dependent)\n"
     "        -> Table scan on a  (cost=2 rows=7)\n"
     "-> Select #4 (subquery in projection; run only once)\n"
     "    -> Table scan on d  (cost=2 rows=9)\n",
     .tree = "filter 50 (table scan c 100, table scan a 7 x100, table scan d 9)"},
    {"an antijoin returns no more than its outer side",
     "-> Sort: c.name  (cost=9e+6 rows=2.5e+9)\n"
     "    -> Nested loop antijoin  (cost=9e+6 rows=2.5e+9)\n"
     "        -> Table scan on c  (cost=504 rows=50000)\n"
     "        -> Single-row index lookup on <subquery2> using k (a = c.id)  (cost=1 rows=1)\n"
     "            -> Materialize with deduplication  (cost=5..5 rows=50000)\n"
     "                -> Table scan on o  (cost=5071 rows=50000)\n",
     .estimates = "EST_PEAK_ROWS=~50000 EST_ACCESSED_ROWS=~100000"},
    {"a derived table is filled once, and is no table", DERIVED,
     .estimates = "EST_ACCESSED_ROWS=~800 EST_CARDINALITY=1000"},
    {"a join returns no more than its lookups find", DERIVED, .edit = {"rows=1000", "rows=70000"},
     .estimates = "EST_CARDINALITY=~1000"},
    {"counting rows hides a scan", "-> Count rows in orders\n",
     .estimates = "SCAN_SIZE=? EST_CARDINALITY=1"},
    {"a hash join without a condition", HASHED, .estimates = "EST_CROSS_PRODUCT_ROWS=~6e6"},
    {"a hash join with one", HASHED, .edit = {"(no condition)", "(a.x = b.x)"},
     .estimates = "CROSS_PRODUCT=~0"},
    {"a literal joins nothing", NESTED, .estimates = "CROSS_PRODUCT=~1"},
    {"an outer column does", NESTED, .edit = {"'a.x'", "a.x"}, .estimates = "CROSS_PRODUCT=~0"},
    {"actual figures are averages for each loop",
     "-> Nested loop inner join  (cost=9 rows=8) (actual time=1..30 rows=12 loops=1)\n"
     "    -> Table scan on a  (cost=1 rows=4) (actual time=1..2 rows=4 loops=1)\n"
     "    -> Index lookup on b using k (x = a.x)  (cost=1 rows=2) (actual time=1..5 rows=3 "
     "loops=4)\n",
     .estimates = "ACTUAL_ROWS_READ=16 ACTUAL_TIME=~30"},
};

static const struct reading blanks[] = {
    {"a product has the product of its inputs", HASHED, .edit = {"  (cost=9 rows=6e+6)", ""},
     .estimates = "EST_CARDINALITY=~6e6"},
    {"the matches of a hash join are unknown", HASHED,
     .edit = {"(no condition)  (cost=9 rows=6e+6)", "(a.x = b.x)"},
     .estimates = "EST_CARDINALITY=? EST_PEAK_ROWS=>=3000"},
    {"a second reader has the rows of the first, and a lookup finds ten",
     "-> Nested loop inner join\n"
     "    -> Table scan on b\n"
     "        -> Materialize CTE t if needed (query plan printed elsewhere)\n"
     "    -> Index lookup on a using <auto_key0> (c=b.c)\n"
     "        -> Materialize CTE t if needed\n"
     "            -> Table scan on orders  (cost=70.00 rows=700)\n",
     .estimates = "EST_CARDINALITY=~7000"},
    {"a table function has unknown rows", "-> Materialize table function\n",
     .estimates = "EST_PEAK_ROWS=?"},
};

static const struct reading aliases[] = {
    {"in a list", EXPLAIN("select a, b c from shop.customer as c, `orders` o") JOIN,
     .tree = JOIN_OF("customer", "orders")},
    {"in a subquery",
     EXPLAIN("select 1 from customer c where 0 < 1 and id in (select id from (orders o))") JOIN,
     .tree = JOIN_OF("customer", "orders")},
    {"not in a literal or a comment",
     EXPLAIN("select 'from x c' /* from y c */ from customer c # , z o\n    -> join orders o") JOIN,
     .tree = JOIN_OF("customer", "orders")},
    {"a qualified keyword ends no list",
     EXPLAIN("select 1 from customer c join r on r.limit = c.order, orders o") JOIN,
     .tree = JOIN_OF("customer", "orders")},
    {"an alias of two tables names neither",
     EXPLAIN("select (select 1 from region c) + 1 from customer c, orders o") JOIN "1 row in set\n",
     .tree = JOIN_OF("c", "orders")},
};

#define LISTED                                     \
    EXPLAIN("select id, (select x from b) from a") \
    "-> Table scan on a  (cost=1 rows=5)\n"        \
    "-> Select #2 (subquery in projection; dependent)\n" SCAN_OF("b")
#define BRANCHES                                                                   \
    EXPLAIN("select x from a union all select x from b union all select x from c") \
    "-> Append  (cost=3 rows=15)\n" SCAN_OF("a") SCAN_OF("b") SCAN_OF("c")

#define INSERT_TREE "-> Insert into w\n" SCAN_OF("a") "1 row in set\n"
#define INSERTS(rest) EXPLAIN("insert into w " rest) INSERT_TREE
#define OMITS .estimates = "EST_ACCESSED_ROWS=>=10"
#define OMITS_NOTHING .estimates = "EST_ACCESSED_ROWS=~10"

static const struct reading omitted_subqueries[] = {
    {"an item", INSERTS("select (select x from b) from a"), OMITS},
    {"an operand", INSERTS("select if(y, 1 + ((select x from b)), 0) from a"), OMITS},
    {"in a bracketed query", INSERTS("(x) (select y in (select x from b) from a)"), OMITS},
    {"after EXTRACT's FROM", INSERTS("select extract(day from (select x from b)) from a"), OMITS},
    {"for a duplicate key",
     INSERTS("select y from a where y on duplicate key update x = (select x from b)"), OMITS},
    {"in an UPDATE", EXPLAIN("update w join a on 1 set x = (select x from b)") INSERT_TREE, OMITS},
    {"one in a condition may be removed",
     INSERTS("select y from a where 1 or y in (select (select x from c) from b)"), OMITS_NOTHING},
    {"a derived table may be merged", INSERTS("select y from (select y from a) d"), OMITS_NOTHING},
    {"one without a table", INSERTS("select (select 1), (select 2 from dual) from a"),
     OMITS_NOTHING},
    {"one in a literal", INSERTS("select '(select x from b)' from a"), OMITS_NOTHING},
    {"one in an unused CTE", INSERTS("with u as (select (select x from b)) select y from a"),
     OMITS_NOTHING},
};

static const struct reading damaged_trees[] = {
    {"a select list's subquery is whole", LISTED, .estimates = "EST_ACCESSED_ROWS=~30"},
    {"a select list's subquery is lost", LISTED, .cut_at = "-> Select", .error = "last subquery"},
    {"a union is whole", BRANCHES, .estimates = "EST_ACCESSED_ROWS=15"},
    {"its third branch is lost", BRANCHES, .cut_at = SCAN_OF("c"), .error = "last branch"},
    {"what fills a derived table is lost", DERIVED, .cut_at = "        -> Mat",
     .error = "nothing fills"},
    {"or what fills one that is scanned", "-> Table scan on d  (cost=80..91 rows=700)\n",
     .error = "nothing fills"},
    {"a table's first row costs little", "-> Table scan on t  (cost=0.13..91 rows=700)\n",
     .estimates = "SCAN_SIZE=700"},
    {"or what fills a subquery's table", JOIN, .edit = {"on o ", "on <subquery2> "},
     .error = "nothing fills"},
    {"a filter's subquery is lost", "-> Filter: (select #2)  (cost=1 rows=1)\n" SCAN_OF("a"),
     .error = "subquery"},
    {"a level is lost",
     "-> Limit: 1 row(s)\n    -> Sort: a\n        -> Filter: (a)\n            " SCAN_OF("t"),
     .error = "a level is missing"},
    {"an input is lost", JOIN, .cut_at = "    -> Index", .error = "lacks an input"},
    {"an input is repeated", JOIN SCAN_OF("x"), .error = "3 inputs"},
    {"a figure is a word", JOIN, .edit = {"rows=5000", "rows=many"}, .error = "damaged"},
    {"a box is open", "+-----+\n| " JOIN, .error = "no bottom"},
    {"a box with a heading is open", "+-----+\n| EXPLAIN |\n+-----+\n| " JOIN,
     .error = "no bottom"},
    {"there is no tree", "EXPLAIN\n<not executable by iterator executor>\\n\n",
     .error = "no plan in the tree format"},
};

#define HEADING "id\tselect_type\ttable\ttype\tref\trows\tfiltered\tExtra\n"
#define CUSTOMERS "1\tSIMPLE\tc\tALL\tNULL\t5000\t10.00\tUsing where\n"
#define ORDERS "1\tSIMPLE\to\tref\tshop.c.id\t10\t50.00\tUsing where\n"
#define WHOLE_INDEX "1\tSIMPLE\torders\tindex\tNULL\t500000\t100\tNULL\n"

static const struct reading tables[] = {
    {"rows are for each loop, and come before the filter", HEADING CUSTOMERS ORDERS,
     .estimates = "EST_ACCESSED_ROWS=~10000 EST_CARDINALITY=~2500 NUM_JOINS=1 EST_COST=?"},
    {"a derived table runs once, and a dependent subquery for each row",
     HEADING "1\tPRIMARY\tc\tALL\tNULL\t100\t100\tNULL\n"
             "1\tPRIMARY\t<derived3>\tref\tc.id\t2\t100\tNULL\n"
             "3\tDERIVED\to\tALL\tNULL\t700\t100\tUsing temporary\n"
             "2\tDEPENDENT SUBQUERY\ti\tref\tfunc\t3\t100\tNULL\n",
     .estimates = "EST_ACCESSED_ROWS=~1400"},
    {"only the statement shows a write", EXPLAIN("update orders set a = 1") HEADING WHOLE_INDEX,
     .tree = "update orders 500000 (index scan orders 500000)"},
    {"or a limit", EXPLAIN("select * from orders limit 4, 6") HEADING WHOLE_INDEX,
     .estimates = "EST_ACCESSED_ROWS=~10"},
    {"which does not excuse a scan with a filter",
     EXPLAIN("select * from c where a = 1 limit 1") HEADING CUSTOMERS,
     .estimates = "EST_ACCESSED_ROWS=~5000"},
    {"the matches of MariaDB's hash join are unknown",
     HEADING CUSTOMERS
     "1\tSIMPLE\to\thash_ALL\tc.id\t9000\t100\tUsing join buffer (flat, BNLH join)\n",
     .estimates = "EST_CARDINALITY=? EST_PEAK_ROWS=>=9000"},
    {"the subquery of an empty query reads nothing",
     HEADING "1\tPRIMARY\tNULL\tNULL\tNULL\tNULL\tNULL\tno matching row in const table\n"
             "2\tSUBQUERY\tNULL\tNULL\tNULL\tNULL\tNULL\tNot optimized, outer query is empty\n",
     .estimates = "EST_PEAK_ROWS=~0"},
    {"a joined table is lost", EXPLAIN("select 1 from c join o") HEADING CUSTOMERS,
     .error = "last table"},
    {"a subquery's table is lost", EXPLAIN("select (select 1 from o) from c") HEADING CUSTOMERS,
     .error = "last table"},
    {"the commas of RETURNING join nothing",
     EXPLAIN("insert into w select 1, 2 from c returning a, b") HEADING CUSTOMERS,
     .estimates = "NUM_JOINS=0"},
    {"the optimizer may remove an outer join's table",
     EXPLAIN("select 1 from c left join (o, i) on c.o = o.id") HEADING CUSTOMERS,
     .estimates = "NUM_JOINS=0"},
    {"or any, with a message",
     EXPLAIN("select 1 from c, o") HEADING
     "1\tSIMPLE\tNULL\tNULL\tNULL\tNULL\tNULL\tImpossible WHERE\n",
     .tree = "zero rows 0"},
    {"the client has counted more rows", HEADING CUSTOMERS "2 rows in set (0.00 sec)\n",
     .error = "fewer rows"},
    {"a box is open", .file = "mysql/classic.txt", .cut_at = "|  1 | SIMPLE      | o ",
     .error = "no bottom"},
    {"a row is cut", HEADING CUSTOMERS, .cut_at = "\t5000", .error = "cells"},
    {"a figure is a word", HEADING CUSTOMERS, .edit = {"5000", "lots"}, .error = "not a number"},
    {"a block is lost", HEADING CUSTOMERS, .edit = {"\tc\t", "\t<derived2>\t"}, .error = "id 2"},
    {"a type is new", HEADING CUSTOMERS, .edit = {"ALL", "magic"}, .error = "not understood"},
    {"there is no heading", "1\tSIMPLE\tc\tALL\tNULL\tNULL\tNULL\tNULL\t5000\tUsing where\n",
     .error = "no heading"},
    {"every cell has quotes", "\"id\",\"select_type\",\"table\"\n", .error = "list of strings"},
};

#define TABLE(name) \
    "\"table\": {\"table_name\": \"" name "\", \"access_type\": \"ALL\", \"rows\": 30"
#define FILTERED(condition) \
    "{\n\"query_block\": {\n" TABLE("a") ",\n\"attached_condition\": \"" condition "\"\n}\n}\n}\n"

static const struct reading json_plans[] = {
    {"an old MariaDB repeats keys", "{\"query_block\": {" TABLE("a") "}, " TABLE("b") "}}}",
     .estimates = "EST_CROSS_PRODUCT_ROWS=~900"},
    {"MariaDB leaves a quote and a brace raw", FILTERED("a.x = '\"}'"),
     .tree = "filter 30 (table scan a 30)"},
    {"or a backslash", FILTERED("a.x = 'it\\'s'"), .tree = "filter 30 (table scan a 30)"},
    {"MySQL escapes them", FILTERED("a.long_name = '\\\"}\\\\\\\"{\\\\'"),
     .tree = "filter 30 (table scan a 30)"},
    {"other JSON is no plan", "{\n\"query\": \"{ users { id } }\"\n}\n" JOIN,
     .tree = JOIN_OF("c", "o")},
    {"a cut", .file = "mysql/version2.txt", .cut_at = "estimated_rows", .error = "does not end"},
};

int main(void)
{
    return RUN_TABLE(trees, check_reading) + RUN_TABLE(blanks, check_reading) +
           RUN_TABLE(aliases, check_reading) + RUN_TABLE(omitted_subqueries, check_reading) +
           RUN_TABLE(damaged_trees, check_reading) + RUN_TABLE(tables, check_reading) +
           RUN_TABLE(json_plans, check_reading);
}
