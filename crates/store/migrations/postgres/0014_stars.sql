-- What each player has ever earned on a board of a journey, which goes by its name. Stars outlive their matches.
CREATE TABLE stars (
    player TEXT COLLATE "C" NOT NULL,
    mode TEXT NOT NULL,
    board TEXT NOT NULL,
    -- One bit for each star. The lowest is the win.
    earned BIGINT NOT NULL,
    PRIMARY KEY (player, mode, board)
);
