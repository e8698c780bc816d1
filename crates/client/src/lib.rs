//! A headless brickpong client, for bots, tests and load.
