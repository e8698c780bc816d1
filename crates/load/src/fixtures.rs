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
    Welcome {
        room: RoomCode::from_entropy(0),
        seat: Some(seat),
        token: Some("token".into()),
        physics_hz: 100,
        broadcast_hz: 25,
        arena: Arena { size: 1000, paddle_depth: 10, ..Arena::default() },
        rules: RulesSheet::default(),
    }
}

/// With a person in every seat.
pub(crate) fn room(phase: Phase, matches: u32) -> RoomState {
    let person = Occupant { name: "Ada".into(), bot: None, ready: false, away: false, wins: 0 };
    let seats = [(); SEATS].map(|()| Some(person.clone()));
    RoomState {
        phase,
        public: false,
        host: None,
        seats,
        spectators: 0,
        matches,
        ends_in_ms: None,
        waiting: false,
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
    Batch { snapshot: Some(snapshot), grid: Some(Grid::default()), ..batch(tick, events) }
}

pub(crate) const END: Event = Event::End { cause: EndCause::TimeUp, won: None };

pub(crate) fn game_over(id: &str, scores: [i32; SEATS]) -> GameOver {
    let outcome = Outcome {
        reason: "Time is up.".into(),
        cause: EndCause::TimeUp,
        scores,
        winners: Vec::new(),
        won: None,
        stats: [None; SEATS],
        ticks: 100,
    };
    GameOver { id: id.into(), names: Default::default(), outcome }
}
