#![cfg_attr(not(test), deny(clippy::print_stdout, clippy::print_stderr))]

//! Where a brickpong server keeps rooms, matches, players and contests, on SQLite or PostgreSQL. Start at [`Store`].
//!
//! Each part imports only from those above it in this list, and from the small files of shared types.
//!
//! | part | job |
//! |---|---|
//! | `database` | Connections, backups, and all that differs between the two databases below the statements. |
//! | `stored` | The JSON that columns hold, in types that no live type can change. |
//! | `queue` | The writes that wait, and how they are cut into batches. No IO. |
//! | `tables` | Which rows of a public table a viewer is shown. |
//! | `contests` | Tournaments, ranked play and the daily board. |
//! | `shared_modes` | The modes that players share. |
//! | `certificates` | What serving https under a name needs kept. |
//! | `history` | Finished matches, replays, scores, stars and totals, and forgetting a player. |
//! | `console` | Bans, name locks, reports and the audit log. |
//! | `retention` | Deletes what is past a limit. |
//! | `saving` | Writes a batch, and loads rooms. |
//! | `cluster` | Nodes, their leases, and who has which room. |
//! | `set_aside` | Rooms that no node could read. |
//! | `writer` | The task that empties the queue. |
//! | `store` | Wires them together. |
//!
//! A subject's statements are in the methods of its handle, which is cheap to clone. Each costs a fixed number of
//! round trips, however many rows it is given.
//!
//! A room's setup, state and journal, and a match's replay, are opaque bytes here.
//!
//! This crate is a part of the server, and has no interface for other programs.
#![doc(hidden)]

mod certificates;
mod clock;
mod cluster;
mod console;
mod contests;
mod credit;
mod database;
mod error;
mod history;
mod paging;
mod queue;
mod retention;
mod room;
mod saving;
mod set_aside;
mod shared_modes;
mod source;
mod status;
mod store;
mod stored;
mod tables;
mod writer;

pub use certificates::CertificateRow;
pub use clock::{DAY_MS, now_ms};
pub use cluster::nodes::LINK_VERSION;
pub use cluster::{Cluster, Handover, HandoverAnswer, Member, StoredRoomFilter, Vacancies};
pub use console::{
    DAILY_REPORTS_BY_ADDRESS, DAILY_REPORTS_BY_PLAYER, InForce, Ledger, MOST_SANCTIONS, Reporter, Sanction,
    SanctionKind, SavedAnnouncement, Topic,
};
pub use contests::{
    BookedSeat, Booking, Bookings, ContestClock, DailyBoard, DailyBoards, DailyBooked, DailyStanding,
    DailyTable, Due, Ladder, NamedPlayer, NewSeat, OpenTournaments, QueueLock, RoomBudget, SavedTournament,
    Ticket, Tickets, TournamentEdit, TournamentSetup, Tournaments, Waiting,
};
pub use database::{BackupOptions, BackupStatus, Contents, Restored, back_up, is_served, restore};
pub use error::{BackupError, OpenError, OpenRoomError, StoreError};
pub use history::{Audience, History, MadeReplay, MatchFilter, Replay, ReplayJob, Stars};
pub use paging::{Page, Slice};
pub use queue::FinishedMatch;
pub use room::{Checkpoint, Lease, Location, Notice, SavedRoom};
pub use set_aside::UnreadableRooms;
pub use shared_modes::{NewSharedMode, ShareLimits, ShareRefusal, SharedMode, SharedModes};
pub use source::Source;
pub use status::Health;
pub use store::{Options, Store};
pub use stored::{ANONYMOUS, NameHolder};
pub use tables::Viewer;
