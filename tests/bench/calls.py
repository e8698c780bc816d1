"""Requests and joins, for benchmarks that need no play."""

import http.client
import json
import secrets
import socket
import struct
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import history
import rig

TOKEN = secrets.token_hex(16)
OPENERS = 32


class Caller:
    """One connection. `times` has the milliseconds of each answer, by its route."""

    def __init__(self, server: rig.Server) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
        self.times: dict[str, list[float]] = defaultdict(list)

    def __enter__(self) -> "Caller":
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()

    def call(self, method: str, route: str, body: dict | str | None = None, bearer: str = "", **parts: object) -> Any:
        """`parts` fill the braces of the route. The console's routes are sent its token."""
        bearer = TOKEN if route.startswith("/admin/") else bearer
        headers = {"Authorization": f"Bearer {bearer}"} if bearer else {}
        began = time.perf_counter()
        self.connection.request(
            method,
            route.format(**parts),
            json.dumps(body) if isinstance(body, dict) else body and body.encode(),
            headers,
        )
        answer = self.connection.getresponse()
        content = answer.read()
        self.times[f"{method} {route}"].append(1000 * (time.perf_counter() - began))
        if answer.status != 200:
            raise SystemExit(f"{method} {route.format(**parts)} gave {answer.status}: {content[:300]!r}")
        return json.loads(content) if answer.getheader("Content-Type", "").startswith("application/json") else content


def joined(server: rig.Server, path: str, answer: str = "welcome", sender: int = 0, **join: object) -> socket.socket:
    """Returns once the `join` has had that answer. A `sender` other than 0 numbers the address that it comes from."""
    stream = socket.create_connection(("127.0.0.1", server.port), timeout=30)
    # Closing resets it, and so holds no port.
    stream.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    head = [
        f"GET {path} HTTP/1.1",
        "Host: bench",
        "Connection: Upgrade",
        "Upgrade: websocket",
        f"Authorization: Bearer {TOKEN}",
    ]
    head += [f"X-Forwarded-For: 10.{sender >> 16}.{sender >> 8 & 255}.{sender & 255}"] if sender else []
    head += ["Sec-WebSocket-Version: 13", "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==", "", ""]
    stream.sendall("\r\n".join(head).encode())
    received = stream.recv(4096)
    message = json.dumps({"type": "join", "protocol": 1, **join}, separators=(",", ":")).encode()
    stream.sendall(bytes([0x81, 0x80 | len(message), 0, 0, 0, 0]) + message)
    while f'"{answer}"'.encode() not in received:
        if not (more := stream.recv(4096)):
            raise SystemExit(f"a join was refused: {received[-300:]!r}")
        received += more
    return stream


def open_rooms(server: rig.Server, count: int) -> None:
    """Each is public and has one person, whose seat is held."""

    def open_from(first: int) -> None:
        with Caller(server) as caller:
            for number in range(first + 1, count + 1, OPENERS):
                code = caller.call("POST", "/api/rooms", {"mode": "arena", "public": True})["code"]
                joined(
                    server, "/ws", sender=number, room=code, name=f"Idler {number}.", key=history.key(number)
                ).close()

    with ThreadPoolExecutor(OPENERS) as openers:
        list(openers.map(open_from, range(OPENERS)))
    rig.wait_until("the rooms are stored", lambda: server.gauge("brickpong_store_queued") == 0)
