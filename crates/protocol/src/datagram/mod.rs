//! Batches and inputs as datagrams, each of which repeats what the other side has not acknowledged.
//!
//! `docs/reference/wire-formats.md` gives the layout. Nothing here knows what carries a packet.

mod channel;
mod input;
#[cfg(test)]
mod tests;

pub use channel::{BadPacket, Carrier, Channel, Record, is_packet};
pub use input::{decode_input, encode_input};
