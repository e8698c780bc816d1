//! Checks, edits and simulates strangers' modes within the limits, and gives the findings in the API's terms. Their
//! jobs run one at a time, off the game's threads and the API's.

use crate::admission::{Address, Budget, Quota, TickLateness};
use crate::limits::{Limits, MODE_BYTES};
use crate::rate_limiter::Rate;
use crate::refusals::own_fault;
use brickpong_protocol::modes::{
    Ending, Finding, FindingCell, HeatMap, MatchLengths, ModeCheck, ModeEdit, ModeSimulation, SeatWins,
};
use brickpong_protocol::{ErrorCode, Refusal};
use brickpong_sim::{LevelHeat, MapCell, Mode, ModeFault, ModeReview, ModeText, Outcome, Playtest};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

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
        let (mut check, mode) = self.checks.run(by, move || check(&source)).await?;
        if let Some(mode) = mode.filter(|_| simulates).map(Arc::new)
            && let Ok(warning) = self.play(by, move || Playtest::short(&mode).warning()).await
        {
            check.warnings.extend(findings(warning.as_slice()));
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
            Ok(check(source.as_bytes()).0)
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
        self.play(by, move || summary(&mode, Playtest::long(&mode, players))).await
    }

    /// Refuses a mode that has faults, and names them.
    pub(super) async fn parse(&self, source: Vec<u8>, by: Address) -> Result<Mode, Refusal> {
        check_size(source.len())?;
        let parsed = self.checks.run(by, move || Mode::parse(&source, FILE_NAME)).await?;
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

const WAITING: u32 = 512;
const WAITING_PER_ADDRESS: u32 = 64;
const LONGEST_WAIT: Duration = Duration::from_secs(5);
/// The unit of the budget. It is small enough that the quickest jobs are not charged many times their worth.
const UNIT: Duration = Duration::from_micros(100);

/// A job must bound its own work, since nothing stops it once it has begun.
pub(super) struct JobQueue {
    turn: Arc<Semaphore>,
    waiting: Quota,
    budget: Arc<Budget>,
}

impl JobQueue {
    /// One address gets `per_minute` of its time.
    pub(super) fn new(per_minute: Duration, activity: &str) -> JobQueue {
        let cause =
            format!("One address may have {per_minute:?} a minute of {activity}. Try again in a moment.");
        let budget = Budget::new(Rate::per_minute(units(per_minute)), cause);
        let waiting = Quota::requests("modes that wait for their turn", WAITING, WAITING_PER_ADDRESS);
        JobQueue { turn: Arc::new(Semaphore::new(1)), waiting, budget: Arc::new(budget) }
    }

    /// A job that has begun keeps its turn and is charged for, even if its caller goes.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        address: Address,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        self.budget.allow(address, Instant::now())?;
        let _waiting = self.waiting.acquire(address)?;
        let turn = timeout(LONGEST_WAIT, self.turn.clone().acquire_owned()).await.map_err(|_| {
            Refusal::new(ErrorCode::Overloaded, "Too many modes wait for their turn. Try again in a moment.")
        })?;
        // The jobs ahead may have been the same address's.
        self.budget.allow(address, Instant::now())?;
        let budget = self.budget.clone();
        let done = spawn_blocking(move || {
            let (_turn, began) = (turn, Instant::now());
            let output = job();
            budget.charge(address, units(began.elapsed()), Instant::now());
            output
        });
        done.await.map_err(|_| own_fault())
    }
}

fn units(time: Duration) -> u32 {
    (time.as_micros() / UNIT.as_micros()) as u32
}

/// Stands for the file's name: it starts each fault, and names a mode that has no `name`.
const FILE_NAME: &str = "untitled";
const MOST_FINDINGS: usize = 50;

/// The mode too, if it has no faults.
pub(super) fn check(source: &[u8]) -> (ModeCheck, Option<Mode>) {
    let (review, text) = (ModeReview::of(source, FILE_NAME), ModeText::decode(source));
    let check = ModeCheck {
        faults: review.mode.as_ref().err().map_or_else(Vec::new, |faults| findings(faults.faults())),
        warnings: findings(&review.warnings),
        simulated: false,
        file: text.as_ref().and_then(ModeText::outline),
        source: text.map(|text| text.0),
    };
    (check, review.mode.ok())
}

fn findings(faults: &[ModeFault]) -> Vec<Finding> {
    let cell = |cell: &MapCell| FindingCell { level: cell.level, row: cell.row, column: cell.column };
    let finding = |fault: &ModeFault| {
        let cells = fault.cells.iter().map(cell).collect();
        Finding { line: fault.line, key: fault.key.clone(), message: fault.message(), cells }
    };
    faults.iter().take(MOST_FINDINGS).map(finding).collect()
}

pub(super) fn summary(mode: &Mode, playtest: Playtest) -> ModeSimulation {
    let (lengths, outcomes) = (playtest.lengths(), &playtest.outcomes);
    let seat_wins = |&seat| {
        let wins = outcomes.iter().filter(|outcome| outcome.winners.contains(&seat)).count();
        SeatWins { seat, wins, share: wins as f64 / outcomes.len().max(1) as f64 }
    };
    let heat_map = |(level, heat): (usize, &LevelHeat)| HeatMap {
        level,
        left: heat.origin.0,
        top: heat.origin.1,
        counts: heat.counts.clone(),
    };
    ModeSimulation {
        matches: lengths.len(),
        players: playtest.players,
        unfinished: playtest.unfinished.iter().count(),
        team: mode.is_team(),
        won: mode.is_team().then(|| outcomes.iter().filter(|outcome| outcome.won == Some(true)).count()),
        seconds: spread(lengths.clone()),
        lengths,
        endings: endings(outcomes),
        seats: mode.seats()[..playtest.players].iter().map(seat_wins).collect(),
        cells: mode.arena().cells,
        heat: playtest.heat.iter().enumerate().map(heat_map).collect(),
        warnings: findings(playtest.warning().as_slice()),
    }
}

/// A playtest has at least one match.
fn spread(mut lengths: Vec<f64>) -> MatchLengths {
    lengths.sort_by(f64::total_cmp);
    let last = lengths.len() - 1;
    MatchLengths { shortest: lengths[0], median: lengths[last / 2], longest: lengths[last] }
}

fn endings(outcomes: &[Outcome]) -> Vec<Ending> {
    let mut counts = BTreeMap::new();
    outcomes.iter().for_each(|outcome| *counts.entry(&outcome.reason).or_insert(0) += 1);
    let ending = |(reason, matches): (&String, _)| Ending { reason: reason.clone(), matches };
    let mut endings: Vec<_> = counts.into_iter().map(ending).collect();
    endings.sort_by_key(|ending| Reverse(ending.matches));
    endings
}
