//! One link's task. It hands each tick's packet to a worker whole, and the other node's joins and questions to the host.

use super::flow::{BEAT, Flow, Pace};
use super::handshake::{Secure, read_packet};
use crate::cluster::host::Host;
use crate::link::{LaneNumber, LinkQueue, LinkSender, Packet, PeerQuestion, StreamId, ToOwner, append};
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
use std::time::{Duration, Instant};
use tokio::io::{AsyncWriteExt, ReadHalf, WriteHalf};
use tokio::sync::{oneshot, watch};
use tokio::time::{MissedTickBehavior, interval, timeout};
use tokio_util::sync::CancellationToken;
use tracing::{debug, warn};

/// How long a join may be on its way to the owner.
const JOIN_LIFE: Duration = Duration::from_millis(1500);
/// After this much silence nobody waits for the other node. Every join that was sent has expired by then.
const DOUBTFUL_BEATS: u8 = (JOIN_LIFE.as_millis() / BEAT.as_millis()) as u8 + 1;
/// How long the owner may take to answer a join.
const OWNER_TIMEOUT: Duration = Duration::from_secs(3);
const BETWEEN_WARNINGS: Duration = Duration::from_secs(60);
/// Room for the store's whole queue of matches, and as much again for rooms.
const LARGEST_HANDOVER: usize = 128 << 20;

pub(in crate::cluster) struct Link {
    /// The other node's address.
    pub(in crate::cluster) node: String,
    pub(in crate::cluster) sender: LinkSender,
    /// The zero of this node's `clock_ms`. It lies before the handshake, so the other node can safely assume 0 until it
    /// hears a beat.
    epoch: Instant,
    their_clock_ms: AtomicU64,
    received_bytes: AtomicU64,
    flow: Mutex<Flow>,
    silent_beats: watch::Sender<u8>,
    /// Numbers the streams and the questions.
    next_number: AtomicU64,
    unanswered: Mutex<HashMap<StreamId, Opening>>,
    questions: Mutex<HashMap<u64, oneshot::Sender<Vec<u8>>>>,
}

struct Opening {
    socket: Offer,
    wants_new_seat: bool,
    reply: oneshot::Sender<Result<(), Refusal>>,
}

impl Link {
    pub(super) fn new(node: String, sender: LinkSender, epoch: Instant) -> Link {
        Link {
            node,
            sender,
            epoch,
            their_clock_ms: AtomicU64::default(),
            received_bytes: AtomicU64::default(),
            flow: Mutex::default(),
            silent_beats: watch::Sender::default(),
            next_number: AtomicU64::default(),
            unanswered: Mutex::default(),
            questions: Mutex::default(),
        }
    }

    /// If the owner accepts, a worker has taken the socket. `None` if it gives no answer.
    pub(in crate::cluster) async fn join(&self, join: &JoinRequest) -> Option<Result<(), Refusal>> {
        if self.is_doubtful() {
            return None;
        }
        let socket = join.socket().expect("only a client of this node is relayed");
        let (stream, (reply, answer)) = (self.next_number.fetch_add(1, Relaxed), oneshot::channel());
        self.unanswered
            .lock()
            .insert(stream, Opening { socket, wants_new_seat: join.wants_new_seat(), reply });
        let message = serde_json::to_vec(&join.message).expect("a join is plain data");
        self.sender.send(&Packet::Open {
            stream,
            expires_ms: self.their_time_in(JOIN_LIFE),
            client: join.address,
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

    /// Gives the answer's JSON. `None` if there is none in time, and then the other node will not begin on it later.
    pub(in crate::cluster) async fn ask(
        &self,
        question: PeerQuestion,
        patience: Duration,
    ) -> Option<Vec<u8>> {
        if self.is_doubtful() {
            return None;
        }
        let (number, (reply, answer)) = (self.next_number.fetch_add(1, Relaxed), oneshot::channel());
        {
            let mut questions = self.questions.lock();
            questions.retain(|_, reply| !reply.is_closed());
            questions.insert(number, reply);
        }
        self.sender.send(&Packet::Question { number, expires_ms: self.their_time_in(patience), question });
        timeout(patience, answer).await.ok()?.ok().filter(|json| !json.is_empty())
    }

    fn is_doubtful(&self) -> bool {
        *self.silent_beats.borrow() >= DOUBTFUL_BEATS
    }

    /// The other node's clock will have passed this by the end of `wait`.
    fn their_time_in(&self, wait: Duration) -> u64 {
        self.their_clock_ms.load(Relaxed) + wait.as_millis() as u64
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
        let ((reader, writer), node) = (tokio::io::split(stream), &self.node);
        tokio::select! {
            Err(cause) = self.read(reader, workers, host) => debug!(node, %cause, "a link has ended"),
            // Once all is written, the other node closes its side, and reading ends.
            Err(cause) = write(writer, queue, closing) => debug!(node, %cause, "a link has ended"),
            () = self.beat() => warn!(node, "a link to another node is ended, because it is silent or 6 s behind"),
            () = self.sender.overflowed() => warn!(node, "a link to another node is ended, because its queue is full"),
        };
        self.silent_beats.send_replace(u8::MAX);
        self.questions.lock().clear();
        workers.lose_link(self.sender.id);
    }

    /// Returns when the link is stuck.
    async fn beat(&self) {
        let (mut beats, mut warned_at) = (interval(BEAT), None::<Instant>);
        beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            beats.tick().await;
            let clock_ms = self.epoch.elapsed().as_millis() as u64;
            self.sender.send(&Packet::Beat { clock_ms, received: self.received_bytes.load(Relaxed) });
            self.silent_beats.send_modify(|beats| *beats = beats.saturating_add(1));
            let pace = self.flow.lock().beat(self.sender.sent_bytes());
            self.sender.set_behind(pace != Pace::KeepsUp);
            match pace {
                Pace::Stuck => return,
                Pace::Behind if warned_at.is_none_or(|at| at.elapsed() > BETWEEN_WARNINGS) => {
                    warned_at = Some(Instant::now());
                    warn!(
                        node = self.node,
                        "a link to another node does not keep up, so its clients skip batches"
                    );
                }
                Pace::Behind | Pace::KeepsUp => {}
            }
        }
    }

    async fn read(
        &self,
        mut reader: ReadHalf<Secure>,
        workers: &Workers,
        host: &Arc<Host>,
    ) -> io::Result<()> {
        let (mut buffer, mut handover) = (Vec::new(), Vec::new());
        let instant = |clock_ms| self.epoch + Duration::from_millis(clock_ms);
        loop {
            let (packet, length) = read_packet(&mut reader, &mut buffer).await?;
            self.received_bytes.fetch_add(length as u64, Relaxed);
            self.silent_beats.send_if_modified(|beats| std::mem::take(beats) > 0);
            match packet {
                Packet::ToEdge { lane, records } => workers.pass_from_owner(self.sender.id, lane, records),
                Packet::ToOwner { lane, records } => workers.pass_from_edge(self.sender.id, lane, records),
                Packet::Beat { clock_ms, received } => {
                    self.their_clock_ms.store(clock_ms, Relaxed);
                    self.flow.lock().acknowledge(received);
                }
                Packet::Open { stream, expires_ms, client, join, privilege } => {
                    let (link, join, expires) = (self.sender.clone(), join.to_vec(), instant(expires_ms));
                    tokio::spawn(host.clone().admit(link, stream, expires, client, join, privilege));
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
                Packet::Question { number, expires_ms, question } => {
                    let pieces = if question == PeerQuestion::HandOver {
                        std::mem::take(&mut handover)
                    } else {
                        Vec::new()
                    };
                    let (host, link, expires) = (host.clone(), self.sender.clone(), instant(expires_ms));
                    tokio::spawn(async move {
                        let json = host.answer(question, expires, &pieces).await.unwrap_or_default();
                        link.send(&Packet::Answer { number, json: &json });
                    });
                }
                Packet::Answer { number, json } => {
                    if let Some(reply) = self.questions.lock().remove(&number) {
                        _ = reply.send(json.to_vec());
                    }
                }
                Packet::Piece { is_first: true, bytes } => handover = bytes.to_vec(),
                Packet::Piece { bytes, .. } if handover.len() < LARGEST_HANDOVER => handover.extend(bytes),
                Packet::Piece { .. } | Packet::Hello { .. } => return Err(io::ErrorKind::InvalidData.into()),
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
