-- Nodes of the version before keep running on this schema during an upgrade: it adds only what has a default.

-- The order of retirement: 0 for an abandoned match, 2 if a person with a key finished it, and otherwise 1.
ALTER TABLE matches ADD tier BIGINT NOT NULL DEFAULT 1;
-- A 16-bit hash of the address that the match counts against.
ALTER TABLE matches ADD source BIGINT;
UPDATE matches SET tier = 0 WHERE record LIKE '%"cause":"abandoned"%';
CREATE INDEX matches_by_tier ON matches (tier, ended_at_ms, id);
CREATE INDEX matches_by_source ON matches (source, tier, ended_at_ms) WHERE source IS NOT NULL;

-- Scores outlive their matches.
ALTER TABLE scores DROP CONSTRAINT scores_match_id_fkey;
ALTER TABLE scores ADD player TEXT COLLATE "C";
-- JSON. Null in a row that the version before wrote.
ALTER TABLE scores ADD against TEXT;
CREATE UNIQUE INDEX scores_by_player ON scores (player, mode);

-- A match whose replay is yet to be made from `source`, or to be rewritten without a forgotten player.
CREATE TABLE replay_jobs (
    match_id TEXT COLLATE "C" PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
    due_at_ms BIGINT NOT NULL,
    source BYTEA
);
CREATE INDEX replay_jobs_by_due ON replay_jobs (due_at_ms);

CREATE TABLE player_matches (
    player TEXT COLLATE "C" NOT NULL,
    ended_at_ms BIGINT NOT NULL,
    match_id TEXT COLLATE "C" NOT NULL REFERENCES matches ON DELETE CASCADE,
    mode TEXT NOT NULL,
    public BOOLEAN NOT NULL,
    tier BIGINT NOT NULL,
    PRIMARY KEY (player, ended_at_ms, match_id)
);
CREATE INDEX players_by_match ON player_matches (match_id);

CREATE TABLE totals (
    player TEXT COLLATE "C" NOT NULL,
    mode TEXT NOT NULL,
    public BOOLEAN NOT NULL,
    -- As of the newest match, which ended then.
    name TEXT NOT NULL,
    ended_at_ms BIGINT NOT NULL,
    matches BIGINT NOT NULL,
    wins BIGINT NOT NULL,
    saves BIGINT NOT NULL,
    misses BIGINT NOT NULL,
    best_score BIGINT,
    PRIMARY KEY (player, mode, public)
);

-- Keeps a player who was just forgotten out of the matches that were then running or queued.
CREATE TABLE tombstones (
    player_hash BIGINT PRIMARY KEY,
    at_ms BIGINT NOT NULL
);
