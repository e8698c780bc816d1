//! The figures that are compared, and where a report has them.

use super::noise::Noise;
use crate::cohort::Cohort;
use crate::measurements::Wait;

const USUAL_WAIT: Noise = Noise::Measured { share: 0.1, least: 1.0 };
/// For what one hiccup of either machine decides.
const RARE_WAIT: Noise = Noise::Measured { share: 1.0, least: 50.0 };
const RATE: Noise = Noise::Measured { share: 0.01, least: 0.0 };
const BYTES: Noise = Noise::Measured { share: 0.1, least: 0.0 };
const PEAK_BYTES: Noise = Noise::Measured { share: 0.25, least: 0.0 };
/// Twice the precision of the search.
const CAPACITY: Noise = Noise::Measured { share: 0.1, least: 0.0 };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Better {
    Lower,
    Higher,
}

pub(super) struct Figure {
    /// `None` for a figure of the whole run.
    pub(super) cohort: Option<Cohort>,
    pub(super) label: String,
    /// A JSON pointer into the report.
    pub(super) pointer: String,
    /// Its name in a sample of the timeline, if it is there.
    pub(super) sampled_as: String,
    pub(super) better: Better,
    pub(super) noise: Noise,
}

/// In the order in which they are shown.
pub(super) fn figures() -> Vec<Figure> {
    let of_the_run = [
        ("capacity, players", "/capacity/players", Better::Higher, CAPACITY),
        ("matches finished", "/matches/finished", Better::Higher, Noise::Counted),
        ("matches lost", "/matches/lost", Better::Lower, Noise::Counted),
        ("violations", "/violations/count", Better::Lower, Noise::Counted),
    ];
    let of_the_run = of_the_run.map(|(label, pointer, better, noise)| Figure {
        cohort: None,
        label: label.into(),
        pointer: pointer.into(),
        sampled_as: String::new(),
        better,
        noise,
    });
    Cohort::ALL.into_iter().flat_map(of_cohort).chain(of_the_run).collect()
}

fn of_cohort(cohort: Cohort) -> Vec<Figure> {
    let figure = |label: String, path: &str, better, noise| Figure {
        cohort: Some(cohort),
        label,
        pointer: format!("/{}/{path}", cohort.name()),
        sampled_as: path.replace('/', "_"),
        better,
        noise,
    };
    let mut figures = Vec::new();
    for wait in Wait::ALL {
        for point in ["mean", "p50", "p90", "p99", "p99.9", "max"] {
            let is_rare = matches!(wait, Wait::Join | Wait::Pause) || matches!(point, "p99.9" | "max");
            let (name, noise) = (wait.name(), if is_rare { RARE_WAIT } else { USUAL_WAIT });
            let path = format!("{name}/{}_ms", point.replace('.', ""));
            figures.push(figure(format!("{name} {point}, ms"), &path, Better::Lower, noise));
        }
    }
    let others = [
        ("ticks a second", "tick_rate", Better::Higher, RATE),
        ("batches a second", "batch_rate", Better::Higher, RATE),
        ("bytes a second, each", "bytes_per_player", Better::Lower, BYTES),
        ("bytes a second, at most", "peak_bytes_per_player", Better::Lower, PEAK_BYTES),
        ("stalls", "stalls", Better::Lower, Noise::Counted),
        ("reconnects", "reconnects", Better::Lower, Noise::Counted),
        ("seats lost", "seats_lost", Better::Lower, Noise::Counted),
        ("could not get in", "shut_out", Better::Lower, Noise::Counted),
        ("errors", "errors", Better::Lower, Noise::Counted),
    ];
    figures.extend(others.map(|(label, path, better, noise)| figure(label.into(), path, better, noise)));
    figures
}
