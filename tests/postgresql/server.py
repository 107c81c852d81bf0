"""A throwaway PostgreSQL that listens only on a Unix socket in a temporary folder.

PLANGATE_PG_BIN names the folder of its programs; the default is what pg_config says.
"""

import ctypes
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

HERE = Path(__file__).parent
PR_SET_PDEATHSIG = 1
SETTINGS = {
    "listen_addresses": "",
    "fsync": "off",
    "autovacuum": "off",  # Statistics change only when a test says so.
    "jit": "off",
    "shared_buffers": "32MB",
    "logging_collector": "on",
    "log_destination": "stderr,csvlog,jsonlog",
    "log_filename": "server.log",
}


def programs():
    folder = os.environ.get("PLANGATE_PG_BIN")
    return Path(folder or subprocess.check_output(["pg_config", "--bindir"], text=True).strip())


def unprivileged():
    """PostgreSQL refuses to run as root."""
    if os.geteuid():
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def end_with_parent():
    """Even a test run that is killed leaves no server behind."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGQUIT)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"still waiting after {seconds} seconds"
        time.sleep(0.02)


class Server:
    def __enter__(self):
        self.programs = programs()
        self.folder = Path(tempfile.mkdtemp(prefix="plangate-"))
        self.process = None
        # Nothing in the caller's environment may point a client at another server.
        self.env = {name: value for name, value in os.environ.items() if name[:2] != "PG"} | {
            "PGHOST": str(self.folder),
            "PGUSER": "tester",
            "PGDATABASE": "postgres",
            "PGCLIENTENCODING": "UTF8",
            "LC_ALL": "C.UTF-8",
        }
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.process:
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait()
        shutil.rmtree(self.folder)

    def start(self):
        owner = unprivileged()
        if owner:
            os.chown(self.folder, owner["user"], owner["group"])
        options = {"cwd": self.folder, "env": self.env, "stdout": subprocess.DEVNULL, **owner}
        initdb = [self.programs / "initdb", "--no-sync", "--auth=trust", "--username=tester"]
        subprocess.run([*initdb, "data"], check=True, **options)
        settings = [f"--{name}={value}" for name, value in SETTINGS.items()]
        self.process = subprocess.Popen(
            [self.programs / "postgres", "-D", "data", "-k", self.folder, *settings],
            stderr=subprocess.DEVNULL,
            preexec_fn=end_with_parent,
            **options,
        )
        wait_until(self.is_ready)

    def is_ready(self):
        assert self.process.poll() is None, "the server has not started"
        return not subprocess.run([self.programs / "pg_isready", "-q"], env=self.env).returncode

    def load_shop(self):
        self.psql((HERE / "schema.sql").read_text(), f"--set=folder={self.folder}")

    def psql(self, script, *options, may_fail=False):
        """What psql prints, errors included."""
        stop = [] if may_fail else ["--set=ON_ERROR_STOP=1"]
        result = subprocess.run(
            [self.programs / "psql", "--no-psqlrc", "--quiet", *stop, *options],
            input=script.encode(),
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert result.returncode == 0, result.stdout.decode()[-2000:]
        return result.stdout.decode()

    def value(self, query):
        return self.psql(query, "--no-align", "--tuples-only").strip()

    def log(self, suffix):
        return self.folder / "data/log" / f"server.{suffix}"


def start_shop():
    """A server with the tables of schema.sql, which lasts as long as the calling module's tests."""
    server = unittest.enterModuleContext(Server())
    server.load_shop()
    return server
