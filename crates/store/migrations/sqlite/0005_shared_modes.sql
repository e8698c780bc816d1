-- The PostgreSQL migration of this name explains the columns.

CREATE TABLE shared_modes (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    description TEXT NOT NULL,
    standing TEXT NOT NULL,
    contents TEXT NOT NULL
);
CREATE INDEX shared_modes_featured ON shared_modes (id) WHERE standing = 'featured';

CREATE TABLE mode_authors (
    mode_id TEXT NOT NULL REFERENCES shared_modes ON DELETE CASCADE,
    player TEXT NOT NULL,
    address INTEGER,
    shared_at_ms INTEGER NOT NULL,
    source TEXT NOT NULL,
    PRIMARY KEY (mode_id, player)
);
CREATE INDEX mode_authors_by_player ON mode_authors (player, address);
