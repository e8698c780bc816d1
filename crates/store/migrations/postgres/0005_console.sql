-- It adds only tables, so nodes of the version before keep running on this schema during an upgrade.

-- One row. Each change to it or to `sanctions` raises `revision`, by which the nodes know to read them again.
CREATE TABLE moderation (
    revision BIGINT NOT NULL,
    -- Empty once it is withdrawn.
    announcement TEXT NOT NULL,
    announced_at_ms BIGINT NOT NULL,
    announced_until_ms BIGINT NOT NULL
);
INSERT INTO moderation VALUES (0, '', 0, 0);

CREATE TABLE sanctions (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- 'ban' or 'name'.
    kind TEXT NOT NULL,
    player TEXT COLLATE "C",
    -- A ban's address, or a guest's name.
    subject TEXT,
    reason TEXT NOT NULL,
    created_at_ms BIGINT NOT NULL,
    expires_at_ms BIGINT
);

CREATE TABLE reports (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- Rows with the same one are reports of the same thing.
    topic TEXT NOT NULL,
    shown TEXT NOT NULL,
    player TEXT COLLATE "C",
    mode TEXT,
    room TEXT,
    note TEXT NOT NULL,
    -- Hashes of the reporter's id and address.
    reporter BIGINT NOT NULL,
    source BIGINT,
    at_ms BIGINT NOT NULL,
    UNIQUE (topic, reporter)
);

CREATE TABLE audit_log (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at_ms BIGINT NOT NULL,
    action TEXT NOT NULL,
    target TEXT NOT NULL,
    reason TEXT NOT NULL,
    address TEXT
);
