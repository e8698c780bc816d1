//! The seats in play and their sides.

use crate::mode::fault::Diagnostics;
use crate::mode::file::ModeFile;
use crate::{Seat, Sides};

pub(super) fn resolve(file: &ModeFile, report: &mut Diagnostics) -> Sides {
    if file.team && file.sudden_death == Some(true) {
        report
            .conflict(&["sudden_death", "team"], "a team has one score, so it cannot be level with a rival");
    }
    let Some(named) = &file.sides else {
        return Sides::new(if file.team {
            vec![Seat::ALL.into()]
        } else {
            Seat::ALL.map(|seat| vec![seat]).into()
        });
    };
    let seats = |numbers: &[u8]| numbers.iter().map(|&number| Seat::ALL[usize::from(number)]).collect();
    let sides: Vec<Vec<Seat>> = named.iter().map(|side| seats(&side.0)).collect();
    for seat in Seat::ALL {
        if sides.iter().flatten().filter(|&&each| each == seat).count() > 1 {
            report.fault("sides", format!("seat {seat} is named more than once"));
        }
    }
    if file.team && sides.len() > 1 {
        report.conflict(&["sides", "team"], format!("a team is one side, and `sides` has {}", sides.len()));
    }
    Sides::new(sides)
}
