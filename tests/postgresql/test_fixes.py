"""Slow queries on a live server: the findings name the cause, and their fixes work."""

import re
import unittest

from harness import Case, plans_of, report
from server import Server

SCHEMA = """
CREATE TABLE users (id int PRIMARY KEY, email varchar(80), name text, tenant int, phone text,
                    active boolean, born timestamp, seen timestamptz, profile jsonb, tags text[]);
INSERT INTO users
SELECT i, 'U' || i || '@example.org', md5(i::text), i % 500, (1e6 + i)::text, i % 1000 = 0,
       timestamp '2020-01-01' + i * interval '1 hour', timestamp '2020-01-01' + i * interval '1 hour',
       jsonb_build_object('code', 'c' || i), ARRAY['t' || i % 5000]
FROM generate_series(1, 30000) i;
CREATE TABLE orders (id int PRIMARY KEY, user_id int, status text, placed date, total int,
                     shipped date, note text, shelf int);
INSERT INTO orders
SELECT i, i % 30000 + 1, 's' || i % 40, date '2020-01-01' + i / 100, i * 7919 % 100003,
       CASE WHEN i % 2000 > 0 THEN date '2020-01-02' END, repeat('x', 60), i % 1000
FROM generate_series(1, 150000) i;
CREATE SCHEMA "Back Office";
CREATE TABLE "Back Office"."Order" AS SELECT id, user_id AS "User Id", note FROM orders LIMIT 30000;
CREATE TABLE "user" AS SELECT id, user_id AS "order", note FROM orders LIMIT 30000;
CREATE TABLE events (id int, day date, device int, note text) PARTITION BY RANGE (day);
SELECT format('CREATE TABLE events_2020_%s PARTITION OF events FOR VALUES FROM (%L) TO (%L)',
              m, make_date(2020, m, 1), make_date(2020, m + 1, 1))
FROM generate_series(1, 6) m \\gexec
INSERT INTO events
SELECT i, date '2020-01-01' + i % 180, i % 9973, repeat('x', 60) FROM generate_series(1, 120000) i;
CREATE TABLE settings AS SELECT i AS id, 'k' || i AS key FROM generate_series(1, 500) i;
SET default_statistics_target = 500;  -- A sample of 150,000 rows, which is all of them.
VACUUM ANALYZE;
"""

# A query, one of its findings, and the end of that finding's fix.
MENDED = [
    ("SELECT * FROM orders WHERE user_id = 7", "selective-filter", "orders (user_id)"),
    ("SELECT * FROM users WHERE email = 'U7@example.org'", "selective-filter", "users (email)"),
    (
        "SELECT * FROM orders WHERE placed > '2024-01-20' AND status = 's3'",
        "selective-filter",
        "orders (status, placed)",
    ),
    ("SELECT * FROM orders WHERE total BETWEEN 5 AND 50", "selective-filter", "orders (total)"),
    ("SELECT * FROM orders WHERE user_id IN (1, 2, 3)", "selective-filter", "orders (user_id)"),
    ("SELECT * FROM orders WHERE total = 5 OR total = 9", "selective-filter", "orders (total)"),
    ("SELECT * FROM orders WHERE shipped IS NULL", "selective-filter", "orders (shipped)"),
    ("SELECT * FROM users WHERE active", "selective-filter", "users (active)"),
    ("SELECT * FROM users WHERE name LIKE 'abc%'", "selective-filter", "(name text_pattern_ops)"),
    ("SELECT * FROM users WHERE tags @> '{t7}'", "selective-filter", "users USING gin (tags)"),
    ("DELETE FROM orders WHERE user_id = 7", "selective-filter", "orders (user_id)"),
    ('SELECT * FROM "user" WHERE "order" = 7', "selective-filter", '"user" ("order")'),
    ('SELECT * FROM "Order" WHERE "User Id" = 7', "selective-filter", '"Order" ("User Id")'),
    ("SELECT * FROM events e WHERE device = 7", "selective-filter", "events (device)"),
    (
        "SELECT * FROM users u JOIN orders o ON o.user_id = u.id WHERE u.id < 5",
        "selective-filter",
        "orders (user_id)",
    ),
    (
        "SELECT (SELECT count(*) FROM orders WHERE user_id = u.id) FROM users u WHERE id < 4",
        "selective-filter",
        "orders (user_id)",
    ),
    (
        "SELECT * FROM users u WHERE id < 9 AND EXISTS (SELECT FROM orders WHERE user_id = u.id)",
        "selective-filter",
        "orders (user_id)",
    ),
    (
        "SELECT * FROM users u WHERE id < 50 AND NOT EXISTS (SELECT FROM orders WHERE total = u.id)",
        "selective-filter",
        "orders (total)",
    ),
    (
        "SELECT * FROM users WHERE lower(email) = 'u7@example.org'",
        "defeated-index",
        "users (lower((email)::text))",
    ),
    ("SELECT * FROM orders WHERE id::text = '7'", "defeated-index", "orders (((id)::text))"),
    ("SELECT * FROM orders WHERE id = 7.0", "defeated-index", "orders (((id)::numeric))"),
    ("SELECT * FROM orders WHERE id + 1 = 7", "defeated-index", "orders ((id + 1))"),
    (
        "SELECT * FROM users WHERE profile ->> 'code' = 'c7'",
        "defeated-index",
        "users ((profile ->> 'code'::text))",
    ),
    (
        "SELECT * FROM users WHERE date_trunc('day', born) = '2021-01-01'",
        "defeated-index",
        "users (date_trunc('day'::text, born))",
    ),
    ("SELECT * FROM users WHERE name LIKE '%abcde%'", "leading-wildcard", "(name gin_trgm_ops)"),
    ("SELECT * FROM orders ORDER BY total DESC LIMIT 9", "sort-for-few-rows", "(total DESC)"),
    (
        "SELECT * FROM orders WHERE status = 's1' OR status = 's2' OR total > 0"
        " ORDER BY placed DESC NULLS LAST, total LIMIT 9",
        "sort-for-few-rows",
        "orders (placed DESC NULLS LAST, total)",
    ),
    (
        "SELECT * FROM orders WHERE note = repeat('x', 60) ORDER BY total LIMIT 9",
        "sort-for-few-rows",
        "orders (note, total)",
    ),
    # It discards 19,974 rows. With LIMIT 10 it would fall just short of the 10,000 that count.
    (
        "SELECT * FROM orders WHERE shelf = 7 ORDER BY id DESC LIMIT 20",
        "limit-gamble",
        "orders (shelf, id DESC)",
    ),
]

# Those that no one statement mends, with words from the message.
UNMENDED = [
    (
        "SELECT * FROM users WHERE seen::date = '2021-01-01'",
        "defeated-index",
        "date hides users.seen",
    ),
    ("SELECT * FROM users WHERE id = 7 OR phone = '5'", "or-across-columns", "users.id and phone"),
    (
        "SELECT * FROM users WHERE id NOT IN (SELECT total FROM orders)",
        "not-in-subquery",
        "of 150,",
    ),
    ("SELECT * FROM orders ORDER BY id OFFSET 90000 LIMIT 9", "large-offset", "90,000 rows"),
    (
        "SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY status ORDER BY total) n"
        " FROM orders) o WHERE n <= 3",
        "window-for-few-rows",
        "orders.status, orders.total",
    ),
    (
        "SELECT * FROM events WHERE extract(month FROM day) = 3",
        "unpruned-partitions",
        "6 partitions, as the condition on events (day)",
    ),
    ("SELECT * FROM users WHERE (tenant, id) > (499, 29000)", "selective-filter", "users (tenant)"),
    ("UPDATE orders SET total = 0", "whole-table-write", "updates all 150,"),
]

HEALTHY = [
    "SELECT * FROM orders WHERE id = 7",
    "SELECT * FROM settings WHERE lower(key) LIKE '%7' OR id = 3 ORDER BY key LIMIT 1",
    "SELECT * FROM orders ORDER BY id DESC OFFSET 40 LIMIT 20",
    "SELECT * FROM orders WHERE total > (SELECT avg(total) FROM orders) ORDER BY id LIMIT 20",
    "SELECT status, count(*) FROM orders GROUP BY 1 ORDER BY 2 DESC LIMIT 3",
    "SELECT count(*) FROM events WHERE day >= '2020-02-01'",
    "SELECT * FROM users WHERE tenant > 100",
    "SELECT * FROM users u JOIN orders o ON o.user_id = u.id",
    "SELECT * FROM orders o JOIN users u ON o.user_id = u.id WHERE o.id < 20",
    "SELECT * FROM users WHERE id < 9 AND tenant NOT IN (SELECT id FROM settings)",
    "UPDATE orders SET total = 0 WHERE id < 100",
    "DELETE FROM settings",
]


def setUpModule():
    global SERVER
    SERVER = unittest.enterModuleContext(Server())
    SERVER.psql(SCHEMA)


def dump(query, options="COSTS", before=""):
    setup = f'BEGIN; SET LOCAL search_path = public, "Back Office"; {before}\n'
    script = f"{setup}\\set ECHO queries\nEXPLAIN ({options}) {query};\n\\set ECHO none\nROLLBACK;"
    return SERVER.psql(script)


def plan_for(*arguments):
    [plan] = plans_of(dump(*arguments))
    return plan


def finding_in(plan, name):
    return next((finding for finding in plan["findings"] if finding["id"] == name), None)


class Fixes(Case):
    def test_each_fix_cuts_the_cost_fivefold(self):
        for query, name, ending in MENDED:
            with self.subTest(query):
                plan = plan_for(query)
                finding = finding_in(plan, name)
                self.assertTrue(finding and finding["fix"], plan["findings"])
                self.assertTrue(finding["fix"].endswith(ending + ";"), finding["fix"])
                table = re.search(r" ON (\S+)", finding["fix"])[1]
                # ANALYZE takes a random sample here, so only an index on an expression gets it.
                analyze = f"ANALYZE {table};" if name == "defeated-index" else ""
                mended = plan_for(query, "COSTS", finding["fix"] + analyze)
                costs = [each["estimates"]["EST_COST"]["value"] for each in (plan, mended)]
                self.assertGreaterEqual(costs[0], 5 * costs[1], finding["fix"])
                self.assertIsNone(finding_in(mended, name))

    def test_every_form_of_a_plan_gives_the_same_fix(self):
        for query, _, ending in MENDED:
            for options in ("VERBOSE", "FORMAT JSON", "ANALYZE"):
                with self.subTest(query, options=options):
                    fixes = [f["fix"] or "" for f in plan_for(query, options)["findings"]]
                    self.assertTrue(any(fix.endswith(ending + ";") for fix in fixes), fixes)

    def test_other_causes_are_named(self):
        for query, name, words in UNMENDED:
            for options in ("COSTS", "ANALYZE"):
                with self.subTest(query, options=options):
                    plan = plan_for(query, options)
                    finding = finding_in(plan, name)
                    self.assertTrue(finding, plan["findings"])
                    self.assertIn(words, finding["message"])
                    self.assertIsNone(finding["fix"])

    def test_healthy_queries_are_quiet(self):
        for query in HEALTHY:
            for options in ("COSTS", "ANALYZE"):
                with self.subTest(query, options=options):
                    self.assertEqual(plan_for(query, options)["findings"], [])

    def test_a_masked_fix_holds_no_literal(self):
        text = dump("SELECT * FROM users WHERE profile ->> 'private' = 'c7'")
        [plan] = report("check", "-", stdin=text)["plans"]
        self.assertNotIn("private", str(plan))
        self.assertEqual(
            plan["findings"][0]["fix"], "CREATE INDEX ON users ((profile ->> ?::text));"
        )
