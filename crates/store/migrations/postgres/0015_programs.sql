-- Whether the client said that it is a bot: as it entered, and in its newest match.
-- In `tickets`, `ratings`, `rating_changes` and `meetings`, a bot's `mode` has `bots:` in front.
ALTER TABLE entrants ADD program BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE totals ADD program BOOLEAN NOT NULL DEFAULT FALSE;
