//! One match in a room: the world, the inputs that wait for it, and the record of what it was told.

use super::inputs::{HeldInput, HeldInputs};
use super::journal::{Entry, Journal};
use crate::limits::JOURNAL_BYTES;
use brickpong_protocol::{Batch, Event, GameOver, SEATS, Seat, Steering, Strength, Tick, Update};
use brickpong_sim::{Command, Setup, World};

/// Who plays a seat.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Controller {
    Bot(Strength),
    Person { number: u32, minder: Option<Strength> },
}

impl Controller {
    fn bot(self) -> Option<Strength> {
        match self {
            Controller::Bot(strength) => Some(strength),
            Controller::Person { .. } => None,
        }
    }
}

pub(super) type Lineup = [Option<(Controller, String)>; SEATS];

pub(crate) struct Match {
    world: World,
    /// Since the last batch.
    updates: Vec<Update>,
    inputs: HeldInputs,
    /// What each paddle was last told, so that a repeat costs the journal nothing.
    steering: [Option<Steering>; SEATS],
    pub(super) setup: Setup,
    pub(super) lineup: Lineup,
    pub(super) journal: Journal,
}

/// A finished match, with all that is needed to store it and to play it again.
pub(crate) struct RecordedMatch {
    pub(crate) setup: Setup,
    pub(crate) journal: Journal,
    pub(crate) hash: u64,
    /// Whether its room is listed.
    pub(crate) public: bool,
    pub(crate) bots: [bool; SEATS],
    pub(crate) result: GameOver,
}

impl Match {
    pub(super) fn new(setup: Setup) -> Match {
        let (world, journal) = (World::new(setup.clone()), Journal::new(setup.start));
        Match::resume(setup, world, Lineup::default(), Some(journal))
    }

    /// With no journal that leads to this world, the replay will begin here.
    pub(super) fn resume(setup: Setup, world: World, lineup: Lineup, journal: Option<Journal>) -> Match {
        let journal = journal.unwrap_or_else(|| journal_from(&setup, &world, &lineup));
        let (updates, inputs, steering) = Default::default();
        Match { world, updates, inputs, steering, setup, lineup, journal }
    }

    pub(crate) fn world(&self) -> &World {
        &self.world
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

    /// Puts this controller in the seat, under this name, or empties the seat.
    pub(super) fn assign(&mut self, seat: Seat, next: Option<(Controller, &str)>) {
        let current = self.lineup[seat.index()].as_ref().map(|(controller, _)| *controller);
        if current == next.map(|(controller, _)| controller) {
            return;
        }
        self.steering[seat.index()] = None;
        let stays = matches!((current, next), (Some(Controller::Person { number: old, .. }), Some((Controller::Person { number: new, .. }, _))) if old == new);
        if !stays && current.is_some() {
            self.inputs.forget(seat);
            self.lineup[seat.index()] = None;
            self.command(Command::Leave { seat });
        }
        let Some((controller, name)) = next else { return };
        self.lineup[seat.index()] = Some((controller, name.to_owned()));
        if !stays {
            self.journal.record(self.world.tick(), &Entry::Name { seat, name, bot: controller.bot() });
            self.command(Command::Join { seat, bot: controller.bot() });
        }
        if let Controller::Person { minder, .. } = controller
            && (stays || minder.is_some())
        {
            self.command(Command::Mind { seat, bot: minder });
        }
    }

    /// Ends the match, because no person is left to play it.
    pub(super) fn abandon(&mut self) {
        for seat in Seat::ALL {
            self.assign(seat, None);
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

    pub(super) fn finish(self, id: String, public: bool) -> RecordedMatch {
        let outcome = self.world.outcome().expect("only a match that is over is finished");
        RecordedMatch {
            setup: self.setup,
            journal: self.journal,
            hash: self.world.hash(),
            public,
            bots: self.lineup.each_ref().map(|seat| matches!(seat, Some((Controller::Bot(_), _)))),
            result: GameOver::builder()
                .id(id)
                .names(self.lineup.map(|seat| seat.map(|(_, name)| name)))
                .outcome(outcome)
                .build(),
        }
    }

    fn command(&mut self, command: Command) {
        self.journal.record(self.world.tick(), &Entry::Command(command));
        self.world.apply(command, &mut self.updates);
        if self.journal.bytes().len() > JOURNAL_BYTES {
            self.journal = journal_from(&self.setup, &self.world, &self.lineup);
        }
    }
}

fn journal_from(setup: &Setup, world: &World, lineup: &Lineup) -> Journal {
    let mut journal = Journal::new(setup.start);
    journal.record(world.tick(), &Entry::State(&world.save()));
    for (seat, occupant) in Seat::ALL.into_iter().zip(lineup) {
        if let Some((controller, name)) = occupant {
            journal.record(world.tick(), &Entry::Name { seat, name, bot: controller.bot() });
        }
    }
    journal
}
