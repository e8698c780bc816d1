//! Carries a plan out against a server: the only part with sockets and clocks.

mod entrant;
mod flood;
mod join;
mod run;
mod run_state;
mod start;
mod tournament_run;
mod virtual_client;

pub use run::Progress;
pub use start::{Error, find_capacity, run};
