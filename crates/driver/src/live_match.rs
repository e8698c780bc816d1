//! One match: the world, the inputs that wait for it, and the record of what it was told.

use super::inputs::{HeldInput, HeldInputs};
use super::journal::{Entry, Journal};
use super::stays::{Controller, SeatTotals, Stay, Stays};
use brickpong_protocol::{
    Batch, Event, GameOver, Input, OPTIONS, PlayerId, Refusal, SEATS, Seat, Steering, Update,
};
use brickpong_sim::{Command, Setup, World};

/// A match's journal. Past this its replay starts again from the state of that moment.
pub const JOURNAL_BYTES: usize = 2 << 20;

/// To drive one, [`assign`](Match::assign) its seats. Then [`step`](Match::step) on each physics tick,
/// [`take_batch`](Match::take_batch) on each broadcast tick, and [`hold_input`](Match::hold_input) whenever one comes.
/// Once the world is over, [`finish`](Match::finish) it.
pub struct Match {
    world: World,
    /// Since the last batch.
    updates: Vec<Update>,
    inputs: HeldInputs,
    /// What each paddle was last told, so that a repeat costs the journal nothing.
    steering: [Option<Steering>; SEATS],
    /// How many batches come before the next keyframe for everyone.
    until_keyframe: u32,
    setup: Setup,
    stays: Stays,
    journal: Journal,
}

/// A finished match, with all that is needed to store it and to play it again.
pub struct RecordedMatch {
    pub setup: Setup,
    pub journal: Journal,
    pub hash: u64,
    pub bots: [bool; SEATS],
    pub result: GameOver,
}

impl Match {
    pub fn new(setup: Setup) -> Match {
        let (world, journal) = (World::new(setup.clone()), Journal::new(setup.start));
        Match::resume(setup, world, Stays::default(), Some(journal))
    }

    /// See [`World::on_board`]. Its journal begins with that world, since the setup alone does not give it.
    pub fn on_board(setup: Setup, board_seed: u64) -> Match {
        Match::resume(setup.clone(), World::on_board(setup, board_seed), Stays::default(), None)
    }

    /// With no journal that leads to this world, the replay will begin here.
    pub fn resume(setup: Setup, world: World, stays: Stays, journal: Option<Journal>) -> Match {
        let journal = journal.unwrap_or_else(|| journal_from(&setup, &world, &stays));
        let (updates, inputs, steering) = Default::default();
        Match { world, updates, inputs, steering, until_keyframe: 0, setup, stays, journal }
    }

    /// Whether each seat that is taken has one stay, and no other has any.
    pub fn is_consistent(&self) -> bool {
        let stays = |seat| self.stays.all_current().filter(|stay| stay.seat == seat).count();
        Seat::ALL.into_iter().all(|seat| stays(seat) == usize::from(self.world.stats(seat).is_some()))
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    pub fn stays(&self) -> &Stays {
        &self.stays
    }

    /// What has happened since the last batch.
    pub fn updates(&self) -> &[Update] {
        &self.updates
    }

    /// The input applies on the tick that it names, and is then acknowledged.
    pub fn hold_input(&mut self, seat: Seat, input: Input) -> Result<(), Refusal> {
        self.inputs.hold(seat, input, &self.world)
    }

    pub fn forget_inputs(&mut self, seat: Seat) {
        self.steering[seat.index()] = None;
        self.inputs.forget(seat);
    }

    pub fn step(&mut self) {
        if self.inputs.is_empty() {
            return self.world.step(&mut self.updates);
        }
        let tick = self.world.tick() + 1;
        let due = self.inputs.take_due(tick);
        for &HeldInput { seat, steering, action, .. } in due.iter().flatten() {
            self.steer(seat, steering, action);
        }
        self.world.step(&mut self.updates);
        self.updates.extend(due.iter().flatten().map(|input| input.ack(tick)));
    }

    /// Applies an input before the next step, with no ack.
    pub fn steer(&mut self, seat: Seat, steering: Option<Steering>, action: bool) {
        if let Some(steering) = steering
            && self.steering[seat.index()].replace(steering) != Some(steering)
        {
            self.command(Command::Steer { seat, steering });
        }
        if action && self.world.can_act(seat) {
            self.command(Command::Act { seat });
        }
    }

    /// In a run: answers the seat's offer, if it has one.
    pub fn choose(&mut self, seat: Seat, option: u8) {
        if self.world.offer(seat).is_some() && usize::from(option) < OPTIONS {
            self.command(Command::Choose { seat, option });
        }
    }

    /// Gives each person's stays the name that `replacement` has for them, if any. The journal keeps the old ones.
    pub fn replace_names(&mut self, replacement: impl Fn(Option<PlayerId>, &str) -> Option<String>) {
        for stay in &mut self.stays.0 {
            if let Controller::Person { player, .. } = stay.controller
                && let Some(name) = replacement(player, &stay.name)
            {
                stay.name = name;
            }
        }
    }

    /// Puts this controller in the seat, under this name, or empties the seat. A person who comes to a seat that is
    /// out takes no part in the match.
    pub fn assign(&mut self, seat: Seat, next: Option<(Controller, &str)>) {
        let current = self.stays.current(seat).map(|stay| stay.controller);
        match (current, next) {
            (Some(current), Some((next, name))) if current.is_same_occupant(next) => {
                self.continue_stay(seat, next, name)
            }
            _ => {
                self.end_stay(seat);
                if let Some((controller, name)) = next
                    && (controller.bot().is_some() || !self.world.is_out(seat))
                {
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
        // Whoever plays from the start has earned all of their score, though the mode may begin above zero.
        let grant = if from == 0 { 0 } else { self.totals(seat).score };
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
            self.command(Command::Mind { seat, bot: controller.minder() });
            // An input holds until the next one, so a key that is still down needs no second press.
            if let Some(steering) = self.steering[seat.index()].filter(|_| controller.minder().is_none()) {
                self.command(Command::Steer { seat, steering });
            }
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
    pub fn abandon(&mut self) {
        for seat in Seat::ALL {
            self.end_stay(seat);
        }
        self.step();
    }

    /// Ends the match, with a win for whoever is still in it.
    pub fn forfeit(&mut self) {
        self.command(Command::Forfeit);
    }

    /// Fills `batch` with what has happened since the last one. The two swap buffers, so nothing is allocated.
    ///
    /// Returns whether everyone is due a keyframe: at the start, at a new level, and after `keyframe_every` batches.
    /// The batch then is one, as it is if `someone_needs_one`.
    pub fn take_batch(&mut self, keyframe_every: u32, someone_needs_one: bool, batch: &mut Batch) -> bool {
        let has_new_level = || self.updates.iter().any(|update| matches!(update.event, Event::Level { .. }));
        let is_due = self.until_keyframe == 0 || has_new_level();
        self.until_keyframe = if is_due { keyframe_every } else { self.until_keyframe } - 1;
        batch.updates.clear();
        std::mem::swap(&mut batch.updates, &mut self.updates);
        batch.tick = self.world.tick();
        batch.set_keyframe((is_due || someone_needs_one).then_some(&self.world));
        is_due
    }

    /// Gives the last batch, which is a keyframe, and the match with its `game_over`. The world must be over.
    pub fn finish(mut self, id: String) -> (Batch, RecordedMatch) {
        let mut last = Batch::default();
        self.take_batch(1, true, &mut last);
        let outcome = self.world.outcome().expect("only a match that is over is finished");
        let (mut names, mut bots) = ([const { None }; SEATS], [false; SEATS]);
        for stay in self.stays.0.iter_mut().filter(|stay| stay.left.is_none()) {
            stay.count_to(outcome.ticks);
            names[stay.seat.index()] = Some(stay.name.clone());
            bots[stay.seat.index()] = stay.controller.bot().is_some();
        }
        let participant = |stay: &Stay| stay.participant(stay.left.unwrap_or_else(|| self.totals(stay.seat)));
        let participants = self.stays.0.iter().map(participant).collect();
        let recorded = RecordedMatch {
            result: GameOver { id, names, participants, outcome, unsaved: false },
            hash: self.world.hash(),
            setup: self.setup,
            journal: self.journal,
            bots,
        };
        (last, recorded)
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
