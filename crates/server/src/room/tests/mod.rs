//! The room's rules.

mod adapting;
mod alone;
mod booked;
mod hosting;
mod offers;
mod participants;
mod phases;
mod queue;
mod replays;
mod restoring;
mod seats;
mod stored;
mod throttling;

use super::rig::*;
use super::*;
use crate::modes::Modes;
use brickpong_protocol::{
    ClientMessage, EndCause, ErrorCode, Input, PersonId, Phase, Reaction, Rotation, Seat, ServerMessage,
    Steering, Strength, Tick,
};
use std::time::Duration;
