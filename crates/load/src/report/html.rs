//! The report as one page, with no script and no request.

use super::chart::{Axis, chart};
use super::layout::{Table, number};
use super::{Report, Sample, Verdict, table};
use crate::measurements::Wait;
use maud::{DOCTYPE, Markup, PreEscaped, html};

impl Report {
    /// One page with charts, which asks for no other file.
    pub fn to_html(&self) -> String {
        page(self).into_string() + "\n"
    }
}

fn page(report: &Report) -> Markup {
    let headline = table::headline(report);
    let tone = match report.verdict {
        Verdict::Passed => "good",
        Verdict::Failed => "bad",
        Verdict::Missed if !report.tester.bottleneck => "bad",
        Verdict::Missed | Verdict::Interrupted => "unsure",
    };
    html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
            title { (headline) " · brickpong load test" }
            style { (PreEscaped(include_str!("page.css"))) }
            header { h1 { "brickpong load test" } p { (table::setting(report)) } }
            section class={ "verdict " (tone) } {
                h2 { (headline) }
                @for remark in table::remarks(report) { p { (remark) } }
            }
            dl { (cards(report)) }
            div.tables { @for each in table::verdict_tables(report) { (section(&each)) } }
            h2 { "Over time" }
            p.note {
                "Each second's figures for the " (report.plan.leading_cohort().name()) " cohort. "
                "The shaded part came before the measured time."
            }
            div.charts { (timelines(report)) }
            h2 { "Percentiles" }
            p.note { "Every wait runs from when the thing was due." }
            div.charts { (percentiles(report)) }
            div.tables { @for each in table::measurement_tables(report) { (section(&each)) } }
        }
    }
}

fn cards(report: &Report) -> Markup {
    let Some(figures) = report.cohorts.get(&report.plan.leading_cohort()) else { return html! {} };
    let p99 = |wait| figures.waits[&wait].p99_ms;
    let cards = [
        ("batch gap, p99", p99(Wait::Gap), "ms"),
        ("input to ack, p99", p99(Wait::Ack), "ms"),
        ("join, p99", p99(Wait::Join), "ms"),
        ("pause, p99", p99(Wait::Pause), "ms"),
        ("tick rate", figures.tick_rate, "/s"),
        ("to each player", figures.bytes_per_player, "B/s"),
    ];
    html! {
        @for (name, value, unit) in cards {
            @if value.is_some() { div { dt { (name) } dd { (number(value)) " " small { (unit) } } } }
        }
    }
}

fn timelines(report: &Report) -> Markup {
    let axis = Axis::Seconds { measured_from: report.measured_from_s.unwrap_or(f64::MAX) };
    let line = |name, read: fn(&Sample) -> Option<f64>| {
        (name, report.timeline.iter().map(|sample| (sample.at_s, read(sample))).collect())
    };
    let charts = [
        (
            "Batch gap, ms",
            vec![line("p50", |s| s.gap_p50_ms), line("p99", |s| s.gap_p99_ms), line("max", |s| s.gap_max_ms)],
        ),
        ("Input to ack, ms", vec![line("p50", |s| s.ack_p50_ms), line("p99", |s| s.ack_p99_ms)]),
        ("Clients online", vec![line("all cohorts", |s| Some(s.online as f64))]),
        ("Ticks a second", vec![line("mean", |s| s.tick_rate)]),
        ("Bytes a second to each player", vec![line("mean", |s| s.bytes_per_player)]),
        ("Join, ms", vec![line("p99", |s| s.join_p99_ms)]),
        (
            "Trouble",
            vec![
                line("reconnects", |s| Some(s.reconnects as f64)),
                line("errors", |s| Some(s.errors as f64)),
            ],
        ),
        (
            "The tester itself",
            vec![
                line("busy, %", |s| Some(s.tester_busy * 100.0)),
                line("p99 lag, ms", |s| s.tester_lag_p99_ms),
            ],
        ),
    ];
    html! { @for (title, lines) in charts { (chart(title, axis, lines)) } }
}

fn percentiles(report: &Report) -> Markup {
    let titles = [
        (Wait::Gap, "Batch gap, ms"),
        (Wait::Ack, "Input to ack, ms"),
        (Wait::Join, "Join, ms"),
        (Wait::Pause, "Pause on reconnecting, ms"),
    ];
    let plot = |(wait, title)| {
        // Those who misbehave would flatten every other line.
        let cohorts = report.cohorts.iter().filter(|(cohort, _)| cohort.behaves());
        let lines = cohorts.map(|(cohort, figures)| (cohort.name(), figures.waits[&wait].curve.clone()));
        chart(title, Axis::Nines, lines.collect())
    };
    html! { @for each in titles { (plot(each)) } }
}

fn section(table: &Table) -> Markup {
    let class = |column: usize| (column >= table.labels).then_some("number");
    html! {
        section {
            h2 { (table.title) }
            div { table {
                tr { @for (column, cell) in table.rows[0].iter().enumerate() { th class=[class(column)] { (cell) } } }
                @for (index, row) in table.rows.iter().enumerate().skip(1) {
                    tr class=[table.tones.get(&index)] {
                        @for (column, cell) in row.iter().enumerate() { td class=[class(column)] { (cell) } }
                    }
                }
            } }
        }
    }
}
