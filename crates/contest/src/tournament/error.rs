//! Why a tournament refuses a change. A refused change leaves it as it was.

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TournamentError {
    #[error("This tournament has its limit of {0} entrants.")]
    Full(usize),
    #[error("This knockout has started, so nobody else can enter. You can still watch.")]
    KnockoutStarted,
    #[error("This tournament's last round has started, so nobody else can enter. You can still watch.")]
    LastRoundStarted,
    #[error("This tournament is over.")]
    Finished,
    #[error("The organiser has removed you from this tournament.")]
    Removed,
    #[error("A tournament needs two entrants to start.")]
    TooFewEntrants,
    #[error("That round has no such table.")]
    NoSuchTable,
    #[error("Give a place from 1 to {0}, or null for a forfeit, for each player of that table.")]
    BadPlaces(usize),
    #[error("Only a match of the newest round can be played again. An earlier one can be corrected.")]
    NotNewestRound,
    #[error("That table has had its limit of {0} matches. Its result can still be corrected.")]
    TooManyAttempts(u8),
    #[error("That would change who goes on, and the bracket has moved on too far for that.")]
    BracketMovedOn,
}
