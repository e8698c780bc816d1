//! What must hold whatever the faults. Each client's view also checks every batch that it is sent.

use super::{Client, Run};
use crate::room::{FinishedPlay, RoomKind};
use crate::{replay, verify_replay};
use brickpong_protocol::{Phase, Seat};
use brickpong_sim::Checker;

impl Run {
    /// Plays a tick under the simulation's own checker.
    pub(super) fn step_and_check(&mut self) {
        let Some(play) = self.room.running_play() else { return };
        let (checker, seen) =
            self.checker.get_or_insert_with(|| (Checker::new(play.world()), play.unsent_updates().len()));
        self.room.step(self.now);
        if let Some(play) = self.room.play() {
            checker.check(play.world(), &play.unsent_updates()[*seen..]).unwrap();
            *seen = play.unsent_updates().len();
        }
    }

    /// After a broadcast, everyone who reads sees the world as it is.
    pub(super) fn check_views(&self) {
        let world = self.room.play().unwrap().world();
        let snapshot = world.snapshot();
        for view in
            self.clients.iter().filter(|client| client.is_open() && !client.is_stalled()).map(Client::view)
        {
            assert_eq!((view.tick(), view.snapshot(), view.grid()), (world.tick(), &snapshot, world.grid()));
        }
    }

    pub(super) fn check_seats(&self) {
        let open: Vec<_> = self.clients.iter().filter(|client| client.is_open()).collect();
        let Some(room) = open.first().map(|client| client.room()) else { return };
        assert!(open[1..].iter().all(|client| client.room() == room), "clients disagree about the room");
        assert_eq!(room.phase, self.room.phase());
        assert_eq!(room.spectators as usize, open.iter().filter(|client| client.seat().is_none()).count());

        let person = |seat: Seat| room.seats[seat.index()].as_ref().filter(|occupant| occupant.bot.is_none());
        for seat in Seat::ALL {
            match open.iter().filter(|client| client.seat() == Some(seat)).count() {
                0 => assert!(person(seat).is_none_or(|person| person.away), "seat {seat} has a ghost"),
                1 => assert!(person(seat).is_some(), "a player has lost seat {seat}"),
                _ => panic!("seat {seat} has two connections"),
            }
        }
        let has_host = self.room.setup().kind == RoomKind::Created
            && Seat::ALL.into_iter().any(|seat| person(seat).is_some());
        assert_eq!(room.host.and_then(person).is_some(), has_host);
        if room.phase == Phase::Playing {
            let players = self.room.play().unwrap().world().snapshot().players;
            assert_eq!(players.map(|player| player.is_some()), room.seats.each_ref().map(Option::is_some));
        }
    }

    pub(super) fn check_finished(&mut self, play: &FinishedPlay) {
        self.checker = None;
        assert!(self.finished.insert(play.result.id.clone()), "a match finished twice");
        assert_eq!(verify_replay(&replay::write(play).unwrap()).as_ref(), Ok(&play.result));
        for client in &self.clients {
            if client.is_open() {
                assert_eq!(client.result().as_ref(), Some(&play.result));
                assert!(!client.view().is_live(), "the last batch was skipped");
            }
            let Some(token) = client.token() else { continue };
            for stored in [&self.stored.0, play.journal.bytes()] {
                assert!(
                    !stored.windows(token.len()).any(|bytes| bytes == token.as_bytes()),
                    "a token was stored"
                );
            }
        }
    }
}
