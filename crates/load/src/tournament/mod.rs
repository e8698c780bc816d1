//! Works a tournament's results out again from its matches, by the rules in `docs/reference/contests.md`. It shares
//! no code with the server, so that a fault in one shows against the other.

mod audit;
mod standings;
#[cfg(test)]
mod tests;

pub(crate) use audit::{Evidence, TournamentFigures, audit};
