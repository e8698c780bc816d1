-- The PostgreSQL migration of this name explains the columns.

ALTER TABLE scores ADD of_mode TEXT;
CREATE INDEX scores_of_a_mode ON scores (coalesce(of_mode, mode), score DESC, ended_at_ms);

ALTER TABLE totals ADD form_tenths INTEGER;
ALTER TABLE totals ADD form_changes INTEGER;

ALTER TABLE totals ADD rules TEXT;
ALTER TABLE totals ADD best_table TEXT;
ALTER TABLE totals ADD earlier_best INTEGER;
