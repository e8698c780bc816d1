//! Line charts, as SVG.

use std::fmt::Write;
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

/// A captioned chart, or nothing if no line has a point.
pub(super) fn chart(title: &str, axis: Axis, mut lines: Vec<Series>) -> String {
    lines.retain(|(_, points)| points.iter().any(|(_, value)| value.is_some()));
    let points = || lines.iter().flat_map(|(_, points)| points);
    let Some(right) = points().map(|(x, _)| *x).reduce(f64::max).filter(|right| *right > 0.0) else {
        return String::new();
    };
    let highest = points().filter_map(|(_, value)| *value).fold(LOWEST_PEAK, f64::max);
    let y_step = round_step(highest / 4.0);
    let top = (highest * 1.02 / y_step).ceil() * y_step;
    let x = |value: f64| PLOT_X.start + (PLOT_X.end - PLOT_X.start) * value / right;
    let y = |value: f64| PLOT_Y.start + (PLOT_Y.end - PLOT_Y.start) * value / top;

    let mut svg = String::new();
    let mut draw = |part: std::fmt::Arguments| svg.write_fmt(part).expect("a string takes anything");
    if let Axis::Seconds { measured_from } = axis {
        let (left, up, across) = (x(0.0), y(top), x(measured_from.min(right)) - x(0.0));
        draw(format_args!(r#"<rect x="{left}" y="{up}" width="{across:.1}" height="{}"/>"#, y(0.0) - up));
    }
    for value in marks(y_step, top) {
        let (at, left) = (y(value), x(0.0));
        draw(format_args!(r#"<path class="rule" d="M{left} {at:.1}H{}"/>"#, x(right)));
        draw(format_args!(r#"<text class="y" x="{}" y="{:.1}">{value}</text>"#, left - 8.0, at + 4.0));
    }
    let x_step = if let Axis::Nines = axis { 1.0 } else { round_step(right / 7.0) };
    for value in marks(x_step, right) {
        let label = match axis {
            Axis::Seconds { .. } => format!("{value} s"),
            Axis::Nines => {
                format!("{:.*}%", (value as usize).saturating_sub(2), 100.0 - 100.0 / 10f64.powf(value))
            }
        };
        draw(format_args!(r#"<text x="{:.1}" y="{}">{label}</text>"#, x(value), y(0.0) + 18.0));
    }
    let mut legend = String::new();
    for (n, (name, points)) in lines.iter().enumerate() {
        let points: Vec<_> = peaks(points).map(|(at, value)| Some((x(at), y(value?)))).collect();
        for stretch in points.split(Option::is_none) {
            if let [Some((x, y))] = stretch {
                draw(format_args!(r#"<circle class="s{n}" cx="{x:.1}" cy="{y:.1}" r="3"/>"#));
            } else if !stretch.is_empty() {
                let corners: String =
                    stretch.iter().flatten().map(|(x, y)| format!("{x:.1},{y:.1} ")).collect();
                draw(format_args!(r#"<polyline class="s{n}" points="{corners}"/>"#));
            }
        }
        legend += &format!(r#"<span class="s{n}">{name}</span>"#);
    }
    format!(
        "<figure><figcaption><b>{title}</b>{legend}</figcaption>\
         <svg viewBox=\"0 0 {WIDTH} {HEIGHT}\" role=\"img\" aria-label=\"{title}\">{svg}</svg></figure>\n"
    )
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
        assert_eq!(chart("Gap", Axis::Nines, vec![("players", vec![(1.0, None)])]), "");
    }
}
