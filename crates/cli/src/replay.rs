//! `brickpong replay`.

use anyhow::Context;
use brickpong_driver::replay::verify_replay;
use brickpong_protocol::clean_name;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  curl -o match.replay http://127.0.0.1:8080/api/matches/ID/replay
  brickpong replay match.replay")]
pub(crate) struct Args {
    /// A file from /api/matches/{id}/replay, or from a league
    file: PathBuf,
}

pub(crate) fn run(Args { file }: Args) -> anyhow::Result<ExitCode> {
    let bytes = std::fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
    let result = verify_replay(&bytes).with_context(|| file.display().to_string())?;
    let mut text = format!(
        "Verified: the recorded inputs give the recorded match. {}\n",
        result.outcome.reason.replace(char::is_control, " ")
    );
    for (name, score) in result.names.iter().zip(result.outcome.scores) {
        // Cleaned again, because a file may hold anything and a terminal obeys control characters.
        text.extend(name.as_deref().and_then(clean_name).map(|name| format!("{score:>8}  {name}\n")));
    }
    // The exit code is the verdict, so nobody need be reading.
    _ = std::io::stdout().write_all(text.as_bytes());
    Ok(ExitCode::SUCCESS)
}
