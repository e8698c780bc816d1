//! A run: faults for a while, and then a demand for progress.

use super::driver::Run;
use brickpong_protocol::{ClientMessage, Phase};
use rand::RngExt;
use std::time::Duration;

const SECONDS_OF_FAULTS: u32 = 25;

impl Run {
    fn run(mut self) {
        self.arrive();
        let faults_a_second = self.random.random_range(0.3..6.0);
        for _ in 0..SECONDS_OF_FAULTS * self.physics_hz() {
            self.behave(faults_a_second);
            self.advance(Duration::from_secs(1) / self.physics_hz());
            if self.game.is_closed(self.now) {
                return assert!(
                    self.clients.iter().all(|client| !client.is_open() || client.seat().is_none())
                );
            }
            self.check_seats();
        }

        self.clients.iter().for_each(|client| client.stall(false));
        self.arrive();
        let before = self.finished.len();
        self.demand("a match finishes", |run| {
            if run.room().phase() != Phase::Playing {
                for connection in run.open_connections() {
                    run.say(connection, ClientMessage::Pause { paused: false });
                    run.say(connection, ClientMessage::Ready);
                }
            }
            run.finished.len() > before || run.room().listing().players == 0
        });
        for connection in self.open_connections() {
            self.say(connection, ClientMessage::Leave);
        }
        self.demand("the room closes", |run| run.game.is_closed(run.now));
    }

    /// Plays on with no faults until this holds, which it must before the longest match would end.
    fn demand(&mut self, what: &str, mut holds: impl FnMut(&mut Run) -> bool) {
        let deadline = self.now + Duration::from_mins(32);
        while !holds(self) {
            assert!(self.now < deadline, "no progress: {what}");
            self.advance(Duration::from_millis(250));
            self.check_seats();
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
    run.arrive();
    run.say(run.clients[0].connection, ClientMessage::Ready);
    run.demand("the match starts", |run| {
        run.room().phase() == Phase::Playing && run.clients[0].view().is_live()
    });
    run.clients[0].lose_next_message();
    run.advance(Duration::from_millis(100));
}
