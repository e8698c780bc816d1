"""What the benchmarks share: a server on core 0 and its clients on core 1, over loopback. Linux only."""

import argparse
import json
import os
import resource
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ON_SERVER_CORE = ["taskset", "-c", "0"]
ON_CLIENT_CORE = ["taskset", "-c", "1"]

# Servers and clients inherit this.
_, MOST_FILES = resource.getrlimit(resource.RLIMIT_NOFILE)
resource.setrlimit(resource.RLIMIT_NOFILE, (MOST_FILES, MOST_FILES))


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=os.path.abspath, help="a release build of brickpong")
    return parser


def play_arguments(description: str | None) -> argparse.ArgumentParser:
    """For a benchmark in which `brickpong load` plays. See `server_flags` and `tester_flags`."""
    parser = arguments(description)
    parser.add_argument("--controls", choices=["keys", "pointer", "mixed"], default="keys")
    parser.add_argument("--io", choices=["auto", "uring", "portable"], help="the server's default if absent")
    return parser


def server_flags(args: argparse.Namespace) -> list[str]:
    return ["--io", args.io] if args.io else []


def tester_flags(args: argparse.Namespace) -> list[str]:
    return ["--controls", args.controls]


def show(row: dict) -> None:
    print(json.dumps(row), flush=True)


def cpu_seconds(pid: int) -> float:
    """Of its living threads."""
    return sum(int((task / "schedstat").read_text().split()[0]) for task in Path(f"/proc/{pid}/task").iterdir()) / 1e9


def resident_kib(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * resource.getpagesize() // 1024


def free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def wait_until(what: str, holds: Callable[[], object], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not holds():
        if time.monotonic() > deadline:
            raise SystemExit(f"gave up waiting until {what}")
        time.sleep(0.05)


def is_listening(port: int) -> bool:
    with socket.socket() as knock:
        return knock.connect_ex(("127.0.0.1", port)) == 0


@dataclass
class Server:
    pid: int
    port: int
    scheme: str = "http"

    @property
    def url(self) -> str:
        return f"{self.scheme}://127.0.0.1:{self.port}"

    def get(self, path: str) -> str:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(self.url + path, timeout=10) as answer:
            return answer.read().decode()

    def gauge(self, name: str) -> float:
        """The sum of a metric over its labels."""
        samples = [line.split() for line in self.get("/metrics").splitlines() if line]
        values = [float(sample[-1]) for sample in samples if sample[0].split("{")[0] == name]
        if not values:
            raise SystemExit(f"/metrics has no {name}")
        return sum(values)


@contextmanager
def running(command: list, **options: object) -> Iterator[subprocess.Popen]:
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def listening(command: list, port: int) -> Iterator[Server]:
    """Any server, with a database of its own and none of the user's settings."""
    with tempfile.TemporaryDirectory() as scratch, open(f"{scratch}/log", "w+") as log:
        env = {name: value for name, value in os.environ.items() if not name.startswith("BRICKPONG_")}
        env["BRICKPONG_DATABASE"] = f"sqlite:{scratch}/bench.db"
        with running([*ON_SERVER_CORE, *command], env=env, stdout=log, stderr=log) as process:
            wait_until("the server starts", lambda: process.poll() is not None or is_listening(port))
            try:
                if process.poll() is None:
                    yield Server(process.pid, port)
            finally:
                if process.poll() is not None:
                    log.seek(0)
                    raise SystemExit(f"the server ended:\n{log.read()[-2000:]}")


@contextmanager
def brickpong(binary: str, *flags: str) -> Iterator[Server]:
    port = free_port()
    with listening([binary, "serve", "--listen", f"127.0.0.1:{port}", *flags], port) as server:
        server.get("/healthz")
        yield server


@dataclass
class Reading:
    at: float
    server_cpu: float
    server_kib: int


class Tester:
    """A running `brickpong load`."""

    def __init__(self, process: subprocess.Popen, server: Server, report: Path) -> None:
        self.process, self.server, self.report_file = process, server, report

    def readings(self) -> Iterator[Reading]:
        """One for each second of the measured time."""
        for line in self.process.stderr:
            if " measuring: " in line:
                yield Reading(time.monotonic(), cpu_seconds(self.server.pid), resident_kib(self.server.pid))
            elif line.startswith("error"):
                raise SystemExit(line)

    def report(self) -> dict:
        self.process.wait()
        report = json.loads(self.report_file.read_text())
        for failure in report["failures"]:
            print(failure, file=sys.stderr)
        return report

    def passed(self) -> dict:
        """The report, for a benchmark of cost."""
        if (report := self.report())["verdict"] != "passed":
            raise SystemExit("the run did not pass, so its cost means nothing")
        return report


@contextmanager
def tester(binary: str, server: Server, *options: object) -> Iterator[Tester]:
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch) / "report.json"
        command = [*ON_CLIENT_CORE, binary, "load", server.url, *map(str, options), "--json", report]
        with running(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
            yield Tester(process, server, report)
