//! A playtest's figures, as the API gives them.

use super::report::findings;
use brickpong_protocol::modes::{Ending, HeatMap, MatchLengths, ModeSimulation, SeatWins};
use brickpong_sim::{LevelHeat, Mode, Outcome, Playtest};
use std::cmp::Reverse;
use std::collections::BTreeMap;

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
