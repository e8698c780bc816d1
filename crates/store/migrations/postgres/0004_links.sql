-- The key of the links between nodes comes from this. Unlike peer_secret, it is never sent.
ALTER TABLE cluster ADD COLUMN link_secret TEXT;

-- False for a node of version 0.1.0, which is reached through /peer.
ALTER TABLE nodes ADD COLUMN has_link BOOLEAN NOT NULL DEFAULT FALSE;
