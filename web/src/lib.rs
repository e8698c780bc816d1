//! The brickpong browser client, embedded for the server.
