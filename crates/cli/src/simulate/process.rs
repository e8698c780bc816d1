//! A program's process, which is asked for a line at a time and is not trusted to give one.

use anyhow::{Context, anyhow, bail};
use brickpong_protocol::{ClientMessage, OPTIONS};
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::Duration;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout, timeout_at};

/// A server's default, at which it also sends one keyframe a second.
pub(super) const BROADCAST_HZ: u16 = 30;
/// An `input` is under a hundred.
const LONGEST_ANSWER: usize = 4096;
/// How much of a bad answer an error quotes, in characters.
const QUOTED: usize = 80;
/// How much of the end of its standard error is kept, in bytes.
const KEPT_ERRORS: usize = 2000;
/// From the end of its input until it is killed.
const TIME_TO_EXIT: Duration = Duration::from_secs(1);

/// How programs are treated.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    /// How long one may take over one batch.
    pub patience: Duration,
    /// For a run of many people's programs. None may fall further than `patience` behind a live match, and its
    /// standard error is kept and not shown.
    pub is_strict: bool,
}

/// Dropping it kills the program, with whatever that has started.
pub(super) struct Process {
    group: Group,
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    errors: Option<JoinHandle<Vec<u8>>>,
    terms: Terms,
    /// How long it may take over the next batch.
    allowance: Duration,
}

impl Process {
    /// Call it within a runtime.
    pub(super) fn start(command: &str, terms: Terms) -> anyhow::Result<Process> {
        let group = Group::new().context("cannot start a shell")?;
        let mut shell = Command::new("sh");
        shell.args(["-c", command]).process_group(group.0.id() as i32).kill_on_drop(true);
        // Python would otherwise hold its answers back until it had 8 KB of them.
        shell.env("PYTHONUNBUFFERED", "1").stdin(Stdio::piped()).stdout(Stdio::piped());
        shell.stderr(if terms.is_strict { Stdio::piped() } else { Stdio::inherit() });
        let mut child = shell.spawn().context("cannot start a shell")?;
        Ok(Process {
            input: child.stdin.take().expect("it is piped"),
            output: BufReader::new(child.stdout.take().expect("it is piped")),
            errors: child.stderr.take().map(|errors| tokio::spawn(end_of(errors))),
            allowance: terms.patience,
            group,
            child,
            terms,
        })
    }

    /// Sends lines that end with a batch. Gives the answer: an `input`, a `choose`, or `None` for `{}`.
    pub(super) async fn ask(&mut self, lines: &[u8]) -> anyhow::Result<Option<ClientMessage>> {
        let (asked, mut line) = (Instant::now(), Vec::new());
        let deadline = asked + self.allowance.min(Duration::from_hours(24));
        // If it has gone, what it wrote first may say more than that.
        let Ok(sent) = timeout_at(deadline, self.input.write_all(lines)).await else {
            return Err(self.lateness("did not read its input", ""));
        };
        let mut output = (&mut self.output).take(LONGEST_ANSWER as u64);
        let Ok(length) = timeout_at(deadline, output.read_until(b'\n', &mut line)).await else {
            return Err(
                self.lateness("did not answer a batch", "; it must write one line for each, and flush it")
            );
        };
        let answer = match length? {
            0 => return Err(self.death("closed its output").await),
            LONGEST_ANSWER if !line.ends_with(b"\n") => {
                bail!("answered with a line of over {LONGEST_ANSWER} bytes")
            }
            _ => parse(&line)?,
        };
        if sent.is_err() {
            return Err(self.death("closed its input").await);
        }
        if self.output.buffer().len() > LONGEST_ANSWER {
            bail!("wrote far more lines than it was sent batches");
        }
        if self.terms.is_strict {
            let earned = Duration::from_secs(1) / u32::from(BROADCAST_HZ);
            let left = self.allowance.saturating_sub(asked.elapsed()).saturating_add(earned);
            self.allowance = left.min(self.terms.patience);
        }
        Ok(answer)
    }

    /// Sends the last lines, which it need not stay for, and gives it a moment to exit.
    pub(super) async fn finish(self, lines: &[u8]) {
        let Process { group: _group, mut child, mut input, output: _output, .. } = self;
        let ending = async {
            _ = input.write_all(lines).await;
            drop(input);
            child.wait().await
        };
        _ = timeout(TIME_TO_EXIT, ending).await;
    }

    /// Gives the end of its standard error, if that was kept.
    pub(super) async fn kill(self) -> String {
        drop(self.group);
        let Some(errors) = self.errors else { return String::new() };
        let kept = timeout(TIME_TO_EXIT, errors).await.ok().and_then(Result::ok).unwrap_or_default();
        String::from_utf8_lossy(&kept).trim_end().to_owned()
    }

    fn lateness(&mut self, what: &str, advice: &str) -> anyhow::Error {
        let patience = self.terms.patience;
        // Something that it started may be holding its pipes open.
        if let Ok(Some(status)) = self.child.try_wait() {
            anyhow!("exited before the match was over ({status})")
        } else if self.allowance < patience {
            anyhow!("fell {patience:?} behind a live match, which sends {BROADCAST_HZ} batches a second")
        } else {
            anyhow!("{what} within {patience:?}{advice}")
        }
    }

    async fn death(&mut self, sign: &str) -> anyhow::Error {
        match timeout(TIME_TO_EXIT, self.child.wait()).await {
            Ok(Ok(status)) => anyhow!("exited before the match was over ({status})"),
            _ => anyhow!("{sign} before the match was over"),
        }
    }
}

/// A process group. Its leader is a shell that kills the whole group once its input ends, so nothing outlives us even
/// if we are killed.
struct Group(std::process::Child);

impl Group {
    fn new() -> std::io::Result<Group> {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", "trap '' HUP INT TERM TSTP TTIN TTOU; read -r line; kill -s KILL 0"]);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        shell.process_group(0).spawn().map(Group)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // A program may have stopped the leader. Until that is waited for, no other group can have its id.
        let kill = format!("kill -s KILL -- -{}", self.0.id());
        _ = std::process::Command::new("sh").args(["-c", &kill]).stderr(Stdio::null()).status();
        _ = self.0.wait();
    }
}

async fn end_of(mut errors: ChildStderr) -> Vec<u8> {
    let mut kept = Vec::with_capacity(64 << 10);
    while errors.read_buf(&mut kept).await.is_ok_and(|length| length > 0) {
        kept.drain(..kept.len().saturating_sub(KEPT_ERRORS));
        // A flood must not use up the time of the other programs.
        tokio::task::yield_now().await;
    }
    kept
}

fn parse(line: &[u8]) -> anyhow::Result<Option<ClientMessage>> {
    let quoted = || String::from_iter(String::from_utf8_lossy(line).trim_end().chars().take(QUOTED));
    let neither = || format!("answered {:?}, which is neither an `input` nor `{{}}`", quoted());
    let fields: serde_json::Map<_, _> = serde_json::from_slice(line).ok().with_context(neither)?;
    if fields.is_empty() {
        return Ok(None);
    }
    let answer = serde_json::from_value(fields.into()).with_context(neither)?;
    match &answer {
        ClientMessage::Input(input) => _ = input.steering_if_any().with_context(neither)?,
        &ClientMessage::Choose { option } if usize::from(option) < OPTIONS => {}
        _ => bail!(neither()),
    }
    Ok(Some(answer))
}
