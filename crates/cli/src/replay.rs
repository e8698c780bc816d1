//! `brickpong replay`.

use anyhow::Context;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  curl -o match.replay http://127.0.0.1:8080/api/matches/ID/replay
  brickpong replay match.replay")]
pub(crate) struct Args {
    /// A file from /api/matches/{id}/replay
    file: PathBuf,
}

pub(crate) fn run(Args { file }: Args) -> anyhow::Result<ExitCode> {
    let bytes = std::fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
    let result = brickpong_server::verify_replay(&bytes).with_context(|| file.display().to_string())?;
    println!(
        "Verified: the recorded inputs give the recorded match. {}",
        result.outcome.reason.escape_debug()
    );
    for (name, score) in result.names.iter().zip(result.outcome.scores) {
        // Escaped, because a file may hold anything and a terminal obeys control characters.
        name.iter().for_each(|name| println!("{score:>8}  {}", name.escape_debug()));
    }
    Ok(ExitCode::SUCCESS)
}
