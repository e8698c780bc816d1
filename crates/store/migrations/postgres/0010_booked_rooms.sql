-- The clock of breaks, holds, tickets and entry. It counts only time in which a server runs, and starts at the wall
-- clock's time, in which the earlier of those are stored.
CREATE TABLE contest_clock (ms BIGINT NOT NULL);
INSERT INTO contest_clock VALUES ((extract(epoch FROM now()) * 1000)::bigint);
-- When each was added, on that clock.
ALTER TABLE tournaments ADD COLUMN opened_ms BIGINT;
ALTER TABLE daily_boards ADD COLUMN opened_ms BIGINT;
ALTER TABLE rating_changes ADD COLUMN counted_ms BIGINT;

ALTER TABLE bookings DROP COLUMN expires_at_ms;

-- For a booked room: a 16-bit hash of the address that it counts against, and how many rooms it counts as.
ALTER TABLE rooms ADD COLUMN source BIGINT;
ALTER TABLE rooms ADD COLUMN cost BIGINT;
CREATE INDEX rooms_by_source ON rooms (source) WHERE source IS NOT NULL;
ALTER TABLE tickets ADD COLUMN source BIGINT;
ALTER TABLE booked_seats ADD COLUMN source BIGINT;

-- Addresses whose players have forfeited ranked matches. Until then, on the same clock, they meet only each other.
CREATE TABLE queue_penalties (
    source BIGINT PRIMARY KEY,
    until_ms BIGINT NOT NULL
);

-- A booked match that no longer counts. The row stays until its room has closed.
CREATE TABLE called_off (
    match_id TEXT COLLATE "C" PRIMARY KEY,
    room TEXT NOT NULL
);
