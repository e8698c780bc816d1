//! What columns hold as JSON, in types of their own with conversions to the live ones.
//!
//! These types never lose or change a field, and a new one has a default. So every later version reads what this
//! one stored, and during an upgrade the version before reads it too.

mod listing;
mod name_holder;
mod opponents;
mod record;
pub(crate) mod table_id;

pub(crate) use listing::ListingV1;
pub use name_holder::NameHolder;
pub(crate) use opponents::OpponentsV1;
pub use record::ANONYMOUS;
pub(crate) use record::{CorrectionV1, ParticipantV1, RecordV1, name_of, named};
