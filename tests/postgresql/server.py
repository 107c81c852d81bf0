"""A throwaway PostgreSQL that listens only on a Unix socket in a temporary folder.

PLANGATE_PG_BIN names the folder of its programs; the default is what pg_config says.
"""

import os
import pwd
import signal
import subprocess
import sys
import unittest
from pathlib import Path

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "cli"))
from throwaway import ThrowawayServer, wait_until  # noqa: E402, F401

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


class Server(ThrowawayServer):
    client_variables = ("PG",)
    stop_signal = signal.SIGQUIT

    def start(self):
        self.programs = programs()
        self.env |= {
            "PGHOST": str(self.folder),
            "PGUSER": "tester",
            "PGDATABASE": "postgres",
            "PGCLIENTENCODING": "UTF8",
            "LC_ALL": "C.UTF-8",
        }
        owner = unprivileged()
        if owner:
            os.chown(self.folder, owner["user"], owner["group"])
        options = {"cwd": self.folder, **owner}
        initdb = [
            self.programs / "initdb",
            "--no-sync",
            "--auth=trust",
            "--username=tester",
            "data",
        ]
        subprocess.run(initdb, check=True, env=self.env, stdout=subprocess.DEVNULL, **options)
        settings = [f"--{name}={value}" for name, value in SETTINGS.items()]
        self.launch(
            [self.programs / "postgres", "-D", "data", "-k", self.folder, *settings], **options
        )

    def answers(self):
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
