//! The words and tables of a report, which the page shows too, and their layout for a terminal.

use super::figures::{CohortFigures, Distribution};
use super::{Report, Verdict};
use crate::capacity::{Capacity, LimitedBy};
use crate::comparison::{Comparison, Mark};
use crate::measurements::Wait;
use crate::tournament::TournamentFigures;
use std::collections::{BTreeMap, BTreeSet};

impl Report {
    /// The summary for a terminal.
    pub fn to_text(&self) -> String {
        let mut lines = vec![setting(self), String::new()];
        for table in measurement_tables(self).chain(verdict_tables(self)) {
            lines.extend(aligned(&table));
            lines.push(String::new());
        }
        lines.push(format!("{}.", headline(self)));
        lines.extend(remarks(self));
        // Text from a server must not carry escape codes to the terminal.
        lines.iter().map(|line| line.replace(char::is_control, "\u{fffd}") + "\n").collect()
    }
}

fn aligned(table: &Table) -> impl Iterator<Item = String> {
    let width = |column: usize| table.rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    // The formatter refuses a width past 65,535.
    let widths: Vec<_> = (0..table.rows[0].len()).map(|column| width(column).min(200)).collect();
    table.rows.iter().map(move |row| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            if column < table.labels { format!("  {cell:<width$}") } else { format!("  {cell:>width$}") }
        });
        cells.collect::<String>().trim_end().to_owned()
    })
}

/// The first row is the heading. The first `labels` columns hold words, and the rest numbers.
pub(super) struct Table {
    pub(super) title: &'static str,
    pub(super) labels: usize,
    pub(super) rows: Vec<Vec<String>>,
    /// The page's class for each row that stands out.
    pub(super) tones: BTreeMap<usize, &'static str>,
}

impl Table {
    pub(super) fn new(title: &'static str, labels: usize, heading: &[&str]) -> Table {
        let rows = vec![heading.iter().map(|word| (*word).to_owned()).collect()];
        Table { title, labels, rows, tones: BTreeMap::new() }
    }

    fn has_rows(&self) -> bool {
        self.rows.len() > 1
    }
}

pub(super) fn number(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| format!("{value:.*}", usize::from(value < 1000.0)))
}

/// What was measured.
pub(super) fn measurement_tables(report: &Report) -> impl Iterator<Item = Table> {
    [waits(report), counts(report)].into_iter().filter(Table::has_rows)
}

/// What the verdict rests on, and the comparison.
pub(super) fn verdict_tables(report: &Report) -> impl Iterator<Item = Table> {
    let comparison = changes(report.comparison.as_ref());
    [violations(report), thresholds(report), trials(report), comparison].into_iter().filter(Table::has_rows)
}

pub(super) fn headline(report: &Report) -> &'static str {
    match report.verdict {
        Verdict::Passed => "Passed",
        Verdict::Missed if report.tester.bottleneck => "Inconclusive: the tester was the bottleneck",
        Verdict::Missed => "A threshold was missed",
        Verdict::Failed => "Failed",
        Verdict::Interrupted => "Interrupted",
    }
}

pub(super) fn setting(report: &Report) -> String {
    let plan = &report.plan;
    let mode = plan.mode.as_deref().unwrap_or("default");
    let format = format!("{:?}", plan.format).to_lowercase();
    let controls = format!("{:?}", plan.controls).to_lowercase();
    format!(
        "{}, {} clients, {mode} mode, {format} batches, {} inputs a second ({controls}), {:.1} s measured",
        report.server,
        plan.clients(),
        plan.mean_input_rate(),
        report.measured_s
    )
}

/// The sentences under the headline.
pub(super) fn remarks(report: &Report) -> Vec<String> {
    let (tester, matches) = (&report.tester, &report.matches);
    let mut remarks = report.failures.clone();
    remarks.extend(report.capacity.as_ref().map(capacity));
    remarks.extend(report.tournament.as_ref().map(tournament));
    remarks.push(format!(
        "Matches finished: {}. Matches lost: {}. Violations: {}.",
        matches.finished, matches.lost, report.violations.count
    ));
    let health =
        format!("{:.0}% busy, its timers {} ms late at p99", tester.busy * 100.0, number(tester.lag_p99_ms));
    remarks.push(match (tester.out_of_sockets, tester.bottleneck) {
        (true, _) => "The tester ran out of ports or open files, which is no fault of the server.".into(),
        (_, true) => format!(
            "The tester was the bottleneck ({health}), so the server may be faster than these figures. Give the \
             tester cores of its own, or share the clients among several."
        ),
        _ if tester.lag_p99_ms.is_none() => "The run ended before the measured time.".into(),
        _ => format!("The tester kept up ({health})."),
    });
    remarks.extend(report.comparison.iter().flat_map(remarks_on_changes));
    remarks
}

fn tournament(figures: &TournamentFigures) -> String {
    let TournamentFigures { code, entrants, rounds, matches, forfeits, byes, confirmed } = figures;
    let finding = if *confirmed { "Its standings are those that its matches give" } else { "It has faults" };
    format!(
        "Tournament {code}. Entrants: {entrants}. Rounds: {rounds}. Matches: {matches}. Forfeits: {forfeits}. \
         Byes: {byes}. {finding}."
    )
}

fn capacity(capacity: &Capacity) -> String {
    let players = capacity.players;
    match capacity.limited_by {
        LimitedBy::Server => format!("Capacity: {players} players."),
        LimitedBy::Tester => {
            format!("Capacity: at least {players} players. The tester gave out before the server did.")
        }
        LimitedBy::Ceiling => format!(
            "Capacity: at least {players} players, which is all that --max-players and the open-file limit allow."
        ),
        LimitedBy::Unfinished => format!("Capacity: at least {players} players. The search was cut short."),
    }
}

fn waits(report: &Report) -> Table {
    let heading = ["clients", "wait, ms", "count", "mean", "p50", "p90", "p99", "p99.9", "max"];
    let mut table = Table::new("Waits", 2, &heading);
    for (cohort, figures) in &report.cohorts {
        for wait in Wait::ALL.into_iter().filter(|wait| figures.waits[wait].count > 0) {
            let Distribution { count, mean_ms, p50_ms, p90_ms, p99_ms, p999_ms, max_ms, .. } =
                figures.waits[&wait];
            let times = [mean_ms, p50_ms, p90_ms, p99_ms, p999_ms, max_ms];
            let labels = [cohort.name().into(), wait.name().into(), count.to_string()];
            table.rows.push(labels.into_iter().chain(times.map(number)).collect());
        }
    }
    table
}

fn counts(report: &Report) -> Table {
    let heading: Vec<_> = [""].into_iter().chain(report.cohorts.keys().map(|cohort| cohort.name())).collect();
    let mut table = Table::new("Rates and counts", 1, &heading);
    let mut row = |label: &str, cell: &dyn Fn(&CohortFigures) -> String| {
        table.rows.push([label.to_owned()].into_iter().chain(report.cohorts.values().map(cell)).collect());
    };
    row("clients", &|figures| figures.clients.to_string());
    row("ticks a second", &|figures| number(figures.tick_rate));
    row("batches a second", &|figures| number(figures.batch_rate));
    row("bytes a second, each", &|figures| number(figures.bytes_per_player));
    row("bytes a second, at most", &|figures| number(figures.peak_bytes_per_player));
    row("stalls", &|figures| figures.stalls.to_string());
    row("reconnects", &|figures| figures.reconnects.to_string());
    row("seats lost", &|figures| figures.seats_lost.to_string());
    row("could not get in", &|figures| figures.shut_out.to_string());
    if report.plan.misbehave > 0.0 {
        row("misdeeds", &|figures| figures.misdeeds.to_string());
    }
    row("errors", &|figures| figures.errors.to_string());
    let causes: BTreeSet<_> =
        report.cohorts.values().flat_map(|figures| figures.errors_by_cause.keys()).collect();
    for cause in causes {
        row(&format!("  {cause}"), &|figures| figures.errors_by_cause.get(cause).unwrap_or(&0).to_string());
    }
    table
}

fn violations(report: &Report) -> Table {
    let mut table = Table::new("First violations", 4, &["check", "at", "room", "violation"]);
    for example in &report.violations.examples {
        let room = example.room.map_or("-".into(), String::from);
        table.rows.push(vec![
            example.check.name().into(),
            format!("{} s", example.at_s),
            room,
            example.detail.clone(),
        ]);
    }
    table
}

fn thresholds(report: &Report) -> Table {
    let mut table = Table::new("Thresholds", 2, &["threshold", "result", "value"]);
    for result in &report.thresholds {
        let outcome = if result.met { "met" } else { "missed" };
        table.rows.push(vec![result.threshold.clone(), outcome.into(), result.value_text()]);
    }
    table
}

fn trials(report: &Report) -> Table {
    let mut table = Table::new("Search for capacity", 3, &["players", "result", "why"]);
    for trial in report.capacity.iter().flat_map(|capacity| &capacity.trials) {
        let result = match (trial.passed, trial.tester_was_bottleneck) {
            (true, _) => "held",
            (false, true) => "tester gave out",
            (false, false) => "not held",
        };
        table.rows.push(vec![trial.players.to_string(), result.into(), trial.failures.join(" ")]);
    }
    table
}

pub(super) fn changes(comparison: Option<&Comparison>) -> Table {
    let heading = ["clients", "figure", "before", "now", "change", "noise", ""];
    let mut table = Table::new("Against the earlier run", 2, &heading);
    for change in comparison.iter().flat_map(|comparison| &comparison.figures) {
        let shown = |value: Option<f64>| match value {
            Some(count) if change.is_count => format!("{count:.0}"),
            _ => number(value),
        };
        let difference = match change.before.zip(change.now) {
            None => "-".into(),
            Some((before, now)) if before == now => "0".into(),
            Some((before, now)) if change.is_count || before == 0.0 => format!("{:+}", now - before),
            Some((before, now)) => format!("{:+.1}%", (now / before - 1.0) * 100.0),
        };
        let (word, tone) = match change.mark {
            Some(Mark::Better) => ("better", Some("good")),
            Some(Mark::Worse) => ("WORSE", Some("bad")),
            None => ("", None),
        };
        table.tones.extend(tone.map(|tone| (table.rows.len(), tone)));
        table.rows.push(vec![
            change.cohort.map_or("all", |cohort| cohort.name()).into(),
            change.label.clone(),
            shown(change.before),
            shown(change.now),
            difference,
            change.noise.map_or("-".into(), |_| format!("±{}", shown(change.noise))),
            word.into(),
        ]);
    }
    table
}

fn remarks_on_changes(comparison: &Comparison) -> impl Iterator<Item = String> {
    let outcome = match [Mark::Worse, Mark::Better].map(|mark| comparison.count(mark)) {
        [0, 0] => "Against the earlier run, no figure changed by more than the noise.".into(),
        [worse, better] => {
            format!("Against the earlier run, beyond the noise: {worse} worse, {better} better.")
        }
    };
    [outcome].into_iter().chain(comparison.cautions.iter().cloned())
}
