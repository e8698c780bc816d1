-- One row: the database's size before it had a limit. The default limit is on top of this, so an upgrade deletes nothing.
CREATE TABLE inherited_size (bytes BIGINT NOT NULL);
INSERT INTO inherited_size
SELECT coalesce(sum(pg_total_relation_size(oid)), 0) FROM pg_class
WHERE relkind = 'r' AND relnamespace = (SELECT relnamespace FROM pg_class WHERE oid = 'matches'::regclass);

-- A 16-bit hash of the address that the player's newest match counted against.
ALTER TABLE totals ADD source BIGINT;

-- The space of retired matches is used again only after a vacuum, which by default waits for a fifth of the table.
ALTER TABLE matches SET (autovacuum_vacuum_scale_factor = 0.02, toast.autovacuum_vacuum_scale_factor = 0.02);
