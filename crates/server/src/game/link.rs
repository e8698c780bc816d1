//! How a room reaches a connection.

use crate::socket::Frame;
use brickpong_protocol::{Format, Refusal, ServerMessage, binary};

/// The way out to one client. No method waits.
pub(crate) trait Link: Send + Sync {
    /// Whether it still has earlier messages to deliver.
    fn is_behind(&self) -> bool;

    /// Gives the number of bytes that this made.
    fn send(&self, outgoing: &mut Outgoing) -> usize;

    fn close(&self, reason: Option<Refusal>);
}

/// Buffers for a message in each format.
#[derive(Default)]
pub(super) struct Frames {
    json: Frame,
    binary: Frame,
}

/// A message on its way to several clients. It is encoded once for each format that one of them asks for.
pub(crate) struct Outgoing<'a> {
    pub(crate) message: &'a ServerMessage,
    frames: &'a mut Frames,
}

impl<'a> Outgoing<'a> {
    pub(super) fn new(message: &'a ServerMessage, frames: &'a mut Frames) -> Outgoing<'a> {
        frames.json.clear();
        frames.binary.clear();
        Outgoing { message, frames }
    }

    pub(crate) fn frame(&mut self, format: Format) -> &[u8] {
        let Frames { json, binary } = self.frames;
        if let (ServerMessage::Batch(batch), Format::Binary) = (self.message, format) {
            if binary.bytes().is_empty() {
                binary.fill_binary(|out| binary::encode(batch, out));
            }
            return binary.bytes();
        }
        if json.bytes().is_empty() {
            json.fill_json(self.message);
        }
        json.bytes()
    }
}
