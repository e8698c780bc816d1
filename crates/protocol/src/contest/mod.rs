//! Tournaments, ranked play and the daily board: their messages, and the bodies of their routes.

mod daily;
mod organising;
mod ranked;
mod reserved;
mod tournament;

pub use daily::{Daily, DailyScore};
pub use organising::{CreatedTournament, Hold, NewTournament, Removal, TableCorrection, TableReplay};
pub use ranked::{
    Leaderboard, LeaderboardRow, MatchRatings, ModeRating, PlayerRatings, RatingChange, RatingPoint,
    Searching,
};
pub use reserved::{ContestKind, Reserved};
pub use tournament::{
    EntrantStatus, OwnEntry, Round, StandingsRow, Table, TableResult, Tournament, TournamentFormat,
    TournamentMatch, TournamentNews, TournamentPhase, TournamentSummary,
};
