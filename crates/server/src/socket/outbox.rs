//! The writing side of a WebSocket. A room writes straight to the socket, and never waits for it.

use super::close::CloseReason;
use super::frame::Frame;
use crate::limits::{OUTBOX_BYTES, SEND_BUFFER_BYTES};
use brickpong_protocol::{ErrorCode, Refusal};
use parking_lot::Mutex;
use socket2::SockRef;
use std::io::ErrorKind::WouldBlock;
use std::io::Write;
use std::net::Shutdown;
use std::task::{Context, Poll, Waker, ready};
use tokio::net::tcp::OwnedWriteHalf;
use tokio_tungstenite::tungstenite::protocol::frame::coding::Control;

const NORMAL_CLOSE: u16 = 1000;

/// How an error is put in the protocol that a socket speaks.
pub(crate) type ErrorFrame = fn(Refusal) -> Frame;

/// Takes frames from any task. What the kernel has no room for waits here, and the socket's own task writes it.
pub(crate) struct Outbox {
    stream: OwnedWriteHalf,
    queue: Mutex<Queue>,
    error_frame: ErrorFrame,
}

#[derive(Default)]
struct Queue {
    /// What the kernel had no room for. The connection's task writes it when it can.
    unsent: Vec<u8>,
    task: Option<Waker>,
    /// Once set, nothing more is taken.
    closed: Option<CloseReason>,
}

impl Outbox {
    pub(super) fn new(stream: OwnedWriteHalf, error_frame: ErrorFrame) -> Outbox {
        // Left to grow, the kernel's buffer would hide a stalled reader for minutes and then feed it stale frames.
        _ = SockRef::from(stream.as_ref()).set_send_buffer_size(SEND_BUFFER_BYTES);
        Outbox { stream, queue: Mutex::default(), error_frame }
    }

    /// Whether earlier frames are still waiting.
    pub(crate) fn is_behind(&self) -> bool {
        !self.queue.lock().unsent.is_empty()
    }

    /// Takes whole frames.
    pub(crate) fn send(&self, frames: &[u8]) {
        let mut queue = self.queue.lock();
        if queue.unsent.len() > OUTBOX_BYTES {
            drop(queue);
            self.close(Some(too_slow()));
        } else {
            self.write(&mut queue, frames);
        }
    }

    /// Sends an error that is not fatal.
    pub(crate) fn warn(&self, refusal: Refusal) {
        self.send((self.error_frame)(refusal).bytes());
    }

    /// Sends the refusal, if there is one, and a close frame.
    pub(crate) fn close(&self, refusal: Option<Refusal>) {
        let reason = refusal.as_ref().map_or(CloseReason::Left, |refusal| CloseReason::Refused(refusal.code));
        self.close_as(reason, refusal);
    }

    /// Only the first reason counts.
    pub(crate) fn close_as(&self, reason: CloseReason, refusal: Option<Refusal>) {
        let code = if let CloseReason::Refused(error) = reason { error.close_code() } else { NORMAL_CLOSE };
        self.close_with_code(code, reason, refusal);
    }

    pub(super) fn close_with_code(&self, code: u16, reason: CloseReason, refusal: Option<Refusal>) {
        let mut frames = refusal.map_or(Vec::new(), |refusal| (self.error_frame)(refusal).bytes().into());
        let word = if let CloseReason::Refused(error) = reason { error.to_string() } else { String::new() };
        if reason != CloseReason::Lost {
            frames.extend(
                Frame::control(Control::Close, &[&code.to_be_bytes(), word.as_bytes()].concat()).bytes(),
            );
        }
        let mut queue = self.queue.lock();

        self.write(&mut queue, &frames);
        queue.end(reason);
    }

    fn write(&self, queue: &mut Queue, mut bytes: &[u8]) {
        if queue.closed.is_some() || bytes.is_empty() {
            return;
        }
        if queue.unsent.is_empty() {
            // Past tokio's record of readiness, which would be one more cache miss to learn that there is room.
            match (&*SockRef::from(self.stream.as_ref())).write(bytes) {
                Ok(written) if written == bytes.len() => return,
                Ok(written) => bytes = &bytes[written..],
                Err(error) if error.kind() == WouldBlock => {}
                Err(_) => return queue.end(CloseReason::Lost),
            }
            queue.wake();
        }
        queue.unsent.extend(bytes);
    }

    /// Writes what is waiting. Ready once the connection has ended, for whatever cause.
    pub(super) fn poll_closed(&self, cx: &mut Context) -> Poll<CloseReason> {
        let mut queue = self.queue.lock();
        if !queue.task.as_ref().is_some_and(|task| task.will_wake(cx.waker())) {
            queue.task = Some(cx.waker().clone());
        }
        _ = self.drain(&mut queue, cx);
        queue.closed.map_or(Poll::Pending, Poll::Ready)
    }

    /// Ready once the kernel has everything, or never will. It then ends the stream.
    pub(super) fn poll_finish(&self, cx: &mut Context) -> Poll<()> {
        ready!(self.drain(&mut self.queue.lock(), cx));
        _ = SockRef::from(self.stream.as_ref()).shutdown(Shutdown::Write);
        Poll::Ready(())
    }

    fn drain(&self, queue: &mut Queue, cx: &mut Context) -> Poll<()> {
        while !queue.unsent.is_empty() {
            let writable = ready!(self.stream.as_ref().poll_write_ready(cx));
            match writable.and_then(|()| self.stream.try_write(&queue.unsent)) {
                Ok(written) => queue.unsent = queue.unsent.split_off(written),
                Err(error) if error.kind() == WouldBlock => {}
                Err(_) => {
                    queue.unsent = Vec::new();
                    queue.end(CloseReason::Lost);
                }
            }
        }
        Poll::Ready(())
    }
}

impl Queue {
    fn end(&mut self, reason: CloseReason) {
        self.closed.get_or_insert(reason);
        self.wake();
    }

    fn wake(&mut self) {
        if let Some(task) = self.task.take() {
            task.wake();
        }
    }
}

pub(super) fn too_slow() -> Refusal {
    Refusal::new(ErrorCode::TooSlow, "This connection has stopped reading what it is sent.")
}
