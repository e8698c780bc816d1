//! An input in about 8 bytes, since every datagram repeats several.

use super::channel::BadPacket;
use crate::binary::{Reader, Writer};
use crate::{Input, Refusal, Steering, Tick};

const ACTION: u8 = 8;

/// Appends the input, unless it is one that the server would refuse.
pub fn encode_input(input: &Input, out: &mut Vec<u8>) -> Result<(), Refusal> {
    let (steering, mut out) = (input.steering_if_any()?, Writer(out));
    let kind = match steering {
        None => 0,
        Some(Steering::Lower) => 1,
        Some(Steering::Stop) => 2,
        Some(Steering::Raise) => 3,
        Some(Steering::Target(_)) => 4,
    };
    out.unsigned(input.seq);
    out.optional(input.tick.map(|tick| tick.0));
    out.byte(kind + ACTION * u8::from(input.action));
    if let Some(Steering::Target(target)) = steering {
        out.signed(target);
    }
    Ok(())
}

/// Bytes after the input are passed over, so that a later version may add to it.
pub fn decode_input(record: &[u8]) -> Result<Input, BadPacket> {
    let mut record = Reader(record);
    let (seq, tick, kind) = (record.unsigned()?, record.optional()?.map(Tick), record.byte()?);
    let action = kind & ACTION != 0;
    let steering = match kind & !ACTION {
        0 if action => return Ok(Input::act(seq, tick)),
        1 => Steering::Lower,
        2 => Steering::Stop,
        3 => Steering::Raise,
        4 => Steering::Target(record.signed()?),
        _ => return Err(BadPacket::Malformed("an input neither steers nor presses the action")),
    };
    Ok(Input { action, ..Input::new(seq, steering, tick) })
}
