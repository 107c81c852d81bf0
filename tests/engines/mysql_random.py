"""Random statements on the tables of mysql_schema.sql, with subqueries wherever they may stand."""

import random

# Each table's key, a column with an index, and one without.
TABLES = {
    "region": ("id", "id", "length(name)"),
    "customer": ("id", "score", "length(city)"),
    "orders": ("id", "customer_id", "total"),
    "item": ("order_id", "product", "qty"),
    "part": ("id", "id", "v"),
}


class Statements:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.aliases = 0

    def chance(self, share):
        return self.random.random() < share

    def source(self, depth):
        """A table or a derived one, and its columns."""
        self.aliases += 1
        alias = f"t{self.aliases}"
        if depth and self.chance(0.35):
            return f"({self.query(depth - 1)}) {alias}", [f"{alias}.a"]
        table = self.random.choice(list(TABLES))
        columns = [
            c.replace("(", f"({alias}.") if "(" in c else f"{alias}.{c}" for c in TABLES[table]
        ]
        return f"{table} {alias}", columns

    def scalar(self, depth, outer):
        source, columns = self.source(depth - 1)
        column = self.random.choice(columns)
        tie = f" where {self.random.choice(columns)} = {outer}" if self.chance(0.6) else ""
        return f"(select max({column} + 1) from {source}{tie})"

    def condition(self, depth, columns):
        column = self.random.choice(columns)
        if not depth or self.chance(0.5):
            return f"{column} {self.random.choice('<>')} {self.random.randrange(2, 9)}"
        if self.chance(0.5):
            return f"{column} > {self.scalar(depth, column)}"
        return f"{column} {self.random.choice(['in', 'not in'])} ({self.block(depth - 1)})"

    def block(self, depth):
        tables, columns = self.source(depth)
        while self.chance(0.4):
            source, more = self.source(depth)
            sign = self.random.choice("==>")
            tie = f"{self.random.choice(more)} {sign} {self.random.choice(columns)}"
            tables += f" join {source}" + f" on {tie}" * self.chance(0.8)
            columns = columns + more
        column = self.random.choice(columns)
        where = f" where {self.condition(depth, columns)}" * self.chance(0.6)
        value = self.scalar(depth, column) if depth and self.chance(0.15) else column
        return self.random.choice(
            [
                f"select {value} a from {tables}{where}",
                f"select {value} a from {tables}{where}",
                f"select distinct {value} a from {tables}{where}",
                f"select count(*) a from {tables}{where} group by {column}",
                f"select row_number() over (order by {column}) a from {tables}{where}",
            ]
        )

    def query(self, depth):
        text = self.block(depth)
        if self.chance(0.2):
            text += f" {self.random.choice(['union', 'union all'])} {self.block(depth)}"
        return text + " order by a" * self.chance(0.2) + " limit 50" * self.chance(0.2)


def random_statements(count, seed=1):
    statements = Statements(seed)
    return [statements.query(2) for _ in range(count)]
