//! Carries one client's messages to the node that has its room, and back. It reads none but the first.

use super::dialer::PeerSocket;
use crate::refusals::restarting;
use crate::socket::{CloseReason, Frame, Outbox, Socket};
use brickpong_protocol::{ClientMessage, ErrorCode, Join, Refusal, ServerMessage};
use futures_util::{SinkExt, StreamExt};
use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::{Bytes, Message};
use tokio_util::sync::CancellationToken;

/// How long the owner may take to answer a join, or to take a message.
const OWNER_TIMEOUT: Duration = Duration::from_secs(3);
/// An owner that is silent for a whole beat is pinged, and after two more it is given up. That is about when
/// a frozen node's rooms are adopted.
const BEAT: Duration = Duration::from_secs(2);
const MOST_SILENT_BEATS: u8 = 3;

/// Counts the clients of this node whose room is on another: each relay holds a clone.
#[derive(Clone, Default)]
pub(crate) struct RelayCount(Arc<()>);

impl RelayCount {
    /// A way to read the count that does not add to it.
    pub(crate) fn reader(&self) -> impl Fn() -> usize + use<> {
        let count = Arc::downgrade(&self.0);
        move || count.strong_count().saturating_sub(1)
    }
}

pub(super) struct Relay {
    owner: PeerSocket,
    /// The owner's `welcome`, until it is passed on.
    welcome: Option<Message>,
    /// Filled again for each message.
    frame: Frame,
    _counted: RelayCount,
}

impl Relay {
    /// `None` if the owner gives no answer.
    pub(super) async fn join(
        owner: PeerSocket,
        join: &Join,
        wants_new_seat: bool,
        counted: RelayCount,
    ) -> Option<Result<Relay, Refusal>> {
        let mut relay = Relay { owner, welcome: None, frame: Frame::default(), _counted: counted };
        relay.send(json(&ClientMessage::Join(join.clone()))).await?;
        let Ok(answer) = timeout(OWNER_TIMEOUT, relay.owner.next()).await else {
            // Should the owner get to the join after all, it must not hold a seat whose token nobody has.
            if wants_new_seat {
                relay.send(json(&ClientMessage::Leave)).await;
            }
            return None;
        };
        let answer = answer?.ok()?;
        if let Ok(ServerMessage::Error(refusal)) = serde_json::from_str(answer.to_text().ok()?) {
            return Some(Err(refusal));
        }
        relay.welcome = Some(answer);
        Some(Ok(relay))
    }

    pub(super) async fn run(
        mut self: Box<Relay>,
        client: &mut Socket,
        stopping: &CancellationToken,
    ) -> CloseReason {
        let outbox = client.outbox.clone();
        if let Some(reason) = self.welcome.take().and_then(|welcome| self.pass_on(welcome, &outbox)) {
            return reason;
        }
        let mut stopping = pin!(stopping.cancelled());
        let mut beats = interval_at(Instant::now() + BEAT, BEAT);
        beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut silent_beats = 0;
        loop {
            // While the client is behind, the owner is not read. `client.next()` wakes this task as it catches up.
            let from_owner =
                poll_fn(|cx| if outbox.is_behind() { Poll::Pending } else { self.owner.poll_next_unpin(cx) });
            let is_alive = tokio::select! {
                biased;
                message = client.next() => match message {
                    Ok(message) => self.send(Message::Binary(message)).await.is_some(),
                    Err(reason) => return Box::pin(self.hang_up(reason)).await,
                },
                message = from_owner => {
                    silent_beats = 0;
                    let Some(Ok(message)) = message else { break };
                    match self.pass_on(message, &outbox) {
                        Some(reason) => return reason,
                        None => true,
                    }
                }
                () = &mut stopping => return client.refuse(restarting()),
                _ = beats.tick() => {
                    silent_beats = if outbox.is_behind() { 0 } else { silent_beats + 1 };
                    silent_beats <= 1
                        || (silent_beats <= MOST_SILENT_BEATS && self.send(Message::Ping(Bytes::new())).await.is_some())
                }
            };
            if !is_alive {
                break;
            }
        }
        client.refuse(Refusal::new(
            ErrorCode::Unavailable,
            "The room's server has stopped answering. Join again.",
        ))
    }

    /// `None` if the owner has stopped reading. A broken link is left for the reading side to find, after the
    /// owner's last messages.
    async fn send(&mut self, message: Message) -> Option<()> {
        timeout(OWNER_TIMEOUT, self.owner.send(message)).await.ok().map(drop)
    }

    /// Gives the reason, if the message is a close frame.
    fn pass_on(&mut self, message: Message, client: &Outbox) -> Option<CloseReason> {
        match message {
            Message::Text(text) => self.frame.fill_text(&text),
            Message::Binary(bytes) => self.frame.fill_binary(|out| out.extend_from_slice(&bytes)),
            Message::Close(frame) => return Some(reason_of(frame)),
            Message::Ping(_) | Message::Pong(_) | Message::Frame(_) => return None,
        }
        client.send(self.frame.bytes());
        None
    }

    /// The room treats a client that closed its connection differently from one that lost it.
    async fn hang_up(mut self: Box<Relay>, reason: CloseReason) -> CloseReason {
        if let CloseReason::Closed { normally } = reason {
            let code = if normally { CloseCode::Normal } else { CloseCode::Away };
            self.send(Message::Close(Some(CloseFrame { code, reason: "".into() }))).await;
        }
        reason
    }
}

/// A close frame's reason is the code of the error before it, if there was one.
fn reason_of(frame: Option<CloseFrame>) -> CloseReason {
    let reason = frame.filter(|frame| !frame.reason.is_empty());
    let code = reason.and_then(|frame| serde_json::from_value(frame.reason.as_str().into()).ok());
    code.map_or(CloseReason::Left, CloseReason::Refused)
}

fn json(message: &ClientMessage) -> Message {
    Message::text(serde_json::to_string(message).expect("a message is plain data"))
}
