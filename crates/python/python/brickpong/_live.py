"""A policy in a match that someone else runs: a server, or `brickpong league` and `brickpong simulate`."""

import json
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from typing import Any, SupportsIndex
from urllib.parse import urlsplit

from websockets.exceptions import ConnectionClosed, InvalidHandshake
from websockets.sync.client import ClientConnection, connect

from ._core import LONGEST_DELAY, PROTOCOL_VERSION, LiveSeat
from ._matches import Floats, one_action

Policy = Callable[[Floats], SupportsIndex]
Message = dict[str, Any]

# How long a server holds the seat of a player whose connection is lost.
_SEAT_GRACE_SECONDS = 30
_RETRY_SECONDS = 0.5
# A connection that answers no ping for this long is taken for lost, well within the grace.
_SILENT_SECONDS = 4
# The close codes after which the same `join` may succeed.
_PASSING = (1001, 1012, 1013)


class Refused(ConnectionError):
    """The server has said no. `code` is one of those in `docs/reference/errors.md`."""

    code: str


@dataclass(frozen=True)
class Result:
    """How a live match ended."""

    won: bool
    seat: int
    scores: list[int]
    """By seat."""
    reason: str
    id: str
    """The page shows its replay at `?replay=ID`."""


class _Player:
    """Follows the server's messages, and answers batches with the policy's actions. It does no IO."""

    def __init__(self, policy: Policy, delay: int) -> None:
        if not callable(policy):
            raise TypeError(f"a policy is a function from an observation to an action, not {policy!r}")
        if delay not in range(LONGEST_DELAY + 1):
            raise ValueError(f"delay must be from 0 to {LONGEST_DELAY}, not {delay!r}")
        self._policy, self._delay = policy, delay
        self._live: LiveSeat | None = None
        self._unanswered = False
        self.seat: int | None = None
        self.played_in: int | None = None

    def receive(self, text: str) -> Message:
        message: Message = json.loads(text)
        if message["type"] == "welcome":
            self.seat = message["seat"]
            self._live = None if self.seat is None else LiveSeat(text, self._delay)
        elif message["type"] == "batch" and self._live:
            self._live.apply(text)
            self._unanswered = True
            if self._live.is_playing:
                self.played_in = self.seat
        elif message["type"] == "room" and message.get("contest"):
            # Such a room has one match, which may be decided before any play.
            self.played_in = self.seat
        return message

    def answer(self) -> str | None:
        """The message for the newest batch, if the policy has not seen that one and its action changes anything."""
        unanswered, self._unanswered = self._unanswered, False
        if not (unanswered and self._live and self._live.is_playing):
            return None
        return self._live.act(one_action(self._policy(self._live.observe())))


def play(
    url: str,
    policy: Policy,
    room: str | None = None,
    *,
    mode: str | None = None,
    name: str = "Python",
    key: str | None = None,
    ranked: bool = False,
    delay: int = 0,
) -> Result:
    """Plays one match on the server at `url`, as a bot.

    It joins the `room` that has this code. Without one it meets other bots in `mode`: by quick play, or with `ranked`
    on their ladder. That needs a `key`, the 32 secret hexadecimal digits by which a server knows a player.

    An action applies as soon as it arrives, but no sooner than `delay` steps after its observation. A policy that
    falls behind is given only the newest observation. A lost connection is made again for 30 s, and then raises
    `ConnectionError`.
    """
    address, player = _socket_address(url), _Player(policy, delay)
    join = {"type": "join", "protocol": PROTOCOL_VERSION, "name": name, "bot": True, "key": key}
    if ranked:
        if room is not None or key is None:
            raise ValueError("ranked play needs a key, and takes no room")
        reserved = _visit(address, {**join, "mode": mode, "ranked": True}, player)
        join |= {"room": reserved["room"], "token": reserved["token"]}
    else:
        join |= {"room": room, "mode": mode}
    over = _visit(address, join, player)
    assert player.played_in is not None
    return Result(player.played_in in over["winners"], player.played_in, over["scores"], over["reason"], over["id"])


def play_piped(policy: Policy, *, delay: int = 0) -> None:
    """Plays on standard input and output, as a program of `brickpong league` or `brickpong simulate`.

    What the policy prints goes to standard error, where it does no harm.
    """
    player, answers = _Player(policy, delay), sys.stdout
    with redirect_stdout(sys.stderr):
        for line in sys.stdin:
            if player.receive(line)["type"] == "batch":
                print(player.answer() or "{}", file=answers, flush=True)


def _socket_address(url: str) -> str:
    """A path is the one under which a proxy serves the game. What follows it is left out."""
    parts = urlsplit(url if "://" in url else f"http://{url}")
    scheme = {"http": "ws", "ws": "ws", "https": "wss", "wss": "wss"}.get(parts.scheme)
    if not scheme or not parts.hostname:
        raise ValueError(f"{url!r} is no server's address, such as http://127.0.0.1:8080 or https://example.com/pong")
    return f"{scheme}://{parts.netloc}{parts.path.rstrip('/').removesuffix('/ws')}/ws"


def _visit(address: str, join: Message, player: _Player) -> Message:
    """Joins, and again after each lost connection, until a seat is `reserved` or the player's match is over."""
    visit = _Visit(join, player)
    while True:
        try:
            with connect(
                address,
                compression=None,
                ping_interval=_SILENT_SECONDS / 2,
                ping_timeout=_SILENT_SECONDS,
                close_timeout=1,
                max_queue=None,
            ) as socket:
                return visit.stay(socket)
        except _PolicyFailure as failure:
            raise failure.error from None
        except ConnectionClosed as closed:
            is_passing = closed.rcvd.code in _PASSING if closed.rcvd else visit.refusal is None
            if not is_passing or not visit.may_return():
                raise visit.refusal or ConnectionError(f"the connection to {address} is lost: {closed}") from closed
        except (OSError, InvalidHandshake) as cause:
            if not visit.may_return():
                raise ConnectionError(f"cannot connect to {address}: {cause}") from cause
        time.sleep(_RETRY_SECONDS)


class _PolicyFailure(Exception):
    """Carries a policy's own `OSError` past the code that would take it for the network's."""

    def __init__(self, error: OSError) -> None:
        self.error = error


class _Visit:
    """What outlasts a connection."""

    def __init__(self, join: Message, player: _Player) -> None:
        self._join, self._player = join, player
        self._heard_at: float | None = None
        self.refusal: Refused | None = None
        """The server's last message, if that was an error."""

    def may_return(self) -> bool:
        return self._heard_at is not None and time.monotonic() - self._heard_at < _SEAT_GRACE_SECONDS

    def stay(self, socket: ClientConnection) -> Message:
        self.refusal = None
        socket.send(json.dumps(self._join))
        try:
            while True:
                try:
                    text = socket.recv(timeout=0, decode=True)
                except TimeoutError:
                    self._send(socket, self._answer())
                    text = socket.recv(decode=True)
                message = self._player.receive(text)
                self._send(socket, self._follow(message))
                if (
                    message["type"] == "reserved"
                    or message["type"] == "game_over"
                    and self._player.played_in is not None
                ):
                    return message
        finally:
            # Otherwise the seat would be held, with a bot in it.
            self._send(socket, '{"type":"leave"}' if "room" in self._join else None)

    def _answer(self) -> str | None:
        try:
            return self._player.answer()
        except OSError as error:
            raise _PolicyFailure(error) from error

    def _follow(self, message: Message) -> str | None:
        self.refusal = None
        if message["type"] == "error":
            self.refusal = Refused(message["message"])
            self.refusal.code = message["code"]
            return None
        self._heard_at = time.monotonic()
        if message["type"] == "welcome":
            self._join = {**self._join, "room": message["room"], "token": message["token"], "mode": None}
        if message["type"] == "room" and message["phase"] in ("lobby", "results") and self._player.seat is not None:
            occupant = message["seats"][self._player.seat]
            if occupant and not occupant["ready"]:
                return '{"type":"ready"}'
        return None

    @staticmethod
    def _send(socket: ClientConnection, text: str | None) -> None:
        """A closed connection is left for `recv` to find, which first gives the error that the server sent."""
        if text is not None:
            with suppress(ConnectionClosed):
                socket.send(text)
