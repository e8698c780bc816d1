-- It adds only tables, so nodes of the version before keep running on this schema during an upgrade.
-- A match's `tier` gains two values: 3 once it has been rated, and 4 once it has counted in a tournament.

-- A room that is booked for one match. The row is deleted by the transaction that counts the result.
CREATE TABLE bookings (
    match_id TEXT COLLATE "C" PRIMARY KEY,
    room TEXT NOT NULL,
    -- 'tournament', 'ranked' or 'daily'; and the tournament's code, the mode, or the day.
    contest TEXT NOT NULL,
    subject TEXT NOT NULL,
    -- With no result by then, the match is lost.
    expires_at_ms BIGINT NOT NULL
);
CREATE INDEX bookings_by_subject ON bookings (contest, subject);

CREATE TABLE booked_seats (
    match_id TEXT COLLATE "C" NOT NULL REFERENCES bookings ON DELETE CASCADE,
    player TEXT COLLATE "C" NOT NULL,
    token TEXT NOT NULL,
    PRIMARY KEY (match_id, player)
);
CREATE INDEX booked_seats_by_player ON booked_seats (player);

CREATE TABLE tournaments (
    code TEXT PRIMARY KEY,
    revision BIGINT NOT NULL,
    -- 'entry', 'running' or 'finished'.
    phase TEXT NOT NULL,
    -- When its next round is to be paired.
    due_at_ms BIGINT,
    -- A 16-bit hash of its creator's address.
    source BIGINT,
    created_at_ms BIGINT NOT NULL,
    host_key_hash BYTEA NOT NULL,
    name TEXT,
    no_show_seconds BIGINT NOT NULL,
    mode TEXT NOT NULL,
    mode_contents TEXT NOT NULL,
    -- JSON, with a version. It knows entrants only by their numbers.
    state TEXT NOT NULL
);
CREATE INDEX tournaments_by_phase ON tournaments (phase, source, created_at_ms);
CREATE INDEX tournaments_by_due ON tournaments (due_at_ms) WHERE due_at_ms IS NOT NULL;

CREATE TABLE entrants (
    tournament TEXT NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    number BIGINT NOT NULL,
    player TEXT COLLATE "C" NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (tournament, number)
);
CREATE INDEX entrants_by_player ON entrants (player);

-- Who waits for a ranked match. The node that has their socket keeps renewing `seen_at_ms`.
CREATE TABLE tickets (
    player TEXT COLLATE "C" PRIMARY KEY,
    mode TEXT NOT NULL,
    name TEXT NOT NULL,
    since_ms BIGINT NOT NULL,
    seen_at_ms BIGINT NOT NULL
);

-- Ratings and uncertainties are in thousandths.
CREATE TABLE ratings (
    player TEXT COLLATE "C" NOT NULL,
    mode TEXT NOT NULL,
    name TEXT NOT NULL,
    rating BIGINT NOT NULL,
    uncertainty BIGINT NOT NULL,
    matches BIGINT NOT NULL,
    provisional BOOLEAN NOT NULL,
    PRIMARY KEY (player, mode)
);
CREATE INDEX leaderboards ON ratings (mode, provisional, rating DESC, player);

CREATE TABLE rating_changes (
    match_id TEXT COLLATE "C" NOT NULL,
    player TEXT COLLATE "C" NOT NULL,
    mode TEXT NOT NULL,
    ended_at_ms BIGINT NOT NULL,
    -- 255 for a forfeit.
    place BIGINT NOT NULL,
    old_rating BIGINT NOT NULL,
    new_rating BIGINT NOT NULL,
    uncertainty BIGINT NOT NULL,
    provisional BOOLEAN NOT NULL,
    is_repeat BOOLEAN NOT NULL,
    PRIMARY KEY (match_id, player)
);
CREATE INDEX rating_changes_by_player ON rating_changes (player, mode, ended_at_ms);
CREATE INDEX rating_changes_by_age ON rating_changes (ended_at_ms);

-- Days count from 1970. A day's seed is drawn by its first attempt, so nothing stored foretells it.
CREATE TABLE daily_boards (
    day BIGINT PRIMARY KEY,
    seed BIGINT NOT NULL,
    mode_contents TEXT NOT NULL
);

CREATE TABLE daily_scores (
    player TEXT COLLATE "C" NOT NULL,
    day BIGINT NOT NULL,
    name TEXT NOT NULL,
    score BIGINT NOT NULL,
    match_id TEXT NOT NULL,
    ended_at_ms BIGINT NOT NULL,
    -- Days in a row, this one included.
    streak BIGINT NOT NULL,
    PRIMARY KEY (player, day)
);
CREATE INDEX daily_tables ON daily_scores (day, score DESC, ended_at_ms, player);
