//! Checks what one client is told, and enters it in the ledger.

use crate::Moment;
use crate::ledger::{Check, Ledger};
use brickpong_protocol::{
    GameOver, Mismatch, Phase, RoomCode, RoomState, Seat, ServerMessage, View, Welcome,
};

pub(crate) struct Witness {
    client: usize,
    /// A client that misbehaves may have lost its seat without knowing, so its word on seats and lost matches
    /// is not taken.
    reliable: bool,
    place: Option<(RoomCode, Option<Seat>)>,
    /// The number of the match under way.
    playing: Option<u32>,
}

impl Witness {
    pub(crate) fn new(client: usize, reliable: bool) -> Witness {
        Witness { client, reliable, place: None, playing: None }
    }

    /// Batches need not come here: the view has checked them.
    pub(crate) fn hear(&mut self, message: &ServerMessage, view: &View, now: Moment, ledger: &mut Ledger) {
        match (message, self.place) {
            (ServerMessage::Welcome(welcome), _) => self.hear_welcome(welcome, now, ledger),
            (ServerMessage::Room(state), Some((room, seat))) => {
                self.hear_room(state, room, seat, now, ledger)
            }
            (ServerMessage::GameOver(result), Some((room, _))) => {
                check_scores(result, view, room, now, ledger);
                ledger.finish(room, self.playing.take(), result, now);
            }
            _ => {}
        }
    }

    pub(crate) fn mismatch(&self, mismatch: &Mismatch, now: Moment, ledger: &mut Ledger) {
        let check = match mismatch {
            Mismatch::TickOrder { .. } => Check::TickOrder,
            Mismatch::Score { .. } => Check::Scores,
            _ => Check::Positions,
        };
        ledger.violate(check, now, self.room(), mismatch.to_string());
    }

    pub(crate) fn unreadable(&self, cause: String, now: Moment, ledger: &mut Ledger) {
        ledger.violate(Check::Readable, now, self.room(), cause);
    }

    pub(crate) fn disconnected(&self, ledger: &mut Ledger) {
        if let Some((room, Some(seat))) = self.place {
            ledger.rise(self.client, room, seat);
        }
    }

    /// The client will not be back in its place. If the room is gone, so is the match under way.
    pub(crate) fn displaced(&mut self, room_gone: bool, ledger: &mut Ledger) {
        if let (Some((room, _)), Some(number)) = (self.place.take(), self.playing.take())
            && room_gone
            && self.reliable
        {
            ledger.lose((room, number));
        }
    }

    fn room(&self) -> Option<RoomCode> {
        self.place.map(|(room, _)| room)
    }

    fn hear_welcome(&mut self, welcome: &Welcome, now: Moment, ledger: &mut Ledger) {
        self.disconnected(ledger);
        let place = (welcome.room, welcome.seat);
        if let Some((room, seat)) = self.place.replace(place).filter(|before| *before != place) {
            let name = |seat: Option<Seat>| seat.map_or("no seat".into(), |seat| format!("seat {seat}"));
            let detail = format!("a client left {} of {room} and came back to {}", name(seat), name(place.1));
            ledger.violate(Check::Seats, now, Some(welcome.room), detail);
        }
        if let Some(seat) = welcome.seat.filter(|_| self.reliable) {
            ledger.sit(self.client, welcome.room, seat, now);
        }
    }

    fn hear_room(
        &mut self,
        state: &RoomState,
        room: RoomCode,
        seat: Option<Seat>,
        now: Moment,
        ledger: &mut Ledger,
    ) {
        if let Some(seat) = seat.filter(|_| self.reliable)
            && state.seats[seat.index()].as_ref().is_none_or(|occupant| occupant.bot.is_some())
        {
            ledger.violate(Check::Seats, now, Some(room), format!("the room shows no person in seat {seat}"));
        }
        match (state.phase, self.playing) {
            (Phase::Playing | Phase::Paused, _) => self.playing = Some(state.matches),
            // The room is back where it was before the match.
            (Phase::Lobby | Phase::Results, Some(number)) if state.matches <= number => {
                self.playing = None;
                if self.reliable {
                    ledger.lose((room, number));
                }
            }
            // The next result to come is a later match's, or none.
            (_, Some(number)) if state.matches > number + 1 => self.playing = None,
            _ => {}
        }
    }
}

/// A client that joins on the results screen has no scores of its own to compare.
fn check_scores(result: &GameOver, view: &View, room: RoomCode, now: Moment, ledger: &mut Ledger) {
    let players = &view.snapshot().players;
    let counted = players.map(|player| player.map_or(0, |player| player.score));
    if players.iter().any(Option::is_some) && counted != result.outcome.scores {
        let detail =
            format!("the points came to {counted:?}, and the result says {:?}", result.outcome.scores);
        ledger.violate(Check::Scores, now, Some(room), detail);
    }
}

#[cfg(test)]
mod tests;
