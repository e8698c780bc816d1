//! One match in a room: the world, the inputs that wait for it, and the record of what it was told.

use super::inputs::{HeldInput, HeldInputs};
use super::journal::{Entry, Journal};
use super::stays::{Controller, SeatTotals, Stay, Stays};
use crate::limits::JOURNAL_BYTES;
use brickpong_protocol::contest::ContestKind;
use brickpong_protocol::{Batch, Event, GameOver, Input, PersonId, Refusal, SEATS, Seat, Steering, Update};
use brickpong_sim::{Command, Setup, World};

pub(crate) struct Match {
    world: World,
    /// Since the last batch.
    updates: Vec<Update>,
    inputs: HeldInputs,
    /// What each paddle was last told, so that a repeat costs the journal nothing.
    steering: [Option<Steering>; SEATS],
    pub(super) setup: Setup,
    pub(super) stays: Stays,
    pub(super) journal: Journal,
    pub(super) source: Option<u16>,
}

/// A finished match, with all that is needed to store it and to play it again.
pub(crate) struct RecordedMatch {
    pub(crate) setup: Setup,
    pub(crate) journal: Journal,
    pub(crate) hash: u64,
    /// Whether its room is listed.
    pub(crate) public: bool,
    pub(crate) contest: Option<ContestKind>,
    /// A short hash of its first person's address, by which the history is shared out.
    pub(crate) source: Option<u16>,
    pub(crate) bots: [bool; SEATS],
    pub(crate) result: GameOver,
    /// Who each of the result's participants was in the room. `None` for a bot.
    pub(crate) people: Vec<Option<PersonId>>,
}

impl Match {
    pub(super) fn new(setup: Setup, source: Option<u16>) -> Match {
        let (world, journal) = (World::new(setup.clone()), Journal::new(setup.start));
        Match { source, ..Match::resume(setup, world, Stays::default(), Some(journal)) }
    }

    /// With no journal that leads to this world, the replay will begin here.
    pub(super) fn resume(setup: Setup, world: World, stays: Stays, journal: Option<Journal>) -> Match {
        let journal = journal.unwrap_or_else(|| journal_from(&setup, &world, &stays));
        let (updates, inputs, steering) = Default::default();
        Match { world, updates, inputs, steering, setup, stays, journal, source: None }
    }

    /// Whether each seat that is taken has one stay, and no other has any.
    pub(super) fn is_consistent(&self) -> bool {
        let stays = |seat| self.stays.all_current().filter(|stay| stay.seat == seat).count();
        Seat::ALL.into_iter().all(|seat| stays(seat) == usize::from(self.world.stats(seat).is_some()))
    }

    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    pub(crate) fn journal(&self) -> &Journal {
        &self.journal
    }

    pub(super) fn hold_input(&mut self, seat: Seat, input: Input) -> Result<(), Refusal> {
        self.inputs.hold(seat, input, &self.world)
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
        for &HeldInput { seat, steering, action, .. } in due.iter().flatten() {
            if let Some(steering) = steering
                && self.steering[seat.index()].replace(steering) != Some(steering)
            {
                self.command(Command::Steer { seat, steering });
            }
            if action && self.world.can_act(seat) {
                self.command(Command::Act { seat });
            }
        }
        self.world.step(&mut self.updates);
        self.updates.extend(due.iter().flatten().map(|input| input.ack(tick)));
    }

    /// Puts this controller in the seat, under this name, or empties the seat.
    pub(super) fn assign(&mut self, seat: Seat, next: Option<(Controller, &str)>) {
        let current = self.stays.current(seat).map(|stay| stay.controller);
        match (current, next) {
            (Some(current), Some((next, name))) if current.is_same_occupant(next) => {
                self.continue_stay(seat, next, name)
            }
            _ => {
                self.end_stay(seat);
                if let Some((controller, name)) = next {
                    self.begin_stay(seat, controller, name);
                }
            }
        }
    }

    fn begin_stay(&mut self, seat: Seat, controller: Controller, name: &str) {
        let (from, bot) = (self.elapsed(), controller.bot());
        self.steering[seat.index()] = None;
        let stay = Stay {
            seat,
            controller,
            name: name.to_owned(),
            from,
            grant: 0,
            minded: 0,
            counted_to: from,
            left: None,
        };
        self.stays.begin(stay);
        self.journal.record(self.world.tick(), &Entry::Name { seat, name, bot });
        self.command(Command::Join { seat, bot });
        let grant = self.totals(seat).score;
        self.stays.current(seat).expect("it has just begun").grant = grant;
        if let Some(minder) = controller.minder() {
            self.command(Command::Mind { seat, bot: Some(minder) });
        }
    }

    fn continue_stay(&mut self, seat: Seat, controller: Controller, name: &str) {
        let elapsed = self.elapsed();
        let Some(stay) = self.stays.current(seat) else { return };
        if stay.name != name {
            name.clone_into(&mut stay.name);
            self.journal.record(self.world.tick(), &Entry::Name { seat, name, bot: controller.bot() });
        }
        if stay.controller != controller {
            stay.count_to(elapsed);
            stay.controller = controller;
            self.steering[seat.index()] = None;
            self.command(Command::Mind { seat, bot: controller.minder() });
        }
        self.bound_journal();
    }

    fn end_stay(&mut self, seat: Seat) {
        let (elapsed, totals) = (self.elapsed(), self.totals(seat));
        let Some(stay) = self.stays.current(seat) else { return };
        stay.count_to(elapsed);
        stay.left = Some(totals);
        self.inputs.forget(seat);
        self.command(Command::Leave { seat });
    }

    fn elapsed(&self) -> u32 {
        self.world.tick().0.saturating_sub(self.setup.start.0)
    }

    fn totals(&self, seat: Seat) -> SeatTotals {
        let score = self.world.snapshot().players[seat.index()].map_or(0, |player| player.score);
        let stats = self.world.stats(seat).unwrap_or_default();
        SeatTotals { score, saves: stats.saves, misses: stats.misses }
    }

    /// Ends the match, because no person is left to play it.
    pub(super) fn abandon(&mut self) {
        for seat in Seat::ALL {
            self.end_stay(seat);
        }
        self.step();
    }

    /// Ends the match, with a win for whoever is still in it.
    pub(super) fn forfeit(&mut self) {
        self.command(Command::Forfeit);
    }

    /// Fills `batch` with what has happened since the last one. The two swap buffers, so nothing is allocated.
    pub(crate) fn take_batch(&mut self, keyframe: bool, batch: &mut Batch) {
        batch.updates.clear();
        std::mem::swap(&mut batch.updates, &mut self.updates);
        batch.tick = self.world.tick();
        batch.set_keyframe(keyframe.then_some(&self.world));
    }

    /// Whether the next batch must be a keyframe for everyone.
    pub(crate) fn has_new_level(&self) -> bool {
        self.updates.iter().any(|update| matches!(update.event, Event::Level { .. }))
    }

    pub(super) fn finish(mut self, id: String, public: bool, contest: Option<ContestKind>) -> RecordedMatch {
        let outcome = self.world.outcome().expect("only a match that is over is finished");
        let (mut names, mut bots) = ([const { None }; SEATS], [false; SEATS]);
        for stay in self.stays.0.iter_mut().filter(|stay| stay.left.is_none()) {
            stay.count_to(outcome.ticks);
            names[stay.seat.index()] = Some(stay.name.clone());
            bots[stay.seat.index()] = stay.controller.bot().is_some();
        }
        let participant = |stay: &Stay| stay.participant(stay.left.unwrap_or_else(|| self.totals(stay.seat)));
        let participants = self.stays.0.iter().map(participant).collect();
        let person = |stay: &Stay| match stay.controller {
            Controller::Person { id, .. } => Some(id),
            Controller::Bot(_) => None,
        };
        RecordedMatch {
            people: self.stays.0.iter().map(person).collect(),
            result: GameOver { id, names, participants, outcome, unsaved: false },
            hash: self.world.hash(),
            setup: self.setup,
            journal: self.journal,
            source: self.source,
            public,
            contest,
            bots,
        }
    }

    fn command(&mut self, command: Command) {
        self.journal.record(self.world.tick(), &Entry::Command(command));
        self.world.apply(command, &mut self.updates);
        self.bound_journal();
    }

    fn bound_journal(&mut self) {
        if self.journal.bytes().len() > JOURNAL_BYTES {
            self.journal = journal_from(&self.setup, &self.world, &self.stays);
        }
    }
}

fn journal_from(setup: &Setup, world: &World, stays: &Stays) -> Journal {
    let mut journal = Journal::new(setup.start);
    journal.record(world.tick(), &Entry::State(&world.save()));
    for Stay { seat, name, controller, .. } in stays.all_current() {
        journal.record(world.tick(), &Entry::Name { seat: *seat, name, bot: controller.bot() });
    }
    journal
}
