-- Nodes no longer show each other a secret.
ALTER TABLE cluster DROP COLUMN peer_secret;

-- The defaults are for nodes that were running before this migration. They write no version, and they would send their
-- secret in the clear to a node without `has_link`.
ALTER TABLE nodes ADD COLUMN link_version BIGINT NOT NULL DEFAULT 1, ALTER COLUMN has_link SET DEFAULT TRUE;

-- Such a node reads rooms up to version 2, and would keep a later one without running it. So it may not adopt one.
CREATE FUNCTION refuse_unreadable_room() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM nodes WHERE id = NEW.owner AND link_version = 1) AND (
        substr(NEW.setup, 1, 1) > decode('02', 'hex')
        OR EXISTS (SELECT FROM checkpoints WHERE code = NEW.code AND substr(state, 1, 1) > decode('02', 'hex'))
    ) THEN
        RETURN NULL;
    END IF;
    RETURN NEW;
END $$;

CREATE TRIGGER adoption BEFORE UPDATE OF owner ON rooms FOR EACH ROW
    WHEN (NEW.owner IS NOT NULL) EXECUTE FUNCTION refuse_unreadable_room();
