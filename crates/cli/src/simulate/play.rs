//! One match between bots, with every invariant checked on every tick.

use brickpong_sim::{
    CellKind, CellRole, Checker, Command, EndCause, Event, Grid, Mode, SEATS, Seat, Setup, Strength, Tick,
    World,
};
use serde::Serialize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

const LAST_BRICKS: usize = 5;

/// What all the matches of one run have in common.
pub(super) struct MatchPlan {
    pub mode: Arc<Mode>,
    pub players: u8,
    pub strength: Strength,
    pub physics_hz: u16,
}

/// A match that was played to its end, as `--json` prints it.
#[derive(Serialize)]
pub(super) struct MatchReport {
    pub seed: u64,
    pub seconds: f64,
    pub reason: String,
    pub cause: EndCause,
    pub scores: [i32; SEATS],
    pub winners: Vec<Seat>,
    pub won: Option<bool>,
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

impl MatchPlan {
    /// In the order in which a room fills them.
    pub(super) fn seats(&self) -> impl Iterator<Item = Seat> {
        Seat::ALL.into_iter().take(self.players.into())
    }

    pub(super) fn play(&self, seed: u64) -> Result<MatchReport, FailedMatch> {
        let played = catch_unwind(AssertUnwindSafe(|| self.play_checked(seed)));
        played
            .unwrap_or_else(|_| Err("the simulation panicked".to_owned()))
            .map_err(|cause| FailedMatch { seed, cause })
    }

    fn play_checked(&self, seed: u64) -> Result<MatchReport, String> {
        let (mode, physics_hz) = (Arc::clone(&self.mode), self.physics_hz);
        let kinds = mode.rules_sheet(physics_hz).kinds;
        let mut world = World::new(Setup::new(mode, physics_hz, seed, Tick(0)));
        let mut updates = Vec::new();
        for seat in self.seats() {
            world.apply(Command::Join { seat, bot: Some(self.strength) }, &mut updates);
        }
        let mut checker = Checker::new(&world);
        let has_few = |world: &World| bricks(world.grid(), &kinds) <= LAST_BRICKS;
        let mut few_since = has_few(&world).then_some(world.tick());
        let outcome = loop {
            updates.clear();
            world.step(&mut updates);
            checker.check(&world, &updates).map_err(|violation| violation.to_string())?;
            if updates.iter().any(|update| changes_bricks(&update.event)) {
                few_since = has_few(&world).then(|| few_since.unwrap_or(world.tick()));
            }
            if let Some(outcome) = world.outcome() {
                break outcome;
            }
        };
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
            last_five_share: few_since.map(|since| (world.tick() - since) as f64 / ticks),
            hash: format!("{:016x}", world.hash()),
        })
    }
}

fn changes_bricks(event: &Event) -> bool {
    matches!(event, Event::Hit { life: 0, .. } | Event::Cell { .. } | Event::Level { .. })
}

fn bricks(grid: &Grid, kinds: &[CellKind]) -> usize {
    let cells = grid.life.iter().zip(&grid.kind);
    cells.filter(|&(&life, &kind)| life > 0 && kinds[usize::from(kind)].role == CellRole::Brick).count()
}
