from collections.abc import Sequence
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "BOUND",
    "FEATURES",
    "LONGEST_DELAY",
    "MODES",
    "MOST_MODE_BYTES",
    "PROTOCOL_VERSION",
    "STEPS_A_SECOND",
    "LiveSeat",
    "Matches",
]

BOUND: float
FEATURES: list[str]
LONGEST_DELAY: int
MODES: list[tuple[str, str]]
MOST_MODE_BYTES: int
PROTOCOL_VERSION: int
STEPS_A_SECOND: int

@final
class Matches:
    def __new__(
        cls, source: bytes, file_name: str, board: int | None, count: int, threads: int, bots: str | None, delay: int
    ) -> Self: ...
    @property
    def count(self) -> int: ...
    @property
    def seats(self) -> list[int]: ...
    @property
    def observation_size(self) -> int: ...
    @property
    def actions(self) -> int: ...
    def reset(
        self, seeds: Sequence[int | None], fresh: int, observations: NDArray[np.float32], rewards: NDArray[np.float32]
    ) -> None: ...
    def step(
        self,
        actions: NDArray[np.int64],
        observations: NDArray[np.float32],
        rewards: NDArray[np.float32],
        ticks: int = ...,
    ) -> list[int]: ...
    def seed(self, index: int) -> int: ...
    def outcome(self, index: int) -> str: ...
    def picture(self, index: int) -> NDArray[np.uint8]: ...
    def replay(self, index: int) -> bytes: ...

@final
class LiveSeat:
    def __new__(cls, welcome: str, delay: int) -> Self: ...
    @property
    def is_playing(self) -> bool: ...
    def apply(self, batch: str) -> None: ...
    def observe(self) -> NDArray[np.float32]: ...
    def act(self, number: int) -> str | None: ...
