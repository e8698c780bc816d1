//! Line charts, as SVG.

use maud::{Markup, html};
use std::ops::Range;

const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 220.0;
/// The plot's edges. SVG's y points down.
const PLOT_X: Range<f64> = 48.0..492.0;
const PLOT_Y: Range<f64> = 194.0..10.0;
/// Keeps the marks of a chart of zeroes whole numbers.
const LOWEST_PEAK: f64 = 3.0;
/// A longer line is thinned to its peaks.
const MOST_POINTS: usize = 600;

/// A line's name, and its points. It has a break wherever a value is missing.
pub(super) type Series = (&'static str, Vec<(f64, Option<f64>)>);

#[derive(Clone, Copy)]
pub(super) enum Axis {
    /// Time, with what came before `measured_from` shaded.
    Seconds { measured_from: f64 },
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
pub(super) fn chart(title: &str, axis: Axis, mut lines: Vec<Series>) -> Markup {
    lines.retain(|(_, points)| points.iter().any(|(_, value)| value.is_some()));
    let points = || lines.iter().flat_map(|(_, points)| points);
    let Some(right) = points().map(|(x, _)| *x).reduce(f64::max).filter(|right| *right > 0.0) else {
        return html! {};
    };
    let highest = points().filter_map(|(_, value)| *value).fold(LOWEST_PEAK, f64::max);
    let y_step = round_step(highest / 4.0);
    let scale = Scale { right, top: (highest * 1.02 / y_step).ceil() * y_step };
    html! {
        figure {
            figcaption {
                b { (title) }
                @for (n, (name, _)) in lines.iter().enumerate() { span class={ "s" (n) } { (name) } }
            }
            svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label=(title) {
                (x_axis(axis, &scale))
                (y_axis(y_step, &scale))
                @for (n, (_, points)) in lines.iter().enumerate() { (line(n, points, &scale)) }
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
        @if let Axis::Seconds { measured_from } = axis {
            @let width = tenths(scale.x(measured_from.min(scale.right)) - PLOT_X.start);
            rect x=(PLOT_X.start) y=(PLOT_Y.end) width=(width) height=(PLOT_Y.start - PLOT_Y.end) {}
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
