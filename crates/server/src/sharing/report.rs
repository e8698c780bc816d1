//! The checker's findings, as the API gives them.

use brickpong_protocol::modes::{Finding, FindingCell, ModeCheck};
use brickpong_sim::{MapCell, Mode, ModeFault, ModeReview, ModeText};

/// Stands for the file's name: it starts each fault, and names a mode that has no `name`.
pub(super) const FILE_NAME: &str = "untitled";
const MOST_FINDINGS: usize = 50;

/// The mode too, if it has no faults.
pub(super) fn check(source: &[u8]) -> (ModeCheck, Option<Mode>) {
    let (review, text) = (ModeReview::of(source, FILE_NAME), ModeText::decode(source));
    let check = ModeCheck {
        faults: review.mode.as_ref().err().map_or_else(Vec::new, |faults| findings(faults.faults())),
        warnings: findings(&review.warnings),
        simulated: false,
        file: text.as_ref().and_then(ModeText::outline),
        source: text.map(|text| text.0),
    };
    (check, review.mode.ok())
}

pub(super) fn findings(faults: &[ModeFault]) -> Vec<Finding> {
    let cell = |cell: &MapCell| FindingCell { level: cell.level, row: cell.row, column: cell.column };
    let finding = |fault: &ModeFault| {
        let cells = fault.cells.iter().map(cell).collect();
        Finding { line: fault.line, key: fault.key.clone(), message: fault.message(), cells }
    };
    faults.iter().take(MOST_FINDINGS).map(finding).collect()
}
