-- It adds only columns and an index, so nodes of the version before keep running on this schema.

-- A mode now has a table of best scores for each set of rules and each line-up. `mode` names the table, as `MODE/ID`,
-- and this is the mode alone. In an older row it is NULL, and those rows are a table of their own.
ALTER TABLE scores ADD of_mode TEXT;
CREATE INDEX scores_of_a_mode ON scores ((coalesce(of_mode, mode)), score DESC, ended_at_ms);

-- The level of quick play's bots that suits the player, in tenths, and how many results and requests it has followed.
ALTER TABLE totals ADD form_tenths BIGINT;
ALTER TABLE totals ADD form_changes BIGINT;

-- The rules that `best_score` was made by, the id of its table, and the best by all rules before those.
ALTER TABLE totals ADD rules TEXT;
ALTER TABLE totals ADD best_table TEXT;
ALTER TABLE totals ADD earlier_best BIGINT;
