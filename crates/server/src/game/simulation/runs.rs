//! A run: faults for a while, and then a demand for progress.

use super::driver::Run;
use crate::room::ConnectionId;
use crate::room::rig::Place;
use brickpong_protocol::{ClientMessage, Phase};
use rand::RngExt;
use std::time::Duration;

const SECONDS_OF_FAULTS: u32 = 25;
/// The lobby's wait, as long again for those who sit down late, and the countdown.
const LONGEST_START: Duration = Duration::from_secs(124);
/// With its pauses.
const LONGEST_MATCH: Duration = Duration::from_mins(34);

impl Run {
    fn run(mut self) {
        self.arrive(true);
        let faults_a_second = self.random.random_range(0.3..9.0);
        for _ in 0..SECONDS_OF_FAULTS * self.physics_hz() {
            self.behave(faults_a_second);
            self.advance(Duration::from_secs(1) / self.physics_hz());
            if self.game.is_closed(self.now) {
                return assert!(
                    self.clients.iter().all(|client| !client.is_open() || client.seat().is_none())
                );
            }
            self.check_room();
        }
        for client in &mut self.clients {
            client.stall(false);
            client.is_cut = false;
        }
        self.take_outputs();
        self.demand_a_match();
        for connection in self.open_connections() {
            self.say(connection, ClientMessage::Leave);
        }
        self.demand("the room closes", LONGEST_MATCH, None, |run| run.game.is_closed(run.now));
    }

    /// One person says `ready` once, and gets a whole match while all the others do their worst, short of leaving
    /// them with no side to play against.
    fn demand_a_match(&mut self) {
        let is_between_matches = |run: &Run| matches!(run.room().phase(), Phase::Lobby | Phase::Results);
        let seated =
            |run: &Run| run.clients.iter().position(|client| client.is_open() && client.seat().is_some());
        self.demand("the room comes to rest", LONGEST_MATCH * 2, None, |run| {
            if seated(run).is_none() {
                run.someone_says(ClientMessage::Sit);
                run.someone_says(ClientMessage::Away { away: false });
                // A pause may hold every seat for minutes, in which the queue must not fill up.
                if run.open_connections().len() < 16 {
                    run.arrive(true);
                }
            }
            // The ready timer of a restored room starts only once it has stopped waiting for its players.
            let is_settled = !run.room().is_waiting() && !run.room().is_throttled();
            run.game.is_closed(run.now) || is_between_matches(run) && is_settled && seated(run).is_some()
        });
        let Some(index) = seated(self).filter(|_| !self.game.is_closed(self.now)) else { return };
        let (keen, before) = (self.clients[index].connection, self.results.len());
        self.say(keen, ClientMessage::Ready);
        let is_called_off = |run: &Run| {
            let is_ready = |place: &Place| place.connection == Some(keen) && place.is_ready;
            is_between_matches(run)
                && run.results.len() == before
                && !run.room().places().iter().any(is_ready)
        };
        self.demand("a match starts", LONGEST_START, Some(keen), |run| {
            run.room().current_match().is_some() || run.results.len() > before || is_called_off(run)
        });
        if is_called_off(self) {
            return assert!(
                self.room().setup().mode.is_played_by_sides(),
                "a start was called off with no side gone"
            );
        }
        self.demand("it finishes", LONGEST_MATCH, Some(keen), |run| run.results.len() > before);
        let (id, stays) = (self.clients[index].id(), &self.results[before].participants);
        assert!(stays.iter().any(|stay| stay.person == Some(id) && stay.from == 0 && !stay.left));
    }

    /// A lone player keeps nobody waiting, and so may pause for hours.
    fn end_a_lone_pause(&mut self) {
        let players: Vec<_> = self.room().places().into_iter().filter(|place| place.wants_seat).collect();
        if let ([Place { connection: Some(alone), .. }], Phase::Paused) = (&players[..], self.room().phase())
        {
            self.say(*alone, ClientMessage::Resume);
        }
    }

    /// Plays on until this holds. With someone who is `keen`, all the others say whatever they like.
    fn demand(
        &mut self,
        what: &str,
        within: Duration,
        keen: Option<ConnectionId>,
        mut holds: impl FnMut(&mut Run) -> bool,
    ) {
        let deadline = self.now + within;
        while !holds(self) {
            let seen = || self.clients.iter().find(|client| client.is_open()).map(|client| client.room());
            assert!(self.now < deadline, "no progress: {what}, in {:?}", seen());
            if keen.is_some() {
                self.say_anything(keen);
            }
            self.end_a_lone_pause();
            self.advance(Duration::from_millis(250));
            self.check_room();
        }
    }
}

#[test]
fn whole_rooms_keep_their_invariants() {
    let seeds = std::env::var("ROOM_SEEDS").unwrap_or("0..60".to_owned());
    let (first, end) = seeds.split_once("..").expect("ROOM_SEEDS is a range such as 0..100");
    let seeds = first.parse::<u64>().unwrap()..end.parse().unwrap();
    assert!(!seeds.is_empty());
    for seed in seeds {
        let passed = std::panic::catch_unwind(|| Run::new(seed).run()).is_ok();
        assert!(passed, "seed {seed} failed; run it alone with ROOM_SEEDS={seed}..{}", seed + 1);
    }
}

#[test]
#[should_panic(expected = "a client's view differs from the world")]
fn a_batch_that_is_lost_without_a_word_is_caught() {
    let mut run = Run::new(0);
    run.arrive(true);
    run.say(run.clients[0].connection, ClientMessage::Ready);
    run.demand("the match starts", LONGEST_START, None, |run| {
        run.room().phase() == Phase::Playing && run.clients[0].view().is_live()
    });
    run.clients[0].lose_next_message();
    run.advance(Duration::from_millis(100));
}
