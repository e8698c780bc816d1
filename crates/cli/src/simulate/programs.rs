//! The programs in one match. Each is sent what a server would send, a line at a time on its standard input.

use super::lineup::{Player, Who};
use super::process::{BROADCAST_HZ, Process, Terms};
use brickpong_driver::Match;
use brickpong_protocol::{
    Batch, ClientMessage, GameOver, Occupant, PersonId, Phase, RoomCode, RoomState, ServerMessage, Welcome,
};
use brickpong_sim::{Mode, Seat};
use futures_util::future::join_all;
use std::mem::take;
use tokio::runtime::{Builder, Runtime};

/// Why a seat's program cannot go on.
pub(crate) struct Fault {
    pub seat: Seat,
    pub cause: String,
    /// The end of its standard error, on strict terms.
    pub errors: String,
}

pub(super) struct Programs {
    programs: Vec<Program>,
    runtime: Runtime,
}

struct Program {
    seat: Seat,
    process: Process,
    /// Goes out with the first batch.
    greeting: Vec<u8>,
}

impl Programs {
    /// `None` if the table has no program.
    pub(super) fn start(
        table: &[Player],
        mode: &Mode,
        physics_hz: u16,
        terms: Terms,
    ) -> anyhow::Result<Option<Programs>> {
        if !table.iter().any(|player| player.who.is_program()) {
            return Ok(None);
        }
        let (runtime, mut programs) = (Builder::new_current_thread().enable_all().build()?, Vec::new());
        for &Player { seat, who, .. } in table {
            let Who::Program(command) = who else { continue };
            let process = runtime.block_on(async { Process::start(command, terms) })?;
            let greeting = lines(&[welcome(seat, mode, physics_hz), room_state(table, mode)]);
            programs.push(Program { seat, process, greeting });
        }
        Ok(Some(Programs { programs, runtime }))
    }

    /// Sends a batch to all at once, and gives the match their answers. Those that fail are killed.
    pub(super) fn ask(&mut self, batch: &Batch, running: &mut Match) -> Vec<Fault> {
        let batch = &lines(&[ServerMessage::Batch(Box::new(batch.clone()))]);
        let answers = self.programs.iter_mut().map(|program| async move {
            let mut lines = take(&mut program.greeting);
            lines.extend(batch);
            program.process.ask(&lines).await
        });
        let (answers, mut faults) = (self.runtime.block_on(join_all(answers)), Vec::new());
        for (program, answer) in take(&mut self.programs).into_iter().zip(answers) {
            let seat = program.seat;
            match answer {
                Ok(answer) => {
                    match answer {
                        Some(ClientMessage::Input(input)) => {
                            running.hold_input(seat, input).expect("the answer has been checked")
                        }
                        Some(ClientMessage::Choose { option }) => running.choose(seat, option),
                        _ => {}
                    }
                    self.programs.push(program);
                }
                Err(cause) => {
                    let errors = self.runtime.block_on(program.process.kill());
                    faults.push(Fault { seat, cause: format!("{cause:#}"), errors });
                }
            }
        }
        faults
    }

    /// The match is over, so no answer matters any more.
    pub(super) fn finish(self, last: Batch, result: &GameOver) {
        let ending = &lines(&[
            ServerMessage::Batch(Box::new(last)),
            ServerMessage::GameOver(Box::new(result.clone())),
        ]);
        let endings = self.programs.into_iter().map(|program| async move {
            program.process.finish(&[program.greeting.as_slice(), ending.as_slice()].concat()).await
        });
        self.runtime.block_on(join_all(endings));
    }
}

fn lines(messages: &[ServerMessage]) -> Vec<u8> {
    let mut lines = Vec::new();
    for message in messages {
        serde_json::to_writer(&mut lines, message).expect("a message is plain data");
        lines.push(b'\n');
    }
    lines
}

pub(super) fn person_id(seat: Seat) -> PersonId {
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

fn room_state(table: &[Player], mode: &Mode) -> ServerMessage {
    let occupant = |seat| {
        let Player { who, name, .. } = table.iter().find(|player| player.seat == seat)?;
        Some(Occupant {
            name: name.clone(),
            bot: who.bot(),
            program: who.is_program(),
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
        bot_level: None,
    }))
}
