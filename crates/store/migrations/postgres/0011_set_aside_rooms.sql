-- Rooms that no node could read, as they were. `version` is that of the last server to try.
CREATE TABLE set_aside_rooms (
    code TEXT PRIMARY KEY,
    epoch BIGINT NOT NULL,
    setup BYTEA NOT NULL,
    state BYTEA NOT NULL,
    journal BYTEA NOT NULL,
    booked BOOLEAN NOT NULL,
    cause TEXT NOT NULL,
    version TEXT NOT NULL,
    at_ms BIGINT NOT NULL
);

-- The nodes that have found that they cannot read this room.
ALTER TABLE rooms ADD COLUMN unreadable_to BIGINT[] NOT NULL DEFAULT '{}';
