-- Model-written queries for schema.sql. Each ends at a semicolon that ends a line.
-- SET, RESET and PREPARE are run as they stand; everything else is explained.

-- Scans
SELECT 1;
SELECT 1 WHERE false;
SELECT * FROM orders;
SELECT * FROM orders WHERE total > 490;
SELECT * FROM orders WHERE id = 7;
SELECT id FROM orders WHERE id < 100;
SELECT * FROM orders ORDER BY id DESC LIMIT 5;
SELECT id FROM orders ORDER BY id DESC LIMIT 5 OFFSET 1000;
SELECT * FROM orders WHERE customer_id = 3;
SELECT * FROM orders WHERE customer_id = 3 OR placed = '2024-02-02';
SELECT * FROM orders WHERE customer_id < 9 AND placed < '2024-01-04';
SELECT * FROM orders WHERE customer_id IN (1, 2, 3) AND note LIKE '%9';
SELECT * FROM customer WHERE tags @> '{t3}';
SELECT * FROM customer WHERE profile ->> 'k' = '3' AND profile -> 'k' IS NOT NULL;
SELECT * FROM orders WHERE ctid = '(0,1)';
SELECT * FROM orders WHERE ctid < '(2,0)';
SELECT * FROM orders TABLESAMPLE SYSTEM (10) REPEATABLE (1);
SELECT * FROM (VALUES (1, 'a'), (2, 'b')) v;
SELECT * FROM generate_series(1, 10) g;
SELECT * FROM regions();
SELECT * FROM ROWS FROM (generate_series(1, 3), unnest('{a,b}'::text[])) WITH ORDINALITY r;
SELECT * FROM xmltable('/a' PASSING '<a><b>1</b></a>' COLUMNS b int) x;
SELECT generate_series(1, id) FROM region;
SELECT * FROM (SELECT * FROM orders LIMIT 10) s WHERE total > 3;
SELECT * FROM region FOR SHARE;
SELECT * FROM orders WHERE now() > '2000-01-01';

-- Joins
SELECT * FROM orders o JOIN customer c ON c.id = o.customer_id;
SELECT * FROM customer c LEFT JOIN region r ON r.id = c.region_id;
SELECT * FROM customer c LEFT JOIN orders o ON c.id = o.customer_id;
SELECT * FROM customer c FULL JOIN region r ON r.id = c.id;
SELECT * FROM customer c WHERE EXISTS (SELECT FROM orders o WHERE o.total = c.id);
SELECT * FROM customer c WHERE NOT EXISTS (SELECT FROM region r WHERE r.id = c.id);
SELECT * FROM region a, region b;
SELECT * FROM region a JOIN customer c ON c.id < a.id;
SELECT * FROM region a LEFT JOIN region b ON a.name < b.name;
SELECT * FROM customer c JOIN orders o ON o.customer_id = c.id WHERE c.id < 3;
SELECT * FROM orders a JOIN orders b USING (id) ORDER BY id LIMIT 10;
SELECT * FROM region r, LATERAL (SELECT * FROM orders WHERE customer_id = r.id LIMIT 2) o;
SELECT * FROM customer c, unnest(c.tags) t;
SELECT r.name, sum(total) FROM region r JOIN customer c ON region_id = r.id
    JOIN orders o ON customer_id = c.id JOIN event e ON e.id = o.id GROUP BY 1 ORDER BY 2;
SET enable_hashjoin = off;
SELECT * FROM customer c FULL JOIN region r ON r.id = c.id;
SELECT * FROM customer c LEFT JOIN orders o ON o.total = c.id;
SELECT * FROM customer c WHERE NOT EXISTS (SELECT FROM orders o WHERE o.id = c.id);
SET enable_mergejoin = off;
SELECT * FROM orders o JOIN customer c ON c.id = o.customer_id;
SELECT * FROM customer c WHERE EXISTS (SELECT FROM orders o WHERE o.customer_id = c.id);
SELECT * FROM region r WHERE NOT EXISTS (SELECT FROM orders o WHERE o.customer_id = r.id);
RESET ALL;

-- Aggregates, windows, sorts and set operations
SELECT count(*) FROM orders;
SELECT min(id), max(placed) FROM orders;
SELECT customer_id, sum(total) FROM orders GROUP BY 1 HAVING sum(total) > 9000;
SELECT region_id, count(DISTINCT name) FROM customer GROUP BY 1;
SELECT region_id, name, count(*) FROM customer GROUP BY ROLLUP (1, 2);
SELECT region_id, name FROM customer GROUP BY GROUPING SETS ((1), (2));
SELECT DISTINCT ON (customer_id) * FROM orders ORDER BY customer_id, total;
SELECT * FROM orders ORDER BY customer_id, note LIMIT 30;
SELECT rank() OVER (PARTITION BY region_id ORDER BY name), sum(id) OVER () FROM customer;
SELECT * FROM (SELECT row_number() OVER (ORDER BY id) n FROM orders) s WHERE n < 4;
SELECT id FROM region UNION ALL SELECT id FROM customer;
SELECT name FROM region UNION SELECT name FROM customer;
SELECT name FROM region INTERSECT SELECT name FROM customer;
SELECT name FROM customer EXCEPT ALL SELECT name FROM region;
SELECT id FROM orders UNION ALL SELECT id FROM customer ORDER BY 1 LIMIT 3;
SET enable_hashagg = off;
SELECT name FROM region INTERSECT ALL SELECT name FROM customer;
SELECT region_id FROM customer GROUP BY 1;
SELECT region_id, name, count(*) FROM customer GROUP BY CUBE (1, 2);
RESET ALL;
SET work_mem = '64kB';
SELECT * FROM orders ORDER BY note;
SELECT * FROM orders a JOIN orders b USING (note);
SET enable_sort = off;
SELECT note, count(*) FROM orders GROUP BY 1;
SELECT * FROM region ORDER BY name;
RESET ALL;

-- Subplans, InitPlans and CTEs
SELECT * FROM orders WHERE total > (SELECT avg(total) FROM orders);
SELECT (SELECT count(*) FROM orders WHERE customer_id = r.id) FROM region r;
SELECT * FROM region r WHERE id < (SELECT count(*) FROM orders WHERE customer_id = r.id);
SELECT * FROM customer WHERE id NOT IN (SELECT total FROM orders);
SELECT * FROM region WHERE id > ALL (SELECT region_id FROM customer);
SELECT * FROM region r WHERE id = 1 OR EXISTS (SELECT FROM customer WHERE region_id = r.id);
SELECT ARRAY(SELECT id FROM region), (SELECT 1), EXISTS (SELECT FROM orders);
SELECT (SELECT (SELECT max(id) FROM orders WHERE customer_id = c.id) FROM customer c
    WHERE c.id = r.id) FROM region r;
SELECT * FROM region a JOIN region b ON a.id = (SELECT min(id) FROM customer WHERE region_id = b.id);
SELECT CASE WHEN id > 9 THEN (SELECT sum(total) FROM orders) END FROM region;
SELECT (SELECT 1), * FROM region a JOIN customer b USING (id) WHERE a.name > (SELECT 'a');
WITH t AS MATERIALIZED (SELECT * FROM orders) SELECT count(*) FROM t;
WITH t AS (SELECT customer_id, sum(total) s FROM orders GROUP BY 1)
    SELECT * FROM t a JOIN t b USING (customer_id) WHERE a.s > (SELECT avg(s) FROM t);
WITH a AS MATERIALIZED (SELECT * FROM customer), b AS MATERIALIZED (SELECT * FROM a WHERE id < 9)
    SELECT * FROM b LIMIT 2;
WITH t AS MATERIALIZED (WITH t AS MATERIALIZED (SELECT * FROM region) SELECT * FROM t)
    SELECT * FROM t;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 50) SELECT * FROM n;
WITH RECURSIVE up AS (SELECT id FROM customer WHERE id = 900
    UNION SELECT c.id FROM customer c JOIN up ON c.id = up.id / 2) SELECT count(*) FROM up;

-- Partitions
SELECT * FROM event;
SELECT * FROM event WHERE day = 12;
SELECT * FROM event ORDER BY id LIMIT 4;
SELECT * FROM event WHERE day = (SELECT 12);
SELECT * FROM event WHERE day = length(current_user);
SELECT * FROM event WHERE day = length(current_user) * 100;
SELECT * FROM region r JOIN event e ON e.id = r.id;
SET enable_partitionwise_aggregate = on;
SELECT kind, count(*) FROM event GROUP BY 1;
SET plan_cache_mode = force_generic_plan;
PREPARE by_day(int) AS SELECT * FROM event WHERE day > $1;
EXECUTE by_day(15);
RESET ALL;

-- Parallel plans
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
SET min_parallel_index_scan_size = 0;
SELECT * FROM orders WHERE total = 3;
SELECT count(*) FROM orders;
SELECT total, count(*) FROM orders GROUP BY 1;
SELECT * FROM orders ORDER BY note LIMIT 5;
SELECT count(*) FROM orders a JOIN orders b USING (note);
SELECT count(*) FROM event;
SELECT count(*) FROM orders WHERE id < 9000;
SELECT sum(total) FROM orders WHERE customer_id < 90;
SELECT count(*) FROM orders WHERE total > (SELECT avg(total) FROM orders);
SET parallel_leader_participation = off;
SELECT count(*) FROM orders WHERE total < 9;
RESET ALL;

-- Foreign tables
SELECT * FROM stock WHERE quantity = 3;
SELECT quantity, count(*) FROM stock GROUP BY 1;
SELECT * FROM stock a JOIN stock b USING (id) WHERE a.quantity = 1 AND b.quantity = 1;
SELECT * FROM stock JOIN customer USING (id);
SELECT * FROM stock UNION ALL SELECT * FROM stock;
SELECT * FROM version;

-- Odd names
SELECT * FROM "Odd Schema"."a -> b" "an alias" WHERE "x y" = 4 AND "it's" <> '';
SELECT * FROM "Odd Schema"."a -> b" WHERE "x y" < 3 OR "x y" > 1998;
SELECT * FROM "say ""hi""" WHERE id = 1;
SELECT * FROM "t  (cost=1..2 rows=3 width=4)";
SELECT * FROM "t (actual)", "dotted.name" WHERE "dotted.name".id = 1;
SELECT * FROM "größe" JOIN "注文" ON "maß" = "番号" WHERE "名前" <> '東京都千代田区丸の内一丁目と二丁目と三丁目';
SELECT * FROM "on" "using" WHERE "using" = 1;
SELECT id + 1 FROM "a|b+" "c." ORDER BY id;
WITH "My CTE" AS MATERIALIZED (SELECT * FROM region), "q""x" AS MATERIALIZED (SELECT 1)
    SELECT * FROM "My CTE", "q""x";
SELECT * FROM region "Outer R" JOIN orders "Inner O" ON "Inner O".customer_id = "Outer R".id;

-- Literals that look like a plan, or like what surrounds one
SELECT * FROM region WHERE name = 'it''s "quoted", (open | shut +';
SELECT * FROM region WHERE name = '->  Seq Scan on x  (cost=0.00..1.00 rows=1 width=4)';
SELECT * FROM region a JOIN customer b USING (id) WHERE b.name <> 'first line
second line';
SELECT * FROM region a JOIN customer b USING (id) WHERE b.name <> 'one

  ->  Seq Scan on x  (cost=0.00..1.00 rows=1 width=4)
(3 rows)
-----
Planning Time: 1 ms
end';
SELECT * FROM region a JOIN customer b USING (id) WHERE b.name <> E'tab\there \\ and ... dots.';
SELECT * FROM orders WHERE note IN ('a very long list of values that no terminal can hold',
    'so that it is wrapped. Then wrapped. Then wrapped again...', 'and (again', '{"Plan": 1}');

-- Writes
INSERT INTO ledger VALUES (1000, 1, 1);
INSERT INTO ledger SELECT id + 1000, 1, 0 FROM customer RETURNING id;
INSERT INTO ledger VALUES (1, 1, 1), (2, 1, 1)
    ON CONFLICT (id) DO UPDATE SET amount = 0 WHERE ledger.amount > 1;
UPDATE ledger SET amount = (SELECT max(id) FROM customer WHERE region_id = ledger.id) WHERE id < 4;
UPDATE ledger l SET amount = 0 FROM region r WHERE r.id = l.id;
DELETE FROM ledger WHERE amount > 50;
MERGE INTO ledger l USING region r ON l.id = r.id
    WHEN MATCHED THEN UPDATE SET amount = 1 WHEN NOT MATCHED THEN INSERT VALUES (r.id, 1, 1);
WITH gone AS (DELETE FROM ledger RETURNING id) INSERT INTO audit SELECT * FROM gone;
WITH unread AS (DELETE FROM ledger) SELECT 1;
UPDATE event SET kind = 0 WHERE id < 0;
INSERT INTO inbox VALUES (1);
UPDATE stock SET quantity = 0 WHERE id = 1;
DELETE FROM stock WHERE random() > 2;
INSERT INTO stock VALUES (1000, 1);
CREATE TABLE copy AS SELECT * FROM region;
