"""The same matches behind three interfaces: Gymnasium's `Env` and `VectorEnv`, and PettingZoo's `ParallelEnv`."""

from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex

import gymnasium
import numpy as np
import pettingzoo
from gymnasium.spaces import Discrete, MultiDiscrete
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike, NDArray

from ._core import STEPS_A_SECOND
from ._matches import Floats, Matches, StrPath, checked_seed, one_action

Info = dict[str, Any]
Picture = NDArray[np.uint8]

_WALLS = ("right", "top", "left", "bottom")
_RENDERING: Info = {"render_modes": ["rgb_array"], "render_fps": STEPS_A_SECOND}
_OVER = "no match is running: call reset()"


class Env(gymnasium.Env[Floats, Any], EzPickle):
    """One seat, with built-in bots of the strength `bots` in the others."""

    metadata = {**_RENDERING}

    def __init__(
        self,
        mode: StrPath = "arena",
        *,
        bots: str | int = "normal",
        board: int | None = None,
        delay: int = 0,
        render_mode: str | None = "rgb_array",
    ) -> None:
        EzPickle.__init__(self, mode, bots=bots, board=board, delay=delay, render_mode=render_mode)
        self._matches = Matches(mode, board, 1, 1, str(bots), delay, render_mode)
        self._running = False
        self.render_mode = render_mode
        self.observation_space = self._matches.observation_space()
        self.action_space = Discrete(self._matches.core.actions)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=checked_seed(seed))
        observations = self._matches.reset([seed])
        self._running = True
        return observations[0, 0], {"seed": self._matches.core.seed(0)}

    def step(self, action: SupportsIndex) -> tuple[Floats, float, bool, bool, Info]:
        if not self._running:
            raise RuntimeError(_OVER)
        observations, rewards, ended = self._matches.step([[one_action(action)]])
        if not ended:
            return observations[0, 0], rewards.item(), False, False, {}
        self._running, ending = False, self._matches.ending(0)
        info = {"won": ending.won[0], "score": ending.scores[0]}
        return observations[0, 0], rewards.item(), not ending.timed_out, ending.timed_out, info

    def render(self) -> Any:
        """The arena as an RGB array."""
        return self._matches.core.picture(0) if self.render_mode else None

    def save_replay(self, path: StrPath) -> None:
        """Writes the episode so far as a replay file."""
        self._matches.save_replay(path, 0)


class ParallelEnv(pettingzoo.ParallelEnv[str, Floats, Any], EzPickle):
    """One match, with an agent in each seat. They are named after their walls, and all stay to the end."""

    metadata = {"name": "brickpong_v0", **_RENDERING}

    def __init__(
        self,
        mode: StrPath = "arena",
        *,
        board: int | None = None,
        delay: int = 0,
        render_mode: str | None = "rgb_array",
    ) -> None:
        EzPickle.__init__(self, mode, board=board, delay=delay, render_mode=render_mode)
        self._matches = Matches(mode, board, 1, 1, None, delay, render_mode)
        self.render_mode = render_mode
        self.possible_agents = [_WALLS[seat] for seat in self._matches.seats]
        self.agents = []
        self.observation_spaces = {agent: self._matches.observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: Discrete(self._matches.core.actions) for agent in self.possible_agents}

    def observation_space(self, agent: str) -> gymnasium.Space[Floats]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Info | None = None) -> tuple[dict[str, Floats], dict[str, Info]]:
        observations = self._matches.reset([seed])
        self.agents = self.possible_agents.copy()
        infos = {agent: {"seed": self._matches.core.seed(0)} for agent in self.agents}
        return dict(zip(self.agents, observations[0], strict=True)), infos

    def step(
        self, actions: Mapping[str, SupportsIndex]
    ) -> tuple[dict[str, Floats], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]]:
        agents = self.agents
        if not agents:
            raise RuntimeError(_OVER)
        if not isinstance(actions, Mapping) or actions.keys() != set(agents):
            raise ValueError(f"actions must be a dict with one for each of {agents}, not {actions!r}")
        observations, rewards, ended = self._matches.step([[one_action(actions[agent]) for agent in agents]])
        infos: dict[str, Info] = {agent: {} for agent in agents}
        timed_out = False
        if ended:
            ending = self._matches.ending(0)
            self.agents, timed_out = [], ending.timed_out
            for agent, won, score in zip(agents, ending.won, ending.scores, strict=True):
                infos[agent] = {"won": won, "score": score}
        return (
            {agent: observations[0, index] for index, agent in enumerate(agents)},
            dict(zip(agents, rewards.tolist()[0], strict=True)),
            dict.fromkeys(agents, bool(ended) and not timed_out),
            dict.fromkeys(agents, timed_out),
            infos,
        )

    def render(self) -> Picture | None:
        """The arena as an RGB array."""
        return self._matches.core.picture(0) if self.render_mode else None

    def save_replay(self, path: StrPath) -> None:
        """Writes the episode so far as a replay file."""
        self._matches.save_replay(path, 0)


parallel_env = ParallelEnv


class VectorEnv(gymnasium.vector.VectorEnv[Floats, Any, NDArray[Any]]):
    """Many matches in one call. Every seat takes actions, or with `bots` only one, and bots have the others.

    Actions and rewards have the shape `(num_envs, len(seats))`, and observations begin with it. A match that has ended
    begins again on the next step, which ignores its actions. No result depends on `threads`.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, **_RENDERING}
    action_space: MultiDiscrete

    def __init__(
        self,
        mode: StrPath,
        num_envs: int,
        threads: int = 1,
        *,
        bots: str | int | None = None,
        board: int | None = None,
        delay: int = 0,
        render_mode: str | None = "rgb_array",
    ) -> None:
        self._matches = Matches(mode, board, num_envs, threads, bots, delay, render_mode)
        self.render_mode = render_mode
        self.num_envs = self._matches.core.count
        self.seats = self._matches.seats
        """The seats that take actions: 0 right, 1 top, 2 left, 3 bottom."""
        self.single_observation_space = self._matches.observation_space(len(self.seats))
        self.observation_space = self._matches.observation_space(self.num_envs, len(self.seats))
        self.single_action_space = MultiDiscrete(np.full(len(self.seats), self._matches.core.actions))
        self.action_space = MultiDiscrete(np.full((self.num_envs, len(self.seats)), self._matches.core.actions))

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Floats, Info]:
        """Match `i` takes `seed + i`, or `seed[i]`."""
        if options and "reset_mask" in options:
            raise ValueError("reset_mask is not supported: the matches are reset together, or by ending")
        if isinstance(seed, Sequence | np.ndarray):
            return self._matches.reset(list(seed)), {}
        first = checked_seed(seed)
        super().reset(seed=first)
        return self._matches.reset([None if first is None else (first + i) % 2**64 for i in range(self.num_envs)]), {}

    def step(self, actions: ArrayLike) -> tuple[Floats, Floats, NDArray[np.bool_], NDArray[np.bool_], Info]:
        """On a step that ends any match, the info has `won` and `score` by seat, and their masks by match."""
        observations, rewards, ended = self._matches.step(actions)
        terminated, truncated = np.zeros(self.num_envs, np.bool_), np.zeros(self.num_envs, np.bool_)
        if not ended:
            return observations, rewards, terminated, truncated, {}
        won, score = np.zeros(rewards.shape, np.bool_), np.zeros(rewards.shape, np.int64)
        for index in ended:
            ending = self._matches.ending(index)
            won[index], score[index] = ending.won, ending.scores
            terminated[index], truncated[index] = not ending.timed_out, ending.timed_out
        info = {"won": won, "_won": terminated | truncated, "score": score, "_score": terminated | truncated}
        return observations, rewards, terminated, truncated, info

    def render(self) -> tuple[Any, ...] | None:
        """Each match's arena as an RGB array."""
        return tuple(map(self._matches.core.picture, range(self.num_envs))) if self.render_mode else None

    def save_replay(self, path: StrPath, index: int = 0) -> None:
        """Writes one match so far as a replay file. For a whole one, call it on the step that ends it."""
        self._matches.save_replay(path, index)
