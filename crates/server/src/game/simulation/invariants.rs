//! What must hold whatever the faults. Each client's view also checks every batch that it is sent.

use super::client::Client;
use super::driver::Run;
use super::rerun::check_by_playing_again;
use crate::replay::{self, verify_replay};
use crate::room::RoomKind;
use brickpong_driver::RecordedMatch;
use brickpong_protocol::{EndCause, GameOver, Phase, RoomState, Seat, TallyRow};

impl Run {
    fn open_clients(&self) -> impl Iterator<Item = &Client> {
        self.clients.iter().filter(|client| client.is_open())
    }

    /// After a broadcast, everyone who reads sees the world as it is.
    pub(super) fn check_views(&self) {
        let world = self.room().current_match().unwrap().world();
        let (snapshot, extras) = (world.snapshot(), world.extras());
        for view in self.open_clients().filter(|client| !client.is_stalled()).map(Client::view) {
            let seen = (view.tick(), view.snapshot(), view.extras(), view.grid());
            assert_eq!(
                seen,
                (world.tick(), &snapshot, &extras, world.grid()),
                "a client's view differs from the world"
            );
        }
    }

    pub(super) fn check_results_are_stored(&self) {
        let mut shown = self.clients.iter().filter_map(Client::result);
        assert!(
            shown.all(|result| self.results.contains(&result)),
            "a result was shown before it was stored"
        );
    }

    /// Whenever nothing waits to be announced, all clients have one picture of the room, and it is true.
    pub(super) fn check_room(&self) {
        let open: Vec<_> = self.open_clients().collect();
        assert!(
            open.iter().all(|client| client.room().phase == self.room().phase()),
            "a phase was not announced"
        );
        let Some(first) = open.first().filter(|_| !self.room().is_throttled()) else { return };
        let picture = |client: &Client| {
            let mut room = client.room();
            room.ends_in_ms = None;
            room
        };
        let room = picture(first);
        assert!(open[1..].iter().all(|client| picture(client) == room), "clients disagree about the room");
        assert_eq!(room.mode, self.room().setup().mode.name());
        assert_eq!(room.spectators as usize, open.iter().filter(|client| client.seat().is_none()).count());
        self.check_seats(&room, &open);

        let lists = first.lists();
        let (queue, tally) = &lists;
        for client in &open {
            assert!(client.lists() == lists, "clients' lists differ");
            assert_eq!(queue.iter().any(|each| each.id == client.id()), client.seat().is_none());
        }
        let is_free =
            |seat: &Seat| room.seats[seat.index()].as_ref().is_none_or(|occupant| occupant.bot.is_some());
        let has_free_seat = self.room().setup().mode.seats().iter().any(is_free);
        let may_sit = room.drop_in || !matches!(room.phase, Phase::Playing | Phase::Paused);
        let is_waiting = queue.iter().any(|each| each.wants_seat && !each.away);
        assert!(!(has_free_seat && may_sit && is_waiting), "someone waits beside a free seat");
        tally.iter().filter(|row| row.player.is_some()).for_each(|row| check_tally(row, &self.results));
    }

    fn check_seats(&self, room: &RoomState, open: &[&Client]) {
        let person = |seat: Seat| room.seats[seat.index()].as_ref().filter(|occupant| occupant.bot.is_none());
        for seat in Seat::ALL {
            match open.iter().filter(|client| client.seat() == Some(seat)).collect::<Vec<_>>()[..] {
                [] => assert!(person(seat).is_none_or(|person| person.away), "seat {seat} has a ghost"),
                [client] => assert_eq!(person(seat).and_then(|person| person.id), Some(client.id())),
                _ => panic!("seat {seat} has two connections"),
            }
        }
        let is_created = self.room().setup().kind == RoomKind::Created;
        assert!(is_created || room.host_id.is_none());
        if is_created && Seat::ALL.into_iter().filter_map(person).any(|person| !person.away) {
            assert!(room.host_id.is_some(), "the room has no host");
        }
        if room.phase == Phase::Playing {
            let players = self.room().current_match().unwrap().world().snapshot().players;
            assert_eq!(players.map(|player| player.is_some()), room.seats.each_ref().map(Option::is_some));
        }
    }

    pub(super) fn check_finished(&self, recorded: &RecordedMatch) {
        check_by_playing_again(recorded);
        assert_eq!(verify_replay(&replay::write(recorded).unwrap()).as_ref(), Ok(&recorded.result));
        for client in &self.clients {
            if client.is_open() && self.room().setup().booking.is_none() {
                assert_eq!(client.result().as_ref(), Some(&recorded.result));
                assert!(!client.view().is_live(), "the last batch was skipped");
            }
            let Some(token) = client.token() else { continue };
            for stored in [&self.stored.0, recorded.journal.bytes()] {
                assert!(
                    !stored.windows(token.len()).any(|bytes| bytes == token.as_bytes()),
                    "a token was stored"
                );
            }
        }
    }
}

fn check_tally(row: &TallyRow, results: &[GameOver]) {
    let (mut matches, mut wins, mut points) = (0, 0, 0);
    for result in results.iter().filter(|result| result.outcome.cause != EndCause::Abandoned) {
        let own = || result.participants.iter().filter(|stay| stay.player == row.player);
        let in_seat = |seat| own().filter(|stay| stay.seat == seat).map(|stay| stay.points).sum::<i32>();
        matches += u32::from(own().next().is_some());
        wins += u32::from(own().any(|stay| !stay.left && result.outcome.winners.contains(&stay.seat)));
        points += own().map(|stay| in_seat(stay.seat)).max().unwrap_or(0);
    }
    assert_eq!(
        (row.matches, row.wins, row.points),
        (matches, wins, points),
        "the tally is not that of the results"
    );
}
