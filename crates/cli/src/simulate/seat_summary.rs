//! How each player of a run has done.

use super::play::MatchPlan;
use super::report::MatchReport;
use brickpong_sim::{Mode, Seat};
use serde::Serialize;

/// Standard deviations that hold 95% of a normal distribution.
const Z: f64 = 1.96;

#[derive(Serialize)]
pub(super) struct SeatSummary {
    /// As the flags gave it. With `--rotate` the figures follow its player round the table.
    pub seat: Seat,
    pub who: String,
    /// A tie is shared out among the sides.
    pub wins: f64,
    pub win_rate: f64,
    /// Wilson's 95% confidence interval for that.
    pub interval: [f64; 2],
    /// The share of its rivals that it finished ahead of, with half for a tie. Null if it has none.
    pub ahead: Option<f64>,
    /// Of the balls that it saved or missed. Null if there were none.
    pub miss_rate: Option<f64>,
}

impl SeatSummary {
    pub(super) fn of_each(plan: &MatchPlan, matches: &[MatchReport]) -> Vec<SeatSummary> {
        let summary = |(seat, who): (Seat, _)| {
            let [mut wins, mut ahead, mut rivals, mut misses, mut balls] = [0.0; 5];
            for played in matches {
                let seat = plan.lineup.seat_in_match(seat, played.seed);
                let own = played.stats[seat.index()].unwrap_or_default();
                wins += share_of_win(&plan.mode, played, seat);
                let others =
                    Seat::ALL.into_iter().filter(|other| !plan.mode.sides().of(seat).contains(other));
                for rival in others.filter_map(|other| played.stats[other.index()]) {
                    ahead += f64::midpoint((own.rank < rival.rank).into(), (own.rank <= rival.rank).into());
                    rivals += 1.0;
                }
                misses += f64::from(own.misses);
                balls += f64::from(own.misses + own.saves);
            }
            let (count, ratio) = (matches.len() as f64, |part, whole| (whole > 0.0).then(|| part / whole));
            SeatSummary {
                seat,
                who,
                wins,
                win_rate: wins / count,
                interval: wilson_interval(wins, count),
                ahead: ratio(ahead, rivals),
                miss_rate: ratio(misses, balls),
            }
        };
        plan.lineup.players().map(|(seat, who)| summary((seat, who.to_string()))).collect()
    }
}

pub(super) fn share_of_win(mode: &Mode, played: &MatchReport, seat: Seat) -> f64 {
    let sides = mode.sides().iter().filter(|side| side.iter().any(|seat| played.winners.contains(seat)));
    if played.winners.contains(&seat) { 1.0 / sides.count() as f64 } else { 0.0 }
}

fn wilson_interval(wins: f64, count: f64) -> [f64; 2] {
    let margin = Z * (wins * (count - wins).max(0.0) / count + Z * Z / 4.0).sqrt();
    [-margin, margin].map(|margin| ((wins + Z * Z / 2.0 + margin) / (count + Z * Z)).clamp(0.0, 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_wilsons() {
        let rounded = |wins, count| wilson_interval(wins, count).map(|bound| (bound * 1e4).round() as u32);
        assert_eq!(rounded(50.0, 100.0), [4038, 5962]);
        assert_eq!(rounded(0.0, 10.0), [0, 2775]);
        assert_eq!(rounded(10.0, 10.0), [7225, 10_000]);
    }
}
