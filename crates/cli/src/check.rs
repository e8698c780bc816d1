//! `brickpong check`: validates mode files.

use crate::mode_file;
use brickpong_sim::{Mode, ModeFault, ModeReview, Playtest};
use std::io::{Write, stderr};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Mode files, TOML or JSON, or the names of built-in modes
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
        match check(path) {
            Some(mode) if args.print => {
                writeln!(out, "{:#}", serde_json::from_str::<serde_json::Value>(mode.contents())?)?;
            }
            Some(mode) => writeln!(out, "{}: `{}` is a valid mode", path.display(), mode.name())?,
            None => code = ExitCode::FAILURE,
        }
    }
    Ok(code)
}

/// Prints the faults and the warnings, and gives the mode if it has no faults.
fn check(path: &Path) -> Option<Arc<Mode>> {
    let built_in = path.to_str().and_then(Mode::built_in_source).filter(|_| !path.is_file());
    let source = built_in.map_or_else(|| mode_file::read_bytes(path), |text| Ok(text.into()));
    let source = source.inspect_err(|error| _ = writeln!(stderr(), "error: {error:#}")).ok()?;
    let ModeReview { mode, mut warnings, .. } = ModeReview::of(&source, &path.display().to_string());
    let mode = mode.inspect_err(|faults| _ = writeln!(stderr(), "{faults}")).ok().map(Arc::new);
    warnings.extend(mode.as_ref().and_then(|mode| Playtest::short(mode).warning()));
    warnings.iter().for_each(|warning| print_warning(path, warning));
    mode
}

fn print_warning(path: &Path, warning: &ModeFault) {
    let key = if warning.key.is_empty() { String::new() } else { format!("{}: ", warning.key) };
    _ = writeln!(stderr(), "{}:{}: warning: {key}{}", path.display(), warning.line, warning.message());
}
