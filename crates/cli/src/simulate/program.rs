//! A program that plays one match, a line at a time on its standard input and output.

use anyhow::{Context, anyhow, bail, ensure};
use brickpong_protocol::{ClientMessage, Input, ServerMessage};
use std::process::Stdio;
use std::time::Duration;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::time::timeout;

/// An `input` is under a hundred.
const LONGEST_ANSWER: u64 = 4096;
/// How much of a bad answer an error quotes, in characters.
const QUOTED: usize = 80;
/// From the end of its input until it is killed.
const TIME_TO_EXIT: Duration = Duration::from_secs(1);

/// Dropping it kills the program, with whatever that has started. Its standard error is ours.
pub(super) struct Program {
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

    pub(super) async fn send(&mut self, message: &ServerMessage) -> anyhow::Result<()> {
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
    pub(super) async fn answer(&mut self) -> anyhow::Result<Option<Input>> {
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
