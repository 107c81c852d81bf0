"""The HTML report, in Chromium and in Firefox."""

import itertools
import random

from browser import Chromium, Firefox
from harness import ROOT, TESTDATA, Case, run
from random_plans import Op, finish, listing, random_subtree, scan, session
from test_pictures import MARKUP, sample
from test_show import dump, full_scan, index_scan

NUMBERS = itertools.count()


def wide(depth):
    return Op("merge_join", 5, [wide(depth - 1), wide(depth - 1)]) if depth else scan("T", 5)


class Page:
    """What every browser must do."""

    @classmethod
    def setUpClass(cls):
        cls.browser = cls.kind()
        cls.addClassCleanup(cls.browser.close)
        cls.browser.resize(1400, 900)

    def open(self, *command, stdin="", address=""):
        self.report = self.folder / f"report{next(NUMBERS)}.html"
        run(*command, "-f", "html", "-o", self.report, stdin=stdin)
        self.browser.open(self.report, address)
        return self.browser

    def tearDown(self):
        self.assertEqual(self.browser.complaints(), [])

    def assert_in_view(self, selector, least_width=0):
        box = self.browser.rectangles(selector)[0]
        frame = self.browser.rectangles(f".viewer:has({selector}) svg")[0]
        self.assertGreater(box["width"], least_width)
        for start, end in (("left", "right"), ("top", "bottom")):
            self.assertTrue(frame[start] <= box[start] < box[end] <= frame[end], (box, frame))

    def focused(self):
        return self.browser.value("document.activeElement.textContent")

    def statements(self):
        return [text.split(":")[0] for text in self.browser.texts("#items a")]

    def test_filter_open_click_and_read_tokens(self):
        page = self.open(
            "check", "-", stdin=sample(10, name="SMALL") + sample(5e9) + sample(20, name="OTHER")
        )
        self.assertEqual(page.texts("#statuses button"), ["1 hold", "2 admit"])
        page.click("#statuses button", 1)
        self.assertEqual(len(page.texts("#items tbody tr")), 2)
        page.click("#statuses button", 1)
        page.click_on("#items th button", "Peak rows")
        self.assertEqual(page.texts("#items td:nth-child(5)"), ["5,000,000,000", "500", "500"])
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
        self.assertEqual(
            page.value("location.hash"), "#2/1/4?sort=Peak+rows&order=descending&filter=big"
        )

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
        self.assertIn("ORDERS", page.texts(".chosen.match")[0])
        for words in ("hybrid hash join", "#4", "hybrid_hash_join #4"):
            page.type("#search", words)
            self.assertEqual(page.texts("#matches"), ["1 found"])
            self.assertIn("hybrid_hash_join", page.texts(".chosen.match")[0])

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
        self.assertIn("4 cancelled", page.texts("#totals")[0])
        self.assertLessEqual({"4 cancelled", "6 completed"}, set(page.texts("#statuses button")))
        page.click_on(".lane button", "churn")
        self.assertIn("reached WAIT_TIMEOUT of 10 minutes", self.focused())
        page.type("#filter", "cancelled")
        self.assertEqual(page.texts("#shown"), ["Showing 4 of 4."])

    def test_a_workload_leads_to_its_worst_plans_and_lists_errors(self):
        page = self.open("top", TESTDATA / "db2", self.write("junk.txt", "junk"))
        self.assertIn("junk.txt", page.texts("#extras")[0])
        page.click("#items a")
        self.assertTrue(page.texts(".box"))

    def test_the_filter_searches_what_the_row_leaves_out(self):
        columns = ", ".join(f"column_{i}" for i in range(60))
        text = listing(finish(scan("PARTSUPP", 5)), "LONG", f"select {columns} from v;")
        page = self.open("check", "-", stdin=text + sample(5e11))
        self.assertNotIn("column_59", page.texts("#items")[0])
        for words, name in (
            ("partsupp", "LONG"),
            ("n_59", "LONG"),
            ("reject", "BIG"),
            ("runaway", "BIG"),
        ):
            page.type("#filter", words)
            self.assertEqual(self.statements(), [name])

    def test_a_held_plan_opens_on_the_operator_to_blame(self):
        rules = self.write("r.wms", 'ADD RULE COMP NO_PART (TABLE "PART", HOLD);')
        page = self.open("check", "-", "-r", rules, stdin=sample())
        self.assertIn("ORDERS", page.texts(".box:has(.worst)")[0])
        self.assertIn("PART", page.texts("#panel table")[0])
        self.assert_in_view(".chosen", 170)
        page.click_on(".bar button", "Worst")
        self.assertIn("ORDERS", page.texts(".chosen")[0])
        page.value("document.getElementById('panel').scrollTop = 300")
        page.click("#why a")
        self.assertIn("PART", page.texts(".chosen")[0])
        self.assertEqual(page.value("document.getElementById('panel').scrollTop"), 0)

    def test_a_layout_without_predicates_says_so(self):
        page = self.open("show", "-", stdin=session(finish(scan("T", 5)), "Q", "select 1;"))
        page.type("#search", "scan")
        self.assertIn("Layout f prints none", page.texts("#panel")[0])

    def test_a_diff_sorts_by_the_change_and_opens_on_it(self):
        for name, cost in (("a", 9000), ("b", 900000), ("c", 90000)):
            self.write(f"old/{name}.plan", dump(name, index_scan(name)))
            self.write(f"new/{name}.plan", dump(name, full_scan(name, cost)))
        page = self.open("diff", self.folder / "old", self.folder / "new")
        page.click_on("#items th button", "Change")
        self.assertEqual(self.statements(), ["b", "c", "a"])
        self.assertEqual(page.texts("#items .figure")[3:6], ["×100,000EST_COST", "9", "900,000"])
        page.click_on("#extras button", "1 plan lost index users_c")
        self.assertEqual(self.statements(), ["c"])
        page.click("#items a")
        self.assertEqual(page.texts("#panel h2"), ["New: seq scan #2"])
        self.assertEqual(page.texts("#why .fix"), ["CREATE INDEX ON users (c);"])

    def test_zooming_keeps_the_plan_in_view_and_folding_closes_up(self):
        page = self.open("show", "-", stdin=listing(finish(wide(6))))
        for label in ("Fit", "+", "+"):
            page.click_on(".bar button", label)
            self.assert_in_view(".chosen")
        self.assertEqual(self.focused(), "+")
        page.click_on(".bar button", "Worst")
        self.assert_in_view(".chosen", 170)
        page = self.open("show", "-", stdin=listing(finish(wide(2))))
        before = page.rectangles(".box > rect")
        for position in (2, 5):
            page.click(".box > rect", position)
            page.press("Enter")
        boxes = page.rectangles(".box > rect")
        self.assertLess(0, boxes[5]["left"] - boxes[2]["right"])
        self.assertLess(boxes[5]["left"] - boxes[2]["right"], boxes[2]["width"] / 4)
        for position in (2, 5):
            page.click(".box > rect", position)
            page.press("Enter")
        boxes = page.rectangles(".box > rect")
        for old, new in zip(before, boxes):
            self.assertAlmostEqual(new["x"] - boxes[0]["x"], old["x"] - before[0]["x"], delta=2)

    def test_filter_sort_place_and_focus_last_through_back_and_reload(self):
        text = "".join(sample(1000 + i, name=f"Q{i}") for i in range(60)) + sample(name="OTHER")
        page = self.open("check", "-", stdin=text)
        page.type("#filter", "q")
        page.click_on("#items th button", "Peak rows")
        self.assertEqual(self.focused(), "Peak rows")
        listed = self.statements()
        self.assertEqual(listed[:2], ["Q59", "Q58"])

        def assert_as_left():
            self.assertEqual(page.value("document.getElementById('filter').value"), "q")
            self.assertEqual(self.statements(), listed)
            self.assertTrue(self.focused().startswith("Q9:"))
            self.assertTrue(0 < page.rectangles("#items a")[50]["top"] < 900)

        page.click("#items a", 50)
        page.click("#back")
        assert_as_left()
        page.click("#items a", 50)
        page.click(".box > rect", 2)
        page.reload()
        self.assertIn("hybrid_hash_join", page.texts(".chosen")[0])
        page.back()
        assert_as_left()
        page.reload()
        assert_as_left()

    def test_undecided_plans_stand_apart_with_one_reason(self):
        text = "explain select 1;\nSeq Scan on t\n"
        self.write("a.txt", text)
        self.write("b.txt", sample(5e11))
        page = self.open("check", self.folder)
        self.assertEqual(page.texts("#items .status"), ["reject", "undecided"])
        self.assertEqual(page.texts("#items .failure"), ["reject"])
        self.assertRegex(page.texts("#items td:nth-child(3)")[1], "^EST_PEAK_ROWS is unknown: ")

    def test_scanned_tables_sort_and_filter(self):
        page = self.open("top", "-", stdin=sample(table="ZONES") + sample(5, name="SMALL"))
        page.click("#extras summary")
        self.assertEqual(page.texts("#tables .link"), ["ZONES", "PART", "ORDERS"])
        page.click_on("#tables th button", "Table")
        self.assertEqual(page.texts("#tables .link"), ["ORDERS", "PART", "ZONES"])
        page.click_on("#tables .link", "ORDERS")
        self.assertEqual(self.statements(), ["SMALL"])


class InChromium(Page, Case):
    kind = Chromium

    def test_large_reports_draw_only_what_is_asked_for(self):
        top = random_subtree(random.Random(1), 5)
        for seed in range(100):
            top = Op("merge_join", 5, [top, random_subtree(random.Random(seed), 5)])
        huge = listing(finish(top), "HUGE")
        page = self.open("show", "-", stdin=sample() * 1999 + huge)
        self.assertLess(self.report.stat().st_size, 2e6)
        self.assertEqual(page.texts("#shown"), ["Showing 200 of 2000."])
        page.type("#filter", "huge")
        page.click("#items a")
        self.assertGreater(len(page.texts(".box")), 1000)
        self.assert_in_view(".chosen", 170)

    def test_narrow_screens_keep_everything_readable(self):
        self.addCleanup(self.browser.resize, 1400, 900)
        path = self.write("long/" * 30 + "dump.txt", sample(5e9) * 2)
        for width in (700, 390):
            self.browser.resize(width, 800)
            page = self.open("check", path)
            self.assertLessEqual(
                page.value("document.getElementById('overview').scrollWidth"), width
            )
            for column in (2, 3):
                self.assertGreater(
                    page.rectangles(f"#items td:nth-child({column})")[0]["width"], 200
                )
            page.click("#items a")
            self.assertGreater(page.rectangles("#panel")[0]["height"], 300)
            self.assert_in_view(".chosen", 170)
            self.open("replay", "-r", ROOT / "examples/site.wms", ROOT / "examples/busy-hour.jsonl")
            self.assertGreater(page.rectangles(".track")[0]["width"], 300)


class InFirefox(Page, Case):
    kind = Firefox
