//! From a room to a socket that speaks our protocol.

use crate::game::{Link, Outgoing};
use crate::socket::{Frame, Outbox};
use brickpong_protocol::{Format, Refusal, ServerMessage};
use std::sync::Arc;

pub(crate) fn error_frame(refusal: Refusal) -> Frame {
    Frame::json(&ServerMessage::Error(refusal))
}

pub(super) struct SocketLink {
    pub(super) outbox: Arc<Outbox>,
    pub(super) format: Format,
}

impl Link for SocketLink {
    fn is_behind(&self) -> bool {
        self.outbox.is_behind()
    }

    fn send(&self, outgoing: &mut Outgoing) -> usize {
        let frame = outgoing.frame(self.format);
        self.outbox.send(frame);
        frame.len()
    }

    fn close(&self, reason: Option<Refusal>) {
        self.outbox.close(reason);
    }
}
