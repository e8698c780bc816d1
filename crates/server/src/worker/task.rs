//! A game task: one room's [`GameLoop`], from its lease to its end. Its worker runs it.

use super::clients::Clients;
use super::command::{Closing, Connecting, Report, Reserving, RoomCommand, RoomId};
use crate::admission::{TickLateness, by_operator};
use crate::archive::store_result;
use crate::game::{GameLoop, Output, Progress};
use crate::metrics::GameMetrics;
use crate::room::Room;
use brickpong_protocol::{ErrorCode, Refusal};
use brickpong_store::{Lease, Store};
use std::time::{Duration, Instant};
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::task::task_tracker::TaskTrackerToken;
use tracing::{debug, error, info, warn};

pub(super) struct GameTask {
    pub(super) game: GameLoop,
    pub(super) id: RoomId,
    lease: Lease,
    /// Since the last checkpoint.
    longest_tick: Duration,
    _counted: TaskTrackerToken,
}

pub(super) enum Exit {
    Deserted,
    Closed(Box<Closing>),
    ModeRemoved,
    Saved,
    HandedOn,
    Disowned,
    Panicked,
}

impl GameTask {
    pub(super) fn new(game: GameLoop, id: RoomId, lease: Lease, counted: TaskTrackerToken) -> GameTask {
        GameTask { game, id, lease, longest_tick: Duration::ZERO, _counted: counted }
    }

    /// `now` is the start of the worker's tick, which all its rooms share.
    pub(super) fn handle_timeout(&mut self, now: Instant, clients: &mut Clients) {
        // Reading the clock costs a good part of a tick, so only those that end in a broadcast are timed.
        let began = self.game.will_broadcast(now).then(Instant::now);
        self.game.handle_timeout(now, clients);
        if let Some(began) = began {
            self.longest_tick = self.longest_tick.max(began.elapsed());
        }
    }

    /// `key` is this task's key in the scheduler, by which its clients will name it.
    pub(super) fn read(
        &mut self,
        command: RoomCommand,
        key: usize,
        now: Instant,
        clients: &mut Clients,
        recorder: &Recorder,
    ) -> Option<Exit> {
        match command {
            RoomCommand::Reserve(reserving) => self.reserve(*reserving, now, recorder),
            RoomCommand::Connect(connecting) => {
                let Connecting { credential, arrival, reply } = *connecting;
                clients.admit(arrival, key, |id| {
                    let answer = self.game.connect(id, credential, now);
                    let is_accepted = answer.is_ok();
                    _ = reply.send(answer);
                    is_accepted
                });
            }
            RoomCommand::Mode(query, found) => self.game.receive_mode(&query, found, now),
            RoomCommand::Form(player, form) => self.game.receive_form(player, form, now),
            RoomCommand::Stored => self.game.result_stored(now),
            RoomCommand::Save => {
                self.game.save(now, clients);
                return Some(Exit::Saved);
            }
            RoomCommand::HandOn => {
                self.game.save(now, clients);
                return Some(Exit::HandedOn);
            }
            RoomCommand::Disown => return Some(Exit::Disowned),
            RoomCommand::Inspect(reply) => {
                _ = reply.send(self.game.room().detail(|client| clients.ping(client, now)))
            }
            RoomCommand::Kick(kicking) => {
                _ = kicking.reply.send(self.game.kick(kicking.id, &kicking.refusal, now))
            }
            RoomCommand::Close(closing) => return Some(Exit::Closed(closing)),
        }
        None
    }

    /// If quick play chose this room and its seat has gone, there is no answer, so that quick play looks again.
    fn reserve(
        &mut self,
        Reserving { request, is_promised, reply }: Reserving,
        now: Instant,
        recorder: &Recorder,
    ) {
        if !is_promised {
            _ = reply.send(self.game.reserve(request, now).map(|()| self.id.code));
            return;
        }
        let room = self.game.room().listing();
        let is_open = room.takes_quick_play();
        let is_kept = is_open && self.game.reserve(request, now).is_ok();
        let listing = self.game.room().listing();
        recorder.report(Report::Listing { room: self.id, listing, answers_promise: true });
        if is_kept {
            _ = reply.send(Ok(self.id.code));
        }
    }

    /// Call it after anything has been done to the game loop.
    pub(super) fn drain_outputs(
        &mut self,
        now: Instant,
        clients: &mut Clients,
        recorder: &mut Recorder,
    ) -> Option<Exit> {
        let mut has_changed = false;
        while let Some(output) = self.game.poll_output(now, clients) {
            if matches!(output, Output::Listing(_)) {
                has_changed = true;
                recorder.report(Report::Roster(self.id, self.game.room().roster()));
            }
            recorder.accept(output, self.id, self.lease, &mut self.longest_tick);
        }
        let removal = if has_changed { self.exit_if_mode_removed() } else { None };
        removal.or(self.game.is_closed(now).then_some(Exit::Deserted))
    }

    /// It takes a lock, so it is asked only when the room or the operators' decisions have changed.
    pub(super) fn exit_if_mode_removed(&self) -> Option<Exit> {
        self.game.room().is_mode_removed().then_some(Exit::ModeRemoved)
    }

    pub(super) fn end(mut self, exit: Exit, clients: &mut Clients, recorder: &mut Recorder) {
        let room = self.id.code;
        let (code, cause) = match exit {
            Exit::Saved => {
                log_state(self.lease, self.game.room(), "room saved");
                (ErrorCode::Restarting, "The server is restarting. Your seat is saved.")
            }
            Exit::HandedOn => {
                log_state(self.lease, self.game.room(), "room saved");
                recorder.hand_on(self.lease);
                (ErrorCode::Restarting, "The room is moving to another server. Your seat is saved.")
            }
            Exit::Closed(closing) => {
                self.game.dismiss_all(&closing.refusal, clients);
                recorder.end_room(self.id, Some(self.lease));
                _ = closing.reply.send(());
                return;
            }
            Exit::ModeRemoved => {
                let cause = "An operator has removed the mode that this room played, so the room has closed.";
                self.game.dismiss_all(&by_operator(ErrorCode::RoomClosed, cause, ""), clients);
                return recorder.end_room(self.id, Some(self.lease));
            }
            Exit::Disowned => {
                warn!(%room, "room lost to another node");
                (ErrorCode::Restarting, "The room has moved to another server. Your seat is saved.")
            }
            Exit::Deserted => {
                debug!(%room, "room closed");
                (ErrorCode::RoomClosed, "The room has closed, because its players have left.")
            }
            Exit::Panicked => {
                error!(%room, "room crashed");
                (ErrorCode::RoomCrashed, "A fault in the server has ended this room.")
            }
        };
        self.game.dismiss_all(&Refusal::new(code, cause), clients);
        recorder.end_room(self.id, matches!(exit, Exit::Deserted | Exit::Panicked).then_some(self.lease));
    }
}

/// The two sides of a restart or a handoff log the same tick and hash.
pub(super) fn log_state(lease: Lease, room: &Room, what: &str) {
    match room.current_match().map(|current| current.world()) {
        Some(world) => {
            let hash = format_args!("{:016x}", world.hash());
            info!(room = %lease.code, epoch = lease.epoch, tick = world.tick().0, %hash, "{what}");
        }
        None => debug!(room = %lease.code, epoch = lease.epoch, "{what}"),
    }
}

/// Takes what a worker's rooms give to the store, the manager and the metrics, which all workers share.
///
/// It holds checkpoints back until the tick's frames have gone, so that a running match waits for no lock. Any other
/// write is made at once, after the checkpoints that were held.
pub(crate) struct Recorder {
    store: Store,
    reports: UnboundedSender<Report>,
    metrics: GameMetrics,
    lateness: TickLateness,
    checkpoints: Vec<(Lease, Box<Progress>, Duration)>,
}

impl Recorder {
    pub(crate) fn new(
        store: Store,
        reports: UnboundedSender<Report>,
        metrics: GameMetrics,
        lateness: TickLateness,
    ) -> Recorder {
        Recorder { store, reports, metrics, lateness, checkpoints: Vec::new() }
    }

    /// `longest_tick` is the room's longest since its last checkpoint. A checkpoint resets it.
    pub(super) fn accept(&mut self, output: Output, room: RoomId, lease: Lease, longest_tick: &mut Duration) {
        match output {
            Output::Finished(finished) => {
                let is_awaited = finished.contest.is_some();
                if store_result(self.store(), lease, *finished) && is_awaited {
                    self.report(Report::AwaitsStore(room, lease));
                }
            }
            Output::Setup(setup) => self.store().replace_setup(lease, setup),
            Output::FindMode(query) => self.report(Report::FindMode { room, query }),
            Output::SyncForm(form) => self.report(Report::SyncForm(room, form)),
            Output::Listing(listing) => {
                self.report(Report::Listing { room, listing, answers_promise: false })
            }
            Output::Checkpoint(progress) => {
                self.checkpoints.push((lease, progress, std::mem::take(longest_tick)))
            }
        }
    }

    /// `closed` is the room's lease if it has ended for good, and is to be deleted.
    fn end_room(&mut self, room: RoomId, closed: Option<Lease>) {
        let store = self.store();
        closed.into_iter().for_each(|lease| store.close_room(lease));
        self.report(Report::Gone(room));
    }

    pub(super) fn hand_on(&mut self, lease: Lease) {
        self.store().hand_on(lease);
    }

    pub(super) fn report(&self, report: Report) {
        // Nobody listens once the server has stopped.
        _ = self.reports.send(report);
    }

    pub(super) fn store_checkpoints(&mut self) {
        for (lease, progress, longest_tick) in self.checkpoints.drain(..) {
            let Progress { checkpoint, timing, traffic } = *progress;
            self.store.checkpoint(lease, checkpoint);
            self.metrics.sent_bytes.inc_by(traffic.bytes);
            self.metrics.skipped_batches.inc_by(traffic.skipped_batches);
            self.metrics.inputs.inc_by(traffic.inputs);
            self.metrics.late_inputs.inc_by(traffic.late_inputs);
            if timing.wakings > 0 {
                self.lateness.add(timing.total_lateness, timing.wakings, Instant::now());
                self.metrics.ticks.inc_by(timing.steps);
                self.metrics.tick_duration.observe(longest_tick.as_secs_f64());
                self.metrics.tick_lateness.observe(timing.worst_lateness.as_secs_f64());
            }
        }
    }

    fn store(&mut self) -> &Store {
        self.store_checkpoints();
        &self.store
    }
}
