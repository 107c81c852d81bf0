"""A small or empty database is planned as if it had production's sizes."""

import subprocess

from capturing import CaptureCase

SCHEMA = """
CREATE DOMAIN code AS text NOT NULL CHECK (VALUE ~ '^[A-Z]{9}$');
CREATE TABLE parent (id serial PRIMARY KEY);
CREATE TABLE strict (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, parent_id int NOT NULL REFERENCES parent,
    code code, twice bigint GENERATED ALWAYS AS (id * 2) STORED, is_open bool, CHECK (false));
CREATE INDEX strict_open ON strict (parent_id) WHERE is_open;
CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''no''; END';
CREATE TRIGGER refuse BEFORE INSERT ON strict FOR EACH ROW EXECUTE FUNCTION refuse();
ALTER TABLE strict ENABLE ALWAYS TRIGGER refuse;
CREATE TABLE event (day date NOT NULL, kind int) PARTITION BY RANGE (day);
CREATE TABLE event_2026 PARTITION OF event FOR VALUES FROM ('2026-01-01') TO ('2027-01-01');
CREATE TABLE event_2027 PARTITION OF event FOR VALUES FROM ('2027-01-01') TO ('2028-01-01');
CREATE SCHEMA "Odd, one"; CREATE TABLE "Odd, one"."A ""b" (id int);
CREATE MATERIALIZED VIEW summary AS TABLE parent;
CREATE TABLE brand_new (id int);
"""
CATALOG = "SELECT relname, relpages, reltuples, relchecks, relkind FROM pg_class ORDER BY oid"


class Sizes(CaptureCase):
    def setUp(self):
        super().setUp()
        self.psql(SCHEMA)

    def capture_for(self, sizes, sql, *options, **keywords):
        self.write("sizes.csv", sizes)
        return self.capture(sql, "--table-sizes", "sizes.csv", *options, **keywords)

    def rows(self, name="q"):
        return self.plans()[name]["operators"][0]["rows"]

    def test_any_empty_table_gets_its_size_and_nothing_lasts(self):
        before = self.psql(CATALOG)
        for listed, table in [
            ("public.strict", "strict"),
            ("parent", "parent"),
            ("public.event", "event"),
            ("public.summary", "summary"),
            ('"Odd, one.A ""b"', '"Odd, one"."A ""b"'),
        ]:
            with self.subTest(table):
                self.assert_run(
                    self.capture_for(f"name,rows\n{listed},5000000\n", f"TABLE {table}"), 0
                )
                self.assertEqual(self.rows(), 5000000)
                self.assertEqual(self.psql(f"SELECT count(*) FROM {table}"), "0")
        self.assertEqual(self.psql(CATALOG), before)
        self.assertEqual(self.psql("SELECT is_called FROM parent_id_seq"), "f")

    def test_a_dump_has_its_sizes_and_is_the_same_each_time(self):
        self.psql("INSERT INTO parent SELECT generate_series(1, 500); ANALYZE parent")
        sql = "SELECT 1 FROM parent WHERE random() < 0.1 UNION ALL SELECT id FROM strict"
        self.capture_for("public.parent,700000\npublic.strict,9000\npublic.event,5000\n", sql)
        first = self.dump("q")
        self.assertIn("table: public.parent 700000\ntable: public.strict 9000\nstatement:", first)
        self.assertEqual(self.plans()["q"]["estimates"]["SCAN_SIZE"]["value"], 700000)
        self.capture(sql, "--table-sizes", "sizes.csv")
        self.assertEqual(self.dump("q"), first)

    def test_partitions_that_are_not_listed_share_the_rest(self):
        sizes = "public.event,900000\npublic.event_2026,600000\npublic.event_2019,5\n"
        self.capture_for(sizes, "-- name: a\nTABLE event_2026;\n-- name: b\nTABLE event_2027;")
        self.assertEqual((self.rows("a"), self.rows("b")), (600000, 300000))

    def test_a_generic_plan_keeps_its_partitions(self):
        result = self.capture_for("event,900000\n", "SELECT FROM event WHERE day = $1")
        self.assert_run(result, 0, "all partitions")
        self.assertEqual(self.plans()["q"]["estimates"]["EST_ACCESSED_ROWS"]["value"], 900000)

    def test_a_partial_index_serves_and_a_new_table_is_no_error(self):
        sql = "-- name: a\nSELECT FROM strict WHERE is_open AND parent_id = 1;\n-- name: b\nTABLE brand_new;"
        self.assert_run(self.capture_for("strict,900000\ndropped,5000\n", sql), 0)
        self.assertIn("strict_open", self.dump("a"))

    def test_production_lists_its_sizes_and_is_left_alone(self):
        self.psql(
            """INSERT INTO parent SELECT generate_series(1, 30000);
            INSERT INTO event SELECT date '2026-12-01' + i % 62, i FROM generate_series(0, 6199) i;
            INSERT INTO brand_new SELECT generate_series(1, 500);
            ANALYZE parent, event, brand_new; TRUNCATE brand_new;"""
        )
        self.psql("UPDATE pg_class SET reltuples = 500 WHERE relname = 'brand_new'")
        listed = self.run_here("capture", "--list-sizes").stdout
        for row in ("parent,30000", "event,6200", "event_2026,3100", "strict,-1", "brand_new,500"):
            self.assertIn(f"\npublic.{row}\n", listed)
        transactions = self.psql("SELECT txid_current()")
        self.assert_run(self.capture_for(listed, "TABLE brand_new"), 0, "0 tables resized")
        self.assertEqual(int(self.psql("SELECT txid_current()")), int(transactions) + 1)

    def test_an_empty_table_gets_the_distinct_counts_of_production(self):
        self.psql(
            """CREATE TABLE sale AS
            SELECT i % 5 AS shop, i % 10000 AS "Buyer", md5(i::text) AS secret
            FROM generate_series(1, 20000) i; ANALYZE sale"""
        )
        listed = self.run_here("capture", "--list-sizes").stdout
        rows = ["sale,20000", "sale(Buyer),10000", "sale(secret),20000", "sale(shop),5"]
        self.assertIn("".join(f"public.{row}\n" for row in rows), listed)
        self.psql('DROP TABLE sale; CREATE TABLE sale (shop int, "Buyer" int, added int)')
        for column, expected in [("shop", 4000), ('"Buyer"', 2), ("added", 100)]:
            self.capture_for(listed, f"SELECT FROM sale WHERE {column} = 1")
            self.assertEqual(self.rows(), expected)
        self.assertEqual(self.psql("SELECT count(*) FROM pg_stats WHERE tablename = 'sale'"), "0")

    def test_an_empty_table_gets_the_nulls_of_production(self):
        self.psql(
            """CREATE TABLE post AS
            SELECT nullif(i % 4, 0) AS tag, NULL::timestamp AS deleted_at,
                timestamp '2026-01-01' + i * interval '1 hour' AS made_at
            FROM generate_series(1, 20000) i; ANALYZE post"""
        )
        listed = self.run_here("capture", "--list-sizes").stdout
        self.assertIn("public.post(tag),3\npublic.post(tag=null),5000\n", listed)
        self.psql(
            "CREATE TABLE empty (LIKE post); DROP TABLE post; ALTER TABLE empty RENAME TO post"
        )
        for condition, expected in [
            ("tag IS NULL", 5000),
            ("deleted_at IS NULL", 20000),
            # The planner's own guess for a range is a 200th.
            ("made_at BETWEEN '2026-02-01' AND '2026-03-01'", 100),
        ]:
            self.capture_for(listed, f"SELECT FROM post WHERE {condition}")
            self.assertEqual(self.rows(), expected)

    def test_a_lost_size_cannot_pass_the_gate(self):
        sql = "SELECT FROM parent WHERE id = 7"
        self.capture_for("parent,900000\n", sql)
        self.dumps.rename(self.folder / "accepted")
        self.psql("ALTER TABLE parent DROP CONSTRAINT parent_pkey CASCADE")
        result = self.capture_for("parents,900000\nstrict,500\n", sql)
        self.assert_run(
            result, 0, "plangate: warning: --table-sizes gives no size for public.parent"
        )
        for command in (["check", "--baseline"], ["diff"]):
            result = self.run_here(*command, "accepted", "dumps")
            self.assert_run(result, 3, "parent is planned far smaller")
        self.capture(sql)
        self.assert_run(self.run_here("diff", "accepted", "dumps"), 3)

    def test_a_table_that_cannot_be_resized_gives_no_cheap_plan(self):
        self.psql(
            f"CREATE ROLE {self.database} LOGIN; GRANT ALL ON parent, brand_new TO {self.database}"
        )
        sql = "-- name: a\nTABLE parent;\n-- name: b\nTABLE brand_new;"
        result = self.capture_for("parent,900000\n", sql, env={"PGUSER": self.database})
        self.assert_run(result, 2, "cannot give public.parent its size: permission denied")
        self.assertEqual(self.names(), ["b"])

    def test_usage(self):
        self.assert_run(self.capture_for("parent,900\n", "SELECT 1", "--analyze"), 2, "--analyze")
        self.assert_run(self.capture_for("other.x,900\n", "SELECT 1"), 2, "no table of this")

    def test_productions_column_statistics(self):
        self.need_version(18)
        self.psql(
            "INSERT INTO event SELECT '2026-06-01', i % 100 / 99 FROM generate_series(1, 9000) i; ANALYZE"
        )
        command = [self.server.programs / "pg_dump", "--statistics-only"]
        statistics = self.write("statistics.sql", subprocess.check_output(command, env=self.env))
        self.psql("DROP TABLE event; CREATE TABLE event_2026 (day date, kind int)")
        sql = "SELECT FROM event_2026 WHERE kind = 0"
        self.assert_run(
            self.capture_for("event_2026,1000000\n", sql, "--statistics", statistics), 0
        )
        self.assertEqual(self.rows(), 990000)
        self.assertEqual(
            self.psql("SELECT count(*) FROM pg_stats WHERE tablename = 'event_2026'"), "0"
        )
        statistics.write_text(statistics.read_text().replace("'kind'", "pg_sleep(9)::text"))
        self.assert_run(
            self.capture(sql, "--table-sizes=sizes.csv", "--statistics", statistics),
            2,
            "not as pg_dump",
        )
