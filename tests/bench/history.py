"""SQL that gives a server a long history.

Each match has two players and two bots, and one in seven is private. Every player has a rating and a daily score, and
the best tenth of them are at one address.
"""

import hashlib
import json
import time

TICKS = 14_400


def key(number: int) -> str:
    return f"{number:032x}"


def player_id(number: int) -> str:
    return hashlib.sha256(b"brickpong player" + bytes.fromhex(key(number))).hexdigest()[:24]


def stay(seat: int, player: str | None) -> dict:
    who = {"player": player, "name": "Player" if player else "Bot", "seat": seat, "bot": not player}
    played = {"points": 40 - seat, "left": False, "strength": None if player else "normal", "grant": 0}
    return {**who, **played, "from": 0, "to": TICKS, "minded": 0, "saves": 30, "misses": 9}


def record_sql() -> str:
    """An expression over `plan` that gives a match's record."""
    record = {
        **{"mode": "@mode@", "ended_at_ms": "@ended@", "seconds": 120.0, "bots": [False, False, True, True]},
        **{"id": "@id@", "names": ["Player", "Player", "Bot", "Bot"], "reason": "Time is up.", "cause": "time_up"},
        **{"scores": [40, 39, 38, 37], "winners": [0], "won": None, "ticks": TICKS},
        "stats": [{"rank": seat + 1, "saves": 30, "goals": 9, "misses": 9, "bricks": 40} for seat in range(4)],
        "participants": [stay(0, "@one@"), stay(1, "@other@"), stay(2, None), stay(3, None)],
    }
    pieces = json.dumps(record, separators=(",", ":")).replace('"@ended@"', "@ended@").split("@")
    return " || ".join(piece if number % 2 else f"'{piece}'" for number, piece in enumerate(pieces))


def fill_sql(matches: int, players: int, is_postgres: bool) -> str:
    people = ",".join(f"({number},'{player_id(number)}')" for number in range(players))
    match_id = "lpad(to_hex(n), 32, '0')" if is_postgres else "printf('%032x', n)"
    no_replay = "''" if is_postgres else "X''"
    against = json.dumps([{"player": player_id(0), "name": "Player", "strength": None}] * 3)
    return f"""
        CREATE TEMP TABLE people (number BIGINT PRIMARY KEY, player TEXT);
        INSERT INTO people VALUES {people};
        CREATE TEMP TABLE plan AS
            WITH RECURSIVE numbers (n) AS
                (SELECT CAST(0 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < {matches})
            SELECT {match_id} AS id, 1700000000000 + 1000 * n AS ended, n % 7 > 0 AS public,
                CASE n % 3 WHEN 0 THEN 'arena' WHEN 1 THEN 'classic' ELSE 'rush' END AS mode,
                one.player AS one, other.player AS other
            FROM numbers JOIN people AS one ON one.number = n % {players}
            JOIN people AS other ON other.number = (n + 1 + n / {players}) % {players};
        INSERT INTO matches (id, mode, public, ended_at_ms, record, replay, tier)
            SELECT id, mode, public, ended, {record_sql()}, {no_replay}, 2 FROM plan ORDER BY ended;
        INSERT INTO player_matches (player, ended_at_ms, match_id, mode, public, tier)
            SELECT one, ended, id, mode, public, 2 FROM plan
            UNION ALL SELECT other, ended, id, mode, public, 2 FROM plan ORDER BY 2;
        INSERT INTO totals (player, mode, public, name, ended_at_ms, matches, wins, saves, misses, best_score)
            SELECT player, mode, public, 'Player', max(ended_at_ms), count(*), count(*) / 2,
                30 * count(*), 9 * count(*), 40 FROM player_matches GROUP BY player, mode, public;
        INSERT INTO scores (match_id, seat, mode, name, score, ended_at_ms, player, against)
            SELECT id, 0, mode, 'Player', ended / 1000 % 997, ended, one, '{against}'
            FROM plan WHERE ended < 1700000000000 + 1000 * {min(3000, players)};
        CREATE TEMP TABLE entries AS SELECT player,
            CASE WHEN number % 10 = 0 THEN 0 ELSE number % 65536 END AS source,
            CASE WHEN number % 10 = 0 THEN 3000 ELSE number % 2999 END AS points FROM people;
        INSERT INTO ratings (player, mode, name, rating, uncertainty, matches, provisional, source)
            SELECT player, 'duel', 'Player', 1000 * points, 0, 10, FALSE, source FROM entries;
        INSERT INTO daily_scores (player, day, name, score, match_id, ended_at_ms, streak, source)
            SELECT player, {int(time.time()) // 86_400}, 'Player', points, '', 0, 1, source FROM entries;
    """
