"""One measurement of any room server by the probe, whose clients know no game. See rig.py."""

import json
import os
import subprocess
from dataclasses import dataclass

import rig

PROGRAMS = rig.CACHE / "probe/target/release"
# The program, and its arguments after the port.
FLOORS = {
    "ring": ["ring"],
    "lazy-ring": ["ring", "lazy"],
    "floor": ["floor", "30", "raw"],
    "textbook": ["floor", "30", "stock", "120"],
    "tuned": ["floor", "30", "direct", "120"],
}
# A game must get past its countdown and its first serves. A floor does the same work from the start.
GAME_SETTLES_S, FLOOR_SETTLES_S = 5, 1


@dataclass
class Load:
    """What each client sends, and how many of them are measured unless another number is asked for."""

    players: int
    input_hz: int
    inputs: list[str]


LOADS = {
    "keys": Load(1000, 5, [f'{{"type":"input","seq":SEQ,"direction":{d}}}' for d in (-1, 0, 1, 0)]),
    "pointer": Load(400, 60, ['{"type":"input","seq":SEQ,"target":TARGET}']),
}


@dataclass(frozen=True)
class Contender:
    """A floor, `colyseus`, or a brickpong binary."""

    program: str
    io: str | None = None
    # Its clients join as those of the first release do, and not as the page does.
    released_clients: bool = False

    @property
    def is_brickpong(self) -> bool:
        return self.program not in [*FLOORS, "colyseus"]

    @property
    def name(self) -> str:
        return f"{self.program} --io {self.io}" if self.io else self.program

    def build(self) -> None:
        if self.program == "colyseus":
            rig.built("colyseus", "npm", "install", "--silent", "--no-audit", "--no-fund")
        else:
            rig.probe_programs()

    def command(self, port: int) -> list:
        if self.program == "colyseus":
            return ["node", rig.CACHE / "colyseus/server.mjs", str(port)]
        if self.program in FLOORS:
            program, *arguments = FLOORS[self.program]
            return [PROGRAMS / program, str(port), *arguments]
        return [self.program, "serve", "--listen", f"127.0.0.1:{port}", *(["--io", self.io] if self.io else [])]

    def measure(self, load: Load, players: int, seconds: int) -> dict:
        """Gives what the probe prints about a fresh server."""
        join = {"type": "join", "protocol": 1, "name": "probe", "format": "binary"}
        join |= {} if self.released_clients else {"compact": True}
        env = os.environ | {
            "HELLO": "\n".join(json.dumps(message, separators=(",", ":")) for message in [join, {"type": "ready"}]),
            "SETTLE": str(FLOOR_SETTLES_S if self.program in FLOORS else GAME_SETTLES_S),
        }
        port = rig.free_port()
        with rig.listening(self.command(port), port) as server:
            size = map(str, [players, seconds, server.pid, load.input_hz])
            if self.program == "colyseus":
                clients = ["node", rig.CACHE / "colyseus/load.mjs", str(port), *size]
            else:
                clients = [PROGRAMS / "probe", str(port), "/ws", *size, *load.inputs]
            return json.loads(subprocess.check_output([*rig.ON_CLIENT_CORE, *clients], env=env, timeout=seconds + 120))
