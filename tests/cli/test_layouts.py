"""Seeded properties: a random plan reads back the same from every layout."""

import random

import random_plans
from harness import Case, plans_of, values


def expected(root):
    return [
        (op.id, op.name, [child.id for child in op.children], op.rows, op.fragment[0])
        for op in root.walk()
    ]


def observed(plan):
    return [
        (op["id"], op["name"], op["children"], op["rows"], op["fragment"])
        for op in plan["operators"]
    ]


class RoundTrips(Case):
    def setUp(self):
        self.rng = random.Random(2)
        self.roots = {f"Q{i}": random_plans.random_plan(self.rng) for i in range(200)}

    def assert_read_back(self, plans):
        self.assertEqual(sorted(plan["name"] for plan in plans), sorted(self.roots))
        for plan in plans:
            root = self.roots[plan["name"]]
            self.assertEqual(observed(plan), expected(root))
            fragments = {op.fragment for op in root.walk()}
            read = {
                (f["id"], f["parent"], f["type"].replace("dam", "dp2"), f["instances"])
                for f in plan["fragments"]
            }
            self.assertEqual(read, fragments)
            peak = max(op.rows * op.requests for op in root.walk())
            self.assertAlmostEqual(values(plan)["EST_PEAK_ROWS"] / peak, 1)

    def test_formatted(self):
        self.assert_read_back(
            plans_of(
                "".join(
                    random_plans.session(root, name, "select 1;")
                    for name, root in self.roots.items()
                )
            )
        )

    def test_listing(self):
        self.assert_read_back(
            plans_of("".join(random_plans.listing(root, name) for name, root in self.roots.items()))
        )

    def test_function_with_any_order_of_rows_and_columns(self):
        statements = list(self.roots.items())
        tables = [
            random_plans.function_table(dict(statements[i : i + 10]), self.rng)
            for i in range(0, 200, 10)
        ]
        self.assert_read_back(plans_of("".join(tables)))
