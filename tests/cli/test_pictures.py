"""SVG, DOT, and the HTML report in a real browser."""

import itertools
import random
import re
import subprocess
from xml.etree import ElementTree

from browser import Browser
from harness import ROOT, TESTDATA, Case, report, run
from random_plans import Op, above, finish, listing, random_plan, random_subtree, scan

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


class Page(Case):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def open(self, *command, stdin="", address=""):
        run(*command, "-f", "html", "-o", self.folder / "report.html", stdin=stdin)
        self.browser.open(self.folder / "report.html", address)
        return self.browser

    def tearDown(self):
        self.assertEqual(self.browser.complaints(), [])

    def test_filter_open_click_and_read_tokens(self):
        page = self.open(
            "check", "-", stdin=sample(10, name="SMALL") + sample(5e9) + sample(20, name="OTHER")
        )
        self.assertEqual(page.texts("#statuses button"), ["1 hold", "2 admit"])
        page.click("#statuses button", 1)
        self.assertEqual(len(page.texts("#items tbody tr")), 2)
        page.click("#statuses button", 1)
        page.click("#items th button", 5)
        self.assertEqual(page.texts("#items td:nth-child(6)"), ["5,000,000,000", "500", "500"])
        page.type("#filter", "big")
        self.assertEqual(len(page.texts("#items tbody tr")), 1)
        page.click("#items a")
        self.assertIn(
            "EST_PEAK_ROWS is 5,000,000,000 rows (rule: > 2,000,000,000)",
            page.texts("#panel li pre"),
        )
        self.assertIn("ORDERS", page.texts(".box:has(.worst):has(.rule):has(.finding)")[0])
        page.click(".box > rect", 2)
        self.assertIn("join_typeinner", page.texts("#panel tr"))
        self.assertEqual(page.texts("#panel .swatch"), ["master 0", "esp 2 ×4", "dam 3 ×4"])
        self.assertEqual(page.value("location.hash"), "#2/1/4")

    def test_links_keyboard_folding_search_and_zoom(self):
        page = self.open("show", "-", stdin=sample() * 2, address="#2/1/4")
        self.assertIn("hybrid_hash_join", page.texts(".chosen")[0])
        page.press("Enter")
        self.assertEqual(len(page.texts(".box")), 3)
        for key in ("ArrowDown", "ArrowRight"):
            page.press(key)
        self.assertIn("PART", page.texts(".chosen")[0])
        self.assertEqual(len(page.texts(".box")), 6)
        before = page.rectangles(".chosen")[0]["width"]
        page.press("+")
        self.assertAlmostEqual(page.rectangles(".chosen")[0]["width"] / before, 1.25, delta=0.05)
        page.type("#search", "full scan")
        page.press("Enter")
        self.assertIn("ORDERS", page.texts(".chosen.match")[0])

    def test_both_themes(self):
        page = self.open("show", "-", stdin=sample())
        background = "getComputedStyle(document.body).backgroundColor"
        self.assertEqual(page.value(background), "rgb(255, 255, 255)")
        page.click("#theme")
        self.assertEqual(page.value(background), "rgb(20, 24, 30)")

    def test_markup_stays_text(self):
        page = self.open("show", "-", stdin=sample(table=MARKUP))
        self.assertIn(MARKUP, page.texts("#panel")[0])
        self.assertIn("'<b>x</b>'", page.texts("#panel")[0])
        self.assertEqual(page.value("document.querySelectorAll('img, #panel pre b').length"), 0)

    def test_a_diff_stands_side_by_side_with_changes_marked(self):
        page = self.open(
            "diff", self.write("a", sample()), self.write("b", sample(method="merge_join"))
        )
        old, new = page.rectangles(".viewer")
        self.assertLessEqual(old["right"], new["left"])
        self.assertEqual(
            [text.split()[0] for text in page.texts(".box.differs")],
            ["hybrid_hash_join", "merge_join"],
        )

    def test_a_replay_has_a_time_line_for_each_service(self):
        page = self.open(
            "replay", "-r", ROOT / "examples/site.wms", ROOT / "examples/busy-hour.jsonl"
        )
        self.assertEqual(page.texts("#timeline h3"), ["LOADS", "REPORTS", "DASHBOARDS"])
        # The trace holds this query for six minutes, and it then executes for nine.
        [held], [ran] = (
            page.rectangles(f".lane:has(.holding) .{state}") for state in ("holding", "executing")
        )
        self.assertAlmostEqual(held["width"] / ran["width"], 6 / 9, delta=0.02)

    def test_a_workload_leads_to_its_worst_plans_and_lists_errors(self):
        page = self.open("top", TESTDATA / "db2", self.write("junk.txt", "junk"))
        self.assertIn("junk.txt", page.texts("#extras")[0])
        page.click("#items a")
        self.assertTrue(page.texts(".box"))

    def test_large_reports_draw_only_what_is_asked_for(self):
        top = random_subtree(random.Random(1), 5)
        for seed in range(100):
            top = Op("merge_join", 5, [top, random_subtree(random.Random(seed), 5)])
        huge = listing(finish(top), "HUGE")
        page = self.open("show", "-", stdin=sample() * 1999 + huge)
        self.assertEqual(page.texts("#shown"), ["Showing 200 of 2000."])
        page.type("#filter", "huge")
        page.click("#items a")
        self.assertGreater(len(page.texts(".box")), 1000)
        chosen, frame = page.rectangles(".chosen")[0], page.rectangles(".viewer svg")[0]
        self.assertTrue(
            frame["left"] < chosen["left"] < chosen["left"] + 100 < chosen["right"] < frame["right"]
        )
