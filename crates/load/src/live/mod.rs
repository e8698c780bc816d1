//! Carries a plan out against a server: the only part with sockets and clocks.

mod capacity_run;
mod entrant;
mod flood;
mod join;
mod organiser;
mod preflight;
mod run;
mod run_state;
mod sampler;
mod start;
mod tournament_run;
mod virtual_client;

pub use capacity_run::find_capacity;
pub use preflight::Error;
pub use run::Progress;
pub use start::run;
