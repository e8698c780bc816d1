#![cfg_attr(not(test), deny(clippy::print_stdout, clippy::print_stderr))]

//! Where a brickpong server keeps rooms, matches, players and contests, on SQLite or PostgreSQL. Start at [`Store`].
//!
//! Each folder imports only from those above it in this list.
//!
//! | folder | job |
//! |---|---|
//! | `database` | Connections, and all that differs between the two databases below the statements. |
//! | `stored` | The JSON that columns hold, in types that no live type can change. |
//! | `queue` | The writes that wait, and how they are cut into batches. No IO. |
//! | `tables` | The statements. |
//! | `tasks` | What runs in the background: the writer, retention and room lookups. |
//! | `handles` | What the server calls. |
//!
//! A room's setup, state and journal, and a match's replay, are opaque bytes here.
//!
//! This crate is a part of the server, and has no interface for other programs.
#![doc(hidden)]

mod booking;
mod clock;
mod credit;
mod database;
mod error;
mod finished_match;
mod handles;
mod queue;
mod room;
mod saved_tournament;
mod shared_mode;
mod source;
mod status;
mod stored;
mod tables;
mod tasks;

pub use booking::{BookedSeat, Booking, Due};
pub use clock::now_ms;
pub use database::{BackedUp, back_up, is_served};
pub use error::{BackupError, OpenError, OpenRoomError, StoreError};
pub use finished_match::{FinishedMatch, MadeReplay, Replay, ReplayJob};
pub use handles::{
    Bookings, Cluster, DailyBoards, Handover, HandoverAnswer, History, InForce, Ladder, Ledger, Options,
    QueueLock, SharedModes, Store, TournamentEdit, Tournaments,
};
pub use room::{Checkpoint, Lease, Location, Notice, SavedRoom};
pub use saved_tournament::{NamedPlayer, OpenTournaments, SavedTournament, TournamentSetup};
pub use shared_mode::{NewSharedMode, ShareLimits, ShareRefusal, SharedMode};
pub use source::Source;
pub use status::Health;
pub use stored::{ANONYMOUS, NameHolder};
pub use tables::console::census::{Member, StoredRoomFilter};
pub use tables::console::paging::{Page, Slice};
pub use tables::console::reports::{DAILY_REPORTS_BY_ADDRESS, DAILY_REPORTS_BY_PLAYER, Reporter, Topic};
pub use tables::console::sanctions::{MOST_SANCTIONS, Sanction, SanctionKind, SavedAnnouncement};
pub use tables::contests::daily::{DAY_MS, DailyBoard, DailyStanding, DailyTable};
pub use tables::contests::tickets::Ticket;
pub use tables::directory::Vacancies;
pub use tables::history::{Audience, MatchFilter};
pub use tables::nodes::LINK_VERSION;
