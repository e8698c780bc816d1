//! One link's task. It hands each packet to a worker whole, and looks inside none but those that open a stream.

use super::handshake::{Secure, read_packet};
use crate::admission::Address;
use crate::cluster::host::Host;
use crate::link::{LaneNumber, LinkQueue, LinkSender, Packet, StreamId, ToOwner, append};
use crate::refusals::restarting;
use crate::session::JoinRequest;
use crate::socket::Offer;
use crate::worker::Workers;
use brickpong_protocol::Refusal;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tokio::io::{AsyncWriteExt, ReadHalf, WriteHalf};
use tokio::sync::{oneshot, watch};
use tokio::time::{MissedTickBehavior, interval, timeout};
use tokio_util::sync::CancellationToken;

/// Silence is counted in beats, so that a node that was itself frozen blames no other.
const BEAT: Duration = Duration::from_millis(500);
/// After this many, joins stop waiting for the other node.
const DOUBTFUL_BEATS: u8 = 3;
/// After this many the link ends. That is about when a frozen node's rooms are adopted.
const DEAD_BEATS: u8 = 12;
/// How long the owner may take to answer a join.
const OWNER_TIMEOUT: Duration = Duration::from_secs(3);

/// An owner's answer to a join. `None` if it gave none.
pub(in crate::cluster) type Answer = Option<Result<(), Refusal>>;

pub(super) struct Link {
    pub(super) sender: LinkSender,
    silent_beats: watch::Sender<u8>,
    streams_opened: AtomicU64,
    unanswered: Mutex<HashMap<StreamId, Opening>>,
    questions_asked: AtomicU64,
    questions: Mutex<HashMap<u64, oneshot::Sender<Vec<u8>>>>,
}

struct Opening {
    socket: Offer,
    wants_new_seat: bool,
    reply: oneshot::Sender<Result<(), Refusal>>,
}

impl Link {
    pub(super) fn new(sender: LinkSender) -> Link {
        let (silent_beats, streams_opened, unanswered, questions_asked, questions) = Default::default();
        Link { sender, silent_beats, streams_opened, unanswered, questions_asked, questions }
    }

    /// If the owner accepts, a worker has taken the socket.
    pub(super) async fn join(&self, join: &JoinRequest, socket: Offer) -> Answer {
        // Joins are tried again, and an owner that came back would carry out every one that was queued.
        if *self.silent_beats.borrow() >= DOUBTFUL_BEATS {
            return None;
        }
        let (stream, (reply, answer)) = (self.streams_opened.fetch_add(1, Relaxed), oneshot::channel());
        self.unanswered
            .lock()
            .insert(stream, Opening { socket, wants_new_seat: join.wants_new_seat(), reply });
        let message = serde_json::to_vec(&join.message).expect("a join is plain data");
        self.sender.send(&Packet::Open {
            stream,
            client: join.address.0,
            join: &message,
            privilege: join.privilege,
        });
        let mut silence = self.silent_beats.subscribe();
        tokio::select! {
            biased;
            answer = timeout(OWNER_TIMEOUT, answer) => answer.ok()?.ok(),
            _ = silence.wait_for(|&beats| beats >= DOUBTFUL_BEATS) => None,
        }
    }

    /// `None` if the other node is known to be silent. Otherwise it waits for as long as the caller does.
    pub(super) async fn ask(&self, json: &[u8]) -> Option<Vec<u8>> {
        if *self.silent_beats.borrow() >= DOUBTFUL_BEATS {
            return None;
        }
        let (number, (reply, answer)) = (self.questions_asked.fetch_add(1, Relaxed), oneshot::channel());
        {
            let mut questions = self.questions.lock();
            questions.retain(|_, reply| !reply.is_closed());
            questions.insert(number, reply);
        }
        self.sender.send(&Packet::Question { number, json });
        answer.await.ok()
    }

    /// Returns when the link has failed, or has been closed with all its packets delivered.
    pub(super) async fn run(
        &self,
        stream: Secure,
        queue: LinkQueue,
        workers: &Workers,
        host: &Arc<Host>,
        closing: &CancellationToken,
    ) {
        let ((reader, writer), overflow) = (tokio::io::split(stream), queue.overflow.clone());
        let failed = tokio::select! {
            Err(cause) = self.read(reader, workers, host) => cause.to_string(),
            // Once all is written, the other node closes its side, and reading ends.
            Err(cause) = write(writer, queue, closing) => cause.to_string(),
            () = self.beat() => "it has fallen silent".to_owned(),
            () = overflow.cancelled() => "it does not keep up".to_owned(),
        };
        tracing::debug!(cause = failed, "a link to another node has ended");
        self.silent_beats.send_replace(DEAD_BEATS);
        workers.lose_link(self.sender.id);
    }

    async fn beat(&self) {
        let mut beats = interval(BEAT);
        beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
        while *self.silent_beats.borrow() <= DEAD_BEATS {
            beats.tick().await;
            self.sender.send(&Packet::Beat);
            self.silent_beats.send_modify(|beats| *beats += 1);
        }
    }

    async fn read(
        &self,
        mut reader: ReadHalf<Secure>,
        workers: &Workers,
        host: &Arc<Host>,
    ) -> io::Result<()> {
        let mut buffer = Vec::new();
        loop {
            let packet = read_packet(&mut reader, &mut buffer).await?;
            self.silent_beats.send_if_modified(|beats| std::mem::take(beats) > 0);
            match packet {
                Packet::ToEdge { lane, records } => workers.pass_from_owner(self.sender.id, lane, records),
                Packet::ToOwner { lane, records } => workers.pass_from_edge(self.sender.id, lane, records),
                Packet::Open { stream, client, join, privilege } => {
                    tokio::spawn(host.clone().admit(
                        self.sender.clone(),
                        stream,
                        Address(client),
                        join.to_vec(),
                        privilege,
                    ));
                }
                Packet::Accepted { stream, lane } => {
                    self.start_relaying(stream, lane, workers, &host.reader.stopping)
                }
                Packet::Refused { stream, refusal } => {
                    let refusal = serde_json::from_slice(refusal)?;
                    if let Some(opening) = self.unanswered.lock().remove(&stream) {
                        _ = opening.reply.send(Err(refusal));
                    }
                }
                Packet::Question { number, json } => {
                    tokio::spawn(host.clone().answer(self.sender.clone(), number, json.to_vec()));
                }
                Packet::Answer { number, json } => {
                    if let Some(reply) = self.questions.lock().remove(&number) {
                        _ = reply.send(json.to_vec());
                    }
                }
                Packet::Hello { .. } | Packet::Beat => {}
            }
        }
    }

    /// The worker gets the socket before the next packet, which may hold its `welcome`.
    fn start_relaying(
        &self,
        stream: StreamId,
        lane: LaneNumber,
        workers: &Workers,
        stopping: &CancellationToken,
    ) {
        let Some(Opening { socket, wants_new_seat, reply }) = self.unanswered.lock().remove(&stream) else {
            return;
        };
        if stopping.is_cancelled() {
            _ = reply.send(Err(restarting()));
        } else if let Some(socket) = socket.take_if(|| reply.send(Ok(())).is_ok()) {
            return workers.relay(socket, self.sender.clone(), lane, stream);
        }
        // The answer came too late. The owner must not hold a seat whose token nobody has.
        let mut records = Vec::new();
        if wants_new_seat {
            append(&ToOwner::Message { stream, bytes: br#"{"type":"leave"}"# }, &mut records);
        }
        append(&ToOwner::Closed { stream, deliberate: false }, &mut records);
        self.sender.send(&Packet::ToOwner { lane, records: &records });
    }
}

async fn write(
    mut writer: WriteHalf<Secure>,
    mut queue: LinkQueue,
    closing: &CancellationToken,
) -> io::Result<()> {
    loop {
        let packets = match closing.run_until_cancelled(queue.take()).await {
            Some(packets) => packets,
            None => {
                queue.close();
                queue.take().await
            }
        };
        let Some(packets) = packets else { return writer.shutdown().await };
        writer.write_all(&packets).await?;
        writer.flush().await?;
    }
}
