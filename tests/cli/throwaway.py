"""What the throwaway database servers share: a folder, and a process that ends with the tests."""

import ctypes
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

PR_SET_PDEATHSIG = 1


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"still waiting after {seconds} seconds"
        time.sleep(0.02)


class ThrowawayServer:
    """A subclass has `start`, which calls `launch`, and `answers`."""

    client_variables = ()  # Prefixes of those that could point a client at another server.
    stop_signal = signal.SIGKILL

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="plangate-"))
        self.process = None
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(self.client_variables)
        }
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()
        shutil.rmtree(self.folder)

    def launch(self, command, **options):
        self.process = subprocess.Popen(
            command,
            env=self.env,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            preexec_fn=self.end_with_parent,
            **options,
        )
        wait_until(self.is_ready, 120)

    def end_with_parent(self):
        """Even a test run that is killed leaves no server behind."""
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, self.stop_signal)

    def is_ready(self):
        assert self.process.poll() is None, "the server has not started"
        return self.answers()
