//! One room's whole life, with no IO and no clock.

use super::broadcaster::{Broadcaster, Traffic, Transport};
use super::ticker::{Pacer, StallWatch, Ticker, Timing};
use crate::room::{Action, ConnectionId, Credential, Finished, ModeQuery, PlayerForm, Room, SeatRequest};
use brickpong_contest::adapting::Form;
use brickpong_protocol::api::RoomListing;
use brickpong_protocol::{ClientMessage, PersonId, Phase, PlayerId, Refusal, ServerMessage, Tick};
use brickpong_sim::Mode;
use brickpong_store::Checkpoint;
use std::mem::take;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// When a server's rooms tick and send keyframes.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    /// All tickers lie on a grid that starts here, so that many rooms share one wake-up.
    pub(crate) epoch: Instant,
    pub(crate) broadcast_hz: u16,
    pub(crate) keyframe_every: u32,
}

/// A room with its physics ticker, its broadcast ticker and its checkpoints.
///
/// To drive it, repeat these steps:
///
/// 1. Call [`poll_output`] until it gives `None`, and act on each output before asking for the next. Frames go
///    out through the [`Transport`], here and in step 3.
/// 2. Stop if [`is_closed`]. Otherwise wait for mail, or until [`deadline`].
/// 3. Hand the mail to [`reserve`], [`connect`], [`receive`], [`hear`] or [`disconnect`]. At the deadline, call
///    [`handle_timeout`].
///
/// The room's own timers do not count time in which the process did not run: its clock stands still then.
///
/// To move the room elsewhere, call [`save`] and do step 1 once more. Always end with [`dismiss_all`].
///
/// [`poll_output`]: GameLoop::poll_output
/// [`is_closed`]: GameLoop::is_closed
/// [`deadline`]: GameLoop::deadline
/// [`reserve`]: GameLoop::reserve
/// [`connect`]: GameLoop::connect
/// [`receive`]: GameLoop::receive
/// [`hear`]: GameLoop::hear
/// [`disconnect`]: GameLoop::disconnect
/// [`handle_timeout`]: GameLoop::handle_timeout
/// [`save`]: GameLoop::save
/// [`dismiss_all`]: GameLoop::dismiss_all
pub(crate) struct GameLoop {
    room: Room,
    broadcaster: Broadcaster,
    checkpointer: Checkpointer,
    /// Set while a match is running. No other room ticks.
    pacer: Option<Pacer>,
    ticker_origin: Instant,
    broadcast_hz: u16,
    timing: Timing,
    stall_watch: StallWatch,
    room_changed: bool,
    checkpoint_due: bool,
}

pub(crate) enum Output {
    /// Given before any client hears that the match is over, and before any checkpoint says so. For a contest's
    /// match, call [`GameLoop::result_stored`] once the database has it and the checkpoint that follows.
    Finished(Box<Finished>),
    /// The room's new setup, to be stored with the next checkpoint.
    Setup(Vec<u8>),
    /// The room's seats or phase may have changed.
    Listing(RoomListing),
    Checkpoint(Box<Progress>),
    /// Look this mode up, and answer with [`GameLoop::receive_mode`].
    FindMode(ModeQuery),
    /// Store this form, or if the stored one is newer answer with [`GameLoop::receive_form`].
    SyncForm(PlayerForm),
}

/// The state to store, and the figures gathered since the last one.
pub(crate) struct Progress {
    pub(crate) checkpoint: Checkpoint,
    pub(crate) timing: Timing,
    pub(crate) traffic: Traffic,
}

impl GameLoop {
    /// `number` spreads rooms over the broadcast period.
    pub(crate) fn new(room: Room, schedule: Schedule, number: u64, now: Instant) -> GameLoop {
        GameLoop {
            room,
            broadcaster: Broadcaster::new(schedule.keyframe_every),
            checkpointer: Checkpointer::new(now),
            pacer: None,
            ticker_origin: Ticker::origin(schedule.epoch, number, schedule.broadcast_hz),
            broadcast_hz: schedule.broadcast_hz,
            timing: Timing::default(),
            stall_watch: StallWatch::new(schedule.epoch, now),
            room_changed: false,
            checkpoint_due: false,
        }
    }

    pub(crate) fn room(&self) -> &Room {
        &self.room
    }

    pub(crate) fn reserve(&mut self, request: SeatRequest, now: Instant) -> Result<(), Refusal> {
        let now = self.room_time(now);
        self.room.reserve(request, now)?;
        self.room_changed = true;
        Ok(())
    }

    /// The id may be used again once the connection has been disconnected or closed.
    pub(crate) fn connect(
        &mut self,
        connection: ConnectionId,
        credential: Credential,
        now: Instant,
    ) -> Result<(), Refusal> {
        let now = self.room_time(now);
        self.room.connect(connection, credential, now)?;
        self.broadcaster.add(connection);
        self.room_changed = true;
        Ok(())
    }

    pub(crate) fn receive(&mut self, from: ConnectionId, message: ClientMessage, now: Instant) {
        let now = self.room_time(now);
        if let (ClientMessage::Input(input), Some(play)) = (&message, self.room.running_match()) {
            let traffic = &mut self.broadcaster.traffic;
            traffic.inputs += 1;
            traffic.late_inputs += u64::from(input.tick.is_some_and(|tick| tick <= play.world().tick()));
        }
        self.room.receive(from, message, now);
    }

    /// The connection has answered a ping, or has shown in some other way that it both reads and writes.
    pub(crate) fn hear(&mut self, from: ConnectionId, now: Instant) {
        let now = self.room_time(now);
        self.room.hear(from, now);
    }

    pub(crate) fn receive_mode(
        &mut self,
        query: &ModeQuery,
        found: Result<Arc<Mode>, Refusal>,
        now: Instant,
    ) {
        let now = self.room_time(now);
        self.room.receive_mode(query, found, now);
    }

    pub(crate) fn receive_form(&mut self, player: PlayerId, form: Form, now: Instant) {
        let now = self.room_time(now);
        self.room.receive_form(player, form, now);
    }

    pub(crate) fn result_stored(&mut self, now: Instant) {
        let now = self.room_time(now);
        self.room.result_stored(now);
    }

    /// `deliberate` if the client closed the connection in good order.
    pub(crate) fn disconnect(&mut self, connection: ConnectionId, deliberate: bool, now: Instant) {
        let now = self.room_time(now);
        self.broadcaster.remove(connection);
        self.room.disconnect(connection, deliberate, now);
    }

    /// Acts on the bans and name locks.
    pub(crate) fn moderate(&mut self, now: Instant) {
        let now = self.room_time(now);
        self.room.moderate(now);
    }

    /// For an operator. Gives the person's name, unless they have left.
    pub(crate) fn kick(&mut self, id: PersonId, refusal: &Refusal, now: Instant) -> Option<String> {
        let now = self.room_time(now);
        self.room.kick_for_operator(id, refusal, now)
    }

    pub(crate) fn will_broadcast(&self, now: Instant) -> bool {
        self.pacer.as_ref().is_some_and(|pacer| pacer.next_broadcast() <= now)
    }

    /// Plays the ticks that are due. Returns whether it also sent a batch.
    pub(crate) fn handle_timeout(&mut self, now: Instant, out: &mut impl Transport) -> bool {
        let room_time = self.room_time(now);
        if self.room.deadline().is_some_and(|deadline| deadline <= room_time) {
            self.room.handle_timeout(room_time);
        }
        let Some(pacer) = self.pacer.as_mut().filter(|pacer| pacer.next() <= now) else { return false };
        let due = pacer.take_due(now, &mut self.timing);
        for _ in 0..due.steps {
            self.room.step(room_time);
        }
        if due.silence_check {
            self.room.check_for_silence(room_time);
        }
        let has_broadcast = due.broadcast && self.broadcast(out);
        self.checkpoint_due |= has_broadcast && self.checkpointer.is_due(now);
        has_broadcast
    }

    /// Brings the clients up to the newest tick, and asks for a checkpoint of that tick.
    pub(crate) fn save(&mut self, now: Instant, out: &mut impl Transport) {
        self.broadcast(out);
        let now = self.room_time(now);
        self.room.announce_held(now);
        self.checkpoint_due = true;
    }

    pub(crate) fn dismiss_all(&mut self, reason: &Refusal, out: &mut impl Transport) {
        self.broadcaster.dismiss_all(reason, out);
    }

    pub(crate) fn poll_output(&mut self, now: Instant, out: &mut impl Transport) -> Option<Output> {
        while let Some(action) = self.room.next_action() {
            match action {
                Action::Send(to, message) => self.broadcaster.send(&message, |id| id == to, out),
                Action::Multicast(to, message) => self.broadcaster.send(&message, |id| to.contains(&id), out),
                Action::Announce(message) => {
                    self.room_changed |= matches!(message, ServerMessage::Room(_));
                    self.broadcaster.announce(&message, out);
                }
                Action::LastBatch(batch) => self.broadcaster.send_last(batch, out),
                Action::Dismiss(id, reason) => {
                    // A resignation is stored even if nothing that clients see has changed.
                    self.room_changed = true;
                    self.broadcaster.dismiss(id, reason, out);
                }
                Action::Probe(id) => out.probe(id, now),
                Action::Finished(finished) => {
                    self.room_changed = true;
                    return Some(Output::Finished(finished));
                }
                Action::FindMode(query) => return Some(Output::FindMode(query)),
                Action::SyncForm(form) => return Some(Output::SyncForm(form)),
                Action::SetupChanged => return Some(Output::Setup(self.room.setup().save())),
            }
        }
        if take(&mut self.room_changed) {
            self.start_or_stop_ticking(now);
            self.checkpoint_due = true;
            return Some(Output::Listing(self.room.listing()));
        }
        take(&mut self.checkpoint_due).then(|| {
            let checkpoint = self.checkpointer.checkpoint(&self.room, now);
            let (timing, traffic) = (take(&mut self.timing), take(&mut self.broadcaster.traffic));
            Output::Checkpoint(Box::new(Progress { checkpoint, timing, traffic }))
        })
    }

    /// When [`GameLoop::handle_timeout`] next has something to do.
    pub(crate) fn deadline(&self) -> Option<Instant> {
        let timer = self.room.deadline().map(|at| (at + self.room.lag()).min(self.stall_watch.next()));
        [self.pacer.as_ref().map(Pacer::next), timer].into_iter().flatten().min()
    }

    /// Whether the room has been deserted for long enough to end.
    pub(crate) fn is_closed(&self, now: Instant) -> bool {
        self.room.closes_at().is_some_and(|at| at + self.room.lag() <= now)
    }

    /// The time on the room's clock. Stalls are watched for only while the room has a timer that they could run down.
    fn room_time(&mut self, now: Instant) -> Instant {
        if let Some(stall) = self.stall_watch.take_stall(now)
            && self.room.deadline().is_some()
        {
            self.room.fall_behind(stall, now);
        }
        now - self.room.lag()
    }

    fn broadcast(&mut self, out: &mut impl Transport) -> bool {
        self.room.running_match().map(|running| self.broadcaster.broadcast(running, out)).is_some()
    }

    fn start_or_stop_ticking(&mut self, now: Instant) {
        if self.room.phase() != Phase::Playing {
            self.pacer = None;
        } else if self.pacer.is_none() {
            self.pacer =
                Some(Pacer::new(self.ticker_origin, self.room.setup().physics_hz, self.broadcast_hz, now));
        }
    }
}

/// The store writes about once a second, so a crash loses less than 3 s of play.
const INTERVAL: Duration = Duration::from_millis(1500);

/// Knows when the next checkpoint is due, and how much of the journal the store has already.
pub(super) struct Checkpointer {
    due: Instant,
    /// The origin of the journal that the store has, and how many of its bytes.
    stored: Option<(Tick, usize)>,
}

impl Checkpointer {
    pub(super) fn new(now: Instant) -> Checkpointer {
        Checkpointer { due: now, stored: None }
    }

    pub(super) fn is_due(&self, now: Instant) -> bool {
        now >= self.due
    }

    pub(super) fn checkpoint(&mut self, room: &Room, now: Instant) -> Checkpoint {
        self.due = now + INTERVAL;
        let journal = room.current_match().map(|play| (play.journal().origin(), play.journal().bytes()));
        let stored =
            std::mem::replace(&mut self.stored, journal.map(|(origin, bytes)| (origin, bytes.len())));
        let (origin, bytes) = journal.unwrap_or_default();
        let offset = stored
            .filter(|&(same, length)| same == origin && length <= bytes.len())
            .map_or(0, |(_, length)| length);
        Checkpoint {
            state: room.save(now - room.lag()),
            journal_offset: offset as u32,
            journal: bytes[offset..].to_vec(),
            listing: room.is_listed().then(|| room.listing()),
        }
    }
}
