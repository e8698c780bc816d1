//! The messages that brickpong's server and clients exchange, in JSON and binary.
