"""Ctrl-C, a closed pipe and a full disk leave no half-written report. A long run shows progress."""

import os
import pty
import resource
import select
import signal
import subprocess
import time

from commands import readers
from harness import PLANGATE, TESTDATA, Case, run, sample

PLANS = sample("neoview/neoview_f.txt").encode() * 500
FAILED_EXPLAINS = b">>explain q;\n*** ERROR[8804] No such statement.\n" * 20_000
RAN = TESTDATA / "postgresql/auto_explain.log"
PATIENCE_SECONDS = 60


class Endings(Case):
    def setUp(self):
        super().setUp()
        self.report = self.write("out/report", "the old report")

    def start(self, *arguments, **options):
        process = subprocess.Popen([PLANGATE, *map(str, arguments)], bufsize=0, **options)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def assert_only_the_old_report_is_left(self):
        self.assertEqual(os.listdir(self.report.parent), ["report"])
        self.assertEqual(self.report.read_text(), "the old report")

    def test_a_signal_in_mid_report(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            with self.subTest(signal=number.name):
                process = self.start(
                    "show",
                    "-o",
                    self.report,
                    "-",
                    stdin=subprocess.PIPE,
                    # A job in the background inherits SIGINT as ignored.
                    preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
                )
                process.stdin.write(PLANS)  # Returns once most of it has been read.
                self.assertEqual(len(os.listdir(self.report.parent)), 2)
                process.send_signal(number)
                self.assertEqual(process.wait(PATIENCE_SECONDS), -number)
                self.assert_only_the_old_report_is_left()

    def test_a_closed_pipe_for_errors(self):
        path = self.write("failures", FAILED_EXPLAINS)
        process = self.start("check", "-o", self.report, path, stderr=subprocess.PIPE)
        process.stderr.close()
        self.assertEqual(process.wait(PATIENCE_SECONDS), -signal.SIGPIPE)
        self.assert_only_the_old_report_is_left()

    def test_a_closed_pipe_for_the_report_ends_the_run_quietly(self):
        path = self.write("plans", PLANS)
        process = self.start("show", path, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        process.stdout.close()
        self.assertEqual(process.wait(PATIENCE_SECONDS), -signal.SIGPIPE)
        self.assertEqual(process.stderr.read(), b"")

    def test_a_write_that_fails_part_way(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))

        for arguments in [*readers(RAN), ["show", self.write("plans", PLANS)], ["rules"]]:
            with self.subTest(command=arguments[0]):
                result = run(*arguments, "-o", self.report, preexec_fn=limit_file_size)
                self.assert_run(result, 2, "cannot write")
                self.assert_only_the_old_report_is_left()

    def test_a_full_disk_under_standard_output(self):
        for arguments in [*readers(RAN), ["rules"]]:
            with self.subTest(command=arguments[0]), open("/dev/full", "w") as full:
                process = self.start(*arguments, stdout=full, stderr=subprocess.PIPE)
                self.assertIn(b"No space left on device", process.stderr.read())
                self.assertEqual(process.wait(), 2)

    def test_progress_is_drawn_on_a_terminal_and_then_erased(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        process = self.start(
            "check", "-o", self.report, "-", stdin=subprocess.PIPE, stderr=terminal
        )
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not select.select([screen], [], [], 0.1)[0] and time.monotonic() < deadline:
            process.stdin.write(PLANS)
        process.stdin.close()
        process.wait(PATIENCE_SECONDS)
        os.write(terminal, b"$")
        shown = b""
        while not shown.endswith(b"$"):
            shown += os.read(screen, 4096)
        self.assertRegex(shown, rb"plans so far\r\x1b\[K\$\Z")
