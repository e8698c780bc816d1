"""The search for the most players that one core holds. Each size is estimated from the CPU that the last one took."""

from collections.abc import Callable

# The search ends when a size that failed is within this share of one that held, or one step.
PRECISION = 0.1
STEP = 20
MOST_PLAYERS = 10_000
# A core this busy has no more to give.
FULL = 0.95


def busiest(row: dict) -> float:
    return max(row["server_cores"], row.get("probe_cores", 0))


def search(measure: Callable[[int], dict], first: int, frames_per_s: float) -> dict:
    """A size holds with no client lost, 95% of `frames_per_s`, and a gap of at most 50 ms at p99."""
    trials = []

    def holds(row: dict) -> bool:
        trials.append(row["clients"])
        return row["failed"] == 0 and row["frames_per_s"] >= 0.95 * frames_per_s and row["gap_p99_ms"] <= 50

    low, high, held, failed, players = 0, MOST_PLAYERS + STEP, {}, {}, first
    while high - low > max(STEP, PRECISION * low):
        row = measure(players)
        # A failure with time to spare on both cores may be a stall of the machine, so it gets a second try.
        passed = holds(row) or (busiest(row) < FULL and holds(row := measure(players)))
        if passed:
            low, held = players, row
        else:
            high, failed = players, row
        if not failed:
            wanted = players * max(1 + PRECISION, FULL / max(busiest(row), 0.01))
        elif not passed and high > low * (1 + 4 * PRECISION) and len(set(trials)) <= 2:
            # The first estimate is seldom far too high.
            wanted = players / (1 + PRECISION) + STEP
        else:
            wanted = (low + high) / 2
        players = min(max(int(wanted) // STEP * STEP, low + STEP), high - STEP)

    clients_gave_out = failed.get("probe_cores", 0) >= min(FULL, failed.get("server_cores", 1))
    return {
        "players": low,
        # Only with "server" is the figure more than a lower bound.
        "limited_by": "ceiling" if not failed else "clients" if clients_gave_out else "server",
        **{figure: held.get(figure) for figure in ["server_cores", "probe_cores", "gap_p99_ms"]},
        "trials": trials,
    }
