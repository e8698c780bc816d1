"""One measurement of any room server by the probe, whose clients know no game. See rig.py."""

import json
import os
import subprocess
from dataclasses import dataclass

import rig

TARGET = rig.HERE.parent.parent / "target/tools"
# The arguments of `ring` after its port.
FLOORS = {"ring": [], "lazy-ring": ["lazy"]}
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


def build() -> None:
    options = ["--release", "--locked", "--quiet", "--target-dir", TARGET]
    subprocess.run(["cargo", "build", *options], cwd=rig.HERE / "probe", check=True)


@dataclass(frozen=True)
class Contender:
    """A floor or a brickpong binary."""

    program: str
    io: str | None = None
    compact: bool = True

    @property
    def is_brickpong(self) -> bool:
        return self.program not in FLOORS

    @property
    def name(self) -> str:
        return f"{self.program} --io {self.io}" if self.io else self.program

    def command(self, port: int) -> list:
        if self.program in FLOORS:
            return [TARGET / "release/ring", str(port), *FLOORS[self.program]]
        return [self.program, "serve", "--listen", f"127.0.0.1:{port}", *(["--io", self.io] if self.io else [])]

    def measure(self, load: Load, players: int, seconds: int) -> dict:
        """Gives what the probe prints about a fresh server."""
        join = {"type": "join", "protocol": 1, "name": "probe", "format": "binary", "compact": self.compact}
        env = os.environ | {
            "HELLO": "\n".join(json.dumps(message, separators=(",", ":")) for message in [join, {"type": "ready"}]),
            "SETTLE": str(FLOOR_SETTLES_S if self.program in FLOORS else GAME_SETTLES_S),
        }
        port = rig.free_port()
        with rig.listening(self.command(port), port) as server:
            size = map(str, [players, seconds, server.pid, load.input_hz])
            clients = [TARGET / "release/probe", str(port), "/ws", *size, *load.inputs]
            return json.loads(subprocess.check_output([*rig.ON_CLIENT_CORE, *clients], env=env, timeout=seconds + 120))
