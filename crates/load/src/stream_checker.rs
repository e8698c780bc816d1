//! The checks on the messages of one client.

use crate::cross_checker::CrossChecker;
use crate::elapsed::Elapsed;
use crate::violations::Check;
use brickpong_protocol::{
    GameOver, Mismatch, Phase, RoomCode, RoomState, Seat, ServerMessage, View, Welcome,
};

/// Follows one client across its connections. Show it each message in order. It reports seats, results and
/// violations to the run's [`CrossChecker`].
pub(crate) struct StreamChecker {
    client: usize,
    /// A client that misbehaves may have lost its seat without knowing, so seats and lost matches are
    /// judged only by those that behave.
    behaves: bool,
    place: Option<(RoomCode, Option<Seat>)>,
    /// The number of the match under way.
    playing: Option<u32>,
}

impl StreamChecker {
    pub(crate) fn new(client: usize, behaves: bool) -> StreamChecker {
        StreamChecker { client, behaves, place: None, playing: None }
    }

    /// Batches need not come here: the view has checked them.
    pub(crate) fn observe(
        &mut self,
        message: &ServerMessage,
        view: &View,
        now: Elapsed,
        cross: &mut CrossChecker,
    ) {
        match (message, self.place) {
            (ServerMessage::Welcome(welcome), _) => self.observe_welcome(welcome, now, cross),
            (ServerMessage::Room(state), Some((room, seat))) => {
                self.observe_room(state, room, seat, now, cross)
            }
            (ServerMessage::GameOver(result), Some((room, _))) => {
                check_scores(result, view, room, now, cross);
                cross.finish(room, self.playing.take(), result, now);
            }
            _ => {}
        }
    }

    pub(crate) fn mismatch(&self, mismatch: &Mismatch, now: Elapsed, cross: &mut CrossChecker) {
        let check = match mismatch {
            Mismatch::TickOrder { .. } => Check::TickOrder,
            Mismatch::Score { .. } => Check::Scores,
            Mismatch::NoKeyframe(_)
            | Mismatch::UnknownSubject(_)
            | Mismatch::Jump(_)
            | Mismatch::Keyframe { .. } => Check::Positions,
        };
        cross.violations.add(check, now, self.room(), mismatch.to_string());
    }

    pub(crate) fn unreadable(&self, cause: String, now: Elapsed, cross: &mut CrossChecker) {
        cross.violations.add(Check::Readable, now, self.room(), cause);
    }

    pub(crate) fn disconnected(&self, cross: &mut CrossChecker) {
        if let Some((room, Some(seat))) = self.place {
            cross.seat_left(self.client, room, seat);
        }
    }

    /// The client will not be back in its place. If the room is gone, so is the match under way.
    pub(crate) fn lost_place(&mut self, room_gone: bool, cross: &mut CrossChecker) {
        if let (Some((room, _)), Some(number)) = (self.place.take(), self.playing.take())
            && room_gone
            && self.behaves
        {
            cross.lose((room, number));
        }
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.playing.is_some()
    }

    fn room(&self) -> Option<RoomCode> {
        self.place.map(|(room, _)| room)
    }

    fn observe_welcome(&mut self, welcome: &Welcome, now: Elapsed, cross: &mut CrossChecker) {
        self.disconnected(cross);
        let place = (welcome.room, welcome.seat);
        if let Some((room, seat)) = self.place.replace(place).filter(|before| *before != place) {
            let name = |seat: Option<Seat>| seat.map_or("no seat".into(), |seat| format!("seat {seat}"));
            let detail = format!("a client left {} of {room} and came back to {}", name(seat), name(place.1));
            cross.violations.add(Check::Seats, now, Some(welcome.room), detail);
        }
        if let Some(seat) = welcome.seat.filter(|_| self.behaves) {
            cross.seat_taken(self.client, welcome.room, seat, now);
        }
    }

    fn observe_room(
        &mut self,
        state: &RoomState,
        room: RoomCode,
        seat: Option<Seat>,
        now: Elapsed,
        cross: &mut CrossChecker,
    ) {
        if let Some(seat) = seat.filter(|_| self.behaves)
            && state.seats[seat.index()].as_ref().is_none_or(|occupant| occupant.bot.is_some())
        {
            cross.violations.add(
                Check::Seats,
                now,
                Some(room),
                format!("the room shows no person in seat {seat}"),
            );
        }
        match (state.phase, self.playing) {
            (Phase::Playing | Phase::Paused, _) => self.playing = Some(state.matches),
            // The room is back where it was before the match.
            (Phase::Lobby | Phase::Results, Some(number)) if state.matches <= number => {
                self.playing = None;
                if self.behaves {
                    cross.lose((room, number));
                }
            }
            // The next result to come is a later match's, or none.
            (_, Some(number)) if state.matches > number + 1 => self.playing = None,
            _ => {}
        }
    }
}

/// A client that joins on the results screen has no scores of its own to compare.
fn check_scores(result: &GameOver, view: &View, room: RoomCode, now: Elapsed, cross: &mut CrossChecker) {
    let players = &view.snapshot().players;
    let counted = players.map(|player| player.map_or(0, |player| player.score));
    if players.iter().any(Option::is_some) && counted != result.outcome.scores {
        let detail =
            format!("the points came to {counted:?}, and the result says {:?}", result.outcome.scores);
        cross.violations.add(Check::Scores, now, Some(room), detail);
    }
}

#[cfg(test)]
mod tests;
