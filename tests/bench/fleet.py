"""Servers that are stopped and started again, and the PostgreSQL and nginx around them. See rig.py.

The nodes and PostgreSQL share core 0. nginx and the clients share core 1.
"""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import rig
from rig import is_listening, wait_until

# PostgreSQL refuses to run as root.
POSTGRES_USER = {"user": 65534, "group": 65534} if os.geteuid() == 0 else {}
# Short, so that matches end within a run. With the countdown, one takes 33 s.
SHORT_MODE = "short"
SHORT_MODE_FILE = f"""
name = "{SHORT_MODE}"
description = "Half a minute."
timer = {{ seconds = 30, on_expire = "end" }}
"""
CYCLE_SECONDS = 33
# For many rounds of a tournament.
BRIEF_MODE = "brief"
BRIEF_MODE_FILE = f"""
name = "{BRIEF_MODE}"
description = "Twelve seconds."
timer = {{ seconds = 12, on_expire = "end" }}
"""


class Sqlite:
    def __init__(self, stack: ExitStack) -> None:
        self.file = stack.enter_context(tempfile.TemporaryDirectory()) + "/bench.db"
        self.url = f"sqlite:{self.file}"

    def column(self, sql: str) -> list[str]:
        with closing(sqlite3.connect(f"file:{self.file}?mode=ro", uri=True)) as connection:
            return [str(value) for (value,) in connection.execute(sql)]

    def script(self, sql: str) -> None:
        with closing(sqlite3.connect(self.file)) as connection:
            connection.executescript(f"PRAGMA cache_size = -1000000; PRAGMA synchronous = OFF; {sql}")


class Postgres:
    """With its default settings, so each commit waits for the disk."""

    def __init__(self, stack: ExitStack) -> None:
        self.folder = stack.enter_context(tempfile.TemporaryDirectory())
        if POSTGRES_USER:
            shutil.chown(self.folder, **POSTGRES_USER)
        self.port = rig.free_port()
        self.url = f"postgres://brickpong@127.0.0.1:{self.port}/postgres"
        self._run("initdb", "--no-sync", "--auth=trust", "--username=brickpong", "--encoding=UTF8", "--locale=C")
        self._run("pg_ctl", "start", "--log=log", f"--options=-p {self.port} -h 127.0.0.1 -k ''")
        stack.callback(self._run, "pg_ctl", "stop", "--mode=immediate")
        self.pid = int(Path(self.folder, "data/postmaster.pid").read_text().split()[0])

    def _run(self, program: str, *arguments: str, text: str | None = None) -> str:
        installed = max(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"), default=program)
        env = {"PATH": os.environ["PATH"], "PGDATA": f"{self.folder}/data"}
        command = [*rig.ON_SERVER_CORE, installed, *arguments]
        return subprocess.check_output(command, cwd=self.folder, env=env, input=text, text=True, **POSTGRES_USER)

    def column(self, sql: str) -> list[str]:
        return self._run("psql", self.url, "--no-psqlrc", "--tuples-only", "--no-align", "-c", sql).split()

    def script(self, sql: str) -> None:
        self._run("psql", self.url, "--no-psqlrc", "--set=ON_ERROR_STOP=1", text=sql)


class Node(rig.Server):
    """A server that keeps its port and its log when it is started again."""

    def __init__(self, stack: ExitStack, binary: str, database: str, *flags: str, admin_token: str = "") -> None:
        super().__init__(0, rig.free_port())
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "modes").mkdir()
        (folder / "modes/short.toml").write_text(SHORT_MODE_FILE)
        (folder / "modes/brief.toml").write_text(BRIEF_MODE_FILE)
        self.stack, self.log, self.admin_token = stack, folder / "log", admin_token
        # Flags may be added to it for the next start.
        self.command = [*rig.ON_SERVER_CORE, binary, "serve", "--listen", f"127.0.0.1:{self.port}"]
        self.command += ["--database", database, "--modes", folder / "modes", "--log-format", "json", *flags]
        self.start()

    def start(self) -> None:
        env = {name: value for name, value in os.environ.items() if not name.startswith("BRICKPONG_")}
        env["BRICKPONG_ADMIN_TOKEN"] = self.admin_token
        with self.log.open("a") as log:
            started = rig.running(self.command, env=env, stdout=subprocess.PIPE, stderr=log)
            self.process = self.stack.enter_context(started)
        self.pid = self.process.pid
        if not self.process.stdout.readline():
            raise SystemExit(f"the server did not start:\n{self.log.read_text()[-2000:]}")

    def stop(self, how: signal.Signals) -> float:
        """Gives the seconds that it took to exit."""
        began = time.monotonic()
        self.process.send_signal(how)
        if self.process.wait() != 0 and how != signal.SIGKILL:
            raise SystemExit(f"the server did not stop cleanly:\n{self.log.read_text()[-2000:]}")
        return time.monotonic() - began

    def logged(self, message: str) -> list[dict]:
        lines = (json.loads(line) for line in self.log.read_text().splitlines() if line.endswith("}"))
        return [line for line in lines if line["message"] == message]


@contextmanager
def nginx(for_api: list[Node], for_sockets: list[Node]) -> Iterator[rig.Server]:
    """Round robin, without TLS."""
    port = rig.free_port()

    def upstream(name: str, nodes: list[Node]) -> str:
        return f"upstream {name} {{ {''.join(f'server 127.0.0.1:{node.port} max_fails=0;' for node in nodes)} }}"

    scratch = "".join(f"{kind}_temp_path {kind};" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"])
    settings = f"""
        daemon off; master_process off; pid pid;
        events {{ worker_connections 16384; }}
        http {{
            access_log off; {scratch} {upstream("api", for_api)} {upstream("sockets", for_sockets)}
            proxy_http_version 1.1;
            proxy_next_upstream error timeout http_503;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection upgrade;
            server {{
                listen 127.0.0.1:{port} backlog=4096;
                location / {{ proxy_pass http://api; }}
                location = /ws {{ proxy_pass http://sockets; }}
            }}
        }}"""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "nginx.conf").write_text(settings)
        program = shutil.which("nginx") or "/usr/sbin/nginx"
        with rig.running([*rig.ON_CLIENT_CORE, program, "-p", folder, "-c", "nginx.conf", "-e", "log"]) as process:
            wait_until("nginx listens", lambda: is_listening(port))
            yield rig.Server(process.pid, port)


def wait_for_play(nodes: list[Node], players: int) -> None:
    def playing() -> float:
        return sum(node.gauge("brickpong_playing_rooms") for node in nodes)

    wait_until("every room is playing", lambda: playing() >= players // 4)


def wait_for_results(nodes: list[Node]) -> None:
    """Until every player has gone, and the matches that they walked out of are stored too."""

    def settled() -> bool:
        return not any(node.gauge(f"brickpong_{name}") for node in nodes for name in ["players", "store_queued"])

    wait_until("the players have gone", settled)
    # A room ends its match a moment after its last player has gone.
    time.sleep(2)
    wait_until("the results are written", settled)


def verdict(report: dict, nodes: list[Node], stored: list[str], rooms: int) -> dict:
    """What restarts did to a run of one short match in each room, and whether it all held."""

    def states(message: str, epochs_later: int) -> dict:
        lines = (line for node in nodes for line in node.logged(message))
        return {(line["room"], line["epoch"] + epochs_later): (line["tick"], line["hash"]) for line in lines}

    saved, restored = states("room saved", 1), states("room restored", 0)
    # A node that is given a room just as it stops passes it on untouched, which skips an epoch.
    resumed = {
        (room, epoch): next((restored[key] for key in sorted(restored) if key[0] == room and key[1] >= epoch), None)
        for room, epoch in saved
    }
    finished = sum(len(node.logged("match finished")) for node in nodes)
    seen = report["players"]
    faults = {
        "hashes_differing": sum(resumed[key] != state for key, state in saved.items()),
        "matches_lost": report["matches"]["lost"],
        "rooms_without_result": max(0, rooms - report["matches"]["finished"]),
        "results_not_stored": len(set(report["matches"]["ids"]) - set(stored)),
        "finished_less_stored": finished - len(stored),
        "seats_lost": seen["seats_lost"],
        "violations": report["violations"]["count"],
    }
    return {
        "players": seen["clients"],
        "matches_saved": len(saved),
        "matches_restored": len(restored),
        **faults,
        "reconnects": seen["reconnects"],
        **{f"pause_{figure}": seen["pause"][figure] for figure in ["p50_ms", "p99_ms", "max_ms"]},
        "held": report["verdict"] == "passed" and bool(restored) and not any(faults.values()),
    }
