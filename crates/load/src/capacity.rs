//! The search for the most players that meet the thresholds: double until a trial fails, then halve the span.

use serde::{Deserialize, Serialize};

/// The search ends when the span between a pass and a failure is this part of the pass, or one room.
const PRECISION: usize = 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Trial {
    pub(crate) players: usize,
    pub(crate) passed: bool,
    pub(crate) tester_was_bottleneck: bool,
    pub(crate) failures: Vec<String>,
}

/// What kept the figure from being higher.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum LimitedBy {
    Server,
    Tester,
    /// The most players that the search was allowed.
    Ceiling,
    /// The search was cut short.
    Unfinished,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Capacity {
    pub(crate) players: usize,
    pub(crate) limited_by: LimitedBy,
    pub(crate) trials: Vec<Trial>,
}

/// Run a trial of each [`next_size`](Search::next_size) and [`record`](Search::record) it, until there is none.
pub(crate) struct Search {
    first: usize,
    /// Sizes are whole rooms.
    step: usize,
    ceiling: usize,
    trials: Vec<Trial>,
}

impl Search {
    pub(crate) fn new(first: usize, step: usize, ceiling: usize) -> Search {
        let ceiling = (ceiling / step * step).max(step);
        Search { first: first.next_multiple_of(step).clamp(step, ceiling), step, ceiling, trials: Vec::new() }
    }

    /// The size to try next, or `None` when the answer is known.
    pub(crate) fn next_size(&self) -> Option<usize> {
        let held = self.held();
        match self.smallest_failure() {
            None if held == 0 => Some(self.first),
            None => (held < self.ceiling).then(|| self.ceiling.min(2 * held)),
            Some(failed) => (failed.players - held > self.step.max(held / PRECISION))
                .then(|| held.midpoint(failed.players) / self.step * self.step),
        }
    }

    pub(crate) fn record(&mut self, trial: Trial) {
        self.trials.push(trial);
    }

    pub(crate) fn conclude(self) -> Capacity {
        let limited_by = match self.smallest_failure() {
            _ if self.next_size().is_some() => LimitedBy::Unfinished,
            None => LimitedBy::Ceiling,
            Some(failed) if failed.tester_was_bottleneck => LimitedBy::Tester,
            Some(_) => LimitedBy::Server,
        };
        Capacity { players: self.held(), limited_by, trials: self.trials }
    }

    fn held(&self) -> usize {
        self.trials.iter().filter(|trial| trial.passed).map(|trial| trial.players).max().unwrap_or(0)
    }

    fn smallest_failure(&self) -> Option<&Trial> {
        self.trials.iter().filter(|trial| !trial.passed).min_by_key(|trial| trial.players)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Searches from 100 up to 10,000, with a server and a tester that hold this many.
    fn found(server: usize, tester: usize) -> Capacity {
        let mut search = Search::new(100, 4, 10_000);
        while let Some(players) = search.next_size() {
            let passed = players <= server.min(tester);
            search.record(Trial {
                players,
                passed,
                tester_was_bottleneck: players > tester,
                failures: vec![],
            });
        }
        search.conclude()
    }

    #[test]
    fn every_capacity_is_found_within_a_twentieth_in_a_few_trials() {
        for server in 0..10_000 {
            let Capacity { players, limited_by, trials } = found(server, usize::MAX);
            assert!(players <= server && server - players < 4.max(players / 20), "{server}: {players}");
            assert!(trials.len() <= 12 && trials.iter().all(|trial| trial.players % 4 == 0));
            assert_eq!(limited_by, LimitedBy::Server);
        }
    }

    #[test]
    fn the_server_is_not_blamed_for_the_tester_or_the_ceiling() {
        assert_eq!(serde_json::json!(found(5000, 1000))["limited_by"], "tester");
        let roomy = found(usize::MAX, usize::MAX);
        assert_eq!((roomy.players, roomy.limited_by), (10_000, LimitedBy::Ceiling));
    }

    #[test]
    fn a_search_cut_short_says_so() {
        assert_eq!(Search::new(100, 4, 10_000).conclude().limited_by, LimitedBy::Unfinished);
    }
}
