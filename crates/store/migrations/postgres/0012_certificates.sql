-- What --domain keeps for each name at each authority. `state` is JSON, and holds private keys.
CREATE TABLE certificates (
    directory TEXT NOT NULL,
    domain TEXT NOT NULL,
    revision BIGINT NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (directory, domain)
);
