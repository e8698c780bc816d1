import re
import runpy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import brickpong

EXAMPLE = Path(__file__).parents[1] / "examples/duel.py"


def test_the_example_learns_to_beat_normal_and_then_does_so_live(serve, tmp_path):
    report = subprocess.check_output([sys.executable, EXAMPLE, "train"], cwd=tmp_path, text=True)
    assert int(re.search(r"(\d+) of 500 duels", report)[1]) >= 300

    act, server = runpy.run_path(EXAMPLE)["act"], serve()
    with np.load(tmp_path / "duel.npz") as file:
        weights = list(file.values())

    def duel(seed):
        room = server.room(mode="duel", strength="normal", seed=seed)
        return brickpong.play(server.url, lambda seen: act(weights, seen), room).won

    with ThreadPoolExecutor(9) as pool:
        assert sum(pool.map(duel, range(9))) >= 5
