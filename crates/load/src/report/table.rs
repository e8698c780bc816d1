//! The words and tables of a report, which the page shows too, and their layout for a terminal.

use super::figures::{ClientFigures, Distribution, TesterHealth};
use super::recording::Recording;
use super::{Report, Verdict};
use crate::capacity::{Capacity, LimitedBy};
use crate::comparison::{Comparison, Mark};
use crate::limits::advice;
use crate::measurements::Cohort;
use crate::server_side::{GaveOut, Resource, ServerSample};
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
    [waits(report), counts(report), server_peaks(report)].into_iter().filter(Table::has_rows)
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
        Verdict::Missed if report.thresholds.iter().all(|result| result.met) => "Worse than before",
        Verdict::Missed => "A threshold was missed",
        Verdict::Failed => "Failed",
        Verdict::Interrupted => "Interrupted",
    }
}

pub(super) fn setting(report: &Report) -> String {
    let Recording { server, scenario, testers, plan, .. } = &report.recording;
    let what = match scenario.groups.first().filter(|_| !plan.is_null()) {
        Some(group) => {
            let mode = group.mode.as_deref().unwrap_or("default");
            let format = format!("{:?}", group.format).to_lowercase();
            let controls = format!("{:?}", group.controls).to_lowercase();
            format!("{mode} mode, {format} batches, {} inputs a second ({controls})", group.mean_input_rate())
        }
        None if scenario.name.is_empty() => "a scenario".into(),
        None => scenario.name.clone(),
    };
    let who = match &testers[..] {
        [only] if only.shard.is_none() => String::new(),
        [only] => format!(" in {}", only.name().to_lowercase()),
        several => format!(" from {} testers", several.len()),
    };
    let clients: usize = report.cohorts.values().map(|figures| figures.clients).sum();
    format!("{server}, {clients} clients{who}, {what}, {:.1} s measured", report.measured_s)
}

/// The sentences under the headline.
pub(super) fn remarks(report: &Report) -> Vec<String> {
    let (recording, matches) = (&report.recording, &report.matches);
    let mut remarks = report.failures.clone();
    remarks.extend(report.late_shards.iter().filter(|late| !late.fails).map(|late| late.sentence.clone()));
    let refused =
        |(flag, count): (&String, _)| format!("Clients were refused {count} times. {}", advice(flag));
    remarks.extend(recording.refusals.iter().map(refused));
    remarks.extend(report.recording.capacity.as_ref().map(capacity));
    remarks.extend(recording.records.iter().filter_map(|record| record.tournament.as_ref()).map(tournament));
    remarks.push(format!(
        "Matches finished: {}. Read back: {}. Lost: {}. Violations: {}.",
        matches.finished, matches.read_back, matches.lost, report.violations.count
    ));
    let playing = recording.records.iter().filter(|record| record.cohort == Cohort::Players);
    let untested: Vec<_> =
        playing.filter(|record| record.matches.finished == 0).map(|record| record.name.as_str()).collect();
    if !untested.is_empty() {
        remarks
            .push(format!("No match ended ({}), so results and replays went untested.", untested.join(", ")));
    }
    remarks.extend((!recording.server_metrics.is_empty()).then(|| server_side(report)));
    let (behind, fine): (Vec<_>, Vec<_>) =
        recording.testers.iter().partition(|tester| tester.health().bottleneck);
    remarks.extend(behind.iter().map(|tester| tester_health(&tester.name(), &tester.health())));
    if behind.is_empty() {
        remarks
            .push(tester_health(if fine.len() > 1 { "Every tester" } else { "The tester" }, &report.tester));
    }
    remarks.extend(report.comparison.iter().flat_map(remarks_on_changes));
    remarks
}

fn tester_health(who: &str, tester: &TesterHealth) -> String {
    let health =
        format!("{:.0}% busy, its timers {} ms late at p99", tester.busy * 100.0, number(tester.lag_p99_ms));
    match (tester.out_of_sockets, tester.bottleneck) {
        (true, _) => format!("{who} ran out of ports or open files, which is no fault of the server."),
        (_, true) => format!(
            "{who} was the bottleneck ({health}), so the server may be faster than these figures. Give it cores of its \
             own, or share the clients among more machines with --shard."
        ),
        _ if tester.lag_p99_ms.is_none() => "The run ended before the measured time.".into(),
        _ => format!("{who} kept up ({health})."),
    }
}

fn server_side(report: &Report) -> String {
    let told = |out: &GaveOut| {
        let what = match out.resource {
            Resource::Cpu => "CPU",
            Resource::Memory => "memory",
            Resource::Store => "the store's queue",
            Resource::Ticks => "the timing of its ticks",
            Resource::Answers => "its answers for metrics",
        };
        let node = if report.recording.server_metrics.len() > 1 {
            format!(" on {}", out.node)
        } else {
            String::new()
        };
        format!("{what}, at {:.0} s{node}", out.at_s)
    };
    let told: Vec<_> = report.gave_out.iter().map(told).collect();
    match told.split_first() {
        None => "Nothing gave out on the server's side.".into(),
        Some((first, [])) => format!("On the server's side, the first to give out was {first}."),
        Some((first, rest)) => {
            format!("On the server's side, the first to give out was {first}. Then {}.", rest.join("; "))
        }
    }
}

fn server_peaks(report: &Report) -> Table {
    let heading =
        ["server, at its peak", "CPU, cores", "of", "memory, MiB", "tick lateness, ms", "store queue"];
    let mut table = Table::new("The server's peaks", 1, &heading);
    for (node, samples) in &report.recording.server_metrics {
        let peak = |read: fn(&ServerSample) -> Option<f64>| samples.iter().filter_map(read).reduce(f64::max);
        let digits =
            |value: Option<f64>, digits: usize| value.map_or("-".into(), |value| format!("{value:.digits$}"));
        table.rows.push(vec![
            node.clone(),
            digits(peak(|sample| sample.cpu), 2),
            digits(peak(|sample| sample.workers), 0),
            number(peak(|sample| sample.memory_mib)),
            number(peak(|sample| sample.tick_lateness_ms)),
            digits(peak(|sample| sample.store_queued), 0),
        ]);
    }
    table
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
        LimitedBy::Tester | LimitedBy::Unfinished if players == 0 => {
            "Capacity: not measured, since no trial held.".into()
        }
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
    let heading = ["group", "wait, ms", "count", "mean", "p50", "p90", "p99", "p99.9", "max"];
    let mut table = Table::new("Waits", 2, &heading);
    for (name, figures) in &report.groups {
        for (wait, distribution) in figures.waits.iter().filter(|(_, distribution)| distribution.count > 0) {
            let Distribution { count, mean_ms, p50_ms, p90_ms, p99_ms, p999_ms, max_ms, .. } = *distribution;
            let times = [mean_ms, p50_ms, p90_ms, p99_ms, p999_ms, max_ms];
            let labels = [name.clone(), wait.name().into(), count.to_string()];
            table.rows.push(labels.into_iter().chain(times.map(number)).collect());
        }
    }
    table
}

fn counts(report: &Report) -> Table {
    let heading: Vec<_> =
        [""].into_iter().chain(report.groups.iter().map(|(name, _)| name.as_str())).collect();
    let mut table = Table::new("Rates and counts", 1, &heading);
    let mut row = |label: &str, cell: &dyn Fn(&ClientFigures) -> String| {
        table.rows.push(
            [label.to_owned()]
                .into_iter()
                .chain(report.groups.iter().map(|(_, figures)| cell(figures)))
                .collect(),
        );
    };
    row("clients", &|figures| figures.clients.to_string());
    row("ticks a second", &|figures| number(figures.tick_rate));
    row("batches a second", &|figures| number(figures.batch_rate));
    row("bytes a second, each", &|figures| number(figures.bytes_per_player));
    row("bytes a second, at most", &|figures| number(figures.peak_bytes_per_player));
    row("matches finished", &|figures| figures.matches_finished.to_string());
    row("stalls", &|figures| figures.stalls.to_string());
    row("reconnects", &|figures| figures.reconnects.to_string());
    row("seats lost", &|figures| figures.seats_lost.to_string());
    row("could not get in", &|figures| figures.shut_out.to_string());
    if report.cohorts.contains_key(&Cohort::Misbehaving) {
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
    let mut table = Table::new("First violations", 5, &["group", "check", "at", "room", "violation"]);
    for record in &report.recording.records {
        for example in &record.violations.examples {
            let (at, room) =
                (format!("{:.1} s", example.at_s), example.room.map_or("-".into(), String::from));
            table.rows.push(vec![
                record.name.clone(),
                example.check.name().into(),
                at,
                room,
                example.detail.clone(),
            ]);
        }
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
    for trial in report.recording.capacity.iter().flat_map(|capacity| &capacity.trials) {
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
    let heading = ["group", "figure", "before", "now", "change", "noise", ""];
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
            change.group.clone(),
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
