//! What operators have decided, and what players have reported to them.

mod ledger;
mod reports;
mod sanctions;

pub use ledger::Ledger;
pub use reports::{DAILY_REPORTS_BY_ADDRESS, DAILY_REPORTS_BY_PLAYER, Reporter, Topic};
pub use sanctions::{InForce, MOST_SANCTIONS, Sanction, SanctionKind, SavedAnnouncement};
