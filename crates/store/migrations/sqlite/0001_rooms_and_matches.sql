CREATE TABLE rooms (
    code TEXT PRIMARY KEY,
    epoch INTEGER NOT NULL,
    setup BLOB NOT NULL
);

CREATE TABLE checkpoints (
    code TEXT PRIMARY KEY,
    state BLOB NOT NULL
);

CREATE TABLE journals (
    code TEXT NOT NULL,
    start INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (code, start)
);

CREATE TABLE matches (
    id TEXT PRIMARY KEY,
    mode TEXT NOT NULL,
    public BOOLEAN NOT NULL,
    ended_at_ms INTEGER NOT NULL,
    record TEXT NOT NULL,
    replay BLOB NOT NULL
);
CREATE INDEX matches_by_age ON matches (ended_at_ms, id);
CREATE INDEX public_matches ON matches (ended_at_ms, id) WHERE public;
CREATE INDEX public_matches_by_mode ON matches (mode, ended_at_ms, id) WHERE public;

CREATE TABLE scores (
    match_id TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    mode TEXT NOT NULL,
    name TEXT NOT NULL,
    score INTEGER NOT NULL,
    ended_at_ms INTEGER NOT NULL,
    PRIMARY KEY (match_id, seat)
);
CREATE INDEX best_scores ON scores (mode, score DESC, ended_at_ms);
