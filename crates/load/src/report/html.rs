//! The report as one page, with no script and no request.

use super::chart::{Axis, chart};
use super::table::{self, Table, number};
use super::{Report, Sample, Verdict};
use crate::cast::Cohort;
use crate::tally::Wait;

pub(super) fn page(report: &Report) -> String {
    let headline = table::headline(report);
    let tone = match report.verdict {
        Verdict::Passed => "good",
        Verdict::Failed => "bad",
        Verdict::Missed if !report.tester.bottleneck => "bad",
        _ => "unsure",
    };
    let setting = escaped(&table::setting(report));
    let remarks: String =
        table::remarks(report).iter().map(|remark| format!("<p>{}</p>", escaped(remark))).collect();
    let grounds: String = table::grounds(report).map(section).collect();
    let measurements: String = table::measurements(report).map(section).collect();
    let leading = Cohort::leading(&report.plan).name();
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{headline} · brickpong load test</title>
<style>{style}</style>
<header><h1>brickpong load test</h1><p>{setting}</p></header>
<section class="verdict {tone}"><h2>{headline}</h2>{remarks}</section>
<dl>{cards}</dl>
<div class="tables">{grounds}</div>
<h2>Over time</h2>
<p class="note">Each second's figures for the {leading} cohort. The shaded part came before the measured time.</p>
<div class="charts">{timelines}</div>
<h2>Percentiles</h2>
<p class="note">Every wait runs from when the thing was due.</p>
<div class="charts">{percentiles}</div>
<div class="tables">{measurements}</div>
</html>
"#,
        style = include_str!("page.css"),
        cards = cards(report),
        timelines = timelines(report),
        percentiles = percentiles(report),
    )
}

fn cards(report: &Report) -> String {
    let Some(figures) = report.cohorts.get(&Cohort::leading(&report.plan)) else { return String::new() };
    let p99 = |wait| figures.waits[&wait].p99_ms;
    let cards = [
        ("batch gap, p99", p99(Wait::Gap), "ms"),
        ("input to ack, p99", p99(Wait::Ack), "ms"),
        ("join, p99", p99(Wait::Join), "ms"),
        ("pause, p99", p99(Wait::Pause), "ms"),
        ("tick rate", figures.tick_rate, "/s"),
        ("to each player", figures.bytes_per_player, "B/s"),
    ];
    let measured = cards.into_iter().filter(|(_, value, _)| value.is_some());
    measured
        .map(|(name, value, unit)| {
            format!("<div><dt>{name}</dt><dd>{} <small>{unit}</small></dd></div>", number(value))
        })
        .collect()
}

fn timelines(report: &Report) -> String {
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
    charts.map(|(title, lines)| chart(title, axis, lines)).concat()
}

fn percentiles(report: &Report) -> String {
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
    titles.map(plot).concat()
}

fn section(table: Table) -> String {
    let mut html = format!("<section><h2>{}</h2><div><table>", table.title);
    for (n, row) in table.rows.iter().enumerate() {
        let tag = if n == 0 { "th" } else { "td" };
        html += "<tr>";
        for (column, cell) in row.iter().enumerate() {
            let class = if column < table.labels { "" } else { r#" class="number""# };
            html += &format!("<{tag}{class}>{}</{tag}>", escaped(cell));
        }
        html += "</tr>";
    }
    html + "</table></div></section>\n"
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
