"""Published PostgreSQL and Greenplum plans keep all their nodes."""

import re

from harness import CORPUS, Case, need_corpus, report, run

need_corpus()

# Excerpts, and plans whose authors have cut nodes out of the middle.
INCOMPLETE = {
    "from-text_18.txt",
    "worker-actual-rows_0.txt",
    "plan-service_11.txt",
    "1-parse-error-line-break_2.txt",
    "16-quote-last-line_0.txt",
    "16-quote-last-line_1.txt",
    "from-text_38.txt",
    "from-text_39.txt",
    "from-text_41-planning-buffers.txt",
    "plan-service_9.txt",
}
ARROW = re.compile(r"^[^A-Za-z\n]*(?:QUERY PLAN \|)?[ \t]*->  ?[A-Z]", re.M)


def count_nodes(path):
    """A root for each plan, and an arrow for every other node."""
    text = path.read_text().replace("\\n", "\n")
    roots = 0 if text.lstrip().startswith("->") else max(1, text.count(" plan:"))
    return roots + len(ARROW.findall(text))


class Corpus(Case):
    def test_every_plan_keeps_its_nodes(self):
        paths = [*CORPUS.glob("postgresql/*/*"), *CORPUS.glob("greenplum/*/*")]
        self.assertGreaterEqual(len(paths), 190)
        for path in paths:
            with self.subTest(path.name):
                shown = report("show", path)
                self.assertEqual(shown["errors"], [])
                kinds = [op["kind"] for plan in shown["plans"] for op in plan["operators"]]
                self.assertEqual(len(kinds), count_nodes(path))
                self.assertNotIn("unknown", kinds)
                has_remark = any(plan.get("remark") for plan in shown["plans"])
                self.assertEqual(has_remark, path.name in INCOMPLETE)

    def test_no_partial_plan_is_admitted(self):
        for name in INCOMPLETE:
            with self.subTest(name):
                result = run("check", CORPUS / "postgresql/pev2" / name)
                self.assert_run(result, 3, "0 admitted")

    def test_psqls_styles_agree(self):
        plans = report("show", CORPUS / "postgresql/psql-styles")["plans"]
        self.assertEqual(len(plans), 14)
        for plan in plans:
            for op in plan["operators"]:
                del op["line"]
            for part in ("operators", "fragments", "estimates"):
                self.assertEqual(plan[part], plans[0][part], plan["file"])
