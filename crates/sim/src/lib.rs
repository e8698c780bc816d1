//! The deterministic simulation behind brickpong: physics, modes and bots.
