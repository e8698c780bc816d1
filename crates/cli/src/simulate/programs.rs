//! The programs in one match, and the messages that a server would send them.

use super::lineup::Who;
use super::program::Program;
use anyhow::Context;
use brickpong_driver::Match;
use brickpong_protocol::{
    Batch, GameOver, Occupant, PersonId, Phase, RoomCode, RoomState, ServerMessage, Welcome,
};
use brickpong_sim::{Mode, Seat};
use std::time::Duration;
use tokio::runtime::{Builder, Runtime};

/// A server's default, at which it also sends one keyframe a second.
pub(super) const BROADCAST_HZ: u16 = 30;

pub(super) struct Programs<'a> {
    programs: Vec<(Seat, &'a Who, Program)>,
    runtime: Runtime,
}

impl<'a> Programs<'a> {
    /// Starts the table's programs and welcomes them. `None` if it has none.
    pub(super) fn start(
        table: &[(Seat, &'a Who)],
        mode: &Mode,
        physics_hz: u16,
        patience: Duration,
    ) -> anyhow::Result<Option<Programs<'a>>> {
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
        Ok(Some(Programs { programs, runtime }))
    }

    /// Sends a batch, and waits for each program's answer. The answers go to the match, if it is still running.
    pub(super) fn ask(&mut self, batch: &Batch, mut running: Option<&mut Match>) -> anyhow::Result<()> {
        let batch = ServerMessage::Batch(Box::new(batch.clone()));
        self.runtime.block_on(async {
            for (seat, who, program) in &mut self.programs {
                program.send(&batch).await.with_context(|| blame(*seat, who))?;
            }
            for (seat, who, program) in &mut self.programs {
                let answer = program.answer().await.with_context(|| blame(*seat, who))?;
                if let Some((input, running)) = answer.zip(running.as_deref_mut()) {
                    running.hold_input(*seat, input).expect("the answer has been checked");
                }
            }
            Ok(())
        })
    }

    pub(super) fn finish(mut self, last: &Batch, result: &GameOver) -> anyhow::Result<()> {
        self.ask(last, None)?;
        let result = ServerMessage::GameOver(Box::new(result.clone()));
        for (.., program) in self.programs {
            self.runtime.block_on(program.finish(&result));
        }
        Ok(())
    }
}

fn blame(seat: Seat, who: &Who) -> String {
    format!("seat {seat} ({who})")
}

fn at<'a>(table: &[(Seat, &'a Who)], seat: Seat) -> Option<&'a Who> {
    table.iter().find(|(each, _)| *each == seat).map(|(_, who)| *who)
}

pub(super) fn name(who: &Who) -> String {
    if matches!(who, Who::Program(_)) { "program".to_owned() } else { who.to_string() }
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
