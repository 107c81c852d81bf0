"""Seeded queries over uniform tables, on which the planner's row estimates are mostly right."""

import random

# Each has at most 30,000 rows, so ANALYZE reads it whole. k and s are independent.
SIZES = {"tiny": 20, "small": 200, "mid": 2000, "big": 20000, "parted": 4000}


def schema(scale=1):
    size = SIZES["parted"] * scale // 4
    partitions = "".join(
        f"CREATE TABLE parted_{i} PARTITION OF parted"
        f" FOR VALUES FROM ({i * size + 1}) TO ({i * size + size + 1});\n"
        for i in range(4)
    )
    tables = "".join(
        f"""
CREATE TABLE IF NOT EXISTS {name} (id int, k int, s int);
INSERT INTO {name} SELECT i, i % 20 + 1, i / 20 % 10 + 1 FROM generate_series(1, {rows * scale}) i;
ALTER TABLE {name} ADD PRIMARY KEY (id);
"""
        for name, rows in SIZES.items()
    )
    parted = "CREATE TABLE parted (id int, k int, s int) PARTITION BY RANGE (id);\n"
    return parted + partitions + tables + "CREATE INDEX ON mid (k); VACUUM ANALYZE;"


PARALLEL = (
    "parallel_setup_cost = 0",
    "parallel_tuple_cost = 0",
    "min_parallel_table_scan_size = 0",
)


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.aliases = 0

    def pick(self, *choices):
        return self.random.choice(choices)

    def table(self, *names):
        self.aliases += 1
        alias = f"a{self.aliases}"
        return f"{self.pick(*names)} {alias}", alias

    def condition(self, alias):
        return self.pick("true", "true", f"{alias}.k <= 10", f"{alias}.s = 1", f"{alias}.k = 3")

    def scalar(self, outer, depth=0):
        """A subquery of one value, with its outer value in any of its clauses."""
        table, x = self.table("tiny", "small", "small", "mid" if depth == 0 else "tiny")
        other, y = self.table("tiny", "small")
        forms = [
            f"SELECT count(*) FROM {table} WHERE {x}.k = {outer}.k",
            f"SELECT {x}.s FROM {table} WHERE {x}.id = {outer}.k",
            f"SELECT sum({x}.k * {outer}.k) FROM {table}",
            f"SELECT {x}.id FROM {table} ORDER BY abs({x}.k - {outer}.k) LIMIT 1",
            f"SELECT {x}.id + {outer}.k FROM {table} ORDER BY {x}.s LIMIT 1",
            f"SELECT max({x}.s) FROM {table}",
            f"SELECT count(*) FROM {table} JOIN {other} ON {x}.k = {y}.id"
            f" WHERE {self.pick(x, y)}.s = {outer}.s",
            f"SELECT count(*) FROM {table} GROUP BY {x}.k + {outer}.k ORDER BY 1 LIMIT 1",
            f"WITH c AS MATERIALIZED (SELECT {x}.s FROM {table} WHERE {x}.k = {outer}.k)"
            " SELECT count(*) FROM c",
        ]
        if depth == 0:
            inner = self.scalar(self.pick(outer, y), 1)
            forms += [f"SELECT sum({y}.s + {inner}) FROM {other} WHERE {y}.k = {outer}.k"] * 2
        return f"({self.pick(*forms)})"

    def test(self, outer):
        table, x = self.table("tiny", "small", "mid")
        return self.pick(
            f"{outer}.s > {self.scalar(outer)}",
            f"{outer}.id NOT IN (SELECT {x}.id * 2 FROM {table})",
            f"EXISTS (SELECT FROM {table} WHERE {x}.id = {outer}.id)",
            f"({outer}.s = 1 OR EXISTS (SELECT FROM {table} WHERE {x}.k < {outer}.k))",
            f"{outer}.k > ALL (SELECT {x}.s FROM {table})",
            f"{outer}.k IN (SELECT {x}.s + {outer}.s FROM {table})",
        )

    def lateral(self, outer):
        table, x = self.table("tiny", "small", "mid")
        return self.pick(
            f"SELECT {x}.id FROM {table} WHERE {x}.k = {outer}.k ORDER BY {x}.s LIMIT 3",
            f"SELECT {x}.id FROM {table} ORDER BY abs({x}.id - {outer}.id) LIMIT 2",
            f"SELECT count(*) FROM {table} WHERE {x}.s = {outer}.s",
            f"SELECT {x}.s, sum({x}.k * {outer}.k) FROM {table} GROUP BY {x}.s",
            f"SELECT {x}.id + {outer}.id FROM {table} ORDER BY {x}.s LIMIT 2",
        )

    def statement(self):
        table, a = self.table("tiny", "small", "small", "mid", "parted")
        few, f = self.table("tiny", "small")
        other, b = self.table("small", "mid", "big", "parted")
        where = f"WHERE {self.condition(a)}"
        join = self.pick("JOIN", "LEFT JOIN")
        return self.pick(
            f"SELECT count(*) FROM {table} {join} {other} ON {b}.id = {a}.id {where}",
            f"SELECT {a}.s, count(*) FROM {table} {join} {other} ON {b}.id = {a}.k"
            f" JOIN {few} ON {f}.id = {a}.s {where} GROUP BY 1",
            f"SELECT count(*) FROM {few} JOIN {table} ON {f}.k < {a}.k {where}",
            f"SELECT * FROM {few}, LATERAL ({self.lateral(f)}) l WHERE {self.condition(f)}",
            f"SELECT * FROM {few}, LATERAL ({self.lateral(f)}) l LIMIT 12",
            f"SELECT {self.scalar(a)} FROM {table} {where}",
            f"SELECT {self.scalar(a)}, {self.scalar(a)} FROM {table} {where} LIMIT 10",
            f"SELECT {a}.k IN (SELECT {f}.s FROM {few}) FROM {table} {where}",
            f"SELECT sum({self.scalar(a)}) FROM {table} {where}",
            f"SELECT {a}.s, sum({self.scalar(a)}) FROM {table} {where} GROUP BY 1",
            f"SELECT {self.scalar(a)} FROM {table} {where} GROUP BY {a}.k, {a}.s",
            f"SELECT {a}.k FROM {table} GROUP BY {a}.k, {a}.s HAVING count(*) > {self.scalar(a)}",
            f"SELECT {a}.id FROM {table} {where} ORDER BY {self.scalar(a)} LIMIT 5",
            f"SELECT {a}.id FROM {table} {where} AND {self.test(a)}",
            f"SELECT {a}.id FROM {table} {where} AND {self.test(a)}",
            f"SELECT count(*) FROM {few} JOIN {other} ON {b}.id = {self.scalar(f)}",
            f"WITH c AS MATERIALIZED (SELECT {self.scalar(a)} v FROM {table} {where})"
            " SELECT v FROM c UNION ALL SELECT v FROM c",
            "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL"
            f" SELECT {b}.id FROM r JOIN {other} ON {b}.id = n + 1 WHERE n < 10) SELECT * FROM r",
            f"UPDATE {table} SET s = {self.scalar(a)} {where}",
            f"DELETE FROM {table} {where} RETURNING {self.scalar(a)}",
            f"MERGE INTO {other} USING {few} ON {b}.id = {f}.id"
            f" WHEN MATCHED THEN UPDATE SET s = {self.scalar(f)}",
            f"INSERT INTO mid SELECT * FROM {few}"
            f" ON CONFLICT (id) DO UPDATE SET s = {self.scalar('excluded')}",
        )

    def settings(self):
        return self.pick(
            (), (), PARALLEL, ("enable_hashjoin = off",), ("enable_hashjoin = off", *PARALLEL)
        )


def query(seed):
    """The settings and the statement."""
    generator = Generator(seed)
    return generator.settings(), generator.statement()


def explained(explain, settings, statement):
    """A script that explains the statement and undoes what that did."""
    local = "".join(f"SET LOCAL {setting}; " for setting in settings)
    return f"BEGIN; {local}{explain} {statement}; ROLLBACK;\n"
