-- The PostgreSQL migration of this name explains the columns.

CREATE TABLE moderation (
    revision INTEGER NOT NULL,
    announcement TEXT NOT NULL,
    announced_at_ms INTEGER NOT NULL,
    announced_until_ms INTEGER NOT NULL
);
INSERT INTO moderation VALUES (0, '', 0, 0);

CREATE TABLE sanctions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    player TEXT,
    subject TEXT,
    reason TEXT NOT NULL,
    created_at_ms INTEGER NOT NULL,
    expires_at_ms INTEGER
);

CREATE TABLE reports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    topic TEXT NOT NULL,
    shown TEXT NOT NULL,
    player TEXT,
    mode TEXT,
    room TEXT,
    note TEXT NOT NULL,
    reporter INTEGER NOT NULL,
    source INTEGER,
    at_ms INTEGER NOT NULL,
    UNIQUE (topic, reporter)
);

CREATE TABLE audit_log (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at_ms INTEGER NOT NULL,
    action TEXT NOT NULL,
    target TEXT NOT NULL,
    reason TEXT NOT NULL,
    address TEXT
);
