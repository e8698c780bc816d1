//! `brickpong report`, and what it shares with `brickpong load`: judging a run, and writing its reports.

use anyhow::{Context, anyhow, bail};
use brickpong_load::{Recording, Report, Summary, Threshold, Verdict};
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const THRESHOLD_MISSED: u8 = 99;
const INTERRUPTED: u8 = 130;
/// The report of a run of about five days.
const MAX_REPORT_MIB: u64 = 256;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What `brickpong load --json` wrote, one for each shard
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    results: Results,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Results")]
pub(crate) struct Results {
    /// A limit such as 'gap_p99<50ms' or 'visitors.errors==0'; may be repeated
    #[arg(long = "threshold", value_name = "LIMIT", value_delimiter = ',')]
    pub(crate) thresholds: Vec<Threshold>,
    /// Write the report as JSON; - is the standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write the report as one page with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Show each figure beside that of an earlier --json report, and mark what changed by more than the noise
    #[arg(long, value_name = "OLD.json")]
    compare: Option<PathBuf>,
    /// Exit with 99 if a figure is marked as worse
    #[arg(long, requires = "compare")]
    fail_on_worse: bool,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let is_input = |output: &&PathBuf| {
        let real = fs::canonicalize(output).ok();
        real.is_some() && args.files.iter().any(|file| fs::canonicalize(file).ok() == real)
    };
    if let Some(output) = args.results.files().find(is_input) {
        bail!("{} is one of the reports to merge, so it cannot be written", output.display());
    }
    let earlier = args.results.prepare()?;
    let open = |path: &Path| {
        let recording = read(path).and_then(|json| Ok(Recording::from_json(&json)?));
        recording.with_context(|| format!("cannot read {}", path.display()))
    };
    let mut whole = open(&args.files[0])?;
    for path in &args.files[1..] {
        whole.merge(open(path)?).map_err(|cause| anyhow!("cannot merge {}: {cause}", path.display()))?;
    }
    whole.add_thresholds(&args.results.thresholds).map_err(anyhow::Error::msg)?;
    args.results.deliver(Report::of_all(whole), earlier)
}

impl Results {
    /// Finds a bad path before the work and not after it. Gives the report to compare with, if there is one.
    pub(crate) fn prepare(&self) -> anyhow::Result<Option<Summary>> {
        if self.json.is_some() && self.json == self.html {
            bail!("--json and --html name the same file");
        }
        for path in self.files().filter(|path| !is_stdout(path)) {
            check_writable(path).with_context(|| format!("cannot write {}", path.display()))?;
        }
        let open = |path: &Path| {
            let summary = read(path).and_then(|json| Ok(Summary::from_json(&json)?));
            summary.with_context(|| format!("cannot compare with {}", path.display()))
        };
        self.compare.as_deref().map(open).transpose()
    }

    /// Writes the report in each form, and gives the exit code of its verdict.
    pub(crate) fn deliver(&self, mut report: Report, earlier: Option<Summary>) -> anyhow::Result<ExitCode> {
        if let Some(earlier) = &earlier {
            report.compare_with(earlier, self.fail_on_worse);
        }
        // One report that cannot be written does not cost the others.
        let json = self.json.as_ref().map(|path| write(path, &report.to_json()));
        let html = self.html.as_ref().map(|path| write(path, &report.to_html()));
        if self.files().any(|path| is_stdout(path)) {
            write!(io::stderr(), "\n{}", report.to_text()).ok();
        } else {
            write!(io::stdout(), "\n{}", report.to_text()).ok();
        }
        json.into_iter().chain(html).collect::<anyhow::Result<()>>()?;
        Ok(match report.verdict {
            Verdict::Passed => ExitCode::SUCCESS,
            Verdict::Missed => THRESHOLD_MISSED.into(),
            Verdict::Interrupted => INTERRUPTED.into(),
            Verdict::Failed => ExitCode::FAILURE,
        })
    }

    fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.json.iter().chain(&self.html)
    }
}

fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

/// Leaves an older report as it is.
fn check_writable(path: &Path) -> io::Result<()> {
    match OpenOptions::new().write(true).create_new(true).open(path) {
        Ok(_) => fs::remove_file(path),
        Err(_) => OpenOptions::new().append(true).open(path).map(drop),
    }
}

fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut json = Vec::new();
    if File::open(path)?.take(MAX_REPORT_MIB << 20).read_to_end(&mut json)? as u64 == MAX_REPORT_MIB << 20 {
        bail!("it must be smaller than {MAX_REPORT_MIB} MiB");
    }
    Ok(json)
}

fn write(path: &Path, report: &str) -> anyhow::Result<()> {
    let written =
        if is_stdout(path) { io::stdout().write_all(report.as_bytes()) } else { fs::write(path, report) };
    written.with_context(|| format!("cannot write {}", path.display()))
}
