//! One match, with every invariant checked on every tick, and what `--json` prints of it.

use super::lineup::{Lineup, Player, Who};
use super::process::{BROADCAST_HZ, Terms};
use super::programs::{Fault, Programs, person_id};
use anyhow::{Context, bail};
use brickpong_driver::{Controller, Match, RecordedMatch};
use brickpong_protocol::Batch;
use brickpong_sim::{
    Ability, CellKind, CellRole, Checker, EndCause, Event, Grid, Mode, PersonModel, Preference, RunResult,
    SEATS, Seat, Setup, Stats, Tick, Violation, World,
};
use serde::Serialize;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

const LAST_BRICKS: usize = 5;

/// A match that is over.
pub(crate) struct Played {
    pub recorded: RecordedMatch,
    /// If there are any, they ended the match.
    pub faults: Vec<Fault>,
    /// Since when the board has had no more than its last few bricks.
    few_since: Option<Tick>,
}

/// When a program fails, its side forfeits. An error is a broken invariant, a panic, or that no process could be started.
pub(crate) fn play(
    setup: Setup,
    table: &[Player],
    preference: &Preference,
    terms: Terms,
) -> anyhow::Result<Played> {
    catch_unwind(AssertUnwindSafe(|| play_checked(setup, table, preference, terms)))
        .unwrap_or_else(|_| bail!(Panicked))
}

#[derive(Debug)]
struct Panicked;

impl fmt::Display for Panicked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the simulation panicked")
    }
}

fn play_checked(
    setup: Setup,
    table: &[Player],
    preference: &Preference,
    terms: Terms,
) -> anyhow::Result<Played> {
    let (mode, physics_hz, seed) = (Arc::clone(&setup.mode), setup.physics_hz, setup.seed);
    let kinds = mode.rules_sheet(physics_hz).kinds;
    let mut play = Match::new(setup);
    let mut checker = Checker::new(play.world());
    for Player { seat, who, name, .. } in table {
        let person = Controller::Person {
            id: person_id(*seat),
            player: None,
            minder: None,
            program: who.is_program(),
        };
        play.assign(*seat, Some((who.bot().map_or(person, Controller::Bot), name)));
    }
    let mut models: Vec<_> = table.iter().filter_map(|player| model(player.seat, player.who, seed)).collect();
    let mut programs = Programs::start(table, &mode, physics_hz, terms)?;
    let has_few = |world: &World| bricks(world.grid(), &kinds) <= LAST_BRICKS;
    let mut few_since = has_few(play.world()).then_some(Tick(0));
    let (mut batch, mut checked, mut faults) = (Batch::default(), 0, Vec::new());
    loop {
        for player in table.iter().filter(|player| !player.who.is_program()) {
            if let Some(offer) = play.world().offer(player.seat) {
                play.choose(player.seat, preference.option(offer));
            }
        }
        for model in &mut models {
            if let Some((steering, presses)) = model.decide(play.world()) {
                play.steer(model.seat(), Some(steering), presses);
            }
        }
        play.step();
        let (world, updates) = (play.world(), &play.updates()[checked..]);
        checker.check(world, updates)?;
        if updates.iter().any(|update| changes_bricks(&update.event)) {
            few_since = has_few(world).then(|| few_since.unwrap_or(world.tick()));
        }
        if world.is_over() {
            break;
        }
        checked = play.updates().len();
        if ends_a_batch(world) {
            play.take_batch(BROADCAST_HZ.into(), false, &mut batch);
            checked = 0;
            if let Some(programs) = &mut programs {
                faults = programs.ask(&batch, &mut play);
            }
        }
        if !faults.is_empty() {
            forfeit(&mut play, &mode, table, &faults);
            break;
        }
    }
    let (last, recorded) = play.finish(format!("{seed:016x}"));
    if let Some(programs) = programs {
        programs.finish(last, &recorded.result);
    }
    Ok(Played { recorded, faults, few_since })
}

fn forfeit(play: &mut Match, mode: &Mode, table: &[Player], faults: &[Fault]) {
    let has_failed = |seat| faults.iter().any(|fault| mode.sides().of(fault.seat).contains(&seat));
    for player in table.iter().filter(|player| player.is_filler || has_failed(player.seat)) {
        play.assign(player.seat, None);
    }
    play.forfeit();
}

/// What all the matches of one run of `simulate` have in common.
pub(super) struct MatchPlan {
    pub mode: Arc<Mode>,
    pub lineup: Lineup,
    pub preference: Preference,
    pub physics_hz: u16,
    pub terms: Terms,
}

impl MatchPlan {
    /// The outer error is a program's failure, which ends the run.
    pub(super) fn play(&self, seed: u64) -> anyhow::Result<Result<MatchReport, FailedMatch>> {
        match self.report(seed) {
            Err(error) if error.is::<Violation>() || error.is::<Panicked>() => {
                Ok(Err(FailedMatch { seed, cause: error.to_string() }))
            }
            played => played.map(Ok).with_context(|| format!("in the match with seed {seed}")),
        }
    }

    fn report(&self, seed: u64) -> anyhow::Result<MatchReport> {
        let (physics_hz, table) = (self.physics_hz, self.lineup.table(seed));
        let setup = Setup::new(Arc::clone(&self.mode), physics_hz, seed, Tick(0));
        let Played { recorded, faults, few_since } = play(setup, &table, &self.preference, self.terms)?;
        let players = Seat::ALL
            .map(|seat| table.iter().find(|player| player.seat == seat).map(|player| player.who.to_string()));
        if let Some(Fault { seat, cause, .. }) = faults.first() {
            bail!("seat {seat} ({}): {cause}", players[seat.index()].as_deref().unwrap_or_default());
        }
        let outcome = recorded.result.outcome;
        let ticks = f64::from(outcome.ticks);
        let few_since = few_since.filter(|_| outcome.cause == EndCause::BoardCleared);
        Ok(MatchReport {
            seed,
            seconds: (ticks * 1000.0 / f64::from(physics_hz)).round() / 1000.0,
            last_five_share: few_since.map(|since| (ticks - f64::from(since.0)) / ticks),
            reason: outcome.reason,
            cause: outcome.cause,
            scores: outcome.scores,
            winners: outcome.winners,
            won: outcome.won,
            stars: outcome.journey.map(|board| board.stars).unwrap_or_default(),
            run: outcome.run,
            players,
            stats: outcome.stats,
            hash: format!("{:016x}", recorded.hash),
        })
    }
}

fn model(seat: Seat, who: &Who, seed: u64) -> Option<PersonModel> {
    let Who::Model(ability) = *who else { return None };
    let model = PersonModel::new(seat, ability, seed);
    // It measures how fair the balls are, so it takes no risk for a smash or a pickup.
    Some(if ability == Ability::PERFECT { model.only_returning() } else { model })
}

/// Whether a server's broadcast ticker would fire after this tick.
fn ends_a_batch(world: &World) -> bool {
    let batches_by = |tick: u32| tick * u32::from(BROADCAST_HZ) / u32::from(world.physics_hz());
    batches_by(world.tick().0) > batches_by(world.tick().0 - 1)
}

fn changes_bricks(event: &Event) -> bool {
    matches!(event, Event::Hit { life: 0, .. } | Event::Cell { .. } | Event::Level { .. })
}

fn bricks(grid: &Grid, kinds: &[CellKind]) -> usize {
    let cells = grid.life.iter().zip(&grid.kind);
    cells.filter(|&(&life, &kind)| life > 0 && kinds[usize::from(kind)].role == CellRole::Brick).count()
}

/// A match that was played to its end.
#[derive(Serialize)]
pub(super) struct MatchReport {
    pub seed: u64,
    pub seconds: f64,
    pub reason: String,
    pub cause: EndCause,
    pub scores: [i32; SEATS],
    pub winners: Vec<Seat>,
    pub won: Option<bool>,
    /// On a board of a journey: whether each star was earned.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stars: Vec<bool>,
    /// In a run: its depth and builds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<Box<RunResult>>,
    /// By seat, as `--seat` takes them.
    pub players: [Option<String>; SEATS],
    pub stats: [Option<Stats>; SEATS],
    /// The share of the match that its last five bricks took, if the board was cleared.
    pub last_five_share: Option<f64>,
    /// Of the final state. In hexadecimal, because 64 bits do not fit a JSON reader's numbers.
    pub hash: String,
}

/// A match that broke an invariant.
#[derive(Serialize)]
pub(super) struct FailedMatch {
    pub seed: u64,
    pub cause: String,
}
