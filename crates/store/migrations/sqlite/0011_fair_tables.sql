-- The PostgreSQL migration of this name explains the columns.

ALTER TABLE scores ADD source INTEGER;
ALTER TABLE daily_scores ADD source INTEGER;
ALTER TABLE ratings ADD source INTEGER;
CREATE INDEX daily_scores_by_source ON daily_scores (day, source, score, ended_at_ms, player);
CREATE INDEX ratings_by_source ON ratings (mode, provisional, source, rating, player);

ALTER TABLE ratings ADD proven_rating INTEGER;
ALTER TABLE ratings ADD proven_uncertainty INTEGER;
ALTER TABLE ratings ADD proven_matches INTEGER;

ALTER TABLE rating_changes ADD is_walkover BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE rating_changes ADD is_shared_address BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE rating_changes ADD proven_gain INTEGER;
ALTER TABLE rating_changes ADD is_reset BOOLEAN NOT NULL DEFAULT FALSE;

CREATE TABLE meetings (
    player TEXT NOT NULL,
    mode TEXT NOT NULL,
    match_id TEXT NOT NULL,
    opponent TEXT NOT NULL,
    source INTEGER,
    is_stranger BOOLEAN NOT NULL,
    outcome INTEGER NOT NULL,
    at_ms INTEGER NOT NULL,
    PRIMARY KEY (player, mode, match_id, opponent)
) WITHOUT ROWID;
CREATE INDEX meetings_by_opponent ON meetings (opponent);
CREATE INDEX meetings_by_source ON meetings (source, mode, is_stranger);
CREATE INDEX meetings_by_age ON meetings (at_ms);
INSERT INTO meetings
SELECT own.player, own.mode, own.match_id, other.player, NULL, FALSE,
       CASE WHEN own.place < other.place THEN 1 WHEN own.place > other.place THEN -1 ELSE 0 END,
       coalesce(own.counted_ms, own.ended_at_ms)
FROM rating_changes AS own JOIN rating_changes AS other ON other.match_id = own.match_id AND other.player <> own.player
WHERE own.ended_at_ms > (SELECT max(ended_at_ms) FROM rating_changes) - 604800000;

ALTER TABLE queue_penalties ADD strikes INTEGER NOT NULL DEFAULT 0;

CREATE TABLE queue_marks (
    player TEXT PRIMARY KEY,
    is_front BOOLEAN NOT NULL,
    until_ms INTEGER NOT NULL
);
