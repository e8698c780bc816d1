//! The report as one page with SVG charts. It has no script and makes no request.

use super::table::{Table, number};
use super::{Report, Sample, Verdict, table};
use crate::measurements::{Cohort, Wait};
use crate::server_side::ServerSample;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use std::ops::Range;

impl Report {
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
                "Each second's figures for the " (report.recording.scenario.leading_cohort().name())
                @if report.recording.testers.len() > 1 { ", from the tester that was worst off" } ". "
                @if report.measured_from_s.is_none_or(|from| from >= 1.0) { "The shaded part came before the measured time. " }
                @if !stage_marks(report).is_empty() { "A dashed line begins a stage." }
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
    let Some(figures) = report.cohorts.get(&report.recording.scenario.leading_cohort()) else {
        return html! {};
    };
    let p99 = |wait| figures.waits[&wait].p99_ms;
    let cards = [
        ("batch gap, p99", p99(Wait::Gap), "ms"),
        ("input to ack, p99", p99(Wait::Ack), "ms"),
        ("join, p99", p99(Wait::Join), "ms"),
        ("pause, p99", p99(Wait::Pause), "ms"),
        (
            "page, p99",
            report.cohorts.get(&Cohort::Visitors).and_then(|it| it.waits.get(&Wait::Page)?.p99_ms),
            "ms",
        ),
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
    let (timeline, nodes) = (&report.recording.timeline, &report.recording.server_metrics);
    let end = timeline.last().map_or(0.0, |sample| sample.at_s);
    let stages = stage_marks(report);
    let axis =
        Axis::Seconds { measured_from: report.measured_from_s.unwrap_or(f64::MAX), end, stages: &stages };
    let line = |name: &'static str, read: fn(&Sample) -> Option<f64>| {
        (name, timeline.iter().map(|sample| (sample.at_s, read(sample))).collect())
    };
    let of_nodes = |read: fn(&ServerSample) -> Option<f64>| -> Vec<Series> {
        let points = |samples: &[ServerSample]| -> Vec<_> {
            samples
                .iter()
                .filter(|sample| sample.at_s <= end)
                .map(|sample| (sample.at_s, read(sample)))
                .collect()
        };
        nodes
            .iter()
            .map(|(node, samples)| (node.split('/').nth(2).unwrap_or(node), points(samples)))
            .collect()
    };
    let charts = [
        ("Clients online", vec![line("all groups", |s| Some(s.online as f64))]),
        (
            "Batch gap, ms",
            vec![line("p50", |s| s.gap_p50_ms), line("p99", |s| s.gap_p99_ms), line("max", |s| s.gap_max_ms)],
        ),
        ("Server: CPU, cores", of_nodes(|s| s.cpu)),
        ("Server: memory, MiB", of_nodes(|s| s.memory_mib)),
        ("Server: tick lateness, ms", of_nodes(|s| s.tick_lateness_ms)),
        ("Server: store queue", of_nodes(|s| s.store_queued)),
        (
            "Visitors' requests, p99, ms",
            vec![line("page", |s| s.page_p99_ms), line("lists", |s| s.api_p99_ms)],
        ),
        ("Input to ack, ms", vec![line("p50", |s| s.ack_p50_ms), line("p99", |s| s.ack_p99_ms)]),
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

/// When each measured stage begins, if there are several.
fn stage_marks(report: &Report) -> Vec<(f64, &str)> {
    let (mut at, mut marks) = (report.measured_from_s.unwrap_or(f64::MAX), Vec::new());
    for stage in
        report.recording.scenario.stages.iter().filter(|stage| stage.measured && !stage.duration.0.is_zero())
    {
        marks.push((at, stage.name.as_str()));
        at += stage.duration.0.as_secs_f64();
    }
    if marks.len() > 1 { marks } else { Vec::new() }
}

fn percentiles(report: &Report) -> Markup {
    let titles = [
        (Wait::Gap, "Batch gap, ms"),
        (Wait::Ack, "Input to ack, ms"),
        (Wait::Join, "Join, ms"),
        (Wait::Pause, "Pause on reconnecting, ms"),
        (Wait::Search, "Search for a match, ms"),
        (Wait::Page, "The page, ms"),
        (Wait::Api, "Lists, ms"),
        (Wait::Replay, "Replays, ms"),
    ];
    let plot = |(wait, title)| {
        // Those who misbehave would flatten every other line.
        let groups = report.groups.iter().filter(|(name, _)| name != Cohort::Misbehaving.name());
        let lines = groups
            .filter_map(|(name, figures)| Some((name.as_str(), figures.waits.get(&wait)?.curve.clone())));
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

const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 220.0;
/// The plot's edges. SVG's y points down.
const PLOT_X: Range<f64> = 48.0..492.0;
const PLOT_Y: Range<f64> = 194.0..18.0;
/// So that a chart of zeroes has a scale.
const LOWEST_PEAK: f64 = 0.9;
/// Roughly. A stage that is narrower than its name goes without.
const LETTER_WIDTH: f64 = 6.0;
/// As many as `page.css` has.
const HUES: usize = 8;
/// A longer line is thinned to its peaks.
const MOST_POINTS: usize = 600;

/// A line's name, and its points. It has a break wherever a value is missing.
pub(super) type Series<'a> = (&'a str, Vec<(f64, Option<f64>)>);

#[derive(Clone, Copy)]
pub(super) enum Axis<'a> {
    /// Time up to `end`, with what came before `measured_from` shaded, and when each stage begins.
    Seconds { measured_from: f64, end: f64, stages: &'a [(f64, &'a str)] },
    /// Percentiles, each further nine as wide as the last.
    Nines,
}

/// From values to the picture's coordinates, to a tenth of a pixel. Both axes start at 0.
struct Scale {
    right: f64,
    top: f64,
}

impl Scale {
    fn x(&self, value: f64) -> f64 {
        tenths(PLOT_X.start + (PLOT_X.end - PLOT_X.start) * value / self.right)
    }

    fn y(&self, value: f64) -> f64 {
        tenths(PLOT_Y.start + (PLOT_Y.end - PLOT_Y.start) * value / self.top)
    }
}

/// A captioned chart, or nothing if no line has a point.
fn chart(title: &str, axis: Axis, mut lines: Vec<Series>) -> Markup {
    lines.retain(|(_, points)| points.iter().any(|(_, value)| value.is_some()));
    let points = || lines.iter().flat_map(|(_, points)| points);
    let Some(right) = points().map(|(x, _)| *x).reduce(f64::max).filter(|right| *right > 0.0) else {
        return html! {};
    };
    let right = if let Axis::Seconds { end, .. } = axis { end.max(right) } else { right };
    let highest = points().filter_map(|(_, value)| *value).fold(LOWEST_PEAK, f64::max);
    let y_step = round_step(highest / 4.0);
    let scale = Scale { right, top: (highest * 1.02 / y_step).ceil() * y_step };
    html! {
        figure {
            figcaption {
                b { (title) }
                @for (n, (name, _)) in lines.iter().enumerate() { span class={ "s" (n % HUES) } { (name) } }
            }
            svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label=(title) {
                (x_axis(axis, &scale))
                (y_axis(y_step, &scale))
                @for (n, (_, points)) in lines.iter().enumerate() { (line(n % HUES, points, &scale)) }
            }
        }
    }
}

fn x_axis(axis: Axis, scale: &Scale) -> Markup {
    let step = if let Axis::Nines = axis { 1.0 } else { round_step(scale.right / 7.0) };
    let label = |value: f64| match axis {
        Axis::Seconds { .. } => format!("{value} s"),
        Axis::Nines => {
            format!("{:.*}%", (value as usize).saturating_sub(2), 100.0 - 100.0 / 10f64.powf(value))
        }
    };
    html! {
        @if let Axis::Seconds { measured_from, stages, .. } = axis {
            @let width = tenths(scale.x(measured_from.min(scale.right)) - PLOT_X.start);
            rect x=(PLOT_X.start) y=(PLOT_Y.end) width=(width) height=(PLOT_Y.start - PLOT_Y.end) {}
            @for (n, (at, name)) in stages.iter().enumerate().filter(|(_, (at, _))| *at < scale.right) {
                @let room = stages.get(n + 1).map_or(WIDTH, |(next, _)| scale.x(*next)) - scale.x(*at);
                path.stage d={ "M" (scale.x(*at)) " 2V" (PLOT_Y.start) } {}
                @if room > LETTER_WIDTH * (name.chars().count() + 1) as f64 {
                    text.stage x=(tenths(scale.x(*at) + 4.0)) y="11" { (name) }
                }
            }
        }
        @for value in marks(step, scale.right) {
            text x=(scale.x(value)) y=(PLOT_Y.start + 18.0) { (label(value)) }
        }
    }
}

fn y_axis(step: f64, scale: &Scale) -> Markup {
    html! {
        @for value in marks(step, scale.top) {
            path.rule d={ "M" (PLOT_X.start) " " (scale.y(value)) "H" (PLOT_X.end) } {}
            text.y x=(PLOT_X.start - 8.0) y=(tenths(scale.y(value) + 4.0)) { (value) }
        }
    }
}

/// A point with no neighbour is drawn as a dot.
fn line(series: usize, points: &[(f64, Option<f64>)], scale: &Scale) -> Markup {
    let points: Vec<_> = peaks(points).map(|(at, value)| Some((scale.x(at), scale.y(value?)))).collect();
    html! {
        @for stretch in points.split(Option::is_none) {
            @if let [Some((x, y))] = stretch {
                circle class={ "s" (series) } cx=(x) cy=(y) r="3" {}
            } @else if !stretch.is_empty() {
                polyline class={ "s" (series) } points={ @for (x, y) in stretch.iter().flatten() { (x) "," (y) " " } } {}
            }
        }
    }
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

fn peaks(points: &[(f64, Option<f64>)]) -> impl Iterator<Item = (f64, Option<f64>)> {
    let stretches = points.chunks(points.len().div_ceil(MOST_POINTS));
    stretches.map(|stretch| (stretch[0].0, stretch.iter().filter_map(|(_, value)| *value).reduce(f64::max)))
}

/// The least 1, 2 or 5 times a power of ten that is no smaller.
fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|step| *step >= least).unwrap_or(10.0 * power)
}

fn marks(step: f64, end: f64) -> impl Iterator<Item = f64> {
    (0..=(end / step + 1e-9) as u32).map(move |n| (f64::from(n) * step * 1e6).round() / 1e6)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_fall_on_round_numbers() {
        assert_eq!([0.3, 1.0, 8.4, 130.0].map(round_step), [0.5, 1.0, 10.0, 200.0]);
        assert_eq!(marks(0.1, 0.3).collect::<Vec<_>>(), [0.0, 0.1, 0.2, 0.3]);
    }

    #[test]
    fn thinning_keeps_a_spike() {
        let points: Vec<_> = (0..6000).map(|n| (f64::from(n), Some(f64::from(n == 1234)))).collect();
        let thinned: Vec<_> = peaks(&points).collect();
        assert_eq!((thinned.len(), thinned[123]), (600, (1230.0, Some(1.0))));
    }

    #[test]
    fn a_chart_of_nothing_is_left_out() {
        assert_eq!(chart("Gap", Axis::Nines, vec![("players", vec![(1.0, None)])]).into_string(), "");
    }
}
