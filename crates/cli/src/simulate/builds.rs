//! How deep the matches of a run got, and how each upgrade fared in them.

use super::play::MatchReport;
use brickpong_sim::{Mode, RunResult};
use serde::Serialize;
use std::fmt;

#[derive(Serialize)]
pub(super) struct Builds {
    /// How many matches cleared no board, one board, and so on.
    depths: Vec<usize>,
    upgrades: Vec<UpgradeRates>,
}

#[derive(Serialize)]
struct UpgradeRates {
    name: String,
    /// The share of the matches in which someone picked it.
    in_matches: f64,
    /// The same, of those that were won. Null if none was.
    in_wins: Option<f64>,
}

impl Builds {
    /// `None` unless the mode is a run.
    pub(super) fn of(mode: &Mode, matches: &[MatchReport]) -> Option<Builds> {
        let runs: Vec<&RunResult> = matches.iter().filter_map(|played| played.run.as_deref()).collect();
        let wins: Vec<&RunResult> = runs.iter().copied().filter(|run| run.depth == run.boards).collect();
        let depths =
            (0..=runs.first()?.boards).map(|depth| runs.iter().filter(|run| run.depth == depth).count());
        let share = |runs: &[&RunResult], name: &String| {
            let with_it = runs.iter().filter(|run| run.builds.iter().any(|build| build.contains(name)));
            with_it.count() as f64 / runs.len() as f64
        };
        let upgrades = mode.upgrades().iter().map(|upgrade| UpgradeRates {
            name: upgrade.name.clone(),
            in_matches: share(&runs, &upgrade.name),
            in_wins: (!wins.is_empty()).then(|| share(&wins, &upgrade.name)),
        });
        Some(Builds { depths: depths.collect(), upgrades: upgrades.collect() })
    }
}

impl fmt::Display for Builds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let depths: Vec<_> =
            self.depths.iter().enumerate().map(|(depth, count)| format!("{depth}: {count}")).collect();
        writeln!(f, "\nmatches by boards cleared  {}\n\nin matches  in wins  upgrade", depths.join(", "))?;
        self.upgrades.iter().try_for_each(|UpgradeRates { name, in_matches, in_wins }| {
            let in_wins = in_wins.map_or("-".to_owned(), |share| format!("{:.0}%", 100.0 * share));
            writeln!(f, "{:>9.0}%  {in_wins:>7}  {name}", 100.0 * in_matches)
        })
    }
}
