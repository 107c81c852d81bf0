"""A throwaway MariaDB or MySQL that listens only on a Unix socket in a temporary folder.

PLANGATE_MYSQL_BIN names the folder of a MySQL's programs; the default is the installed MariaDB.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "cli"))
from throwaway import ThrowawayServer  # noqa: E402

MYSQL_BIN = os.environ.get("PLANGATE_MYSQL_BIN")
IS_MARIADB = not MYSQL_BIN


def program(name):
    found = shutil.which(name, path=MYSQL_BIN or os.environ["PATH"] + ":/usr/sbin")
    assert found, f"{name} is not installed"
    return found


class Server(ThrowawayServer):
    client_variables = ("MYSQL_", "MARIADB_")

    def start(self):
        self.socket = self.folder / "socket"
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
        self.launch([server, *common, *options])
        self.version = tuple(map(int, self.value("select version()").split("-")[0].split(".")))

    def answers(self):
        return not self.run("select 1").returncode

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
