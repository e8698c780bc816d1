-- The PostgreSQL migration of this name explains the columns.

CREATE TABLE stars (
    player TEXT NOT NULL,
    mode TEXT NOT NULL,
    board TEXT NOT NULL,
    earned INTEGER NOT NULL,
    PRIMARY KEY (player, mode, board)
) WITHOUT ROWID;
