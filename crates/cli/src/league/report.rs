//! A league's results: what `league.json` holds, and their text.

use super::entrants::Entrant;
use super::schedule::Schedule;
use crate::simulate::{percent, wilson_interval};
use brickpong_protocol::{Seat, clean_text};
use serde::Serialize;
use std::cmp::Ordering;
use std::fmt;

/// Of the JSON. It rises if a field is removed or changes its meaning.
const VERSION: u32 = 1;

#[derive(Serialize)]
pub(super) struct Report {
    version: u32,
    pub mode: String,
    rounds: u32,
    /// More than there are `matches` if the league was stopped, or some are `unplayed`.
    planned_matches: usize,
    /// Best first.
    pub table: Vec<Standing>,
    pub matches: Vec<MatchRow>,
    pub unplayed: Vec<Unplayed>,
}

#[derive(Serialize)]
pub(super) struct Standing {
    /// Equal shares have equal ranks.
    pub rank: usize,
    pub name: String,
    pub who: String,
    pub matches: usize,
    pub wins: usize,
    pub draws: usize,
    /// With its forfeits.
    pub losses: usize,
    pub forfeits: usize,
    /// Of the points that it could have had.
    pub share: f64,
    /// Wilson's 95% confidence interval for that.
    pub interval: [f64; 2],
}

#[derive(Serialize)]
pub(super) struct MatchRow {
    pub number: u32,
    /// Text, because 64 bits do not fit a JSON reader's numbers.
    pub seed: String,
    pub seconds: f64,
    pub sides: [Side; 2],
    /// From the league's folder. Null if it could not be written.
    pub replay: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Side {
    pub name: String,
    pub seats: Vec<Seat>,
    pub score: i32,
    pub points: f64,
    pub forfeit: Option<Forfeit>,
}

#[derive(Serialize)]
pub(super) struct Forfeit {
    pub cause: String,
    /// The end of it.
    pub stderr: String,
}

/// A match that counts for nobody, through no fault of its entrants.
#[derive(Serialize)]
pub(super) struct Unplayed {
    pub number: u32,
    pub cause: String,
}

/// For finishing with this rank against that one. `None` is a forfeit, which gets nothing even against another.
pub(super) fn points(own: Option<u8>, rival: Option<u8>) -> f64 {
    match own.map(|own| own.cmp(&rival.unwrap_or(u8::MAX))) {
        Some(Ordering::Less) => 1.0,
        Some(Ordering::Equal) => 0.5,
        Some(Ordering::Greater) | None => 0.0,
    }
}

impl Report {
    pub(super) fn new(
        mode: &str,
        entrants: &[Entrant],
        schedule: &Schedule,
        outcomes: impl Iterator<Item = Result<MatchRow, Unplayed>>,
    ) -> Report {
        let mut report = Report {
            version: VERSION,
            mode: mode.to_owned(),
            rounds: schedule.rounds,
            planned_matches: schedule.fixtures.len(),
            table: Vec::new(),
            matches: Vec::new(),
            unplayed: Vec::new(),
        };
        for outcome in outcomes {
            match outcome {
                Ok(row) => report.matches.push(row),
                Err(unplayed) => report.unplayed.push(unplayed),
            }
        }
        let mut table = Vec::from_iter(entrants.iter().map(|entrant| report.standing(entrant)));
        table.sort_by(|one, other| other.share.total_cmp(&one.share));
        for index in 0..table.len() {
            table[index].rank = 1 + table.partition_point(|other| other.share > table[index].share);
        }
        Report { table, ..report }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.matches.len() == self.planned_matches
    }

    /// Each with this entrant's side, and then the other.
    pub(super) fn matches_of<'a>(
        &'a self,
        name: &'a str,
    ) -> impl Iterator<Item = (&'a MatchRow, &'a Side, &'a Side)> {
        self.matches.iter().filter_map(move |row| {
            let own = row.sides.iter().position(|side| side.name == name)?;
            Some((row, &row.sides[own], &row.sides[1 - own]))
        })
    }

    /// Each entrant that forfeited, with the first match in which it did.
    pub(super) fn first_forfeits(&self) -> impl Iterator<Item = (&Standing, &MatchRow, &Forfeit)> {
        self.table.iter().filter_map(|standing| {
            self.matches_of(&standing.name)
                .find_map(|(row, own, _)| Some((standing, row, own.forfeit.as_ref()?)))
        })
    }

    pub(super) fn headline(&self) -> String {
        let Report { mode, rounds, planned_matches, .. } = self;
        let played =
            if self.is_complete() { String::new() } else { format!("only {} of ", self.matches.len()) };
        let s = if *rounds == 1 { "" } else { "s" };
        format!("{mode}: {} entrants, {rounds} round{s}, {played}{planned_matches} matches", self.table.len())
    }

    fn standing(&self, entrant: &Entrant) -> Standing {
        let sides = Vec::from_iter(self.matches_of(&entrant.name).map(|(_, own, _)| own));
        let [wins, draws, losses] =
            [1.0, 0.5, 0.0].map(|points| sides.iter().filter(|side| side.points == points).count());
        let (points, count) = (wins as f64 + draws as f64 / 2.0, sides.len() as f64);
        Standing {
            rank: 0,
            name: entrant.name.clone(),
            who: entrant.typed.clone(),
            matches: sides.len(),
            wins,
            draws,
            losses,
            forfeits: sides.iter().filter(|side| side.forfeit.is_some()).count(),
            share: points / count.max(1.0),
            interval: if sides.is_empty() { [0.0, 1.0] } else { wilson_interval(points, count) },
        }
    }
}

impl Standing {
    pub(super) fn interval_text(&self) -> String {
        self.interval.map(percent).join(" to ")
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", self.headline())?;
        writeln!(f, "rank  points  95% interval       won  drawn   lost  forfeits  entrant")?;
        for standing @ Standing { rank, name, wins, draws, losses, forfeits, .. } in &self.table {
            let (share, interval) = (percent(standing.share), standing.interval_text());
            writeln!(
                f,
                "{rank:>4}  {share:>6}  {interval:<15}  {wins:>5}  {draws:>5}  {losses:>5}  {forfeits:>8}  {name}"
            )?;
        }
        // A program may write anything, and a terminal obeys control characters.
        for (Standing { name, forfeits, matches, .. }, row, forfeit) in self.first_forfeits() {
            writeln!(
                f,
                "\n{name} forfeited {forfeits} of {matches}. In match {} it {}",
                row.number,
                clean_text(&forfeit.cause)
            )?;
            let lines =
                Vec::from_iter(forfeit.stderr.lines().map(clean_text).filter(|line| !line.is_empty()));
            for line in &lines[lines.len().saturating_sub(3)..] {
                writeln!(f, "    {line:.100}")?;
            }
        }
        if let Some(Unplayed { number, cause }) = self.unplayed.first() {
            writeln!(f, "\n{} could not be played. Match {number}: {cause}", self.unplayed.len())?;
        }
        Ok(())
    }
}
