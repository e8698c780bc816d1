//! One match, with every invariant checked on every tick.

use super::lineup::{Lineup, Who};
use super::report::{FailedMatch, MatchReport};
use super::room::Room;
use anyhow::Context;
use brickpong_sim::{
    Ability, CellKind, CellRole, Checker, Command, EndCause, Event, Grid, Mode, PersonModel, Seat, Setup,
    Tick, Violation, World,
};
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
        let mut world = World::new(Setup::new(Arc::clone(&self.mode), physics_hz, seed, Tick(0)));
        let mut checker = Checker::new(&world);
        let mut updates = Vec::new();
        for &(seat, who) in &table {
            world.apply(Command::Join { seat, bot: who.bot() }, &mut updates);
        }
        let mut models: Vec<_> = table.iter().filter_map(|&(seat, who)| model(seat, who, seed)).collect();
        let mut room = Room::open(&table, &self.mode, physics_hz, self.patience)?;
        let has_few = |world: &World| bricks(world.grid(), &kinds) <= LAST_BRICKS;
        let mut few_since = has_few(&world).then_some(world.tick());
        let outcome = loop {
            for model in &mut models {
                model.play(&mut world, &mut updates);
            }
            if let Some(room) = &mut room {
                room.apply_inputs(&mut world, &mut updates);
            }
            world.step(&mut updates);
            checker.check(&world, &updates)?;
            if let Some(room) = &mut room {
                room.broadcast(&world, &updates)?;
            }
            if updates.iter().any(|update| changes_bricks(&update.event)) {
                few_since = has_few(&world).then(|| few_since.unwrap_or(world.tick()));
            }
            updates.clear();
            if let Some(outcome) = world.outcome() {
                break outcome;
            }
        };
        if let Some(room) = room {
            room.close(&outcome, seed);
        }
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
            players: Seat::ALL
                .map(|seat| table.iter().find(|(each, _)| *each == seat).map(|(_, who)| who.to_string())),
            stats: outcome.stats,
            last_five_share: few_since.map(|since| (world.tick() - since) as f64 / ticks),
            hash: format!("{:016x}", world.hash()),
        })
    }
}

fn model(seat: Seat, who: &Who, seed: u64) -> Option<PersonModel> {
    let Who::Model(ability) = *who else { return None };
    let model = PersonModel::new(seat, ability, seed);
    // It measures how fair the balls are, so it takes no risk for a smash or a pickup.
    Some(if ability == Ability::PERFECT { model.only_returning() } else { model })
}

fn changes_bricks(event: &Event) -> bool {
    matches!(event, Event::Hit { life: 0, .. } | Event::Cell { .. } | Event::Level { .. })
}

fn bricks(grid: &Grid, kinds: &[CellKind]) -> usize {
    let cells = grid.life.iter().zip(&grid.kind);
    cells.filter(|&(&life, &kind)| life > 0 && kinds[usize::from(kind)].role == CellRole::Brick).count()
}
