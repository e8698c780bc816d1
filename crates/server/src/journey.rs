//! A journey's map, and which of its boards a player has reached.

use crate::refusals::no_database;
use brickpong_protocol::journey::{JourneyMap, JourneyProgress, MapBoard};
use brickpong_protocol::{ErrorCode, PlayerId, Refusal};
use brickpong_sim::{Mode, PHYSICS_HZ};
use brickpong_store::History;
use std::sync::Arc;

/// A wish for one board.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BoardChoice {
    pub(crate) number: u8,
    /// The boards up to this one are open, whatever is stored.
    pub(crate) reached: u8,
    /// It is enough that one of them has reached it.
    pub(crate) players: Vec<PlayerId>,
}

pub(crate) fn map(journey: &Mode) -> JourneyMap {
    let board = |board: &Arc<Mode>| {
        Some(MapBoard {
            sheet: board.board_sheet()?.clone(),
            description: board.description().to_owned(),
            grid: board.drawing().cloned(),
            kinds: board.rules_sheet(*PHYSICS_HZ.start()).kinds,
        })
    };
    JourneyMap {
        title: journey.title().to_owned(),
        description: journey.description().to_owned(),
        arena: journey.arena(),
        boards: journey.boards().iter().filter_map(board).collect(),
    }
}

/// What these players have earned between them.
pub(crate) async fn progress(
    journey: &Mode,
    players: &[PlayerId],
    history: &History,
) -> Result<JourneyProgress, Refusal> {
    let kept = history.stars(journey.name(), players).await.map_err(no_database)?;
    let sheets = journey.boards().iter().filter_map(|board| board.board_sheet());
    let stars: Vec<Vec<bool>> = sheets
        .map(|sheet| (0..sheet.stars.len()).map(|star| kept.has(&sheet.name, star)).collect())
        .collect();
    let furthest_won = stars.iter().rposition(|board| board[0]).map_or(0, |index| index + 1);
    Ok(JourneyProgress { reached: stars.len().min(furthest_won + 1) as u8, stars })
}

/// What a room plays of this mode unless it is told otherwise. So its checkpoints and replays hold no other board.
pub(crate) fn first_board(mode: Arc<Mode>) -> Arc<Mode> {
    mode.boards().first().unwrap_or(&mode).clone()
}

pub(crate) fn numbered_board(journey: &Mode, number: u8) -> Result<Arc<Mode>, Refusal> {
    journey.numbered_board(number).cloned().map_err(|cause| Refusal::new(ErrorCode::BadMessage, cause))
}

/// Refuses a board that is not open to them.
pub(crate) async fn open_board(
    journey: &Mode,
    BoardChoice { number, reached, players }: &BoardChoice,
    history: &History,
) -> Result<Arc<Mode>, Refusal> {
    let board = numbered_board(journey, *number)?;
    if number > reached && *number > progress(journey, players, history).await?.reached {
        let cause = format!("Board {number} is not open yet. Winning a board opens the next.");
        return Err(Refusal::new(ErrorCode::Conflict, cause));
    }
    Ok(board)
}
