"""Learns to play `duel` from nothing, by an actor-critic in plain NumPy.

python duel.py train                writes duel.npz, and tests it against `normal`
python duel.py play URL [ROOM]      plays with it on a server, match after match
python duel.py league               plays with it as a program of `brickpong league`
"""

import argparse
import contextlib
import time

import numpy as np

import brickpong

MATCHES, STEPS, UPDATES = 256, 32, 600
HIDDEN, MOVES = 32, 3  # It stays, or goes left or right. Teaching it to smash is up to you.
DISCOUNT, TRACE, ENTROPY, RATE = 0.98, 0.9, 0.01, 0.01
SEEN = [brickpong.FEATURES[name] for name in ("heading", "delay", "ball0.x", "ball0.y", "ball0.vx", "ball0.vy")]


def inputs(observations):
    """The most urgent ball, from where the paddle will be when this action applies."""
    paddle, delay, x, y, vx, vy = observations[..., SEEN].T
    coming = vy < 0
    seconds = np.minimum(y / np.maximum(-vy, 1e-3), 3) * coming
    landing = 1 - abs((x + vx * seconds) % 2 - 1)  # Folded at the side walls.
    gap = (landing - paddle) * coming
    columns = [np.tanh(10 * gap), 3 * gap, 3 * (x - paddle), 4 * paddle - 2, seconds - delay, y, vx, vy, paddle * 0 + 1]
    return np.array(columns).T


def forward(weights, x):
    """The hidden layer, each move's probability, and the value."""
    hidden = np.maximum(x @ weights[0], 0)
    out = hidden @ weights[1]
    odds = np.exp(np.clip(out[..., :MOVES], -30, 30))
    return hidden, odds / odds.sum(-1, keepdims=True), out[..., MOVES]


def act(weights, observations):
    return forward(weights, inputs(observations))[1].argmax(-1)


def gradients(weights, x, moves, rewards, ended):
    """`x` has one step more than the others, for the value of where they led."""
    hidden, chances, values = forward(weights, x)
    advantages, later = np.zeros_like(rewards), 0
    for step in reversed(range(STEPS)):
        later = rewards[step] - values[step] + DISCOUNT * ~ended[step] * (values[step + 1] + TRACE * later)
        advantages[step] = later
    x, hidden, chances = (each[:-1].reshape(advantages.size, -1) for each in (x, hidden, chances))
    advantages = advantages.reshape(-1, 1)
    actor = (np.eye(MOVES, dtype="f")[moves.ravel()] - chances) * advantages / (advantages.std() + 1e-6)
    surprise = -np.log(chances + 1e-9)
    actor += ENTROPY * chances * (surprise - (chances * surprise).sum(-1, keepdims=True))
    out = np.hstack([actor, 4 * advantages])
    return x.T @ (out @ weights[1].T * (hidden > 0)), hidden.T @ out


def train(seed, delay):
    random = np.random.default_rng(seed)
    env = brickpong.VectorEnv("duel", MATCHES, bots="normal", delay=delay)
    now = inputs(env.reset(seed=seed * MATCHES)[0][:, 0])
    weights = [random.normal(0, 0.4, (now.shape[1], HIDDEN)).astype("f"), np.zeros((HIDDEN, MOVES + 1), "f")]
    means, squares = [0, 0], [0, 0]
    for update in range(UPDATES):
        x, steps = [now], []
        for _ in range(STEPS):
            moves = (forward(weights, now)[1].cumsum(-1)[:, :-1] < random.random((MATCHES, 1))).sum(-1)
            observations, rewards, terminated, truncated, _ = env.step(moves[:, None])
            now = inputs(observations[:, 0])
            x.append(now)
            steps.append((moves, rewards[:, 0], terminated | truncated))
        for layer, slope in enumerate(gradients(weights, np.array(x), *map(np.array, zip(*steps, strict=True)))):
            # Adam, with a rate that falls to nothing.
            means[layer] = 0.9 * means[layer] + 0.1 * slope
            squares[layer] = 0.99 * squares[layer] + 0.01 * slope**2
            weights[layer] += RATE * (1 - update / UPDATES) * means[layer] / (np.sqrt(squares[layer]) + 1e-8)
    return weights


def wins(weights, duels, delay):
    """Of the first match on each of these seeds, which training does not use."""
    env = brickpong.VectorEnv("duel", duels, bots="normal", delay=delay)
    observations, _ = env.reset(seed=2**62)
    running, won = np.ones(duels, bool), 0
    while running.any():
        observations, _, _, _, info = env.step(act(weights, observations))
        if info:
            won += (info["won"][:, 0] & running).sum()
            running &= ~info["_won"]
    return won


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=["train", "play", "league"])
    parser.add_argument("url", nargs="?", default="http://127.0.0.1:8080")
    parser.add_argument("room", nargs="?")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--delay", type=int, default=0, help="train for a network that takes this many steps")
    args = parser.parse_args()
    if args.job == "train":
        began = time.monotonic()
        weights = train(args.seed, args.delay)
        np.savez("duel.npz", *weights)
        seconds, won = time.monotonic() - began, wins(weights, 500, args.delay)
        print(f"Trained in {seconds:.0f} s. It beats normal in {won} of 500 duels.")
    else:
        weights = list(np.load("duel.npz").values())
        if args.job == "league":
            brickpong.play_piped(lambda seen: act(weights, seen))
        with contextlib.suppress(KeyboardInterrupt):
            while args.job == "play":
                result = brickpong.play(args.url, lambda seen: act(weights, seen), args.room, mode="duel")
                print("Won." if result.won else "Lost.", result.reason, flush=True)
