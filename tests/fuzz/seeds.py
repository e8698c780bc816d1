"""seeds.py TARGET FOLDER: writes valid inputs for a fuzz target to start from."""

import gzip
import json
import sqlite3
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
STORED = ROOT / "tests/fixtures/stored"


def replay() -> Iterator[bytes]:
    for file in STORED.glob("*/*.replay"):
        yield gzip.decompress(file.read_bytes()[5:])


def batch() -> Iterator[bytes]:
    for parts in replay():
        while parts:
            end = 4 + int.from_bytes(parts[:4], "little")
            yield parts[4:end]
            parts = parts[end:]


def checkpoint() -> Iterator[bytes]:
    for file in STORED.glob("*/*.db"):
        database = sqlite3.connect(f"file:{file}?immutable=1", uri=True)
        for code, state in database.execute("SELECT code, state FROM checkpoints").fetchall():
            pieces = database.execute("SELECT bytes FROM journals WHERE code = ? ORDER BY start", [code])
            yield len(state).to_bytes(2, "little") + state + b"".join(piece for (piece,) in pieces)


def mode() -> Iterator[bytes]:
    for file in [*ROOT.glob("crates/sim/modes/*"), *ROOT.glob("crates/sim/tests/modes/files/*")]:
        yield file.read_bytes()


def packet() -> Iterator[bytes]:
    for vector in json.loads((ROOT / "tests/fixtures/datagrams.json").read_text())["inputs"]:
        record = bytes.fromhex(vector["bytes"])
        whole = bytes([1, 0, 0, len(record) * 2 + 1]) + record
        yield bytes([len(whole) * 2 + 1]) + whole


def world() -> Iterator[bytes]:
    for file in ROOT.glob("crates/sim/tests/matches/saved/*.bin"):
        yield from (bytes([mode]) + file.read_bytes()[:-8] for mode in range(5))


target, folder = sys.argv[1:]
makers = {make.__name__: make for make in [batch, checkpoint, mode, packet, replay, world]}
for number, seed in enumerate(makers[target]()):
    Path(folder, f"seed-{number}").write_bytes(seed)
