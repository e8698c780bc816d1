-- The PostgreSQL migration of this number explains the columns.

ALTER TABLE matches ADD tier INTEGER NOT NULL DEFAULT 1;
ALTER TABLE matches ADD source INTEGER;
UPDATE matches SET tier = 0 WHERE record LIKE '%"cause":"abandoned"%';
CREATE INDEX matches_by_tier ON matches (tier, ended_at_ms, id);
CREATE INDEX matches_by_source ON matches (source, tier, ended_at_ms) WHERE source IS NOT NULL;

-- SQLite drops a foreign key only with its table.
CREATE TABLE lasting_scores (
    match_id TEXT NOT NULL,
    seat INTEGER NOT NULL,
    mode TEXT NOT NULL,
    name TEXT NOT NULL,
    score INTEGER NOT NULL,
    ended_at_ms INTEGER NOT NULL,
    player TEXT,
    against TEXT,
    PRIMARY KEY (match_id, seat)
);
INSERT INTO lasting_scores (match_id, seat, mode, name, score, ended_at_ms)
SELECT match_id, seat, mode, name, score, ended_at_ms FROM scores;
DROP TABLE scores;
ALTER TABLE lasting_scores RENAME TO scores;
CREATE INDEX best_scores ON scores (mode, score DESC, ended_at_ms);
CREATE UNIQUE INDEX scores_by_player ON scores (player, mode);

CREATE TABLE replay_jobs (
    match_id TEXT PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
    due_at_ms INTEGER NOT NULL,
    source BLOB
);
CREATE INDEX replay_jobs_by_due ON replay_jobs (due_at_ms);

CREATE TABLE player_matches (
    player TEXT NOT NULL,
    ended_at_ms INTEGER NOT NULL,
    match_id TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
    mode TEXT NOT NULL,
    public BOOLEAN NOT NULL,
    tier INTEGER NOT NULL,
    PRIMARY KEY (player, ended_at_ms, match_id)
) WITHOUT ROWID;
CREATE INDEX players_by_match ON player_matches (match_id);

CREATE TABLE totals (
    player TEXT NOT NULL,
    mode TEXT NOT NULL,
    public BOOLEAN NOT NULL,
    name TEXT NOT NULL,
    ended_at_ms INTEGER NOT NULL,
    matches INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    saves INTEGER NOT NULL,
    misses INTEGER NOT NULL,
    best_score INTEGER,
    PRIMARY KEY (player, mode, public)
) WITHOUT ROWID;

CREATE TABLE tombstones (
    player_hash INTEGER PRIMARY KEY,
    at_ms INTEGER NOT NULL
);
