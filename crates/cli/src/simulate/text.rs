//! A summary as text.

use super::seat_summary::SeatSummary;
use super::summary::{Spread, Summary};
use std::cmp::Reverse;
use std::fmt;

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
        writeln!(f, "wins       {}", wins.join(", "))?;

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

        writeln!(f, "\nseat      wins    95% interval      ahead   misses  player")?;
        for SeatSummary { seat, who, win_rate, interval: [low, high], ahead, miss_rate, .. } in &self.seats {
            let (name, wins) = (SEAT_NAMES[seat.index()], percent(*win_rate));
            let interval = format!("{} to {}", percent(*low), percent(*high));
            let [ahead, misses] = [ahead, miss_rate].map(|share| share.map_or("-".to_owned(), percent));
            writeln!(f, "{seat} {name:<6}  {wins:<6}  {interval:<16}  {ahead:<6}  {misses:<6}  {who}")?;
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

fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

/// A variant's name as the JSON has it, with spaces.
fn in_words(variant: impl serde::Serialize) -> String {
    serde_json::to_value(variant).unwrap_or_default().as_str().unwrap_or_default().replace('_', " ")
}
