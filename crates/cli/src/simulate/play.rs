//! One match, with every invariant checked on every tick, and what `--json` prints of it.

use super::lineup::{Lineup, Who};
use super::programs::{BROADCAST_HZ, Programs, name, person_id};
use anyhow::Context;
use brickpong_driver::{Controller, Match};
use brickpong_protocol::Batch;
use brickpong_sim::{
    Ability, CellKind, CellRole, Checker, EndCause, Event, Grid, Mode, PersonModel, SEATS, Seat, Setup,
    Stats, Tick, Violation, World,
};
use serde::Serialize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

const LAST_BRICKS: usize = 5;

/// What all the matches of one run have in common.
pub(super) struct MatchPlan {
    pub mode: Arc<Mode>,
    pub lineup: Lineup,
    pub physics_hz: u16,
    /// How long a program may take over one line.
    pub patience: Duration,
}

impl MatchPlan {
    /// The outer error is a program's failure, which ends the run.
    pub(super) fn play(&self, seed: u64) -> anyhow::Result<Result<MatchReport, FailedMatch>> {
        let failed = |cause| Ok(Err(FailedMatch { seed, cause }));
        match catch_unwind(AssertUnwindSafe(|| self.play_checked(seed))) {
            Ok(Err(error)) if error.is::<Violation>() => failed(error.to_string()),
            Ok(played) => played.map(Ok).with_context(|| format!("in the match with seed {seed}")),
            Err(_) => failed("the simulation panicked".to_owned()),
        }
    }

    fn play_checked(&self, seed: u64) -> anyhow::Result<MatchReport> {
        let (physics_hz, table) = (self.physics_hz, self.lineup.table(seed));
        let kinds = self.mode.rules_sheet(physics_hz).kinds;
        let mut play = Match::new(Setup::new(Arc::clone(&self.mode), physics_hz, seed, Tick(0)));
        let mut checker = Checker::new(play.world());
        for &(seat, who) in &table {
            let person = Controller::Person { id: person_id(seat), player: None, minder: None };
            play.assign(seat, Some((who.bot().map_or(person, Controller::Bot), &name(who))));
        }
        let mut models: Vec<_> = table.iter().filter_map(|&(seat, who)| model(seat, who, seed)).collect();
        let mut programs = Programs::start(&table, &self.mode, physics_hz, self.patience)?;
        let has_few = |world: &World| bricks(world.grid(), &kinds) <= LAST_BRICKS;
        let mut few_since = has_few(play.world()).then_some(Tick(0));
        let (mut batch, mut checked) = (Batch::default(), 0);
        loop {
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
            if ends_a_batch(world) {
                play.take_batch(BROADCAST_HZ.into(), false, &mut batch);
                if let Some(programs) = &mut programs {
                    programs.ask(&batch, Some(&mut play))?;
                }
            }
            checked = play.updates().len();
        }
        let (last, recorded) = play.finish(format!("{seed:016x}"));
        if let Some(programs) = programs {
            programs.finish(&last, &recorded.result)?;
        }
        let outcome = recorded.result.outcome;
        let ticks = f64::from(outcome.ticks);
        let few_since = few_since.filter(|_| outcome.cause == EndCause::BoardCleared);
        Ok(MatchReport {
            seed,
            seconds: (ticks * 1000.0 / f64::from(physics_hz)).round() / 1000.0,
            reason: outcome.reason,
            cause: outcome.cause,
            scores: outcome.scores,
            winners: outcome.winners,
            won: outcome.won,
            stars: outcome.journey.map(|board| board.stars).unwrap_or_default(),
            players: Seat::ALL
                .map(|seat| table.iter().find(|(each, _)| *each == seat).map(|(_, who)| who.to_string())),
            stats: outcome.stats,
            last_five_share: few_since.map(|since| (last.tick - since) as f64 / ticks),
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
