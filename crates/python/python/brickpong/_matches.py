"""What the environments share: finding a mode, checking actions and seeds, and the arrays that the core fills."""

import json
import operator
import os
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, SupportsIndex

import numpy as np
from gymnasium.spaces import Box, Space
from numpy.typing import ArrayLike, NDArray

from . import _core

Floats = NDArray[np.float32]
StrPath = str | os.PathLike[str]

_SOURCES = dict(_core.MODES)

MODES: tuple[str, ...] = tuple(_SOURCES)
"""The names of the built-in modes."""

FEATURES: Mapping[str, int] = MappingProxyType({name: index for index, name in enumerate(_core.FEATURES)})
"""Where each named feature is in an observation. The cells follow the last."""


def _read_mode(mode: StrPath) -> bytes:
    if isinstance(mode, str) and mode.lower() in _SOURCES:
        return _SOURCES[mode.lower()].encode()
    try:
        with open(os.fspath(mode), "rb") as file:
            return file.read(_core.MOST_MODE_BYTES + 1)
    except (FileNotFoundError, IsADirectoryError):
        raise ValueError(f"{os.fspath(mode)!r} is neither a file nor a built-in mode: {', '.join(MODES)}") from None


def checked_seed(seed: SupportsIndex | None) -> int | None:
    if seed is None:
        return None
    if not 0 <= operator.index(seed) < 2**64:
        raise ValueError(f"a seed must be from 0 to 2**64 - 1, not {seed}")
    return operator.index(seed)


def one_action(action: object) -> int:
    if isinstance(action, int | np.integer):
        return int(action)
    number = np.asarray(action)
    if number.shape or number.dtype.kind not in "iu":
        raise TypeError(f"an action must be one integer, not {action!r}")
    return int(number)


@dataclass
class Ending:
    """How a match ended. The lists are in the order of the seats that take actions."""

    won: list[bool]
    scores: list[int]
    timed_out: bool
    """It was cut off by the half hour that no match outlasts, and not by its mode's rules."""


class Matches:
    def __init__(
        self,
        mode: StrPath,
        board: int | None,
        count: int,
        threads: int,
        bots: str | int | None,
        delay: int,
        render_mode: str | None,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"render_mode must be 'rgb_array' or None, not {render_mode!r}")
        strength = None if bots is None else str(bots)
        self.core = _core.Matches(_read_mode(mode), os.fspath(mode), board, count, threads, strength, delay)
        self.seats = tuple(self.core.seats)
        self._shape = (self.core.count, len(self.seats))
        self._size = self.core.observation_size

    def observation_space(self, *leading: int) -> Space[Any]:
        return Box(-_core.BOUND, _core.BOUND, (*leading, self._size), np.float32)

    def outputs(self) -> tuple[Floats, Floats]:
        """New arrays for observations and rewards, since callers keep the ones that they are given."""
        return np.empty((*self._shape, self._size), np.float32), np.empty(self._shape, np.float32)

    def reset(self, seeds: Sequence[SupportsIndex | None]) -> Floats:
        observations, rewards = self.outputs()
        self.core.reset([checked_seed(seed) for seed in seeds], secrets.randbits(64), observations, rewards)
        return observations

    def step(self, actions: ArrayLike) -> tuple[Floats, Floats, list[int]]:
        """Gives the observations, the rewards, and the indices of the matches that have ended."""
        numbers = np.asarray(actions)
        if numbers.shape != self._shape:
            raise ValueError(f"actions must have the shape {self._shape}, one for each seat, not {numbers.shape}")
        if numbers.dtype.kind not in "iu":
            raise TypeError(f"actions must be integers, not {numbers.dtype}")
        observations, rewards = self.outputs()
        ended = self.core.step(np.ascontiguousarray(numbers, np.int64), observations, rewards)
        return observations, rewards, ended

    def ending(self, index: int) -> Ending:
        outcome = json.loads(self.core.outcome(index))
        won = [seat in outcome["winners"] for seat in self.seats]
        return Ending(won, [outcome["scores"][seat] for seat in self.seats], outcome["cause"] == "time_limit")

    def save_replay(self, path: StrPath, index: int) -> None:
        replay = self.core.replay(index)
        with open(os.fspath(path), "wb") as file:
            file.write(replay)
