-- It adds only tables, so nodes of the version before keep running on this schema during an upgrade.

-- A mode that players have shared. It goes with its last author, unless it was removed.
CREATE TABLE shared_modes (
    -- A hash of the contents.
    id TEXT COLLATE "C" PRIMARY KEY,
    title TEXT NOT NULL,
    description TEXT NOT NULL,
    contents TEXT NOT NULL,
    -- 'unlisted'; 'featured'; or 'removed' by an operator, which keeps only the id, so that it is not shared again.
    standing TEXT NOT NULL
);
CREATE INDEX shared_modes_featured ON shared_modes (id) WHERE standing = 'featured';

-- Each author's own text, since files that differ only in comments and layout have the same contents.
CREATE TABLE mode_authors (
    mode_id TEXT COLLATE "C" NOT NULL REFERENCES shared_modes ON DELETE CASCADE,
    player TEXT COLLATE "C" NOT NULL,
    -- A short hash of the address that shared it. Null for loopback.
    address BIGINT,
    shared_at_ms BIGINT NOT NULL,
    source TEXT NOT NULL,
    PRIMARY KEY (mode_id, player)
);
CREATE INDEX mode_authors_by_player ON mode_authors (player, address);
