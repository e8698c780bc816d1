//! A mode file as its author writes it. These types give the keys, their defaults and their ranges,
//! and their doc comments are what an editor shows.

mod levels;
mod limits;
mod measures;
mod root;
mod rules;
mod tactics;
mod values;

pub(crate) use levels::{LegendEntry, TargetEntry, TargetType};
pub(crate) use limits::{LONGEST_NAME, MOST_CELLS, MOST_LEVELS};
pub(super) use root::{ModeFile, schema};
pub(crate) use rules::{Arrivals, Finale, Lives, OnExpire, Scoring, Timer};
pub(crate) use values::{ByPlayers, Count, Decimal, MapText};
