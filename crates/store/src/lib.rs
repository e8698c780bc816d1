//! Where a brickpong server keeps rooms and matches, on SQLite or PostgreSQL.
