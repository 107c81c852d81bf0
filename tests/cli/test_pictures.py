"""SVG and DOT."""

import itertools
import random
import re
import subprocess
from xml.etree import ElementTree

from harness import ROOT, Case, report, run
from random_plans import Op, above, finish, listing, random_plan, scan

MARKUP = '"</script><img src=x onerror=alert(1)>"'
SVG = "{http://www.w3.org/2000/svg}"


def sample(rows=9e6, table="ORDERS", name="BIG", method="hybrid_hash_join"):
    top = Op(
        method, 500, [above("partition_access", scan(table, rows)), scan("PART", 20, full=False)]
    )
    return listing(
        finish(above("esp_exchange", top, senders=4)),
        name,
        f"select {name} from t where a = '<b>x</b>';",
    )


def bushy(rng, depth=0):
    """PostgreSQL text for a tree whose operators have up to five inputs."""
    count = rng.choice([0, 1, 2, 5]) if depth < 5 else 0
    line = "      " * depth + "->  " * (depth > 0) + ("Append" if count else "Seq Scan on t")
    return (
        line
        + "  (cost=0.00..1.00 rows=1 width=4)\n"
        + "".join(bushy(rng, depth + 1) for _ in range(count))
    )


class Files(Case):
    def test_trees_are_tidy(self):
        rng = random.Random(2)
        for text in [listing(random_plan(rng, 25)) for _ in range(15)] + [
            bushy(rng) for _ in range(15)
        ]:
            svg = ElementTree.fromstring(run("show", "-", "-f", "svg", stdin=text).stdout)
            boxes = [g for g in svg.iter(SVG + "g") if g.get("class", "").startswith("box")]
            spots = [tuple(map(int, re.findall(r"-?\d+", box.get("transform")))) for box in boxes]
            width, height = (
                int(boxes[0].find(SVG + "rect").get(side)) for side in ("width", "height")
            )
            for (x, y), (u, v) in itertools.combinations(spots, 2):
                self.assertTrue(abs(x - u) > width or abs(y - v) > height)
            self.assertTrue(all(0 < x < int(svg.get("width")) - width for x, _ in spots))
            operators = report("show", "-", stdin=text)["plans"][0]["operators"]
            where = {op["id"]: spot for op, spot in zip(operators, spots, strict=True)}
            for op in operators:
                columns = [where[child][0] for child in op["children"]] or [where[op["id"]][0]]
                self.assertEqual(columns, sorted(columns))
                self.assertAlmostEqual(where[op["id"]][0], (columns[0] + columns[-1]) / 2, delta=1)

    def test_svg_stacks_plans_and_keeps_markup_as_text(self):
        svg = ElementTree.fromstring(
            run("show", "-", "-f", "svg", stdin=sample(table=MARKUP) * 2).stdout
        )
        self.assertEqual(
            {element.tag[len(SVG) :] for element in svg.iter()},
            {"svg", "style", "rect", "g", "path", "text", "title"},
        )
        self.assertEqual("".join(svg.itertext()).count(MARKUP), 2)
        first, second = (
            int(re.findall(r"\d+", g.get("transform"))[1]) for g in svg.findall(SVG + "g")
        )
        self.assertLess(first + 200, second)

    def test_svg_has_both_themes_without_css_variables(self):
        svg = run("show", "-", "-f", "svg", stdin=sample()).stdout
        self.assertNotRegex(svg, r"var\(|: ;")
        light, dark = svg.split("@media (prefers-color-scheme: dark)")
        self.assertIn(".paper { fill: #ffffff; }", light)
        self.assertIn(".paper { fill: #14181e; }", dark)

    def test_graphviz_draws_fragments_as_clusters(self):
        dot = run("show", "-", "-f", "dot", stdin=sample(table='"a\\N&lt;"')).stdout
        drawn = subprocess.run(
            ["dot", "-Tsvg"], input=dot, text=True, capture_output=True, check=True
        )
        groups = list(ElementTree.fromstring(drawn.stdout).iter(SVG + "g"))
        labels = {
            kind: [[t.text for t in g.iter(SVG + "text")] for g in groups if g.get("class") == kind]
            for kind in ("cluster", "node")
        }
        self.assertEqual(labels["cluster"], [["master 0"], ["esp 2 ×4"], ["dam 3 ×4"]])
        self.assertEqual(len(labels["node"]), 6)
        self.assertIn("a\\N&lt;", sum(labels["node"], []))

    def test_the_readme_picture_is_current(self):
        drawn = run("show", "testdata/neoview/neoview_n.txt", "-f", "svg", cwd=ROOT).stdout
        self.assertEqual(drawn, (ROOT / "docs/plan.svg").read_text())
