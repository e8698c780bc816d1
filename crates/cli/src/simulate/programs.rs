//! The programs in one match. Each is sent what a server would send, a line at a time on its standard input.

use super::lineup::Who;
use anyhow::{Context, anyhow, bail, ensure};
use brickpong_driver::Match;
use brickpong_protocol::{
    Batch, ClientMessage, GameOver, Input, Occupant, PersonId, Phase, RoomCode, RoomState, ServerMessage,
    Welcome,
};
use brickpong_sim::{Mode, Seat};
use std::process::Stdio;
use std::time::Duration;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::runtime::{Builder, Runtime};
use tokio::time::timeout;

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

/// An `input` is under a hundred.
const LONGEST_ANSWER: u64 = 4096;
/// How much of a bad answer an error quotes, in characters.
const QUOTED: usize = 80;
/// From the end of its input until it is killed.
const TIME_TO_EXIT: Duration = Duration::from_secs(1);

/// Dropping it kills the program, with whatever that has started. Its standard error is ours.
struct Program {
    child: Child,
    input: Option<ChildStdin>,
    output: BufReader<ChildStdout>,
    patience: Duration,
}

impl Program {
    /// `patience` is how long it may take over one line.
    pub(super) fn start(command: &str, patience: Duration) -> anyhow::Result<Program> {
        let mut shell = Command::new("sh");
        shell.args(["-c", command]).stdin(Stdio::piped()).stdout(Stdio::piped()).process_group(0);
        let mut child = shell.spawn().context("could not be started")?;
        let output = BufReader::new(child.stdout.take().expect("it is piped"));
        Ok(Program { input: child.stdin.take(), child, output, patience })
    }

    async fn send(&mut self, message: &ServerMessage) -> anyhow::Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        let input = self.input.as_mut().expect("it is open until the program is finished");
        match timeout(self.patience, input.write_all(&line)).await {
            Ok(Ok(())) => Ok(()),
            Ok(Err(_)) => Err(self.death("closed its input").await),
            Err(_) => bail!("did not read its input within {:?}", self.patience),
        }
    }

    /// Its answer to a batch: an input, or `None` for `{}`.
    async fn answer(&mut self) -> anyhow::Result<Option<Input>> {
        let (mut line, mut output) = (Vec::new(), (&mut self.output).take(LONGEST_ANSWER));
        let Ok(length) = timeout(self.patience, output.read_until(b'\n', &mut line)).await else {
            bail!(
                "did not answer a batch within {:?}; it must write one line for each, and flush it",
                self.patience
            );
        };
        match length? as u64 {
            0 => Err(self.death("closed its output").await),
            LONGEST_ANSWER if !line.ends_with(b"\n") => {
                bail!("answered with a line of over {LONGEST_ANSWER} bytes")
            }
            _ => parse(&line).with_context(|| {
                let quoted: String = String::from_utf8_lossy(&line).trim_end().chars().take(QUOTED).collect();
                format!("answered {quoted:?}, which is neither an `input` nor `{{}}`")
            }),
        }
    }

    /// Sends the last message, which it need not stay for, and gives it a moment to exit.
    pub(super) async fn finish(mut self, last: &ServerMessage) {
        _ = self.send(last).await;
        self.input = None;
        _ = timeout(TIME_TO_EXIT, self.child.wait()).await;
    }

    async fn death(&mut self, sign: &str) -> anyhow::Error {
        match timeout(TIME_TO_EXIT, self.child.wait()).await {
            Ok(Ok(status)) => anyhow!("exited before the match was over ({status})"),
            _ => anyhow!("{sign} before the match was over"),
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // It has an id until it has been waited for, and that is its process group's too.
        if let Some(group) = self.child.id() {
            let kill = format!("kill -s KILL -- -{group}");
            _ = std::process::Command::new("sh").args(["-c", &kill]).stderr(Stdio::null()).status();
        }
    }
}

fn parse(line: &[u8]) -> anyhow::Result<Option<Input>> {
    let fields: serde_json::Map<_, _> = serde_json::from_slice(line)?;
    if fields.is_empty() {
        return Ok(None);
    }
    let ClientMessage::Input(input) = serde_json::from_value(fields.into())? else {
        bail!("its type is another")
    };
    let refusal = input.steering_if_any().err().map(|refusal| refusal.message);
    ensure!(refusal.is_none(), refusal.unwrap_or_default());
    Ok(Some(input))
}
