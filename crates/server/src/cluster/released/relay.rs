//! Carries one client's messages to the node that has its room, and back. It reads none but the first.

use super::dialer::PeerSocket;
use crate::refusals::{owner_is_silent, restarting};
use crate::socket::{CloseReason, Payload, Socket};
use brickpong_protocol::{ClientMessage, Join, Refusal, ServerMessage};
use futures_util::future::Either;
use futures_util::{SinkExt, StreamExt};
use std::future::poll_fn;
use std::pin::pin;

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

pub(in crate::cluster) struct Relay {
    owner: PeerSocket,
    /// The owner's `welcome`, until it is passed on.
    welcome: Option<Message>,
}

impl Relay {
    /// `None` if the owner gives no answer.
    pub(in crate::cluster) async fn join(
        owner: PeerSocket,
        join: &Join,
        wants_new_seat: bool,
    ) -> Option<Result<Relay, Refusal>> {
        let mut relay = Relay { owner, welcome: None };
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

    pub(in crate::cluster) async fn run(
        mut self: Box<Relay>,
        client: &mut Socket,
        stopping: &CancellationToken,
    ) -> CloseReason {
        if let Some(reason) = self.welcome.take().and_then(|welcome| pass_on(welcome, client)) {
            return reason;
        }
        let mut stopping = pin!(stopping.cancelled());
        let mut beats = interval_at(Instant::now() + BEAT, BEAT);
        beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut silent_beats = 0;
        loop {
            // While the client is behind, the owner is not read. Polling the client wakes this task as it catches up.
            let next = poll_fn(|cx| match client.poll_next(cx) {
                Poll::Pending if !client.is_behind() => self.owner.poll_next_unpin(cx).map(Either::Right),
                from_client => from_client.map(Either::Left),
            });
            let is_alive = tokio::select! {
                biased;
                next = next => match next {
                    Either::Left(Ok(message)) => self.send(Message::binary(message)).await.is_some(),
                    Either::Left(Err(reason)) => return self.hang_up(reason).await,
                    Either::Right(Some(Ok(message))) => {
                        silent_beats = 0;
                        match pass_on(message, client) {
                            Some(reason) => return reason,
                            None => true,
                        }
                    }
                    Either::Right(_) => false,
                },
                () = &mut stopping => return client.refuse(restarting()),
                _ = beats.tick() => {
                    silent_beats = if client.is_behind() { 0 } else { silent_beats + 1 };
                    silent_beats <= 1
                        || (silent_beats <= MOST_SILENT_BEATS && self.send(Message::Ping(Bytes::new())).await.is_some())
                }
            };
            if !is_alive {
                break;
            }
        }
        client.refuse(owner_is_silent())
    }

    /// `None` if the owner has stopped reading. A broken link is left for the reading side to find, after the
    /// owner's last messages.
    async fn send(&mut self, message: Message) -> Option<()> {
        timeout(OWNER_TIMEOUT, self.owner.send(message)).await.ok().map(drop)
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

/// Gives the reason, if the message is a close frame.
fn pass_on(message: Message, client: &mut Socket) -> Option<CloseReason> {
    match message {
        Message::Text(text) => client.send_payload(Payload::text(text.as_bytes())),
        Message::Binary(body) => client.send_payload(Payload { is_binary: true, body: &body, tail: &[] }),
        Message::Close(frame) => return Some(reason_of(frame)),
        Message::Ping(_) | Message::Pong(_) | Message::Frame(_) => {}
    }
    None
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
