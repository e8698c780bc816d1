-- The PostgreSQL migration of this number explains the columns.

CREATE TABLE bookings (
    match_id TEXT PRIMARY KEY,
    room TEXT NOT NULL,
    contest TEXT NOT NULL,
    subject TEXT NOT NULL,
    expires_at_ms INTEGER NOT NULL
);
CREATE INDEX bookings_by_subject ON bookings (contest, subject);

CREATE TABLE booked_seats (
    match_id TEXT NOT NULL REFERENCES bookings ON DELETE CASCADE,
    player TEXT NOT NULL,
    token TEXT NOT NULL,
    PRIMARY KEY (match_id, player)
);
CREATE INDEX booked_seats_by_player ON booked_seats (player);

CREATE TABLE tournaments (
    code TEXT PRIMARY KEY,
    revision INTEGER NOT NULL,
    phase TEXT NOT NULL,
    due_at_ms INTEGER,
    source INTEGER,
    created_at_ms INTEGER NOT NULL,
    host_key_hash BLOB NOT NULL,
    name TEXT,
    no_show_seconds INTEGER NOT NULL,
    mode TEXT NOT NULL,
    mode_contents TEXT NOT NULL,
    state TEXT NOT NULL
);
CREATE INDEX tournaments_by_phase ON tournaments (phase, source, created_at_ms);
CREATE INDEX tournaments_by_due ON tournaments (due_at_ms) WHERE due_at_ms IS NOT NULL;

CREATE TABLE entrants (
    tournament TEXT NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    number INTEGER NOT NULL,
    player TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (tournament, number)
);
CREATE INDEX entrants_by_player ON entrants (player);

CREATE TABLE tickets (
    player TEXT PRIMARY KEY,
    mode TEXT NOT NULL,
    name TEXT NOT NULL,
    since_ms INTEGER NOT NULL,
    seen_at_ms INTEGER NOT NULL
);

CREATE TABLE ratings (
    player TEXT NOT NULL,
    mode TEXT NOT NULL,
    name TEXT NOT NULL,
    rating INTEGER NOT NULL,
    uncertainty INTEGER NOT NULL,
    matches INTEGER NOT NULL,
    provisional BOOLEAN NOT NULL,
    PRIMARY KEY (player, mode)
);
CREATE INDEX leaderboards ON ratings (mode, provisional, rating DESC, player);

CREATE TABLE rating_changes (
    match_id TEXT NOT NULL,
    player TEXT NOT NULL,
    mode TEXT NOT NULL,
    ended_at_ms INTEGER NOT NULL,
    place INTEGER NOT NULL,
    old_rating INTEGER NOT NULL,
    new_rating INTEGER NOT NULL,
    uncertainty INTEGER NOT NULL,
    provisional BOOLEAN NOT NULL,
    is_repeat BOOLEAN NOT NULL,
    PRIMARY KEY (match_id, player)
);
CREATE INDEX rating_changes_by_player ON rating_changes (player, mode, ended_at_ms);
CREATE INDEX rating_changes_by_age ON rating_changes (ended_at_ms);

CREATE TABLE daily_boards (
    day INTEGER PRIMARY KEY,
    seed INTEGER NOT NULL,
    mode_contents TEXT NOT NULL
);

CREATE TABLE daily_scores (
    player TEXT NOT NULL,
    day INTEGER NOT NULL,
    name TEXT NOT NULL,
    score INTEGER NOT NULL,
    match_id TEXT NOT NULL,
    ended_at_ms INTEGER NOT NULL,
    streak INTEGER NOT NULL,
    PRIMARY KEY (player, day)
);
CREATE INDEX daily_tables ON daily_scores (day, score DESC, ended_at_ms, player);
