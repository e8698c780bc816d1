"""Train a bot for brickpong, and play against it. `docs/python.md` is the manual.

Importing this registers `brickpong/Duel-v0`, and likewise each other built-in mode, with Gymnasium.
"""

import gymnasium

from ._environments import Env, ParallelEnv, VectorEnv, parallel_env
from ._live import Policy, Refused, Result, play, play_piped
from ._matches import FEATURES, MODES

__all__ = [
    "FEATURES",
    "MODES",
    "Env",
    "ParallelEnv",
    "Policy",
    "Refused",
    "Result",
    "VectorEnv",
    "parallel_env",
    "play",
    "play_piped",
]

for _mode in MODES:
    gymnasium.register(f"brickpong/{_mode.capitalize()}-v0", entry_point="brickpong:Env", kwargs={"mode": _mode})
