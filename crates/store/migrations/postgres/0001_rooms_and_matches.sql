CREATE TABLE cluster (
    singleton BOOLEAN PRIMARY KEY DEFAULT TRUE CHECK (singleton),
    peer_secret TEXT NOT NULL
);

CREATE TABLE nodes (
    id BIGINT PRIMARY KEY,
    address TEXT NOT NULL,
    draining BOOLEAN NOT NULL,
    rooms BIGINT NOT NULL,
    seen TIMESTAMPTZ NOT NULL,
    -- The start of this node's unbroken run of heartbeats.
    steady_since TIMESTAMPTZ NOT NULL
);

CREATE TABLE rooms (
    code TEXT PRIMARY KEY,
    epoch BIGINT NOT NULL,
    owner BIGINT REFERENCES nodes ON DELETE SET NULL,
    -- JSON. Null for a private room.
    listing TEXT,
    -- The mode, while quick play has a seat to fill here.
    vacancy TEXT,
    setup BYTEA NOT NULL
);
CREATE INDEX rooms_by_owner ON rooms (owner);
CREATE INDEX vacancies ON rooms (vacancy) WHERE vacancy IS NOT NULL;

-- Half of each page stays free, so that a new state replaces the old one without touching the index.
CREATE TABLE checkpoints (
    code TEXT PRIMARY KEY,
    state BYTEA NOT NULL
) WITH (fillfactor = 50);

CREATE TABLE journals (
    code TEXT NOT NULL,
    start BIGINT NOT NULL,
    bytes BYTEA NOT NULL,
    PRIMARY KEY (code, start)
);

CREATE TABLE matches (
    id TEXT COLLATE "C" PRIMARY KEY,
    mode TEXT NOT NULL,
    public BOOLEAN NOT NULL,
    ended_at_ms BIGINT NOT NULL,
    record TEXT NOT NULL,
    replay BYTEA NOT NULL
);
-- Replays are compressed already.
ALTER TABLE matches ALTER replay SET STORAGE EXTERNAL;
CREATE INDEX matches_by_age ON matches (ended_at_ms, id);
CREATE INDEX public_matches ON matches (ended_at_ms, id) WHERE public;
CREATE INDEX public_matches_by_mode ON matches (mode, ended_at_ms, id) WHERE public;

CREATE TABLE scores (
    match_id TEXT COLLATE "C" NOT NULL REFERENCES matches ON DELETE CASCADE,
    seat BIGINT NOT NULL,
    mode TEXT NOT NULL,
    name TEXT NOT NULL,
    score BIGINT NOT NULL,
    ended_at_ms BIGINT NOT NULL,
    PRIMARY KEY (match_id, seat)
);
CREATE INDEX best_scores ON scores (mode, score DESC, ended_at_ms);
