"""Threads change no command's output. Under ThreadSanitizer this also shows that they do not race."""

from commands import formats, readers
from harness import Case, run
from samples import own_plans


class Jobs(Case):
    def test_every_command_and_format_on_small_files_and_a_large_one(self):
        folders = ("db2", "impala", "mysql", "neoview", "oracle", "postgresql", "statistics")
        texts = [path.read_text() for path in own_plans(*folders)]
        for i, text in enumerate(texts * 3):
            self.write(f"plans/{i}.txt", text)
        self.write("plans/large.txt", "".join(texts * 8))
        for arguments in readers(self.folder / "plans"):
            for name in formats(arguments[0]):
                with self.subTest(command=arguments[0], format=name):
                    one, four = (run(*arguments, "-f", name, "-j", jobs) for jobs in (1, 4))
                    self.assertTrue(one.stdout)
                    self.assertTrue(
                        one.stdout == four.stdout
                    )  # A diff of these would take minutes.
                    self.assertEqual((one.returncode, one.stderr), (four.returncode, four.stderr))
