-- Nodes no longer show each other a secret.
ALTER TABLE cluster DROP COLUMN peer_secret;

-- The defaults are for nodes that were running before this migration. They write no version, and they would send their
-- secret in the clear to a node without `has_link`.
ALTER TABLE nodes ADD COLUMN link_version BIGINT NOT NULL DEFAULT 1, ALTER COLUMN has_link SET DEFAULT TRUE;
