//! Whole rooms in virtual time. One seed picks the settings and the faults; safety is checked on every tick,
//! and when the faults stop the room must finish a match and close.
//!
//! `ROOM_SEEDS=0..10000 cargo test --release -p brickpong-server whole_rooms` runs other seeds.

mod client;
mod faults;
mod invariants;

use super::broadcaster::Broadcaster;
use super::keeper::Keeper;
use crate::limits::Limits;
use crate::modes::Modes;
use crate::room::rig::setup;
use crate::room::{Action, PeerId, Room, RoomKind, RoomSetup};
use brickpong_protocol::{ClientMessage, ErrorCode, Phase, Refusal, RoomCode, ServerMessage};
use brickpong_sim::{Checker, Mode};
use client::Client;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::collections::HashSet;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

const SECONDS_OF_FAULTS: u32 = 25;
const BROADCAST_HZ: u16 = 30;

const SHORT_MODES: [&str; 3] = [
    "[timer]\nseconds = 4\non_expire = 'end'",
    "[timer]\nseconds = 9\non_expire = 'end'\n[bots]\nfill = true",
    "team = true\n[timer]\nseconds = 3\n[lives]\ncount = 3",
];

static MODES: LazyLock<Modes> = LazyLock::new(|| Modes::new(Vec::new()));

struct Run {
    random: Xoshiro256PlusPlus,
    now: Instant,
    ticks: u32,
    limits: Limits,
    keyframe_every: u32,
    room: Room,
    broadcaster: Broadcaster,
    keeper: Keeper,
    /// What the store would hold: the state and the journal.
    stored: (Vec<u8>, Vec<u8>),
    clients: Vec<Client>,
    peers: u64,
    /// With how many of the unsent updates it has seen.
    checker: Option<(Checker, usize)>,
    finished: HashSet<String>,
}

impl Run {
    fn new(seed: u64) -> Run {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let kind = *[RoomKind::Created, RoomKind::Created, RoomKind::QuickPlay, RoomKind::Instant]
            .choose(&mut random)
            .unwrap();
        let mut setup = setup(kind, SHORT_MODES.choose(&mut random).unwrap());
        if random.random_ratio(1, 10) {
            setup.mode = MODES.named(Some(Mode::built_in().choose(&mut random).unwrap().name())).unwrap();
        }
        (setup.seed, setup.physics_hz) = (seed, *[30, 60, 120, 120, 240].choose(&mut random).unwrap());
        let limits =
            Limits { seat_grace: Duration::from_secs(random.random_range(1..12)), ..Limits::default() };
        let (now, keyframe_every) = (Instant::now(), *[1, 7, 30, 30, 30, 1000].choose(&mut random).unwrap());
        Run {
            room: Room::new(RoomCode::from_entropy(seed), setup, &limits, now),
            broadcaster: Broadcaster::new(keyframe_every),
            keeper: Keeper::new(now),
            stored: Default::default(),
            clients: Vec::new(),
            peers: 0,
            checker: None,
            finished: HashSet::new(),
            ticks: 0,
            random,
            now,
            limits,
            keyframe_every,
        }
    }

    fn physics_hz(&self) -> u32 {
        self.room.setup().physics_hz.into()
    }

    /// One physics tick, as the game task plays it.
    fn tick(&mut self) {
        self.now += Duration::from_secs(1) / self.physics_hz();
        self.ticks += 1;
        if self.room.deadline().is_some_and(|deadline| deadline <= self.now) {
            self.room.settle(self.now);
            self.carry_out();
        }
        self.step_and_check();
        self.carry_out();
        if self.ticks.is_multiple_of(self.physics_hz() / u32::from(BROADCAST_HZ)) {
            self.broadcast();
        }
        self.check_seats();
    }

    fn broadcast(&mut self) {
        let Some(play) = self.room.running_play() else { return };
        self.broadcaster.broadcast(play);
        self.checker.iter_mut().for_each(|(_, seen)| *seen = 0);
        self.check_views();
        if self.keeper.is_due(self.now) {
            self.checkpoint();
        }
    }

    fn carry_out(&mut self) {
        let mut changed = false;
        for action in self.room.take_actions() {
            changed |= matches!(action, Action::Announce(ServerMessage::Room(_)));
            if let Some(play) = self.broadcaster.deliver(action) {
                self.check_finished(&play);
            }
        }
        if changed {
            self.checkpoint();
        }
    }

    fn checkpoint(&mut self) {
        let checkpoint = self.keeper.checkpoint(&self.room, self.now);
        assert!(checkpoint.journal_offset as usize <= self.stored.1.len());
        self.stored.1.truncate(checkpoint.journal_offset as usize);
        self.stored.1.extend(checkpoint.journal);
        self.stored.0 = checkpoint.state;
        assert_eq!(self.stored.1, self.room.play().map_or(&[][..], |play| play.journal().bytes()));
    }

    /// Starts again from what is stored, as after a crash.
    fn restore(&mut self) {
        self.broadcaster.dismiss_all(&Refusal::new(ErrorCode::Restarting, ""));
        let setup = RoomSetup::restore(&self.room.setup().save(), &MODES).unwrap();
        let saved = (&self.stored.0[..], self.stored.1.clone());
        self.room = Room::restore(self.room.listing().code, setup, saved, &self.limits, self.now).unwrap();
        (self.broadcaster, self.keeper) = (Broadcaster::new(self.keyframe_every), Keeper::new(self.now));
        self.checker = None;
        self.carry_out();
    }

    fn say(&mut self, peer: PeerId, message: ClientMessage) {
        self.room.receive(peer, message, self.now);
        self.carry_out();
    }

    fn open_peers(&self) -> Vec<PeerId> {
        self.clients.iter().filter(|client| client.is_open()).map(|client| client.peer).collect()
    }

    /// Plays on with no faults until this holds, which it must before the longest match would end.
    fn demand(&mut self, what: &str, mut holds: impl FnMut(&mut Run) -> bool) {
        let deadline = self.now + Duration::from_mins(32);
        while !holds(self) {
            assert!(self.now < deadline, "no progress: {what}");
            self.tick();
        }
    }

    fn run(mut self) {
        self.arrive();
        let faults_a_second = self.random.random_range(0.3..6.0);
        for _ in 0..SECONDS_OF_FAULTS * self.physics_hz() {
            if self.room.is_closed(self.now) {
                return assert!(
                    self.clients.iter().all(|client| !client.is_open() || client.seat().is_none())
                );
            }
            self.behave(faults_a_second);
            self.tick();
        }
        if self.room.is_closed(self.now) {
            return;
        }

        self.clients.iter().for_each(|client| client.stall(false));
        self.arrive();
        let before = self.finished.len();
        self.demand("a match finishes", |run| {
            if run.room.phase() != Phase::Playing && run.ticks.is_multiple_of(run.physics_hz()) {
                for peer in run.open_peers() {
                    run.say(peer, ClientMessage::Pause { paused: false });
                    run.say(peer, ClientMessage::Ready);
                }
            }
            run.finished.len() > before || run.room.listing().players == 0
        });
        for peer in self.open_peers() {
            self.say(peer, ClientMessage::Leave);
        }
        self.demand("the room closes", |run| run.room.is_closed(run.now));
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
#[should_panic(expected = "differ from the keyframe")]
fn a_batch_that_is_lost_without_a_word_is_caught() {
    let mut run = Run::new(0);
    run.arrive();
    run.say(PeerId(1), ClientMessage::Ready);
    run.demand("the match starts", |run| {
        run.room.phase() == Phase::Playing && run.clients[0].view().is_live()
    });
    run.broadcaster = Broadcaster::new(1);
    run.broadcaster.add(PeerId(1), run.clients[0].link());
    run.say(
        PeerId(1),
        ClientMessage::Input(brickpong_protocol::Input::new(1, brickpong_protocol::Steering::Raise, None)),
    );
    run.room.step(run.now);
    run.room.running_play().unwrap().take_batch(false, &mut Default::default());
    run.broadcast();
}
