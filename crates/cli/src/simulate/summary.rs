//! The figures of a run of matches, in all and for each player, and their text.

use super::builds::Builds;
use super::play::{MatchPlan, MatchReport};
use brickpong_sim::{EndCause, Mode, SEATS, Seat, Strength};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

const MOST_BARS: u32 = 12;
const BAR_SECONDS: [u32; 9] = [1, 2, 5, 10, 15, 30, 60, 120, 300];

#[derive(Serialize)]
pub(super) struct Summary {
    mode: String,
    matches: usize,
    players: u8,
    /// Of the bots that `--seat` did not name.
    strength: Strength,
    /// The players changed seats from match to match.
    rotated: bool,
    physics_hz: u16,
    seconds: Spread,
    /// Over every player of every match.
    scores: Spread,
    /// Null unless the players are a team.
    team_win_rate: Option<f64>,
    /// On a board of a journey: each star, and then all of them in one match.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stars: Vec<StarRate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<Builds>,
    /// Null for an empty seat, and for all in a team. A tie is shared out.
    seat_win_rates: [Option<f64>; SEATS],
    seats: Vec<SeatSummary>,
    /// How many matches ended in each way.
    causes: BTreeMap<EndCause, usize>,
    /// Over the matches that ended with the board cleared.
    last_five_share: Option<Spread>,
    histogram: Vec<Bar>,
}

#[derive(Debug, PartialEq, Serialize)]
struct Spread {
    min: f64,
    p10: f64,
    median: f64,
    p90: f64,
    max: f64,
    mean: f64,
}

/// The matches that lasted `from` seconds or more, and less than `to`.
#[derive(Debug, PartialEq, Serialize)]
struct Bar {
    from: u32,
    to: u32,
    matches: usize,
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
            stars: star_rates(&plan.mode, matches),
            run: Builds::of(&plan.mode, matches),
            seat_win_rates,
            seats: SeatSummary::of_each(plan, matches),
            causes,
            last_five_share: Spread::of(matches.iter().filter_map(|played| played.last_five_share).collect()),
        })
    }
}

#[derive(Serialize)]
struct StarRate {
    feat: String,
    rate: f64,
}

fn star_rates(mode: &Mode, matches: &[MatchReport]) -> Vec<StarRate> {
    let Some(board) = mode.board_sheet() else { return Vec::new() };
    let rate = |feat: &str, stars: Range<usize>| {
        let earned = matches.iter().filter(|played| !played.stars[stars.clone()].contains(&false));
        StarRate { feat: feat.to_owned(), rate: earned.count() as f64 / matches.len() as f64 }
    };
    let each = board.stars.iter().enumerate().map(|(star, feat)| rate(feat, star..star + 1));
    each.chain([rate("All in one match", 0..board.stars.len())]).collect()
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

/// Standard deviations that hold 95% of a normal distribution.
const Z: f64 = 1.96;

#[derive(Serialize)]
struct SeatSummary {
    /// As the flags gave it. With `--rotate` the figures follow its player round the table.
    seat: Seat,
    who: String,
    /// A tie is shared out among the sides.
    wins: f64,
    win_rate: f64,
    /// Wilson's 95% confidence interval for that.
    interval: [f64; 2],
    /// The share of its rivals that it finished ahead of, with half for a tie. Null if it has none.
    ahead: Option<f64>,
    /// Of the balls that it saved or missed. Null if there were none.
    miss_rate: Option<f64>,
}

impl SeatSummary {
    fn of_each(plan: &MatchPlan, matches: &[MatchReport]) -> Vec<SeatSummary> {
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

fn share_of_win(mode: &Mode, played: &MatchReport, seat: Seat) -> f64 {
    let sides = mode.sides().iter().filter(|side| side.iter().any(|seat| played.winners.contains(seat)));
    if played.winners.contains(&seat) { 1.0 / sides.count() as f64 } else { 0.0 }
}

pub(crate) fn wilson_interval(wins: f64, count: f64) -> [f64; 2] {
    let margin = Z * (wins * (count - wins).max(0.0) / count + Z * Z / 4.0).sqrt();
    [-margin, margin].map(|margin| ((wins + Z * Z / 2.0 + margin) / (count + Z * Z)).clamp(0.0, 1.0))
}

const SEAT_NAMES: [&str; 4] = ["right", "top", "left", "bottom"];
const LONGEST_BAR: usize = 40;

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Summary { mode, matches, players, physics_hz, .. } = self;
        let (es, s) = (if *matches == 1 { "" } else { "es" }, if *players == 1 { "" } else { "s" });
        let strength = in_words(self.strength);
        let all_bots = self.seats.iter().all(|seat| seat.who == strength);
        let who = if all_bots { format!("{strength} bot{s}") } else { format!("player{s}") };
        let rotated = if self.rotated { " who take turns in the seats" } else { "" };
        writeln!(f, "{mode}: {matches} match{es}, {players} {who}{rotated}, {physics_hz} Hz\n")?;
        writeln!(f, "length     {}", spread(&self.seconds, " s"))?;
        writeln!(f, "score      {}", spread(&self.scores, ""))?;

        let seats = SEAT_NAMES.iter().zip(self.seat_win_rates);
        let rates = seats.chain([(&"team", self.team_win_rate)]);
        let wins: Vec<_> =
            rates.filter_map(|(who, rate)| Some(format!("{who} {}", percent(rate?)))).collect();
        let by_wall =
            if self.rotated && self.team_win_rate.is_none() { "by wall, whoever had it: " } else { "" };
        writeln!(f, "wins       {by_wall}{}", wins.join(", "))?;
        for StarRate { feat, rate } in &self.stars {
            writeln!(f, "star       {:<7} {feat}", percent(*rate))?;
        }

        let mut causes: Vec<_> = self.causes.iter().collect();
        causes.sort_by_key(|(_, count)| Reverse(**count));
        let share = |count: usize| percent(count as f64 / *matches as f64);
        let endings: Vec<_> =
            causes.iter().map(|(cause, count)| format!("{} {}", in_words(cause), share(**count))).collect();
        writeln!(f, "endings    {}", endings.join(", "))?;
        if let Some(Spread { mean, median, .. }) = self.last_five_share {
            let (mean, median) = (percent(mean), percent(median));
            writeln!(f, "last five  bricks take {mean} of a cleared match (median {median})")?;
        }

        // A player who goes round the table has no wall, and is known by the number that the flags gave it.
        let heading = if self.rotated { "--seat" } else { "seat" };
        writeln!(f, "\n{heading:<8}  wins    95% interval      ahead   misses  player")?;
        for SeatSummary { seat, who, win_rate, interval: [low, high], ahead, miss_rate, .. } in &self.seats {
            let (name, wins) = (if self.rotated { "" } else { SEAT_NAMES[seat.index()] }, percent(*win_rate));
            let interval = format!("{} to {}", percent(*low), percent(*high));
            let [ahead, misses] = [ahead, miss_rate].map(|share| share.map_or("-".to_owned(), percent));
            writeln!(f, "{seat} {name:<6}  {wins:<6}  {interval:<16}  {ahead:<6}  {misses:<6}  {who}")?;
        }

        if let Some(builds) = &self.run {
            write!(f, "{builds}")?;
        }
        writeln!(f)?;
        let tallest = self.histogram.iter().map(|bar| bar.matches).max().unwrap_or(1);
        self.histogram.iter().try_for_each(|bar| {
            let marks = "#".repeat((bar.matches * LONGEST_BAR).div_ceil(tallest));
            writeln!(f, "{:>4} to {:>4} s  {marks:<LONGEST_BAR$}  {}", bar.from, bar.to, bar.matches)
        })
    }
}

fn spread(Spread { min, p10, median, p90, max, .. }: &Spread, unit: &str) -> String {
    format!(
        "median {median:.0}{unit}, 80% from {p10:.0} to {p90:.0}{unit}, all from {min:.0} to {max:.0}{unit}"
    )
}

pub(crate) fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

/// A variant's name as the JSON has it, with spaces.
fn in_words(variant: impl serde::Serialize) -> String {
    serde_json::to_value(variant).unwrap_or_default().as_str().unwrap_or_default().replace('_', " ")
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

    #[test]
    fn the_interval_is_wilsons() {
        let rounded = |wins, count| wilson_interval(wins, count).map(|bound| (bound * 1e4).round() as u32);
        assert_eq!(rounded(50.0, 100.0), [4038, 5962]);
        assert_eq!(rounded(0.0, 10.0), [0, 2775]);
        assert_eq!(rounded(10.0, 10.0), [7225, 10_000]);
    }
}
