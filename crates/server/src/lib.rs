//! The brickpong game server.
