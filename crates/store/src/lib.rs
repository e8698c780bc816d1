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
//! | `contests` | Tournaments, ranked play and the daily board: their handles, each with its statements. |
//! | `tasks` | What runs in the background: the writer, retention and room lookups. |
//! | `handles` | What the server calls. |
//!
//! A room's setup, state and journal, and a match's replay, are opaque bytes here.
//!
//! This crate is a part of the server, and has no interface for other programs.
#![doc(hidden)]

mod clock;
mod contests;
mod credit;
mod database;
mod error;
mod finished_match;
mod handles;
mod queue;
mod room;
mod set_aside;
mod shared_mode;
mod source;
mod status;
mod stored;
mod tables;
mod tasks;

pub use clock::{DAY_MS, now_ms};
pub use contests::{
    BookedSeat, Booking, Bookings, ContestClock, DailyBoard, DailyBoards, DailyStanding, DailyTable, Due,
    Ladder, NamedPlayer, NewSeat, OpenTournaments, QueueLock, RoomBudget, SavedTournament, Ticket, Tickets,
    TournamentEdit, TournamentSetup, Tournaments, Waiting,
};
pub use database::{BackedUp, back_up, is_served};
pub use error::{BackupError, OpenError, OpenRoomError, StoreError};
pub use finished_match::{FinishedMatch, MadeReplay, Replay, ReplayJob};
pub use handles::{Cluster, Handover, HandoverAnswer, History, InForce, Ledger, Options, SharedModes, Store};
pub use room::{Checkpoint, Lease, Location, Notice, SavedRoom};
pub use set_aside::UnreadableRooms;
pub use shared_mode::{NewSharedMode, ShareLimits, ShareRefusal, SharedMode};
pub use source::Source;
pub use status::Health;
pub use stored::{ANONYMOUS, NameHolder};
pub use tables::console::census::{Member, StoredRoomFilter};
pub use tables::console::paging::{Page, Slice};
pub use tables::console::reports::{DAILY_REPORTS_BY_ADDRESS, DAILY_REPORTS_BY_PLAYER, Reporter, Topic};
pub use tables::console::sanctions::{MOST_SANCTIONS, Sanction, SanctionKind, SavedAnnouncement};
pub use tables::directory::Vacancies;
pub use tables::history::{Audience, MatchFilter};
pub use tables::nodes::LINK_VERSION;
