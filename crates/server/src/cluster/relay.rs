//! Carries one client's messages to the node that has its room, and back. It reads none but the first.

use super::peer::PeerLink;
use crate::manager::restarting;
use crate::socket::{Ending, Frame, Outbox, Socket};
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

/// How long the owner may take to answer a join, or to take a message.
const PATIENCE: Duration = Duration::from_secs(3);
/// An owner that is silent for a whole beat is pinged, and after two more it is given up. That is about when
/// a frozen node's rooms are adopted.
const BEAT: Duration = Duration::from_secs(2);
const MOST_SILENT_BEATS: u8 = 3;

pub(crate) struct Relay {
    owner: PeerLink,
    /// The owner's `welcome`, until it is passed on.
    welcome: Option<Message>,
    /// Filled again for each message.
    frame: Frame,
    _counted: Arc<()>,
}

impl Relay {
    /// `None` if the owner gives no answer.
    pub(super) async fn join(
        owner: PeerLink,
        join: &Join,
        wants_new_seat: bool,
        counted: Arc<()>,
    ) -> Option<Result<Relay, Refusal>> {
        let mut relay = Relay { owner, welcome: None, frame: Frame::default(), _counted: counted };
        relay.send(json(&ClientMessage::Join(join.clone()))).await?;
        let Ok(answer) = timeout(PATIENCE, relay.owner.next()).await else {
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

    pub(crate) async fn run(mut self: Box<Relay>, client: &mut Socket) -> Ending {
        let outbox = client.outbox.clone();
        if let Some(ending) = self.welcome.take().and_then(|welcome| self.pass_on(welcome, &outbox)) {
            return ending;
        }
        let mut stopping = pin!(client.shared.stopping.clone().cancelled_owned());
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
                    Err(ending) => return Box::pin(self.hang_up(ending)).await,
                },
                message = from_owner => {
                    silent_beats = 0;
                    let Some(Ok(message)) = message else { break };
                    match self.pass_on(message, &outbox) {
                        Some(ending) => return ending,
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
    /// owner's last words.
    async fn send(&mut self, message: Message) -> Option<()> {
        timeout(PATIENCE, self.owner.send(message)).await.ok().map(drop)
    }

    /// Gives the ending, if the message is one.
    fn pass_on(&mut self, message: Message, client: &Outbox) -> Option<Ending> {
        match message {
            Message::Text(text) => self.frame.fill_text(&text),
            Message::Binary(bytes) => self.frame.fill_binary(|out| out.extend_from_slice(&bytes)),
            Message::Close(frame) => return Some(ending_of(frame)),
            Message::Ping(_) | Message::Pong(_) | Message::Frame(_) => return None,
        }
        client.send(self.frame.bytes());
        None
    }

    /// The room treats a client that closed its connection differently from one that lost it.
    async fn hang_up(mut self: Box<Relay>, ending: Ending) -> Ending {
        if let Ending::Closed { normally } = ending {
            let code = if normally { CloseCode::Normal } else { CloseCode::Away };
            self.send(Message::Close(Some(CloseFrame { code, reason: "".into() }))).await;
        }
        ending
    }
}

/// A close frame's reason is the code of the error before it, if there was one.
fn ending_of(frame: Option<CloseFrame>) -> Ending {
    let reason = frame.filter(|frame| !frame.reason.is_empty());
    let code = reason.and_then(|frame| serde_json::from_value(frame.reason.as_str().into()).ok());
    code.map_or(Ending::Left, Ending::Refused)
}

fn json(message: &ClientMessage) -> Message {
    Message::text(serde_json::to_string(message).expect("a message is plain data"))
}
