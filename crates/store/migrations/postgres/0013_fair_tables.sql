-- It adds only tables, indexes and columns with defaults, so nodes of the version before keep running on this schema.

-- A 16-bit hash of the player's address. A local client's row has none, and neither has an older one.
ALTER TABLE scores ADD source BIGINT;
ALTER TABLE daily_scores ADD source BIGINT;
ALTER TABLE ratings ADD source BIGINT;
CREATE INDEX daily_scores_by_source ON daily_scores (day, source, score, ended_at_ms, player);
CREATE INDEX ratings_by_source ON ratings (mode, provisional, source, rating, player);

-- What played matches against other addresses have made of a provisional rating. Null if that is the rating itself.
ALTER TABLE ratings ADD proven_rating BIGINT;
ALTER TABLE ratings ADD proven_uncertainty BIGINT;
ALTER TABLE ratings ADD proven_matches BIGINT;

-- Why some opponent did not count, beside `is_repeat`.
ALTER TABLE rating_changes ADD is_walkover BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE rating_changes ADD is_shared_address BOOLEAN NOT NULL DEFAULT FALSE;
-- What the match did to the proven rating. In older rows it is NULL, and that rating is the one shown.
ALTER TABLE rating_changes ADD proven_gain BIGINT;
-- The console has reset the rating since, and has given back what the opponents lost.
ALTER TABLE rating_changes ADD is_reset BOOLEAN NOT NULL DEFAULT FALSE;

-- Whom each player has played in the last week. The row is the player's, so an opponent who is forgotten leaves it
-- behind, under an id that no key has.
CREATE TABLE meetings (
    player TEXT COLLATE "C" NOT NULL,
    mode TEXT NOT NULL,
    match_id TEXT COLLATE "C" NOT NULL,
    opponent TEXT COLLATE "C" NOT NULL,
    -- A hash of the opponent's address, and whether that was another than the player's.
    source BIGINT,
    is_stranger BOOLEAN NOT NULL,
    -- 1 for a win, 0 for a draw and -1 for a loss.
    outcome BIGINT NOT NULL,
    -- On the contests' clock.
    at_ms BIGINT NOT NULL,
    PRIMARY KEY (player, mode, match_id, opponent)
);
CREATE INDEX meetings_by_opponent ON meetings (opponent);
CREATE INDEX meetings_by_source ON meetings (source, mode, is_stranger);
CREATE INDEX meetings_by_age ON meetings (at_ms);
INSERT INTO meetings
SELECT own.player, own.mode, own.match_id, other.player, NULL, FALSE,
       CASE WHEN own.place < other.place THEN 1 WHEN own.place > other.place THEN -1 ELSE 0 END,
       coalesce(own.counted_ms, own.ended_at_ms)
FROM rating_changes AS own JOIN rating_changes AS other ON other.match_id = own.match_id AND other.player <> own.player
WHERE own.ended_at_ms > (SELECT max(ended_at_ms) FROM rating_changes) - 604800000;

-- How often the address has let others down of late. Each time costs twice as much as the last.
ALTER TABLE queue_penalties ADD strikes BIGINT NOT NULL DEFAULT 0;

-- Until then, on the contests' clock, this key goes to the front of the queue, or else meets nobody.
CREATE TABLE queue_marks (
    player TEXT COLLATE "C" PRIMARY KEY,
    is_front BOOLEAN NOT NULL,
    until_ms BIGINT NOT NULL
);
