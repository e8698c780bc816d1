"""A real server, and a network that can be slowed and cut. BRICKPONG_BIN names the binary."""

import json
import os
import re
import socket
import subprocess
import threading
import time
import urllib.request
from contextlib import contextmanager, suppress
from queue import SimpleQueue

import pytest

os.environ["no_proxy"] = "*"


@pytest.fixture(scope="session")
def binary():
    return os.environ["BRICKPONG_BIN"]


class Server:
    def __init__(self, binary, folder, flags):
        self._command = [binary, "serve", "--database", f"sqlite:{folder}/games.db", "--countdown", "200ms", *flags]
        self.port = 0
        self.start()

    def start(self):
        command = [*self._command, "--listen", f"127.0.0.1:{self.port}"]
        environment = {**os.environ, "BRICKPONG_CONFIG": os.devnull}
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, env=environment, text=True)
        self.url, port = re.search(r"(https?://[\w.]+:(\d+))", self._process.stdout.readline()).groups()
        self.port = int(port)

    def stop(self):
        self._process.terminate()
        self._process.communicate()

    def ask(self, path, **body):
        data = json.dumps(body).encode() if body else None
        request = urllib.request.Request(f"{self.url}/api/{path}", data, {"content-type": "application/json"})
        with urllib.request.urlopen(request) as answer:
            return json.load(answer)

    def room(self, **settings):
        return self.ask("rooms", **settings)["code"]


@pytest.fixture
def serve(binary, tmp_path):
    """Starts a server with these flags."""
    servers = []
    yield lambda *flags: servers.append(Server(binary, tmp_path, flags)) or servers[-1]
    for server in servers:
        server.stop()


class Network:
    """Passes connections on to a port of this machine, `seconds` late each way."""

    def __init__(self, port, seconds):
        self._listener, self._sockets = socket.create_server(("127.0.0.1", 0)), []
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.connections = 0
        self._muted = set()
        self._spawn(self._accept, port, seconds)

    def cut(self):
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def mute(self):
        """The connections of the moment stay open, and carry nothing more."""
        self._muted.update(self._sockets)

    def close(self):
        self.cut()
        self._listener.shutdown(socket.SHUT_RDWR)
        for each in [self._listener, *self._sockets]:
            each.close()

    def _spawn(self, work, *arguments):
        def run():
            with suppress(OSError):
                work(*arguments)

        threading.Thread(target=run, daemon=True).start()

    def _accept(self, port, seconds):
        while True:
            ends = self._listener.accept()[0], socket.create_connection(("127.0.0.1", port))
            self._sockets += ends
            self.connections += 1
            for source, sink in (ends, ends[::-1]):
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                underway = SimpleQueue()
                self._spawn(self._take, source, underway, seconds)
                self._spawn(self._give, sink, underway)

    def _take(self, source, underway, seconds):
        while data := source.recv(1 << 16):
            underway.put((time.monotonic() + seconds, data))
        underway.put((0, b""))

    def _give(self, sink, underway):
        for due, data in iter(underway.get, (0, b"")):
            time.sleep(max(0, due - time.monotonic()))
            if sink not in self._muted:
                sink.sendall(data)
        if sink not in self._muted:
            sink.shutdown(socket.SHUT_WR)


@pytest.fixture
def network():
    @contextmanager
    def to(server, seconds=0):
        made = Network(server.port, seconds)
        try:
            yield made
        finally:
            made.close()

    return to
