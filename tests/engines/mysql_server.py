"""A throwaway MariaDB or MySQL that listens only on a Unix socket in a temporary folder.

PLANGATE_MYSQL_BIN names the folder of a MySQL's programs; the default is the installed MariaDB.
"""

import ctypes
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).parent
PR_SET_PDEATHSIG = 1
MYSQL_BIN = os.environ.get("PLANGATE_MYSQL_BIN")
IS_MARIADB = not MYSQL_BIN


def program(name):
    found = shutil.which(name, path=MYSQL_BIN or os.environ["PATH"] + ":/usr/sbin")
    assert found, f"{name} is not installed"
    return found


def end_with_parent():
    """Even a test run that is killed leaves no server behind."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


class Server:
    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="plangate-"))
        self.socket = self.folder / "socket"
        self.process = None
        # Nothing in the caller's environment may point a client at another server.
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("MYSQL_", "MARIADB_"))
        }
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.process:
            self.process.kill()
            self.process.wait()
        shutil.rmtree(self.folder)

    def start(self):
        server = program("mariadbd" if IS_MARIADB else "mysqld")
        common = ["--no-defaults", f"--datadir={self.folder / 'data'}"]
        common += [] if os.geteuid() else ["--user=root"]
        quiet = {"env": self.env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if IS_MARIADB:
            setup = [program("mariadb-install-db"), *common, "--skip-test-db"]
            setup += ["--auth-root-authentication-method=normal"]
        else:
            setup = [server, *common, "--initialize-insecure"]
        subprocess.run(setup, check=True, **quiet)
        options = [f"--socket={self.socket}", "--skip-networking", "--skip-log-bin"]
        options += ["--innodb-flush-log-at-trx-commit=0", "--innodb-stats-auto-recalc=OFF"]
        options += ["--innodb-buffer-pool-size=512M", *([] if IS_MARIADB else ["--mysqlx=OFF"])]
        self.process = subprocess.Popen(
            [server, *common, *options], preexec_fn=end_with_parent, **quiet
        )
        deadline = time.monotonic() + 120
        while self.run("select 1").returncode:
            assert self.process.poll() is None, "the server has not started"
            assert time.monotonic() < deadline, "the server does not answer"
            time.sleep(0.1)
        self.version = tuple(map(int, self.value("select version()").split("-")[0].split(".")))

    def command(self, *options):
        client = program("mariadb" if IS_MARIADB else "mysql")
        connection = ["--protocol=socket", f"--socket={self.socket}", "--user=root"]
        return [client, "--no-defaults", *connection, "--default-character-set=utf8mb4", *options]

    def run(self, script, *options):
        return subprocess.run(
            self.command("--comments", "--unbuffered", *options),
            input=script.encode(),
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def client(self, script, *options, may_fail=False):
        """What the client prints, errors included."""
        result = self.run(script, *options)
        assert may_fail or result.returncode == 0, result.stdout.decode()[-2000:]
        return result.stdout.decode()

    def value(self, query, *options):
        return self.client(query, "--skip-column-names", *options).strip()

    def load_shop(self):
        depth = "max_recursive_iterations" if IS_MARIADB else "cte_max_recursion_depth"
        self.client(f"set {depth} = 1000000;" + (HERE / "mysql_schema.sql").read_text())
