//! The messages that brickpong's server and clients exchange, in JSON and binary.
//!
//! `docs/protocol.md` is the manual. An `Unknown` variant stands for whatever this version has not heard of.

pub mod admin;
pub mod api;
pub mod binary;
mod client_message;
pub mod contest;
pub mod datagram;
mod error;
pub mod journey;
pub mod modes;
mod people;
mod player;
mod room_code;
mod server_message;
mod view;

pub use brickpong_sim::{
    Arena, Ball, BallId, BallTraits, BoardResult, BoardSheet, BotLevel, CellKind, CellRole, Course, EndCause,
    Event, Extras, Grid, Meters, Motion, Outcome, Paddle, Pickup, PickupId, PickupKind, Player, PowerUp,
    Progress, RulesSheet, SEATS, ScoreCause, Seat, Serve, Smash, Snapshot, Standing, Stats, Steering,
    Strength, Surface, Tick, Update,
};
pub use brickpong_sim::{
    BossAct, Build, Effect, EffectKind, OPTIONS, Offer, Perks, RunResult, RunSheet, Trigger, Upgrade,
};
pub use client_message::{ClientMessage, Format, Input, Join, PROTOCOL_VERSION};
pub use error::{ErrorCode, Refusal};
pub use people::{Participant, PersonId, Reaction, Rotation, Spectator, TallyRow};
pub use player::{BadPlayerId, BadPlayerKey, MAX_NAME_CHARS, PlayerId, PlayerKey, clean_name, clean_text};
pub use room_code::{BadRoomCode, RoomCode};
pub use server_message::{
    Announcement, Batch, DatagramOffer, GameOver, Occupant, Phase, RoomState, ServerMessage, Still, Welcome,
};
pub use view::{Mismatch, View};
