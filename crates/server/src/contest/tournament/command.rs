//! What entrants and the organiser ask of a tournament, and what each request does to it.

use crate::secret::TokenHash;
use brickpong_contest::tournament::{Phase, Status, TournamentError};
use brickpong_protocol::admin::imposed_name;
use brickpong_protocol::contest::{TableCorrection, TableReplay};
use brickpong_protocol::{ErrorCode, PlayerId, Refusal};
use brickpong_store::{NamedPlayer, SavedTournament};

pub(crate) enum Command {
    /// Enters, comes back, or until the end renames. If `admission` is a refusal, only someone who changes nothing is let in.
    Enter {
        player: PlayerId,
        name: Option<String>,
        /// Whoever has once said that they are a bot stays one.
        program: bool,
        admission: Result<(), Refusal>,
    },
    Withdraw(PlayerId),
    /// With the hash of the host key that was shown.
    Organise(TokenHash, OrganiserCommand),
}

/// One for each command of a batch.
pub(in crate::contest) type Outcomes = Vec<Result<(), Refusal>>;

pub(crate) enum OrganiserCommand {
    Start,
    Hold(bool),
    Remove(PlayerId),
    Replay(TableReplay),
    Correct(TableCorrection),
    Finish,
}

impl Command {
    /// A refusal leaves the tournament as it was.
    pub(super) fn apply(&self, saved: &mut SavedTournament, now_ms: i64) -> Result<(), Refusal> {
        match self {
            Command::Enter { player, name, program, admission } => {
                enter(saved, *player, name.as_ref(), *program, admission)
            }
            Command::Withdraw(player) => entrant(saved, *player).map(|index| saved.state.withdraw(index)),
            Command::Organise(key, asked) if saved.setup.host_key_hash == key.0 => asked.apply(saved, now_ms),
            Command::Organise(..) => {
                Err(Refusal::new(ErrorCode::Unauthorized, "That is not this tournament's host key."))
            }
        }
    }
}

impl OrganiserCommand {
    fn apply(&self, saved: &mut SavedTournament, now_ms: i64) -> Result<(), Refusal> {
        let outcome = match self {
            OrganiserCommand::Start => saved.state.start(),
            OrganiserCommand::Hold(held) => saved.state.hold(*held, now_ms),
            OrganiserCommand::Remove(player) => {
                return entrant(saved, *player).map(|index| saved.state.remove(index));
            }
            OrganiserCommand::Replay(asked) => saved.state.replay(index(asked.round), index(asked.table)),
            OrganiserCommand::Correct(asked) => correct(saved, asked),
            // The final may have ended while they confirmed, and can then still be played again.
            OrganiserCommand::Finish if saved.state.phase() == Phase::Finished => Ok(()),
            OrganiserCommand::Finish => {
                saved.state.cut_short();
                Ok(())
            }
        };
        outcome.map_err(|error| refusal(error, ErrorCode::Conflict))
    }
}

/// The name of someone who gave none.
pub(in crate::contest) fn unnamed(player: PlayerId) -> String {
    imposed_name(Some(player))
}

fn enter(
    saved: &mut SavedTournament,
    player: PlayerId,
    name: Option<&String>,
    program: bool,
    admission: &Result<(), Refusal>,
) -> Result<(), Refusal> {
    let closed = |error| refusal(error, ErrorCode::EntryClosed);
    let Some(index) = saved.index_of(player) else {
        admission.clone()?;
        saved.state.enter(rand::random()).map_err(closed)?;
        saved.entrants.push(NamedPlayer {
            player,
            name: name.cloned().unwrap_or_else(|| unnamed(player)),
            program,
        });
        return Ok(());
    };
    if saved.state.entrants()[index].status() == Status::Withdrawn {
        admission.clone()?;
    }
    saved.state.come_back(index).map_err(closed)?;
    saved.entrants[index].program |= program && saved.state.phase() != Phase::Finished;
    if let Some(name) = name.filter(|_| admission.is_ok() && saved.state.phase() != Phase::Finished) {
        saved.entrants[index].name.clone_from(name);
    }
    Ok(())
}

fn correct(saved: &mut SavedTournament, asked: &TableCorrection) -> Result<(), TournamentError> {
    let (round, table) = (index(asked.round), index(asked.table));
    let found = saved.state.rounds().get(round).and_then(|round| round.tables.get(table));
    let players = &found.ok_or(TournamentError::NoSuchTable)?.players;
    let places = players.iter().map(|&entrant| asked.places.get(&saved.entrants[entrant].player).copied());
    let places = places.collect::<Option<Vec<_>>>().filter(|places| places.len() == asked.places.len());
    let places = places.ok_or(TournamentError::BadPlaces(players.len()))?;
    saved.state.correct(round, table, &places)
}

fn entrant(saved: &SavedTournament, player: PlayerId) -> Result<usize, Refusal> {
    saved
        .index_of(player)
        .ok_or_else(|| Refusal::new(ErrorCode::NotFound, "That player has not entered this tournament."))
}

/// Of a number that counts from 1. That of 0 is out of every range.
fn index(number: u16) -> usize {
    number.wrapping_sub(1).into()
}

/// `too_late` is the code for an error that comes of how far the tournament has gone.
pub(super) fn refusal(error: TournamentError, too_late: ErrorCode) -> Refusal {
    let code = match error {
        TournamentError::Full(_) => ErrorCode::TournamentFull,
        TournamentError::Removed => ErrorCode::Kicked,
        TournamentError::NoSuchTable => ErrorCode::NotFound,
        TournamentError::BadPlaces(_) => ErrorCode::BadMessage,
        TournamentError::KnockoutStarted
        | TournamentError::LastRoundStarted
        | TournamentError::Finished
        | TournamentError::TooFewEntrants
        | TournamentError::NotNewestRound
        | TournamentError::TooManyAttempts(_)
        | TournamentError::BracketMovedOn => too_late,
    };
    Refusal::new(code, error.to_string())
}
