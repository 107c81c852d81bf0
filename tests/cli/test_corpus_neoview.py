"""Real Trafodion transcripts, against answers from an independent script."""

import csv

from harness import CORPUS, Case, need_corpus, report, values

need_corpus()


def fragments_of(plan):
    return [
        f"{f['id']}:{f['type']}" + ("" if f["parent"] is None else f"<{f['parent']}")
        for f in plan["fragments"]
    ]


class Trafodion(Case):
    def test_every_answer_agrees(self):
        plans = {
            (plan["file"], plan["line"]): plan
            for plan in report("show", ".", cwd=CORPUS / "trafodion")["plans"]
        }
        with open(CORPUS / "trafodion-answers.tsv") as table:
            answers = list(csv.DictReader(table, delimiter="\t"))
        self.assertEqual(len(answers), 497)
        for answer in answers:
            with self.subTest(file=answer["file"], line=answer["line"]):
                plan = plans["./" + answer["file"], int(answer["line"])]
                self.assertEqual(plan["layout"], answer["layout"])
                self.assertEqual(len(plan["operators"]), int(answer["operators"]))
                self.assertEqual(values(plan)["NUM_JOINS"], int(answer["joins"]))
                self.assertEqual(fragments_of(plan), answer["fragments"].split())
                if plan["operators"][0]["rows"] is not None:
                    self.assertAlmostEqual(
                        plan["operators"][0]["rows"] / float(answer["root_rows"]), 1, 5
                    )

    def test_function_tables_match_the_f_table_after_them(self):
        shown = report("show", CORPUS / "trafodion/newregr/opt/eoptdml02")
        plans = shown["plans"]
        pairs = [(a, b) for a, b in zip(plans, plans[1:]) if a["layout"] == "function"]
        self.assertEqual(len(pairs), 42)
        for table, formatted in pairs:
            shapes = [
                [(op["id"], op["name"], op["children"], op["fragment"]) for op in p["operators"]]
                for p in (table, formatted)
            ]
            self.assertEqual(*shapes)
            self.assertEqual(table["key"], formatted["key"])
        # Each is reported at the row whose child is missing.
        self.assertEqual(len(shown["errors"]), 2)
        for error, heading in zip(shown["errors"], (1545, 3394)):
            self.assertIn(error["line"], range(heading, heading + 25))
            self.assertIn("is missing", error["message"])

    def test_filtered_and_conflicted_plans_are_errors(self):
        for name, cause in [
            ("hive/EXPECTED018", "incomplete"),
            ("executor/EXPECTED106", "incomplete"),
            ("hive/EXPECTED030.conflicted", "conflict"),
        ]:
            errors = report("check", "--allow-errors", CORPUS / "trafodion" / name)["errors"]
            self.assertIn(cause, errors[0]["message"])
