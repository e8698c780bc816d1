//! The test's driver of the game loop: a virtual clock, and a store in memory. It holds a running match to that clock,
//! with no ticker code of its own.

use super::client::Client;
use super::fairness::{Event, FairnessChecker, Scene};
use crate::game::game_loop::{GameLoop, Output, Schedule};
use crate::modes::Modes;
use crate::room::rig::setup;
use crate::room::{ConnectionId, Room, RoomConfig, RoomKind, RoomSetup};
use brickpong_protocol::{ClientMessage, ErrorCode, GameOver, Phase, Refusal, RoomCode, Seat, Tick};
use brickpong_sim::Mode;
use brickpong_store::Checkpoint;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

/// How much of a stall may count against a timer, as `docs/reference/rooms.md` promises.
pub(super) const UNNOTICED: Duration = Duration::from_millis(1250);

pub(super) const SHORT_MODES: [(&str, &str); 6] = [
    ("bare", "[timer]\nseconds = 4\non_expire = 'end'"),
    ("filled", "[timer]\nseconds = 9\non_expire = 'end'\n[bots]\nfill = true"),
    ("team", "team = true\n[timer]\nseconds = 3\n[lives]\ncount = 3"),
    (
        "pair",
        "sides = [[3], [1]]\ntimer.seconds = 5\nbots.fill = true\nserves = {}\nsmash = {}\npickups = {}",
    ),
    ("rivals", "sides = [[3], [1]]\ntimer.seconds = 6"),
    ("knockout", "lives.count = 1\nbots.fill = true\ntimer.seconds = 9\ntimer.on_expire = 'end'"),
];

static MODES: LazyLock<Modes> = LazyLock::new(|| {
    let parse = |(name, text): (&str, &str)| Mode::parse(text.as_bytes(), &format!("{name}.toml")).unwrap();
    Modes::new(SHORT_MODES.map(parse).into())
});

pub(super) struct Run {
    pub(super) random: Xoshiro256PlusPlus,
    pub(super) now: Instant,
    pub(super) config: Arc<RoomConfig>,
    schedule: Schedule,
    pub(super) game: GameLoop,
    pacing: PacingChecker,
    fairness: FairnessChecker,
    /// The room's time at the last look at its fairness.
    looked_at: Instant,
    stored_setup: Vec<u8>,
    /// What the store would hold: the state and the journal.
    pub(super) stored: (Vec<u8>, Vec<u8>),
    /// The matches that the store was given.
    pub(super) results: Vec<GameOver>,
    /// For each result, the least that its mode lets a stay add to the tally.
    pub(super) floors: Vec<i32>,
    pub(super) clients: Vec<Client>,
    /// A mode of two seats has been asked for, which moves even a client that cannot queue.
    pub(super) may_have_lost_seats: bool,
}

impl Run {
    pub(super) fn new(seed: u64) -> Run {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let kind = *[RoomKind::Created, RoomKind::Created, RoomKind::QuickPlay, RoomKind::Instant]
            .choose(&mut random)
            .unwrap();
        let mut setup = setup(kind, SHORT_MODES.choose(&mut random).unwrap().1);
        if random.random_ratio(1, 10) {
            setup.mode = MODES.named(Some(Mode::built_in().choose(&mut random).unwrap().name())).unwrap();
        }
        (setup.seed, setup.physics_hz) = (seed, *[30, 60, 120, 120, 240].choose(&mut random).unwrap());
        let seat_grace = Duration::from_secs(random.random_range(1..12));
        Run::of(setup, seat_grace, random)
    }

    pub(super) fn of(setup: RoomSetup, seat_grace: Duration, mut random: Xoshiro256PlusPlus) -> Run {
        let seed = setup.seed;
        let config = Arc::new(RoomConfig {
            modes: MODES.clone(),
            seat_grace,
            room_grace: seat_grace * 4,
            broadcast_hz: *[20, 30, 30, 60].choose(&mut random).unwrap(),
            ..RoomConfig::default()
        });
        let (epoch, keyframe_every) =
            (Instant::now(), *[1, 7, 30, 30, 30, 1000].choose(&mut random).unwrap());
        let now = epoch + Duration::from_micros(random.random_range(100_000..200_000));
        let schedule = Schedule { epoch, broadcast_hz: config.broadcast_hz, keyframe_every };
        let has_turns = setup.kind == RoomKind::Created && setup.booking.is_none();
        Run {
            fairness: FairnessChecker::new(
                seat_grace,
                if has_turns { config.room_grace } else { seat_grace },
            ),
            looked_at: now,
            stored_setup: setup.save(),
            results: Vec::new(),
            floors: Vec::new(),
            pacing: PacingChecker::new(setup.physics_hz, config.broadcast_hz),
            game: GameLoop::new(
                Room::new(RoomCode::from_entropy(seed), setup, config.clone(), now),
                schedule,
                seed,
                now,
            ),
            stored: Default::default(),
            clients: Vec::new(),
            may_have_lost_seats: false,
            random,
            now,
            config,
            schedule,
        }
    }

    pub(super) fn room(&self) -> &Room {
        self.game.room()
    }

    pub(super) fn physics_hz(&self) -> u32 {
        self.room().setup().physics_hz.into()
    }

    /// Lets time pass, and wakes the loop at each of its deadlines.
    pub(super) fn advance(&mut self, span: Duration) {
        let until = self.now + span;
        while let Some(deadline) = self.game.deadline().filter(|deadline| *deadline <= until)
            && !self.game.is_closed(self.now)
        {
            self.now = self.now.max(deadline);
            self.wake();
        }
        self.now = until;
    }

    /// Lets time pass as it does for a process that gets no CPU. No place that is held may be lost to that.
    pub(super) fn freeze(&mut self, span: Duration) {
        self.now += span;
        for held_until in self.clients.iter_mut().filter_map(|client| client.held_until.as_mut()) {
            *held_until += span.saturating_sub(UNNOTICED);
        }
        self.pacing.excuse(span);
        self.wake();
    }

    fn wake(&mut self) {
        let before = self.running_tick();
        let has_broadcast = self.game.handle_timeout(self.now, &mut self.clients);
        let ticks = self.running_tick().zip(before).map_or(0, |(after, before)| (after - before) as u32);
        if has_broadcast {
            self.check_views();
        }
        self.pacing.check(self.running_tick(), has_broadcast, self.now);
        self.take_outputs();
        self.check_silence(ticks);
        let is_due = self.game.deadline().is_some_and(|deadline| deadline <= self.now);
        assert!(!is_due || self.game.is_closed(self.now), "the loop would never sleep");
    }

    fn running_tick(&self) -> Option<Tick> {
        let current = self.room().current_match().filter(|_| self.room().phase() == Phase::Playing);
        current.map(|current| current.world().tick())
    }

    pub(super) fn take_outputs(&mut self) {
        self.take_outputs_of(Event::Other);
    }

    pub(super) fn take_outputs_of(&mut self, event: Event) {
        let mut ended = None;
        while let Some(output) = self.game.poll_output(self.now, &mut self.clients) {
            match output {
                Output::Finished(finished) => {
                    let recorded = finished.recorded;
                    self.check_results_are_stored();
                    assert!(
                        self.results.iter().all(|earlier| earlier.id != recorded.result.id),
                        "a match finished twice"
                    );
                    self.results.push(recorded.result.clone());
                    self.floors.push(recorded.setup.mode.score_floor());
                    ended = Some(recorded);
                }
                Output::SyncForm(..) => {}
                Output::FindMode(query) => {
                    unreachable!("no simulated client asks for a shared mode: {query:?}")
                }
                Output::Setup(setup) => self.stored_setup = setup,
                Output::Listing(listing) => assert_eq!(listing, self.room().listing()),
                Output::Checkpoint(progress) => self.store(progress.checkpoint),
            }
        }
        if let Some(recorded) = ended {
            self.check_finished(&recorded);
        }
        self.check_fairness(event);
        self.pacing.follow(self.running_tick(), self.now);
        if self.running_tick().is_none() {
            self.clients.iter_mut().for_each(|client| client.unminded_ticks = 0);
        }
        if self.running_tick().is_none() {
            let timer = self.room().deadline().map(|at| at + self.room().lag());
            let is_on_the_second =
                |at: Instant| timer.is_some() && (at - self.schedule.epoch).subsec_nanos() == 0;
            let deadline = self.game.deadline();
            assert!(
                deadline == timer || deadline.is_some_and(is_on_the_second),
                "a room that is not playing ticks"
            );
        }
        if self.answer_pings() {
            self.take_outputs();
        }
    }

    /// A booked room has no queue, and takes the seats of those who do not come.
    fn check_fairness(&mut self, event: Event) {
        let room = self.game.room();
        if room.setup().booking.is_some() {
            return;
        }
        let (places, mode, world) =
            (room.places(), &room.setup().mode, room.current_match().map(|current| current.world()));
        let out: Vec<_> =
            Seat::ALL.into_iter().filter(|&seat| world.is_some_and(|world| world.is_out(seat))).collect();
        let is_free =
            |seat: &Seat| !out.contains(seat) && places.iter().all(|place| place.seat != Some(*seat));
        let has_open_seat = (world.is_none() || room.allows_drop_in()) && mode.seats().iter().any(is_free);
        let winners = self.results.last().into_iter().flat_map(|result| {
            let stays = result.participants.iter();
            stays
                .filter(|stay| !stay.left && result.outcome.winners.contains(&stay.seat))
                .filter_map(|stay| stay.person)
        });
        let scene = Scene {
            phase: room.phase(),
            matches: room.matches_finished(),
            mode: mode.name().to_owned(),
            rotation: room.rotation(),
            winners: winners.collect(),
            places,
            out,
            has_open_seat,
        };
        let now = self.now - room.lag();
        self.fairness.check(scene, event, now - std::mem::replace(&mut self.looked_at, now));
    }

    fn store(&mut self, checkpoint: Checkpoint) {
        assert_eq!(
            self.room().matches_finished() as usize,
            self.results.len(),
            "a checkpoint overtook a result"
        );
        assert!(checkpoint.journal_offset as usize <= self.stored.1.len());
        self.stored.1.truncate(checkpoint.journal_offset as usize);
        self.stored.1.extend(checkpoint.journal);
        self.stored.0 = checkpoint.state;
        assert_eq!(
            self.stored.1,
            self.room().current_match().map_or(&[][..], |current| current.journal().bytes())
        );
    }

    /// Starts again from what is stored, as after a crash.
    pub(super) fn restore(&mut self) {
        let event = if self.room().is_throttled() { Event::Rewind } else { Event::Restart };
        self.game.dismiss_all(&Refusal::new(ErrorCode::Restarting, ""), &mut self.clients);
        let setup = RoomSetup::restore(&self.stored_setup, &MODES).unwrap();
        let saved = (&self.stored.0[..], self.stored.1.clone());
        let room =
            Room::restore(self.room().listing().code, setup, saved, self.config.clone(), self.now).unwrap();
        self.game = GameLoop::new(room, self.schedule, self.random.random(), self.now);
        self.pacing.follow(None, self.now);
        self.looked_at = self.now;
        self.take_outputs_of(event);
    }

    pub(super) fn say(&mut self, connection: ConnectionId, message: ClientMessage) {
        self.clients[connection.0 as usize].is_cut = false;
        let event = match message {
            ClientMessage::Leave | ClientMessage::Stand => {
                Event::GivesUp(self.clients[connection.0 as usize].id())
            }
            ClientMessage::Kick { .. } | ClientMessage::KickPerson { .. } => Event::Kick,
            _ => Event::Other,
        };
        self.game.receive(connection, message, self.now);
        self.take_outputs_of(event);
    }

    pub(super) fn open_connections(&self) -> Vec<ConnectionId> {
        self.clients.iter().filter(|client| client.is_open()).map(|client| client.connection).collect()
    }
}

/// As `docs/reference/limits.md` promises.
const CATCH_UP: Duration = Duration::from_millis(250);

pub(super) struct PacingChecker {
    physics_hz: f64,
    broadcast_hz: f64,
    /// Set while a match has been running with no freeze.
    since: Option<(Instant, Tick)>,
    batches: u32,
    /// The length of a freeze that has just ended.
    freeze: Option<Duration>,
}

impl PacingChecker {
    pub(super) fn new(physics_hz: u16, broadcast_hz: u16) -> PacingChecker {
        let (physics_hz, broadcast_hz) = (physics_hz.into(), broadcast_hz.into());
        PacingChecker { physics_hz, broadcast_hz, since: None, batches: 0, freeze: None }
    }

    /// `tick` is that of the match, if one is running.
    pub(super) fn follow(&mut self, tick: Option<Tick>, now: Instant) {
        if self.since.is_none() || tick.is_none() {
            (self.since, self.batches) = (tick.map(|tick| (now, tick)), 0);
        }
    }

    fn excuse(&mut self, freeze: Duration) {
        self.freeze = Some(freeze);
    }

    /// After each wake-up.
    pub(super) fn check(&mut self, tick: Option<Tick>, has_broadcast: bool, now: Instant) {
        let freeze = self.freeze.take();
        let Some(((since, first_tick), tick)) = self.since.zip(tick) else { return };
        self.batches += u32::from(has_broadcast);
        let played = (now - since - freeze.unwrap_or_default().saturating_sub(CATCH_UP)).as_secs_f64();
        // A freeze also rounds both its ends, and the limit, to whole ticks.
        let slack = if freeze.is_some() { 2.0 } else { 1.0 };
        let (ticks, due) = ((tick - first_tick) as f64, played * self.physics_hz);
        assert!((ticks - due).abs() <= slack + 1e-6, "{ticks} ticks were played where {due} were due");
        if freeze.is_some() {
            self.since = None;
        } else {
            let (batches, due) = (f64::from(self.batches), played * self.broadcast_hz);
            assert!((batches - due).abs() <= 1.0 + 1e-6, "{batches} batches were sent where {due} were due");
        }
    }
}

#[test]
#[should_panic(expected = "118 ticks were played where 120 were due")]
fn a_slow_match_is_caught() {
    let (mut checker, start) = (PacingChecker::new(120, 30), Instant::now());
    checker.follow(Some(Tick(0)), start);
    checker.check(Some(Tick(118)), true, start + Duration::from_secs(1));
}
