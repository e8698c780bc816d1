//! A server's part for the programs in one match: the messages that it sends, and the inputs that it holds.

use super::lineup::Who;
use super::program::Program;
use anyhow::Context;
use brickpong_protocol::{
    Batch, GameOver, Occupant, Participant, PersonId, Phase, RoomCode, RoomState, ServerMessage, Welcome,
};
use brickpong_server::HeldInputs;
use brickpong_sim::{Command, Event, Mode, Outcome, Seat, Update, World};
use std::time::Duration;
use tokio::runtime::{Builder, Runtime};

/// A server's default, at which it also sends one keyframe a second.
const BROADCAST_HZ: u16 = 30;

/// Call [`apply_inputs`](Room::apply_inputs) before each step and [`broadcast`](Room::broadcast) after it.
pub(super) struct Room<'a> {
    table: &'a [(Seat, &'a Who)],
    programs: Vec<(Seat, &'a Who, Program)>,
    inputs: HeldInputs,
    acks: Vec<Update>,
    /// Since the last batch.
    updates: Vec<Update>,
    batches: u32,
    runtime: Runtime,
}

impl<'a> Room<'a> {
    /// Starts the table's programs and welcomes them. `None` if it has none.
    pub(super) fn open(
        table: &'a [(Seat, &'a Who)],
        mode: &Mode,
        physics_hz: u16,
        patience: Duration,
    ) -> anyhow::Result<Option<Room<'a>>> {
        if !table.iter().any(|(_, who)| matches!(who, Who::Program(_))) {
            return Ok(None);
        }
        let (runtime, mut programs) = (Builder::new_current_thread().enable_all().build()?, Vec::new());
        for &(seat, who) in table {
            let Who::Program(command) = who else { continue };
            let program = runtime.block_on(async {
                let mut program = Program::start(command, patience)?;
                program.send(&welcome(seat, mode, physics_hz)).await?;
                program.send(&room_state(table, mode)).await?;
                anyhow::Ok(program)
            });
            programs.push((seat, who, program.with_context(|| blame(seat, who))?));
        }
        let (inputs, acks, updates) = Default::default();
        Ok(Some(Room { table, programs, inputs, acks, updates, batches: 0, runtime }))
    }

    pub(super) fn apply_inputs(&mut self, world: &mut World, updates: &mut Vec<Update>) {
        let tick = world.tick() + 1;
        for input in self.inputs.take_due(tick).into_iter().flatten() {
            let seat = input.seat;
            let steer = input.steering.map(|steering| Command::Steer { seat, steering });
            for command in steer.into_iter().chain(input.action.then_some(Command::Act { seat })) {
                world.apply(command, updates);
            }
            self.acks.push(input.ack(tick));
        }
    }

    /// Takes one tick's updates. If a batch is due, sends it and waits for each program's answer.
    pub(super) fn broadcast(&mut self, world: &World, updates: &[Update]) -> anyhow::Result<()> {
        self.updates.extend(updates.iter().copied().chain(self.acks.drain(..)));
        let due = world.tick().0 * u32::from(BROADCAST_HZ) / u32::from(world.physics_hz());
        if due == self.batches && !world.is_over() {
            return Ok(());
        }
        let is_new_level = self.updates.iter().any(|update| matches!(update.event, Event::Level { .. }));
        let is_keyframe = self.batches.is_multiple_of(BROADCAST_HZ.into()) || is_new_level || world.is_over();
        self.batches += 1;
        let mut batch =
            Batch { tick: world.tick(), updates: std::mem::take(&mut self.updates), ..Batch::default() };
        batch.set_keyframe(is_keyframe.then_some(world));
        let batch = ServerMessage::Batch(Box::new(batch));
        self.runtime.block_on(async {
            for (seat, who, program) in &mut self.programs {
                program.send(&batch).await.with_context(|| blame(*seat, who))?;
            }
            for (seat, who, program) in &mut self.programs {
                if let Some(input) = program.answer().await.with_context(|| blame(*seat, who))? {
                    self.inputs.hold(*seat, input, world).expect("the answer has been checked");
                }
            }
            Ok(())
        })
    }

    pub(super) fn close(self, outcome: &Outcome, seed: u64) {
        let participant = |&(seat, who): &(Seat, &Who)| {
            let stats = outcome.stats[seat.index()].unwrap_or_default();
            Participant {
                name: name(who),
                seat,
                bot: who.bot().is_some(),
                strength: who.bot(),
                points: outcome.scores[seat.index()],
                to: outcome.ticks,
                saves: stats.saves,
                misses: stats.misses,
                player: None,
                left: false,
                grant: 0,
                from: 0,
                minded: 0,
            }
        };
        let result = ServerMessage::GameOver(Box::new(GameOver {
            unsaved: false,
            id: format!("{seed:016x}"),
            names: Seat::ALL.map(|seat| at(self.table, seat).map(name)),
            participants: self.table.iter().map(participant).collect(),
            outcome: outcome.clone(),
        }));
        for (.., program) in self.programs {
            self.runtime.block_on(program.finish(&result));
        }
    }
}

fn blame(seat: Seat, who: &Who) -> String {
    format!("seat {seat} ({who})")
}

fn at<'a>(table: &[(Seat, &'a Who)], seat: Seat) -> Option<&'a Who> {
    table.iter().find(|(each, _)| *each == seat).map(|(_, who)| *who)
}

fn name(who: &Who) -> String {
    if matches!(who, Who::Program(_)) { "program".to_owned() } else { who.to_string() }
}

fn person_id(seat: Seat) -> PersonId {
    PersonId(seat.index() as u32 + 1)
}

fn welcome(seat: Seat, mode: &Mode, physics_hz: u16) -> ServerMessage {
    ServerMessage::Welcome(Box::new(Welcome {
        room: RoomCode::from_entropy(0),
        seat: Some(seat),
        token: Some("0".repeat(32)),
        id: Some(person_id(seat)),
        physics_hz,
        broadcast_hz: BROADCAST_HZ,
        arena: mode.arena(),
        rules: mode.rules_sheet(physics_hz),
        player: None,
    }))
}

fn room_state(table: &[(Seat, &Who)], mode: &Mode) -> ServerMessage {
    let occupant = |seat| {
        let who = at(table, seat)?;
        Some(Occupant {
            name: name(who),
            bot: who.bot(),
            ready: who.bot().is_some(),
            away: false,
            wins: 0,
            id: who.bot().is_none().then(|| person_id(seat)),
            player: None,
        })
    };
    ServerMessage::Room(Box::new(RoomState {
        phase: Phase::Playing,
        public: false,
        mode: mode.name().to_owned(),
        seats: Seat::ALL.map(occupant),
        spectators: 0,
        matches: 0,
        waiting: false,
        host: None,
        ends_in_ms: None,
        host_id: None,
        locked: false,
        rotation: Default::default(),
        drop_in: false,
        awaited: Vec::new(),
        contest: None,
    }))
}
