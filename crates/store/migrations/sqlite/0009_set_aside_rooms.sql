-- Rooms that no node could read, as they were. `version` is that of the last server to try.
CREATE TABLE set_aside_rooms (
    code TEXT PRIMARY KEY,
    epoch INTEGER NOT NULL,
    setup BLOB NOT NULL,
    state BLOB NOT NULL,
    journal BLOB NOT NULL,
    booked BOOLEAN NOT NULL,
    cause TEXT NOT NULL,
    version TEXT NOT NULL,
    at_ms INTEGER NOT NULL
);
