//! Tournaments, ranked play and the daily board. The scenarios that take `nodes` run on a cluster too.

pub(crate) mod bots;
#[cfg(target_os = "linux")]
pub(crate) mod clocks;
pub(crate) mod daily;
mod keeping;
pub(crate) mod moderating;
pub(crate) mod organiser;
pub(crate) mod player;
pub(crate) mod ranked;
pub(crate) mod rooms;
pub(crate) mod tournaments;

/// Flags for a server whose `duel` and `arena` last two seconds.
pub(crate) const SHORT_MODES: [&str; 2] =
    ["--modes", concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/modes/contests")];
