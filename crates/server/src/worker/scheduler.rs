//! A worker's game tasks, and when each is next due. A panic in one ends that room alone.

use super::clients::{Clients, Input, InputKind};
use super::command::{Report, RoomCommand, RoomId};
use super::task::{Exit, GameTask, Recorder};
use brickpong_protocol::{ClientMessage, Refusal};
use slab::Slab;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

pub(super) struct Scheduler {
    /// The tasks lie side by side in memory and run in that order, so that the processor can prefetch the next one.
    tasks: Slab<GameTask>,
    /// When each task is due, under its key in `tasks`. Kept apart, so that a tick touches no room that is not due.
    deadlines: Vec<Option<Instant>>,
    by_number: HashMap<u64, Stage>,
    pub(super) recorder: Recorder,
}

enum Stage {
    /// The room waits for its lease, and these commands wait for the room.
    Opening(Vec<RoomCommand>),
    Running(usize),
}

impl Scheduler {
    pub(super) fn new(recorder: Recorder) -> Scheduler {
        Scheduler { tasks: Slab::new(), deadlines: Vec::new(), by_number: HashMap::new(), recorder }
    }

    pub(super) fn expect(&mut self, room: RoomId) {
        self.by_number.insert(room.number, Stage::Opening(Vec::new()));
    }

    pub(super) fn start(&mut self, task: GameTask, now: Instant, clients: &mut Clients) {
        let room = task.id;
        let key = self.tasks.insert(task);
        self.deadlines.resize(self.deadlines.len().max(key + 1), None);
        let stage = self.by_number.insert(room.number, Stage::Running(key));
        self.run(key, now, clients, |task, _, _| task.exit_if_mode_removed());
        if let Some(Stage::Opening(held)) = stage {
            held.into_iter().for_each(|command| self.deliver(room, command, now, clients));
        }
    }

    pub(super) fn abandon(&mut self, room: RoomId, refusal: Option<Refusal>) {
        self.recorder.report(Report::Gone(room));
        if let (Some(Stage::Opening(held)), Some(refusal)) = (self.by_number.remove(&room.number), refusal) {
            held.into_iter().for_each(|command| command.refuse(refusal.clone()));
        }
    }

    pub(super) fn deliver(
        &mut self,
        room: RoomId,
        command: RoomCommand,
        now: Instant,
        clients: &mut Clients,
    ) {
        match self.by_number.get_mut(&room.number) {
            Some(Stage::Opening(held)) => held.push(command),
            Some(&mut Stage::Running(key)) => self.run(key, now, clients, |task, clients, recorder| {
                task.read(command, key, now, clients, recorder)
            }),
            None => {}
        }
    }

    pub(super) fn apply(&mut self, inputs: &mut Vec<Input>, now: Instant, clients: &mut Clients) {
        for Input { task, from, kind } in inputs.drain(..) {
            self.run(task, now, clients, |task, _, _| {
                match kind {
                    InputKind::Steer(input) => task.game.receive(from, ClientMessage::Input(input), now),
                    InputKind::Message(message) => task.game.receive(from, *message, now),
                    InputKind::Pong => task.game.hear(from, now),
                    InputKind::Disconnect { deliberate } => task.game.disconnect(from, deliberate, now),
                }
                None
            });
        }
    }

    pub(super) fn tick(&mut self, now: Instant, clients: &mut Clients) {
        for key in 0..self.deadlines.len() {
            if self.deadlines[key].is_some_and(|deadline| deadline <= now) {
                self.run(key, now, clients, |task, clients, _| {
                    task.handle_timeout(now, clients);
                    None
                });
            }
        }
    }

    pub(super) fn moderate(&mut self, now: Instant, clients: &mut Clients) {
        for key in 0..self.deadlines.len() {
            self.run(key, now, clients, |task, _, _| {
                task.game.moderate(now);
                task.exit_if_mode_removed()
            });
        }
    }

    pub(super) fn hand_on_all(&mut self, now: Instant, clients: &mut Clients) {
        for key in 0..self.deadlines.len() {
            self.run(key, now, clients, |task, clients, recorder| {
                task.read(RoomCommand::HandOn, key, now, clients, recorder)
            });
        }
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        self.deadlines.iter().flatten().min().copied()
    }

    /// Does nothing if the task has ended.
    fn run(
        &mut self,
        key: usize,
        now: Instant,
        clients: &mut Clients,
        step: impl FnOnce(&mut GameTask, &mut Clients, &Recorder) -> Option<Exit>,
    ) {
        let Some(task) = self.tasks.get_mut(key) else { return };
        let exit = catch_unwind(AssertUnwindSafe(|| {
            let exit =
                step(task, clients, &self.recorder).or(task.drain_outputs(now, clients, &mut self.recorder));
            self.deadlines[key] = task.game.deadline();
            exit
        }));
        if let Some(exit) = exit.unwrap_or(Some(Exit::Panicked)) {
            let task = self.tasks.remove(key);
            self.deadlines[key] = None;
            self.by_number.remove(&task.id.number);
            task.end(exit, clients, &mut self.recorder);
        }
    }
}
