//! Small messages for the unit tests.

use brickpong_protocol::*;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use std::time::Duration;

pub(crate) fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub(crate) fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// To an arena of 1,000, with a batch every 40 ms.
pub(crate) fn welcome(seat: Seat) -> Welcome {
    let arena = Arena { size: 1000, paddle_depth: 10, ..Arena::default() };
    Welcome {
        room: RoomCode::from_entropy(0),
        seat: Some(seat),
        token: Some("token".into()),
        physics_hz: 100,
        broadcast_hz: 25,
        arena,
        rules: RulesSheet::default(),
        player: None,
        id: None,
    }
}

/// With a person in every seat.
pub(crate) fn room(phase: Phase, matches: u32) -> RoomState {
    let person = Occupant {
        name: "Ada".into(),
        ready: false,
        away: false,
        wins: 0,
        bot: None,
        player: None,
        id: None,
    };
    let seats = [(); SEATS].map(|()| Some(person.clone()));
    RoomState {
        phase,
        public: false,
        seats,
        spectators: 0,
        matches,
        waiting: false,
        host: None,
        ends_in_ms: None,
        mode: String::new(),
        host_id: None,
        locked: false,
        rotation: Default::default(),
        drop_in: false,
        awaited: Vec::new(),
        contest: None,
    }
}

pub(crate) fn ball([x, y, vx, vy]: [i32; 4]) -> Ball {
    Ball { id: BallId(0), course: Course { x, y, vx, vy }, owner: None, traits: BallTraits::default() }
}

pub(crate) fn snapshot() -> Snapshot {
    Snapshot { players: [Some(Player::default()); SEATS], ..Snapshot::default() }
}

pub(crate) fn batch(tick: u32, events: &[Event]) -> Batch {
    let updates = events.iter().map(|event| Update { tick: Tick(tick), event: *event }).collect();
    Batch { tick: Tick(tick), updates, ..Batch::default() }
}

/// One ball, which was at x = 0 on tick 0 and has come this far.
pub(crate) fn keyframe(tick: u32, x: i32, events: &[Event]) -> Batch {
    let meters = Meters { elapsed: tick, ..Meters::default() };
    let snapshot = Snapshot { balls: vec![ball([x, 0, 1, 0])], meters, ..snapshot() };
    let mut keyframe = batch(tick, events);
    (keyframe.snapshot, keyframe.grid) = (Some(snapshot), Some(Grid::default()));
    keyframe
}

pub(crate) const END: Event = Event::End { cause: EndCause::TimeUp, won: None };

pub(crate) fn game_over(id: &str, scores: [i32; SEATS]) -> GameOver {
    let outcome = serde_json::json!({
        "reason": "Time is up.",
        "cause": "time_up",
        "scores": scores,
        "winners": [],
        "stats": [null, null, null, null],
        "ticks": 100,
    });
    let outcome = serde_json::from_value(outcome).unwrap();
    GameOver { id: id.into(), names: Default::default(), outcome, participants: Vec::new(), unsaved: false }
}
