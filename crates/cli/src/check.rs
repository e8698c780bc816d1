//! `brickpong check`: validates mode files.

use anyhow::Context;
use brickpong_sim::{Mode, ModeFaults};
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Mode files, TOML or JSON
    #[arg(value_name = "FILE", required_unless_present = "schema")]
    files: Vec<PathBuf>,
    /// Print each mode as JSON, with every default filled in
    #[arg(long)]
    print: bool,
    /// Print the JSON Schema of a mode file, for an editor
    #[arg(long, exclusive = true)]
    schema: bool,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut out = std::io::stdout().lock();
    if args.schema {
        writeln!(out, "{:#}", Mode::json_schema())?;
    }
    let mut code = ExitCode::SUCCESS;
    for path in &args.files {
        match read_mode(path) {
            Ok(mode) if args.print => {
                writeln!(out, "{:#}", serde_json::from_str::<serde_json::Value>(mode.contents())?)?;
            }
            Ok(mode) => writeln!(out, "{}: `{}` is a valid mode", path.display(), mode.name())?,
            Err(error) => {
                let heading = if error.is::<ModeFaults>() { "" } else { "error: " };
                eprintln!("{heading}{error:#}");
                code = ExitCode::FAILURE;
            }
        }
    }
    Ok(code)
}

pub(crate) fn read_mode(path: &Path) -> anyhow::Result<Mode> {
    let mut source = Vec::new();
    File::open(path)
        .and_then(|file| file.take(Mode::MOST_BYTES as u64 + 1).read_to_end(&mut source))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Mode::parse(&source, &path.display().to_string())?)
}
