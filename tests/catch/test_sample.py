"""The gate meets its goals on a seeded part of the benchmark's recorded dumps."""

import unittest

import orm_log
import workload
from record import Recording, read_times
from score import HARMFUL, HARMLESS, Outcome, rate, score_all


def outcomes_of(name: str) -> dict[str, list[Outcome]]:
    recording = Recording.read(workload.HERE / "sample" / f"{name}.json.gz")
    return score_all(name, recording, read_times(name))


class Sample(unittest.TestCase):
    def assert_rates(self, outcomes: list[Outcome], caught: float, alarms: float) -> None:
        stopped, harmful = rate(outcomes, HARMFUL)
        false_alarms, harmless = rate(outcomes, HARMLESS)
        faults = [one for one in outcomes if one.is_stopped != (one.label == HARMFUL)]
        self.assertTrue(harmful and harmless)
        self.assertGreaterEqual(stopped / harmful, caught, faults)
        self.assertLessEqual(false_alarms / harmless, alarms, faults)

    def test_dumps(self) -> None:
        schemas = [outcomes_of(name) for name in workload.SCHEMAS]
        for mode, caught in (("estimates", 0.88), ("analyze", 0.97)):
            with self.subTest(mode):
                self.assert_rates([one for each in schemas for one in each[mode]], caught, 0.05)

    def test_logs(self) -> None:
        for mode, outcomes in outcomes_of(orm_log.NAME).items():
            with self.subTest(mode):
                self.assert_rates(outcomes, 1, 0)

    def test_every_trial_has_its_times(self) -> None:
        for name in workload.SCHEMAS:
            trials = workload.load(name).trials
            timed = read_times(name)
            self.assertEqual(
                [one.id for one in trials if not one.newer and one.id not in timed], []
            )
