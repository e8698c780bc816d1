//! The bodies of the console's API, under `/admin/api`, and of players' reports.
//!
//! Their JSON is stable, and `openapi.json` describes it. These types are a part of the server, and may change.
#![doc(hidden)]

mod audit;
mod nodes;
mod records;
mod sanctions;

pub use audit::{Action, AuditEntry, AuditPage, Reason};
pub use nodes::{
    Kick, Node, NodeList, NodeState, NodeStatus, Overview, RoomDetail, RoomPage, RoomPerson, RoomSummary,
    SetAsideRoom, SetAsideRooms,
};
pub use records::{
    FoundPlayer, FoundPlayers, ScoreTable, SeatScore, SharedBoard, SharedModePage, SharedModeRow,
    TournamentPage, TournamentRow,
};
pub use sanctions::{
    Ban, BanPage, NameLock, NameLockPage, NewAnnouncement, NewBan, NewNameLock, NewReport, Notices, Report,
    ReportKind, ReportPage, Reported, imposed_name,
};
