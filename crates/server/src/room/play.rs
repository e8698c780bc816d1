//! One match in a room: the world, the inputs that wait for it, and the record of what it was told.

use super::inputs::{HeldInput, HeldInputs};
use crate::limits::JOURNAL_BYTES;
use crate::replay::{Cause, Journal};
use brickpong_protocol::{Batch, Event, GameOver, SEATS, Seat, Steering, Strength, Tick, Update};
use brickpong_sim::{Command, Setup, World};
use serde::{Deserialize, Serialize};

/// Who plays a seat. Checkpoints store this by variant number.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Role {
    Bot(Strength),
    Person { number: u32, minder: Option<Strength> },
}

impl Role {
    fn bot(self) -> Option<Strength> {
        match self {
            Role::Bot(strength) => Some(strength),
            Role::Person { .. } => None,
        }
    }
}

pub(super) type Cast = [Option<(Role, String)>; SEATS];

pub(crate) struct Play {
    world: World,
    /// Since the last batch.
    updates: Vec<Update>,
    inputs: HeldInputs,
    /// What each paddle was last told, so that a repeat costs the journal nothing.
    steering: [Option<Steering>; SEATS],
    pub(super) setup: Setup,
    pub(super) cast: Cast,
    pub(super) journal: Journal,
}

pub(crate) struct FinishedPlay {
    pub(crate) setup: Setup,
    pub(crate) journal: Journal,
    pub(crate) hash: u64,
    pub(crate) bots: [bool; SEATS],
    pub(crate) result: GameOver,
}

impl Play {
    pub(super) fn new(setup: Setup) -> Play {
        let (world, journal) = (World::new(setup.clone()), Journal::new(setup.start));
        Play::resume(setup, world, Cast::default(), Some(journal))
    }

    /// With no journal that leads to this world, the replay will begin here.
    pub(super) fn resume(setup: Setup, world: World, cast: Cast, journal: Option<Journal>) -> Play {
        let journal = journal.unwrap_or_else(|| journal_from(&setup, &world, &cast));
        let (updates, inputs, steering) = Default::default();
        Play { world, updates, inputs, steering, setup, cast, journal }
    }

    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    #[cfg(test)]
    pub(crate) fn unsent_updates(&self) -> &[Update] {
        &self.updates
    }

    pub(crate) fn journal(&self) -> &Journal {
        &self.journal
    }

    pub(super) fn steer(&mut self, seat: Seat, seq: u32, steering: Steering, tick: Option<Tick>) {
        let now = self.world.tick();
        let due = tick.unwrap_or(now).min(now + self.setup.physics_hz.into());
        self.inputs.push(HeldInput { seat, seq, steering, due });
    }

    pub(super) fn forget_inputs(&mut self, seat: Seat) {
        self.inputs.forget(seat);
    }

    pub(super) fn step(&mut self) {
        if self.inputs.is_empty() {
            return self.world.step(&mut self.updates);
        }
        let tick = self.world.tick() + 1;
        let due = self.inputs.take_due(tick);
        for &HeldInput { seat, steering, .. } in due.iter().flatten() {
            if self.steering[seat.index()].replace(steering) != Some(steering) {
                self.command(Command::Steer { seat, steering });
            }
        }
        self.world.step(&mut self.updates);
        let acks = due.iter().flatten().map(|input| Event::Ack { seat: input.seat, seq: input.seq });
        self.updates.extend(acks.map(|event| Update { tick, event }));
    }

    /// Has this seat played as wished from now on.
    pub(super) fn cast(&mut self, seat: Seat, wish: Option<(Role, &str)>) {
        let current = self.cast[seat.index()].as_ref().map(|(role, _)| *role);
        if current == wish.map(|(role, _)| role) {
            return;
        }
        self.steering[seat.index()] = None;
        let stays = matches!((current, wish), (Some(Role::Person { number: old, .. }), Some((Role::Person { number: new, .. }, _))) if old == new);
        if !stays && current.is_some() {
            self.inputs.forget(seat);
            self.cast[seat.index()] = None;
            self.command(Command::Leave { seat });
        }
        let Some((role, name)) = wish else { return };
        self.cast[seat.index()] = Some((role, name.to_owned()));
        if !stays {
            self.journal.record(self.world.tick(), &Cause::Name { seat, name, bot: role.bot() });
            self.command(Command::Join { seat, bot: role.bot() });
        }
        if let Role::Person { minder, .. } = role
            && (stays || minder.is_some())
        {
            self.command(Command::Mind { seat, bot: minder });
        }
    }

    /// Ends the match, because no person is left to play it.
    pub(super) fn abandon(&mut self) {
        for seat in Seat::ALL {
            self.cast(seat, None);
        }
        self.step();
    }

    /// Fills `batch` with what has happened since the last one. The two swap buffers, so nothing is allocated.
    pub(crate) fn take_batch(&mut self, keyframe: bool, batch: &mut Batch) {
        batch.updates.clear();
        std::mem::swap(&mut batch.updates, &mut self.updates);
        batch.tick = self.world.tick();
        batch.snapshot = keyframe.then(|| self.world.snapshot());
        batch.grid = keyframe.then(|| self.world.grid().clone());
    }

    /// Whether the next batch must be a keyframe for everyone.
    pub(crate) fn has_new_level(&self) -> bool {
        self.updates.iter().any(|update| matches!(update.event, Event::Level { .. }))
    }

    pub(super) fn finish(self, id: String) -> FinishedPlay {
        let outcome = self.world.outcome().expect("only a match that is over is finished");
        FinishedPlay {
            setup: self.setup,
            journal: self.journal,
            hash: self.world.hash(),
            bots: self.cast.each_ref().map(|seat| matches!(seat, Some((Role::Bot(_), _)))),
            result: GameOver::builder()
                .id(id)
                .names(self.cast.map(|seat| seat.map(|(_, name)| name)))
                .outcome(outcome)
                .build(),
        }
    }

    fn command(&mut self, command: Command) {
        self.journal.record(self.world.tick(), &Cause::Command(command));
        self.world.apply(command, &mut self.updates);
        if self.journal.bytes().len() > JOURNAL_BYTES {
            self.journal = journal_from(&self.setup, &self.world, &self.cast);
        }
    }
}

fn journal_from(setup: &Setup, world: &World, cast: &Cast) -> Journal {
    let mut journal = Journal::new(setup.start);
    journal.record(world.tick(), &Cause::State(&world.save()));
    for (seat, occupant) in Seat::ALL.into_iter().zip(cast) {
        if let Some((role, name)) = occupant {
            journal.record(world.tick(), &Cause::Name { seat, name, bot: role.bot() });
        }
    }
    journal
}
