//! What must hold whatever the faults. Each client's view also checks every batch that it is sent.

use super::client::Client;
use super::driver::Run;
use crate::replay::{self, verify_replay};
use crate::room::{Entry, RecordedMatch, RoomKind};
use brickpong_protocol::{Phase, Seat};
use brickpong_sim::{Checker, World};

impl Run {
    /// After a broadcast, everyone who reads sees the world as it is.
    pub(super) fn check_views(&self) {
        let world = self.room().current_match().unwrap().world();
        let snapshot = world.snapshot();
        for view in
            self.clients.iter().filter(|client| client.is_open() && !client.is_stalled()).map(Client::view)
        {
            let seen = (view.tick(), view.snapshot(), view.grid());
            assert_eq!(
                seen,
                (world.tick(), &snapshot, world.grid()),
                "a client's view differs from the world"
            );
        }
    }

    pub(super) fn check_results_are_stored(&self) {
        let mut results = self.clients.iter().filter_map(Client::result);
        assert!(
            results.all(|result| self.finished.contains(&result.id)),
            "a result was shown before it was stored"
        );
    }

    pub(super) fn check_seats(&self) {
        let open: Vec<_> = self.clients.iter().filter(|client| client.is_open()).collect();
        let Some(room) = open.first().map(|client| client.room()) else { return };
        assert!(open[1..].iter().all(|client| client.room() == room), "clients disagree about the room");
        assert_eq!(room.phase, self.room().phase());
        assert_eq!(room.spectators as usize, open.iter().filter(|client| client.seat().is_none()).count());

        let person = |seat: Seat| room.seats[seat.index()].as_ref().filter(|occupant| occupant.bot.is_none());
        for seat in Seat::ALL {
            match open.iter().filter(|client| client.seat() == Some(seat)).count() {
                0 => assert!(person(seat).is_none_or(|person| person.away), "seat {seat} has a ghost"),
                1 => assert!(person(seat).is_some(), "a player has lost seat {seat}"),
                _ => panic!("seat {seat} has two connections"),
            }
        }
        let has_host = self.room().setup().kind == RoomKind::Created
            && Seat::ALL.into_iter().any(|seat| person(seat).is_some());
        assert_eq!(room.host.and_then(person).is_some(), has_host);
        if room.phase == Phase::Playing {
            let players = self.room().current_match().unwrap().world().snapshot().players;
            assert_eq!(players.map(|player| player.is_some()), room.seats.each_ref().map(Option::is_some));
        }
    }

    pub(super) fn check_finished(&self, play: &RecordedMatch) {
        check_physics(play);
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

/// Plays the match again from its journal, under the simulation's invariant checker.
fn check_physics(recorded: &RecordedMatch) {
    let mut world = World::new(recorded.setup.clone());
    let (mut checker, mut entries, mut updates) =
        (Checker::new(&world), recorded.journal.entries().peekable(), Vec::new());
    while !world.is_over() {
        while let Some((_, entry)) = entries.next_if(|(tick, _)| *tick <= world.tick()) {
            if let Entry::Command(command) = entry {
                world.apply(command, &mut updates);
            }
        }
        world.step(&mut updates);
        checker.check(&world, &updates).unwrap();
        updates.clear();
    }
    assert_eq!(world.hash(), recorded.hash);
}
