//! Small messages for the unit tests.

use crate::{Plan, Scenario};
use brickpong_protocol::*;
use clap::{Args, Command, FromArgMatches};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::json;
use std::time::Duration;

pub(crate) fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub(crate) fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// A hundred players, and every flag at its default.
pub(crate) fn plan() -> Plan {
    let flags = Plan::augment_args(Command::new("load")).get_matches_from(["load"]);
    Plan { players: 100, ..Plan::from_arg_matches(&flags).unwrap() }
}

pub(crate) fn scenario(text: &str) -> Scenario {
    Scenario::parse(text.as_bytes(), "test.toml").unwrap_or_else(|faults| panic!("{faults}"))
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
    let person = json!({"name": "Ada", "ready": false, "away": false, "wins": 0});
    let seats = [&person; SEATS];
    let room = json!({"phase": phase, "public": false, "seats": seats, "spectators": 0, "matches": matches, "waiting": false});
    serde_json::from_value(room).unwrap()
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
    let outcome = json!({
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
