import pickle
import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from pettingzoo.test import parallel_api_test, parallel_seed_test

import brickpong
from brickpong import FEATURES

CHECKOUT = Path(__file__).parents[3]
STAY, LEFT, RIGHT, SMASH = range(4)
each_mode = pytest.mark.parametrize("mode", brickpong.MODES)


def random_steps(env, count, seed=0):
    """Yields what each step gives."""
    random = np.random.default_rng(seed)
    for _ in range(count):
        yield env.step(random.integers(env.action_space.nvec))


def test_the_installed_wheel_is_tested_and_has_the_games_version_and_modes():
    assert Path(brickpong.__file__).is_relative_to(sys.prefix)
    assert (
        version("brickpong") == tomllib.loads((CHECKOUT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
    )
    assert set(brickpong.MODES) == {file.stem for file in (CHECKOUT / "crates/sim/modes").glob("*.toml")}


@each_mode
def test_pettingzoos_checks(mode):
    parallel_api_test(brickpong.parallel_env(mode), num_cycles=6000)
    parallel_seed_test(lambda: brickpong.parallel_env(mode))


@each_mode
def test_gymnasiums_check(mode):
    check_env(gymnasium.make(f"brickpong/{mode.capitalize()}-v0").unwrapped)


@each_mode
def test_a_seed_gives_the_same_matches_on_any_number_of_threads(mode):
    one, two = (brickpong.VectorEnv(mode, 4, threads, delay=2) for threads in (1, 2))
    assert np.array_equal(one.reset(seed=7)[0], two.reset(seed=[7, 8, 9, 10])[0])
    for first, second in zip(random_steps(one, 1500), random_steps(two, 1500), strict=True):
        assert first[0] in one.observation_space
        assert all(np.array_equal(*pair) for pair in zip(first[:4], second[:4], strict=True))
    assert not np.array_equal(one.reset(seed=7)[0], one.reset(seed=8)[0])


def test_a_vector_plays_the_single_environments_episodes_and_resets_on_the_next_step():
    vector, single = brickpong.VectorEnv("duel", 3, bots="hard"), gymnasium.make("brickpong/Duel-v0", bots="hard")
    assert vector.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
    stay = np.zeros((3, 1), int)
    assert np.array_equal(vector.reset(seed=10)[0][2, 0], single.reset(seed=12)[0])
    for _ in range(2):
        ended = False
        while not ended:
            observations, rewards, terminated, truncated, infos = vector.step(stay)
            observation, reward, ended, _, info = single.step(STAY)
            assert np.array_equal(observations[2, 0], observation)
            assert (rewards[2, 0], terminated[2], truncated[2]) == (reward, ended, False)
        assert infos["_won"][2] and (infos["won"][2, 0], infos["score"][2, 0]) == (info["won"], info["score"])
        observations, rewards, terminated, _, _ = vector.step(stay)
        assert np.array_equal(observations[2, 0], single.reset()[0])
        assert (rewards[2, 0], terminated[2]) == (0, False)


def test_every_seat_sees_itself_at_the_bottom():
    env = brickpong.VectorEnv("classic", 1)
    env.reset(seed=1)
    for observations, *_ in random_steps(env, 600):
        seen = observations[0]
        cells = seen[:, len(FEATURES) :].reshape(4, 18, 18)
        for seat, neighbour in zip(range(4), (1, 2, 3, 0), strict=True):
            # The neighbour on the right sees the court turned a quarter clockwise.
            assert np.array_equal(np.rot90(cells[seat], -1), cells[neighbour])
            assert seen[seat, FEATURES["right.position"]] == seen[neighbour, FEATURES["own.position"]]
    assert not np.array_equal(cells[0], cells[1])

    def balls(seat):
        slots = [[seen[seat, FEATURES[f"ball{n}.{name}"]] for name in ("x", "y", "present")] for n in range(8)]
        return np.array([slot[:2] for slot in slots if slot[2]])

    seen = env.reset(seed=2)[0][0]
    assert np.allclose(sorted((y, 1 - x) for x, y in balls(0)), sorted(map(tuple, balls(1))))
    before = seen[:, FEATURES["own.position"]]
    assert (env.step([[RIGHT] * 4])[0][0, :, FEATURES["own.position"]] > before).all()


def test_the_ball_that_arrives_first_comes_first():
    env = brickpong.VectorEnv("arena", 1)
    env.reset(seed=1)
    slots = [[FEATURES[f"ball{n}.{name}"] for n in range(3)] for name in ("y", "vy", "wait")]
    for observations, *_ in random_steps(env, 600):
        y, vy, wait = observations[0, 0][slots]
        arrivals = np.where(vy < 0, wait + y / np.maximum(-vy, 1e-3), 1e6)
        assert (np.diff(arrivals) >= 0).all()


@pytest.mark.parametrize("delay", [0, 1, 3, 29])
def test_an_action_waits_for_the_delay_and_heading_tells_where_it_will_find_the_paddle(delay):
    env = brickpong.Env("classic", delay=delay)
    seen = [env.reset(seed=1)[0]]
    seen += [env.step(action)[0] for action in [RIGHT, *np.random.default_rng(0).choice(3, 99, p=[0.2, 0.6, 0.2])]]
    position, heading = np.array(seen)[:, [FEATURES["own.position"], FEATURES["heading"]]].T
    assert np.flatnonzero(position != 0.5)[0] == delay + 1
    assert np.allclose(heading[: len(seen) - delay], position[delay:], atol=1e-6)
    assert seen[0][FEATURES["delay"]] == pytest.approx(delay / 30)


def test_a_smash_swings_and_then_cools_down():
    env = brickpong.Env("duel")
    env.reset(seed=1)
    cooldowns = [env.step(action)[0][FEATURES["own.cooldown"]] for action in (STAY, SMASH, SMASH)]
    assert cooldowns == pytest.approx([0, 1.325 - 1 / 30, 1.325 - 2 / 30])


@pytest.mark.parametrize("mode", ["duel", "doubles", "arena", "rush"])
def test_rewards_add_up_to_the_lead_over_rivals(mode):
    env = brickpong.parallel_env(mode)
    env.reset(seed=3)
    totals = dict.fromkeys(env.agents, 0.0)
    while env.agents:
        _, rewards, _, _, infos = env.step(dict.fromkeys(env.agents, STAY))
        totals = {agent: total + rewards[agent] for agent, total in totals.items()}
    rivals = {"duel": ["top"], "doubles": ["top", "left"], "arena": ["right", "top", "left"], "rush": []}[mode]
    theirs = sum(infos[rival]["score"] for rival in rivals) / max(len(rivals), 1)
    assert totals["bottom"] == pytest.approx(infos["bottom"]["score"] - theirs, abs=1e-3)
    assert any(info["score"] for info in infos.values())


def test_the_half_hour_that_no_match_outlasts_truncates(tmp_path):
    (tmp_path / "endless.toml").write_text("[[targets]]\ntype = 'score'\npoints = 1000000\n[arrivals]\nchance = 0.5")
    env = brickpong.Env(tmp_path / "endless.toml")
    env.reset(seed=1)
    for _ in range(30 * 60 * 30):
        _, _, terminated, truncated, _ = env.step(STAY)
    assert (terminated, truncated) == (False, True)


def verify(binary, file):
    return subprocess.run([binary, "replay", file], capture_output=True, text=True, check=True).stdout


@each_mode
def test_a_replay_verifies_from_the_middle_and_from_the_end(mode, binary, tmp_path):
    env = brickpong.VectorEnv(mode, 1, delay=1)
    env.reset(seed=5)
    for step, (_, _, terminated, truncated, info) in enumerate(random_steps(env, 60_000)):
        if step == 50:
            env.save_replay(tmp_path / "middle")
        if terminated[0] or truncated[0]:
            env.save_replay(tmp_path / "end")
            scores = [int(line.split()[0]) for line in verify(binary, tmp_path / "end").splitlines()[1:]]
            assert scores == info["score"][0].tolist()
            break
    assert "forfeit" in verify(binary, tmp_path / "middle") and (tmp_path / "end").exists()


def test_each_board_of_the_campaign_can_be_chosen(binary, tmp_path):
    first = [brickpong.Env("campaign", board=board).reset(seed=1)[0].tobytes() for board in range(1, 25)]
    assert len(set(first)) == 24 and first[0] == brickpong.Env("campaign").reset(seed=1)[0].tobytes()
    env = started(brickpong.parallel_env("campaign", board=24))
    env.step(dict.fromkeys(env.agents, LEFT))
    env.save_replay(tmp_path / "last")
    assert "Verified" in verify(binary, tmp_path / "last")


def test_an_offer_is_seen_and_chosen_from(binary, tmp_path):
    env = gymnasium.make("brickpong/Run-v0", bots="hard")
    observation, _ = env.reset(seed=1)
    assert env.action_space.n == 7
    while not observation[FEATURES["offer"]]:
        gap = observation[FEATURES["ball0.x"]] - observation[FEATURES["heading"]]
        observation, _, terminated, _, _ = env.step(RIGHT if gap > 0 else LEFT)
        assert not terminated
    count = len(tomllib.loads((CHECKOUT / "crates/sim/modes/run.toml").read_text())["run"]["upgrades"])
    picked, *options = observation[-4 * count :].reshape(4, count)
    assert not picked.any() and [option.sum() for option in options] == [1, 1, 1]

    observation = env.step(5)[0]
    picked, *offered = observation[-4 * count :].reshape(4, count)
    assert np.array_equal(picked, options[1]) and not np.any(offered) and not observation[FEATURES["offer"]]
    env.unwrapped.save_replay(tmp_path / "run")
    assert "Verified" in verify(binary, tmp_path / "run")


def test_the_picture_shows_the_paddle_where_it_is():
    env = gymnasium.make("brickpong/Duel-v0")
    env.reset(seed=1)
    for _ in range(5):
        observation = env.step(LEFT)[0]
    picture = env.render()
    assert (picture.shape, picture.dtype) == ((450, 450, 3), np.uint8)
    blue = np.flatnonzero((picture[-8] == (0x2F, 0x74, 0xFF)).all(-1))
    assert blue.mean() == pytest.approx(450 * observation[FEATURES["own.position"]], abs=1)


def test_an_environment_can_be_sent_to_another_process():
    for env in brickpong.Env("duel", bots="easy", delay=2), brickpong.parallel_env("duel", delay=2):
        assert repr(pickle.loads(pickle.dumps(env)).reset(seed=1)) == repr(env.reset(seed=1))


def started(env):
    env.reset(seed=0)
    return env


def vector():
    return started(brickpong.VectorEnv("arena", 2))


def parallel():
    return started(brickpong.parallel_env("duel"))


@pytest.mark.parametrize(
    ("mistake", "error", "words"),
    [
        (lambda: brickpong.parallel_env("arnea"), ValueError, "neither a file nor a built-in mode: classic, arena"),
        (lambda: brickpong.parallel_env(3), TypeError, "str"),
        (lambda: brickpong.parallel_env(__file__), ValueError, "test_environments.py:1"),
        (lambda: brickpong.parallel_env(delay=30), ValueError, "delay must be from 0 to 29"),
        (lambda: brickpong.parallel_env(render_mode="human"), ValueError, "rgb_array"),
        (lambda: brickpong.Env(bots="brutal"), ValueError, "easy.*normal.*hard"),
        (lambda: brickpong.Env("campaign", board=99), ValueError, "no board 99"),
        (lambda: brickpong.Env("duel", board=1), ValueError, "no boards"),
        (lambda: brickpong.VectorEnv("duel", 0), ValueError, "num_envs must be from 1"),
        (lambda: brickpong.VectorEnv("duel", 10**12), ValueError, "num_envs must be from 1"),
        (lambda: brickpong.VectorEnv("duel", 1, -1), ValueError, "threads must be from 1"),
        (lambda: brickpong.VectorEnv("duel", 1).step([[0, 0]]), RuntimeError, "reset"),
        (lambda: brickpong.parallel_env().step({}), RuntimeError, "reset"),
        (lambda: brickpong.Env().step(0), RuntimeError, "reset"),
        (lambda: brickpong.Env().render(), RuntimeError, "reset"),
        (lambda: brickpong.Env().reset(seed=-1), ValueError, "a seed must be from 0"),
        (lambda: vector().reset(seed=2**64), ValueError, "a seed must be from 0"),
        (lambda: vector().reset(seed=[1]), ValueError, "1 seeds for 2 matches"),
        (lambda: vector().reset(options={"reset_mask": [True, False]}), ValueError, "reset_mask"),
        (lambda: vector().step(np.zeros((4, 2), int)), ValueError, r"shape \(2, 4\).*not \(4, 2\)"),
        (lambda: vector().step(np.zeros((2, 4))), TypeError, "integers, not float64"),
        (lambda: vector().step(np.full((2, 4), 4)), ValueError, "an action must be from 0 to 3, not 4"),
        (lambda: vector().step(np.full((2, 4), -1)), ValueError, "not -1"),
        (lambda: vector().save_replay("unwritten", 2), IndexError, "from 0 to 1"),
        (lambda: parallel().step({"top": 0}), ValueError, "one for each of.*bottom"),
        (lambda: parallel().step([0, 0]), ValueError, "a dict"),
        (lambda: parallel().step({"top": 0, "bottom": 0.5}), TypeError, "one integer, not 0.5"),
        (lambda: started(brickpong.Env()).step([1, 2]), TypeError, "one integer"),
    ],
)
def test_a_mistake_is_named(mistake, error, words):
    with pytest.raises(error, match=words):
        mistake()


def test_a_refused_step_changes_no_match_and_any_layout_of_actions_is_taken():
    env, untouched = vector(), vector()
    actions = np.array([[1, 2, 0, 3], [2, 2, 1, 0]])
    with pytest.raises(ValueError):
        env.step([[1, 1, 1, 1], [1, 1, 1, 9]])
    assert np.array_equal(env.step(np.asfortranarray(actions, np.uint8))[0], untouched.step(actions)[0])
