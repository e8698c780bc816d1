//! The real game loop, driven in virtual time. One seed picks the settings and the faults; safety is checked on every tick,
//! and when the faults stop the room must finish a match and close.
//!
//! `ROOM_SEEDS=0..10000 cargo test --release -p brickpong-server whole_rooms` runs other seeds.

mod client;
mod contests;
mod driver;
mod fairness;
mod invariants;
mod messages;
mod runs;
mod silence;
mod stalls;
