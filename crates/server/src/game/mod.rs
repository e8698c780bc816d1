//! The game task: it owns one room, gives it the time and its mail, and carries out what it asks.

mod broadcaster;
mod keeper;
mod launch;
mod link;
mod mailbox;
mod pace;
#[cfg(test)]
mod simulation;
mod ticker;

pub(crate) use launch::{Birth, Opened, spawn};
pub(crate) use link::{Link, Outgoing};
pub(crate) use mailbox::{Joining, Mail, Mailbox, Member};
pub(crate) use pace::Timing;

use crate::Shared;
use crate::manager::RoomId;
use crate::room::{Action, FinishedPlay, PeerId, Room};
use brickpong_protocol::{Phase, ServerMessage};
use brickpong_store::Lease;
use pace::Pace;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;
use std::time::{Duration, Instant};
use ticker::Ticker;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::sleep_until;

/// How long a room with nothing to wait for sleeps.
const IDLE: Duration = Duration::from_hours(1);

struct Game {
    shared: Arc<Shared>,
    id: RoomId,
    lease: Lease,
    room: Room,
    broadcaster: broadcaster::Broadcaster,
    keeper: keeper::Keeper,
    /// Set while a match is running. No other room ticks.
    pace: Option<Pace>,
    timing: Timing,
    /// The room's own, kept here because it changes far less often than the task wakes.
    deadline: Option<Instant>,
    peers: u64,
    /// Joins that quick play sent here, answered since the last report.
    kept_promises: u8,
}

enum Exit {
    Deserted,
    Saved,
    Disowned,
}

impl Game {
    async fn run(&mut self, mailbox: &mut UnboundedReceiver<Mail>) -> Exit {
        let mut alarm = std::pin::pin!(sleep_until((Instant::now() + IDLE).into()));
        let (shared, mut now) = (self.shared.clone(), Instant::now());
        loop {
            let in_hand = self.room.finished_match().map(|id| shared.archive.take_in_hand(id));
            if let Some(finished) = self.carry_out(now) {
                // No checkpoint may tell of the results before the match itself is in the store's hands.
                Box::pin(shared.archive.file(self.lease, self.room.setup().public, finished)).await;
                now = Instant::now();
                self.publish(now);
            }
            drop(in_hand);
            if self.room.is_closed(now) {
                return Exit::Deserted;
            }
            let wake = [self.pace.as_ref().map(Pace::next), self.deadline].into_iter().flatten().min();
            let wake = wake.unwrap_or_else(|| now + IDLE).into();
            if wake != alarm.deadline() {
                alarm.as_mut().reset(wake);
            }
            let mail = tokio::select! {
                biased;
                () = &mut alarm => None,
                mail = mailbox.recv() => Some(mail.unwrap_or(Mail::Disown)),
            };
            now = Instant::now();
            match mail.map(|mail| self.read(mail, now)) {
                Some(Break(exit)) => return exit,
                Some(Continue(())) => {}
                None => self.tick(now),
            }
        }
    }

    fn tick(&mut self, now: Instant) {
        if self.deadline.is_some_and(|deadline| deadline <= now) {
            self.room.settle(now);
            self.deadline = self.room.deadline();
        }
        let Some(pace) = self.pace.as_mut().filter(|pace| pace.next() <= now) else { return };
        let due = pace.take_due(now, &mut self.timing);
        for _ in 0..due.steps {
            self.room.step(now);
        }
        if due.broadcast
            && let Some(play) = self.room.running_play()
        {
            self.broadcaster.broadcast(play);
            self.timing.worst_duration = self.timing.worst_duration.max(now.elapsed());
            if self.keeper.is_due(now) {
                self.publish(now);
            }
        }
    }

    fn read(&mut self, mail: Mail, now: Instant) -> ControlFlow<Exit> {
        match mail {
            Mail::Message(peer, message) => self.room.receive(peer, *message, now),
            Mail::Join(joining, mailbox) => self.join(*joining, mailbox, now),
            Mail::Disconnect { peer, deliberate } => {
                self.broadcaster.remove(peer);
                self.room.disconnect(peer, deliberate, now);
            }
            Mail::Save => return Break(Exit::Saved),
            Mail::Disown => return Break(Exit::Disowned),
        }
        Continue(())
    }

    fn join(
        &mut self,
        Joining { arrival, link, is_promised, reply }: Joining,
        mailbox: Mailbox,
        now: Instant,
    ) {
        self.kept_promises += u8::from(is_promised);
        if is_promised && self.room.phase() == Phase::Results {
            return;
        }
        self.peers += 1;
        let peer = PeerId(self.peers);
        match self.room.join(peer, arrival, now) {
            Ok(()) => {
                self.broadcaster.add(peer, link);
                _ = reply.send(Ok(Member::new(mailbox, peer)));
            }
            // With no reply, quick play looks again.
            Err(_) if is_promised => {}
            Err(refusal) => _ = reply.send(Err(refusal)),
        }
    }

    /// Delivers the room's actions, and gives back the match if one has finished.
    fn carry_out(&mut self, now: Instant) -> Option<Box<FinishedPlay>> {
        let (mut changed, mut finished) = (self.kept_promises > 0, None);
        for action in self.room.take_actions() {
            changed |= matches!(action, Action::Announce(ServerMessage::Room(_)));
            finished = self.broadcaster.deliver(action).or(finished);
        }
        if changed {
            self.deadline = self.room.deadline();
            self.keep_pace(now);
            self.shared.rooms.report(self.id, self.room.listing(), std::mem::take(&mut self.kept_promises));
            if finished.is_none() {
                self.publish(now);
            }
        }
        finished
    }

    fn keep_pace(&mut self, now: Instant) {
        match (self.room.phase(), &self.pace) {
            (Phase::Playing, Some(_)) => {}
            (Phase::Playing, None) => {
                let broadcast_hz = self.shared.settings.broadcast_hz;
                let origin = Ticker::origin(self.shared.epoch, self.id.number, broadcast_hz);
                self.pace = Some(Pace::new(origin, self.room.setup().physics_hz, broadcast_hz, now));
            }
            _ => self.pace = None,
        }
    }

    /// Hands the room's state to the store, and its figures to the metrics.
    fn publish(&mut self, now: Instant) {
        self.shared.store.checkpoint(self.lease, self.keeper.checkpoint(&self.room, now));
        let traffic = std::mem::take(&mut self.broadcaster.traffic);
        self.shared.metrics.count_traffic(traffic.bytes, traffic.skipped_batches);
        if self.timing.wakings > 0 {
            let timing = std::mem::take(&mut self.timing);
            self.shared.gate.note_lateness(timing.total_lateness, timing.wakings, now);
            self.shared.metrics.observe(&timing);
        }
    }
}
