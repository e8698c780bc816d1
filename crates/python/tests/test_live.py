import itertools
import re
import socket
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import brickpong
from brickpong import FEATURES, _core


def timed(seconds):
    return f"name = 'timed'\n[timer]\nseconds = {seconds}\non_expire = 'end'\n[bots]\nfill = true"


def shortened(mode):
    source, found = re.subn(r"(\[timer\]\nseconds = )\d+", r"\g<1>12", dict(_core.MODES)[mode])
    assert found
    return source


def tick_of(observation):
    return round(float(observation[FEATURES["elapsed"]]) * 60 * 120)


class Recorder:
    """A policy that acts at random, and does each of `events` on the call with its number."""

    def __init__(self, events=None, actions=4):
        self.seen, self.actions = [], []
        self._events, self._random, self._count = events or {}, np.random.default_rng(0), actions

    def __call__(self, observation):
        self._events.get(len(self.seen), lambda: None)()
        self.seen.append(observation)
        self.actions.append(self._random.integers(self._count))
        return self.actions[-1]


def stay(observation):
    return 0


@pytest.mark.parametrize("mode", ["arena", "doubles"])
def test_a_live_match_gives_the_environments_observations(mode, serve, tmp_path):
    # With this delay, even a busy machine gets each input to the server before the tick that it names.
    server, policy, delay = serve(), Recorder(), 27
    (tmp_path / "mode.toml").write_text(shortened(mode))
    result = brickpong.play(server.url, policy, server.room(source=shortened(mode), seed=11, bots=True), delay=delay)

    env = brickpong.Env(tmp_path / "mode.toml", delay=delay)
    env.reset(seed=11)
    # A room's batches need not fall on every fourth tick, so the environment is stepped to the tick of each.
    matches, tick = env._matches, 0
    for live, action in zip(policy.seen, [0, *policy.actions], strict=False):
        observations, rewards = matches.outputs()
        matches.core.step(np.array([[action]]), observations, rewards, tick_of(live) - tick)
        assert np.array_equal(observations[0, 0], live), f"at tick {tick_of(live)}"
        tick = tick_of(live)
    assert tick > 11 * 120
    for feature in "own.position", "own.cooldown", "ball0.wait":
        assert np.array(policy.seen)[:, FEATURES[feature]].std() > 0
    assert not np.array_equal(policy.seen[0][len(FEATURES) :], policy.seen[-1][len(FEATURES) :])

    action, ended = policy.actions[-1], False
    while not ended:
        _, _, ended, _, info = env.step(action)
    assert (info["won"], info["score"]) == (result.won, result.scores[result.seat])


def test_it_says_that_it_is_a_bot_and_frees_its_seat_for_the_next_match(serve):
    server = serve()
    room = server.room(source=timed(1))
    first, second = (brickpong.play(f"127.0.0.1:{server.port}/?room={room}", stay, room, name="Ada") for _ in range(2))
    assert first.id != second.id and first.seat == second.seat
    (ada,) = (each for each in server.ask(f"matches/{first.id}")["participants"] if each["name"] == "Ada")
    assert ada["program"]


def test_an_offer_is_chosen_from(serve):
    server, offers = serve(), []
    source = re.sub(r"(?m)^clear = .*", "", dict(_core.MODES)["run"]).replace("[run]\n", "[run]\nclear = 0.1\n")
    count = len(tomllib.loads(source)["run"]["upgrades"])

    def choose_the_last(observation):
        picked, *options = observation[-4 * count :].reshape(4, count)
        if picked.any():
            assert np.array_equal(picked, offers[-1]) and len(offers) < 100
            raise StopIteration
        if observation[FEATURES["offer"]]:
            offers.append(options[2])
            return 6
        return 1 if observation[FEATURES["ball0.x"]] < observation[FEATURES["heading"]] else 2

    with pytest.raises(StopIteration):
        brickpong.play(server.url, choose_the_last, server.room(source=source, seed=1, bots=True, strength="hard"))


def test_the_networks_delay_is_measured(serve, network):
    server, policy = serve(), Recorder()
    with network(server, seconds=0.1) as slow:
        brickpong.play(slow.url, policy, server.room(source=timed(4)))
    delays = np.array(policy.seen)[:, FEATURES["delay"]]
    assert delays[0] == 0 and delays[-1] > 0.18


@pytest.mark.parametrize("fault", ["cut", "mute"])
def test_a_lost_connection_is_made_again(fault, serve, network):
    server = serve()
    with network(server) as faulty:
        policy = Recorder({10: getattr(faulty, fault)})
        result = brickpong.play(faulty.url, policy, server.room(source=timed(12 if fault == "mute" else 4)))
        assert faulty.connections == 2
    assert policy.seen[-1][FEATURES["time_left"]] < 1 / 60
    assert sum(not each["bot"] for each in server.ask(f"matches/{result.id}")["participants"]) == 1


def test_a_match_outlasts_a_restart(serve):
    server = serve()
    policy = Recorder({10: lambda: (server.stop(), server.start())})
    brickpong.play(server.url, policy, server.room(source=timed(3)))
    assert policy.seen[-1][FEATURES["time_left"]] < 1 / 60


def test_https_needs_a_certificate_that_is_trusted(serve, tmp_path, monkeypatch):
    pem = tmp_path / "server.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:false"]
    subprocess.run([*request.split(), *names, "-keyout", pem, "-out", pem], check=True, capture_output=True)
    server = serve("--tls-cert", pem, "--tls-key", pem)
    server.url = f"https://127.0.0.1:{server.port}"
    with pytest.raises(ConnectionError, match="certificate"):
        brickpong.play(server.url, stay)
    monkeypatch.setenv("SSL_CERT_FILE", str(pem))
    monkeypatch.setattr("urllib.request._opener", None)
    assert brickpong.play(server.url, stay, server.room(source=timed(1))).id


def test_two_bots_meet_on_their_ladder(serve):
    server = serve()

    def enter(digit):
        moves = itertools.repeat(int(digit))
        return brickpong.play(server.url, lambda _: next(moves), key=digit * 32, ranked=True)

    with ThreadPoolExecutor() as pool:
        one, other = pool.map(enter, "12")
    assert one.id == other.id and one.won != other.won


def test_each_failure_is_named(serve):
    server = serve()
    with pytest.raises(brickpong.Refused) as refusal:
        brickpong.play(server.url, stay, "BBBBBB")
    assert refusal.value.code == "room_not_found"
    with pytest.raises(brickpong.Refused, match="arnea"):
        brickpong.play(server.url, stay, mode="arnea")
    with pytest.raises(ValueError, match="no server's address"):
        brickpong.play("ftp://127.0.0.1", stay)
    with pytest.raises(ValueError, match="needs a key"):
        brickpong.play(server.url, stay, ranked=True)
    with pytest.raises(TypeError, match="a policy is a function"):
        brickpong.play(server.url, "BBBBBB")
    with socket.socket() as deaf, pytest.raises(ConnectionError, match="cannot connect"):
        deaf.bind(("127.0.0.1", 0))
        brickpong.play(f"127.0.0.1:{deaf.getsockname()[1]}", stay)

    room = server.room(source=timed(60))
    for policy, error, words in [
        (lambda _: 7, ValueError, "from 0 to 3, not 7"),
        (lambda _: None, TypeError, "one integer, not None"),
        (lambda _: open("no/such/weights"), FileNotFoundError, "weights"),
    ]:
        with pytest.raises(error, match=words):
            brickpong.play(server.url, policy, room)


def test_a_piped_policy_that_prints_plays_the_environments_match(binary, tmp_path):
    (tmp_path / "bot.py").write_text(
        "import brickpong\n"
        "def policy(seen):\n"
        "    print(seen.tobytes().hex())\n"
        "    return int(seen[2] * 100) % 4\n"
        "brickpong.play_piped(policy)"
    )
    (tmp_path / "mode.toml").write_text(shortened("duel"))
    command = [binary, "simulate", "--mode", "mode.toml", "--matches", "1", "--seed", "4"]
    seats = ["--seat", f"3=run:{sys.executable} bot.py 2>seen", "--seat", "1=normal"]
    subprocess.run([*command, *seats], cwd=tmp_path, check=True, capture_output=True)

    env, action = brickpong.Env(tmp_path / "mode.toml"), 0
    env.reset(seed=4)
    lines = (tmp_path / "seen").read_text().split()
    for line in lines:
        seen = env.step(action)[0]
        assert seen.tobytes().hex() == line
        action = int(seen[2] * 100) % 4
    assert len(lines) > 300
