//! The writing side of a WebSocket: frames that wait for the socket's next write.

use super::close::CloseReason;
use super::frame::{Frame, Payload};
use super::tls::Session;
use crate::limits::OUTBOX_BYTES;
use brickpong_protocol::{ErrorCode, Refusal};
use smallvec::SmallVec;
use std::io;
use tokio_tungstenite::tungstenite::protocol::frame::coding::Control;

const NORMAL_CLOSE: u16 = 1000;
/// Inline room for a usual batch. Anything larger goes on the heap until it is written.
const INLINE_BYTES: usize = 96;

/// How an error is put in the protocol that a socket speaks.
pub(crate) type ErrorFrame = fn(Refusal) -> Frame;

pub(crate) struct Outbox {
    unsent: SmallVec<[u8; INLINE_BYTES]>,
    /// With TLS, how many bytes at the start of `unsent` are encrypted already. The rest is plaintext.
    sealed: usize,
    /// The last write did not take all of `unsent`.
    is_behind: bool,
    /// A write has failed. That does not close the connection, as the client's `leave` or close frame may still be
    /// unread.
    is_broken: bool,
    /// Once set, nothing more is taken.
    closed: Option<CloseReason>,
    error_frame: ErrorFrame,
}

impl Outbox {
    pub(super) fn new(error_frame: ErrorFrame) -> Outbox {
        Outbox {
            unsent: SmallVec::new(),
            sealed: 0,
            is_behind: false,
            is_broken: false,
            closed: None,
            error_frame,
        }
    }

    /// Whether the kernel had no room for earlier frames.
    pub(crate) fn is_behind(&self) -> bool {
        self.is_behind
    }

    pub(crate) fn closed(&self) -> Option<CloseReason> {
        self.closed
    }

    /// Takes whole frames.
    pub(crate) fn send(&mut self, frames: &[u8]) {
        if self.takes_more() {
            self.unsent.extend_from_slice(frames);
        }
    }

    pub(crate) fn send_payload(&mut self, payload: Payload) {
        if self.takes_more() {
            payload.write_frame(|part| self.unsent.extend_from_slice(part));
        }
    }

    fn takes_more(&mut self) -> bool {
        if self.is_behind && self.unsent.len() > OUTBOX_BYTES {
            self.close(Some(too_slow()));
        }
        self.closed.is_none() && !self.is_broken
    }

    /// Sends an error that is not fatal.
    pub(crate) fn warn(&mut self, refusal: Refusal) {
        self.send((self.error_frame)(refusal).bytes());
    }

    /// Sends the refusal, if there is one, and a close frame. Of all closes only the first counts, and it is returned.
    pub(crate) fn close(&mut self, refusal: Option<Refusal>) -> CloseReason {
        let reason = refusal.as_ref().map_or(CloseReason::Left, |refusal| CloseReason::Refused(refusal.code));
        self.close_as(reason, refusal)
    }

    pub(crate) fn close_as(&mut self, reason: CloseReason, refusal: Option<Refusal>) -> CloseReason {
        let code = if let CloseReason::Refused(error) = reason { error.close_code() } else { NORMAL_CLOSE };
        self.close_with_code(code, reason, refusal)
    }

    pub(super) fn close_with_code(
        &mut self,
        code: u16,
        reason: CloseReason,
        refusal: Option<Refusal>,
    ) -> CloseReason {
        if self.closed.is_none() && !self.is_broken && reason != CloseReason::Lost {
            if let Some(refusal) = refusal {
                self.unsent.extend_from_slice((self.error_frame)(refusal).bytes());
            }
            let word =
                if let CloseReason::Refused(error) = reason { error.to_string() } else { String::new() };
            let close = Frame::control(Control::Close, &[&code.to_be_bytes(), word.as_bytes()].concat());
            self.unsent.extend_from_slice(close.bytes());
        }
        *self.closed.get_or_insert(reason)
    }

    /// Turns all the frames that have gathered into records, which is usually one.
    pub(super) fn seal(&mut self, tls: &mut Session) {
        let records = tls.seal(&self.unsent[self.sealed..], self.closed.is_some());
        self.unsent.truncate(self.sealed);
        self.unsent.extend_from_slice(&records);
        self.sealed = self.unsent.len();
    }

    pub(crate) fn unsent(&self) -> &[u8] {
        &self.unsent
    }

    pub(super) fn wrote(&mut self, result: io::Result<usize>) {
        self.is_broken |= result.is_err();
        match result {
            Ok(written) if written < self.unsent.len() => drop(self.unsent.drain(..written)),
            _ => self.unsent = SmallVec::new(),
        }
        self.sealed = self.unsent.len();
        self.is_behind = !self.unsent.is_empty();
    }
}

pub(super) fn too_slow() -> Refusal {
    Refusal::new(ErrorCode::TooSlow, "This connection has stopped reading what it is sent.")
}
