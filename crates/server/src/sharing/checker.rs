//! Checks, edits and simulates strangers' modes, within the limits.

use super::job_queue::JobQueue;
use super::{report, simulation};
use crate::admission::{Address, TickLateness};
use crate::limits::{Limits, MODE_BYTES};
use brickpong_protocol::modes::{ModeCheck, ModeEdit, ModeSimulation};
use brickpong_protocol::{ErrorCode, Refusal};
use brickpong_sim::{Mode, ModeText, Playtest};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Simulations have a lane of their own, so that they do not hold up the checks of someone who is drawing.
pub(crate) struct ModeChecker {
    checks: JobQueue,
    simulations: JobQueue,
    lateness: TickLateness,
    max_lateness: Duration,
}

impl ModeChecker {
    pub(crate) fn new(limits: &Limits, lateness: TickLateness) -> ModeChecker {
        let queue = |activity| JobQueue::new(Duration::from_millis(limits.max_mode_work.into()), activity);
        let (checks, simulations) = (queue("checking modes"), queue("simulating modes"));
        ModeChecker { checks, simulations, lateness, max_lateness: limits.max_tick_lateness }
    }

    /// If the simulation is refused, the answer says that there was none.
    pub(crate) async fn check(
        &self,
        source: Vec<u8>,
        simulates: bool,
        by: Address,
    ) -> Result<ModeCheck, Refusal> {
        check_size(source.len())?;
        let (mut check, mode) = self.checks.run(by, move || report::check(&source)).await?;
        if let Some(mode) = mode.filter(|_| simulates).map(Arc::new)
            && let Ok(warning) = self.play(by, move || Playtest::short(&mode).warning()).await
        {
            check.warnings.extend(report::findings(warning.as_slice()));
            check.simulated = true;
        }
        Ok(check)
    }

    /// A text that does not parse comes back as it was.
    pub(crate) async fn edit(&self, edit: ModeEdit, by: Address) -> Result<ModeCheck, Refusal> {
        check_size(edit.source.len())?;
        let job = move || {
            let edited =
                ModeText::decode(edit.source.as_bytes()).and_then(|it| it.with_outline(&edit.file.into()));
            let source = edited.map_or(edit.source, |text| text.0);
            check_size(source.len())?;
            Ok(report::check(source.as_bytes()).0)
        };
        self.checks.run(by, job).await?
    }

    pub(crate) async fn simulate(
        &self,
        source: Vec<u8>,
        players: usize,
        by: Address,
    ) -> Result<ModeSimulation, Refusal> {
        let mode = Arc::new(self.parse(source, by).await?);
        self.play(by, move || simulation::summary(&mode, Playtest::long(&mode, players))).await
    }

    /// Refuses a mode that has faults, and names them.
    pub(super) async fn parse(&self, source: Vec<u8>, by: Address) -> Result<Mode, Refusal> {
        check_size(source.len())?;
        let parsed = self.checks.run(by, move || Mode::parse(&source, report::FILE_NAME)).await?;
        parsed
            .map_err(|faults| Refusal::new(ErrorCode::BadMessage, format!("The mode has faults:\n{faults}")))
    }

    async fn play<T: Send + 'static>(
        &self,
        by: Address,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        if self.lateness.mean(Instant::now()) > self.max_lateness {
            return Err(Refusal::new(ErrorCode::Overloaded, "The server is too busy to simulate a mode."));
        }
        self.simulations.run(by, job).await
    }
}

fn check_size(bytes: usize) -> Result<(), Refusal> {
    if bytes > MODE_BYTES {
        let cause = format!("A mode's text may be {} KiB at most.", MODE_BYTES >> 10);
        return Err(Refusal::new(ErrorCode::MessageTooLarge, cause));
    }
    Ok(())
}
