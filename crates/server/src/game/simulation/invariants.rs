//! What must hold whatever the faults. Each client's view also checks every batch that it is sent, and a finished match
//! is played again from its journal.

use super::client::Client;
use super::driver::Run;
use crate::room::RoomKind;
use crate::room::rig::{Rig, SPRINT};
use brickpong_driver::replay::{self, verify_replay};
use brickpong_driver::{Entry, RecordedMatch};
use brickpong_protocol::{
    EndCause, Event, GameOver, Participant, PersonId, Phase, RoomState, Seat, Spectator, TallyRow, Update,
};
use brickpong_sim::{Checker, Mode, Setup, World};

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
            check_own_place(client.id(), client.seat(), queue);
        }
        check_tally(
            tally,
            &self.results,
            &self.floors,
            &open.iter().map(|client| client.id()).collect::<Vec<_>>(),
        );
    }

    /// However much is held back from the others, whoever has just been welcomed knows where they are.
    pub(super) fn check_newcomer(&self) {
        let Some(client) = self.clients.last().filter(|_| self.room().setup().booking.is_none()) else {
            return;
        };
        check_own_place(client.id(), client.seat(), &client.lists().0);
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
            let world = self.room().current_match().unwrap().world();
            let players = world.snapshot().players;
            for seat in Seat::ALL.into_iter().filter(|&seat| !world.is_out(seat)) {
                assert_eq!(players[seat.index()].is_some(), room.seats[seat.index()].is_some());
            }
            let stays = &self.room().current_match().unwrap().stays().0;
            check_rivals(
                &self.room().setup().mode,
                stays.iter().map(|stay| (stay.seat, stay.left.is_some())).collect(),
            );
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

fn check_own_place(id: PersonId, seat: Option<Seat>, queue: &[Spectator]) {
    assert!(queue.iter().any(|each| each.id == id) == seat.is_none(), "someone is not told their own place");
}

/// Each stay of a running match is a seat, and whether it has been left.
fn check_rivals(mode: &Mode, stays: Vec<(Seat, bool)>) {
    let sides = |counts: fn(bool) -> bool| {
        let is_played =
            |side: &&Vec<Seat>| stays.iter().any(|&(seat, left)| side.contains(&seat) && counts(left));
        mode.named_sides().iter().filter(is_played).count()
    };
    assert!(sides(|_| true) < 2 || sides(|left| !left) >= 2, "a match goes on with no opponent");
}

/// The rows of each key add up to its results. Whoever of those `present` finished the last match has one of their own.
fn check_tally(rows: &[TallyRow], results: &[GameOver], floors: &[i32], present: &[PersonId]) {
    let counted =
        || results.iter().zip(floors).filter(|(result, _)| result.outcome.cause != EndCause::Abandoned);
    for key in rows.iter().filter_map(|row| row.player) {
        let (mut least_matches, mut stays, mut wins, mut points) = (0, 0, 0, 0);
        for (result, &floor) in counted() {
            let own: Vec<&Participant> =
                result.participants.iter().filter(|stay| stay.player == Some(key)).collect();
            let finished = || own.iter().filter(|stay| !stay.left);
            least_matches += finished().count().max(own.len().min(1)) as u32;
            stays += own.len() as u32;
            wins += finished().filter(|stay| result.outcome.winners.contains(&stay.seat)).count() as u32;
            points += own.iter().map(|stay| stay.points.max(floor)).sum::<i32>();
        }
        let own = || rows.iter().filter(|row| row.player == Some(key));
        let is_true = (least_matches..=stays).contains(&own().map(|row| row.matches).sum())
            && (wins, points) == (own().map(|row| row.wins).sum(), own().map(|row| row.points).sum());
        assert!(is_true, "the tally is not that of the results");
    }
    let finishers = counted()
        .next_back()
        .into_iter()
        .flat_map(|(result, _)| &result.participants)
        .filter(|stay| !stay.left);
    for id in finishers.filter_map(|stay| stay.person).filter(|id| present.contains(id)) {
        assert!(rows.iter().filter(|row| row.id == Some(id)).count() == 1, "someone has no row of their own");
    }
}

#[test]
#[should_panic(expected = "someone is not told their own place")]
fn a_newcomer_who_is_missing_from_the_queue_is_caught() {
    check_own_place(PersonId(1), None, &[]);
}

#[test]
#[should_panic(expected = "a match goes on with no opponent")]
fn a_duel_that_goes_on_alone_is_caught() {
    let duel = Mode::parse(b"sides = [[3], [1]]", "duel.toml").unwrap();
    check_rivals(&duel, vec![(Seat::BOTTOM, false), (Seat::TOP, true)]);
}

#[test]
#[should_panic(expected = "someone has no row of their own")]
fn two_people_who_share_a_row_of_the_tally_are_caught() {
    let result = Rig::playing(SPRINT, 2).finish().result;
    let row = TallyRow {
        name: "P0".to_owned(),
        player: None,
        id: Some(PersonId(1)),
        matches: 1,
        wins: 1,
        points: 0,
        program: false,
    };
    check_tally(&[row], &[result], &[0], &[PersonId(1), PersonId(2)]);
}

/// A stay, as the updates alone tell it.
#[derive(Debug, PartialEq)]
struct Stay {
    seat: Seat,
    grant: i32,
    points: i32,
    left: bool,
}

fn check_by_playing_again(recorded: &RecordedMatch) {
    let mut world = World::new(recorded.setup.clone());
    let (mut checker, mut entries) = (Checker::new(&world), recorded.journal.entries().peekable());
    let (mut updates, mut stays) = (Vec::new(), Vec::new());
    while !world.is_over() {
        while let Some((_, entry)) = entries.next_if(|(tick, _)| *tick <= world.tick()) {
            if let Entry::Command(command) = entry {
                world.apply(command, &mut updates);
            }
        }
        world.step(&mut updates);
        checker.check(&world, &updates).unwrap();
        updates.drain(..).for_each(|update| follow(&mut stays, update, &recorded.setup));
    }
    assert_eq!(world.hash(), recorded.hash);

    let result = &recorded.result;
    let told = result.participants.iter().map(|each| Stay {
        seat: each.seat,
        grant: each.grant,
        points: each.points,
        left: each.left,
    });
    assert_eq!(told.collect::<Vec<_>>(), stays, "the participants are not those who played");
    for stay in result.participants.iter().filter(|stay| !stay.left) {
        assert_eq!(stay.grant + stay.points, result.outcome.scores[stay.seat.index()]);
        assert_eq!(
            (Some(&stay.name), stay.to),
            (result.names[stay.seat.index()].as_ref(), result.outcome.ticks)
        );
    }
}

fn follow(stays: &mut Vec<Stay>, update: Update, setup: &Setup) {
    let is_team = setup.mode.is_team();
    if let Event::Join { seat, score, .. } = update.event {
        let grant = if update.tick == setup.start { 0 } else { score };
        stays.push(Stay { seat, grant, points: score - grant, left: false });
    }
    for stay in stays.iter_mut().filter(|stay| !stay.left) {
        match update.event {
            Event::Leave { seat } => stay.left = seat == stay.seat,
            Event::Score { seat, points, .. } if is_team || seat == Some(stay.seat) => stay.points += points,
            _ => {}
        }
    }
}
