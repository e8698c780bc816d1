//! The figures of a run of matches.

use super::play::MatchPlan;
use super::report::MatchReport;
use super::seat_summary::{SeatSummary, share_of_win};
use brickpong_sim::{EndCause, SEATS, Seat, Strength};
use serde::Serialize;
use std::collections::BTreeMap;

const MOST_BARS: u32 = 12;
const BAR_SECONDS: [u32; 9] = [1, 2, 5, 10, 15, 30, 60, 120, 300];

#[derive(Serialize)]
pub(super) struct Summary {
    pub mode: String,
    pub matches: usize,
    pub players: u8,
    /// Of the bots that `--seat` did not name.
    pub strength: Strength,
    /// The players changed seats from match to match.
    pub rotated: bool,
    pub physics_hz: u16,
    pub seconds: Spread,
    /// Over every player of every match.
    pub scores: Spread,
    /// Null unless the players are a team.
    pub team_win_rate: Option<f64>,
    /// Null for an empty seat, and for all in a team. A tie is shared out.
    pub seat_win_rates: [Option<f64>; SEATS],
    pub seats: Vec<SeatSummary>,
    /// How many matches ended in each way.
    pub causes: BTreeMap<EndCause, usize>,
    /// Over the matches that ended with the board cleared.
    pub last_five_share: Option<Spread>,
    pub histogram: Vec<Bar>,
}

#[derive(Debug, PartialEq, Serialize)]
pub(super) struct Spread {
    pub min: f64,
    pub p10: f64,
    pub median: f64,
    pub p90: f64,
    pub max: f64,
    pub mean: f64,
}

/// The matches that lasted `from` seconds or more, and less than `to`.
#[derive(Debug, PartialEq, Serialize)]
pub(super) struct Bar {
    pub from: u32,
    pub to: u32,
    pub matches: usize,
}

impl Summary {
    /// `None` for no matches.
    pub(super) fn of(plan: &MatchPlan, strength: Strength, matches: &[MatchReport]) -> Option<Summary> {
        let count = matches.len() as f64;
        let lengths: Vec<f64> = matches.iter().map(|played| played.seconds).collect();
        let scores = matches.iter().flat_map(|played| played.scores.iter().zip(&played.stats));
        let scores = scores.filter_map(|(&score, stats)| stats.map(|_| score));
        let team = plan.mode.is_team();
        let team_wins = matches.iter().filter(|played| played.won == Some(true)).count();
        let seat_win_rates = Seat::ALL.map(|seat| {
            let is_contested = !team && matches.iter().any(|played| played.stats[seat.index()].is_some());
            let wins = matches.iter().fold(0.0, |wins, played| wins + share_of_win(&plan.mode, played, seat));
            is_contested.then_some(wins / count)
        });
        let mut causes = BTreeMap::new();
        matches.iter().for_each(|played| *causes.entry(played.cause).or_default() += 1);
        Some(Summary {
            mode: plan.mode.name().to_owned(),
            matches: matches.len(),
            players: plan.lineup.players().count() as u8,
            strength,
            rotated: plan.lineup.rotates(),
            physics_hz: plan.physics_hz,
            histogram: histogram(&lengths),
            seconds: Spread::of(lengths)?,
            scores: Spread::of(scores.map(f64::from).collect())?,
            team_win_rate: team.then_some(team_wins as f64 / count),
            seat_win_rates,
            seats: SeatSummary::of_each(plan, matches),
            causes,
            last_five_share: Spread::of(matches.iter().filter_map(|played| played.last_five_share).collect()),
        })
    }
}

impl Spread {
    fn of(mut values: Vec<f64>) -> Option<Spread> {
        values.sort_by(f64::total_cmp);
        let (&min, &max) = (values.first()?, values.last()?);
        let quantile = |percent: usize| {
            let place = (values.len() - 1) * percent;
            let (below, above) = (values[place / 100], values[place.div_ceil(100)]);
            below + (above - below) * (place % 100) as f64 / 100.0
        };
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        Some(Spread { min, p10: quantile(10), median: quantile(50), p90: quantile(90), max, mean })
    }
}

/// Bars of the narrowest round width at which they fit.
fn histogram(lengths: &[f64]) -> Vec<Bar> {
    let seconds = || lengths.iter().map(|&length| length as u32);
    let (Some(least), Some(most)) = (seconds().min(), seconds().max()) else { return Vec::new() };
    let width = BAR_SECONDS.into_iter().find(|width| most / width - least / width < MOST_BARS);
    let width = width.unwrap_or(most);
    let bar = |index| Bar {
        from: index * width,
        to: (index + 1) * width,
        matches: seconds().filter(|length| length / width == index).count(),
    };
    (least / width..=most / width).map(bar).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_lie_between_their_neighbours() {
        let spread = Spread { min: 10.0, p10: 13.0, median: 25.0, p90: 79.0, max: 100.0, mean: 40.0 };
        assert_eq!(Spread::of(vec![100.0, 20.0, 10.0, 30.0]), Some(spread));
        assert_eq!(Spread::of(Vec::new()), None);
    }

    #[test]
    fn bars_have_a_round_width_and_keep_their_gaps() {
        let bars: Vec<_> =
            histogram(&[61.0, 64.9, 65.0, 88.0]).iter().map(|bar| (bar.from, bar.matches)).collect();
        assert_eq!(bars, [(60, 2), (65, 1), (70, 0), (75, 0), (80, 0), (85, 1)]);
        assert_eq!(histogram(&[180.0, 180.0]), [Bar { from: 180, to: 181, matches: 2 }]);
    }
}
