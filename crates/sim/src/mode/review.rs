//! All that the checker has to say of a mode file.

use super::definition::Mode;
use super::fault::{ModeFault, ModeFaults};
use super::{build, read};

#[derive(Debug)]
pub struct ModeReview {
    pub mode: Result<Mode, ModeFaults>,
    /// In order of line. None of them keeps the mode from being played.
    pub warnings: Vec<ModeFault>,
}

impl ModeReview {
    /// The arguments are those of [`Mode::parse`].
    pub fn of(source: &[u8], file_name: &str) -> ModeReview {
        if source.len() > Mode::MOST_BYTES {
            let cause = format!("a mode file is at most {} KiB", Mode::MOST_BYTES / 1024);
            return ModeReview::unreadable(file_name, vec![ModeFault::new(1, "", cause)]);
        }
        match read::decode(source) {
            Ok(text) => ModeReview::of_text(&text, file_name),
            Err(fault) => ModeReview::unreadable(file_name, vec![fault]),
        }
    }

    pub(super) fn of_text(text: &str, file_name: &str) -> ModeReview {
        let (file, mut report) = match read::read(text, file_name) {
            Ok(read) => read,
            Err(faults) => return ModeReview::unreadable(file_name, faults),
        };
        let mode = build::build(file, file_name, &mut report);
        build::check_routes(&mode, &mut report);
        let mut warnings = std::mem::take(&mut report.warnings);
        warnings.sort_by_key(|warning| warning.line);
        let faults = report.into_faults();
        let mode = if faults.is_empty() { Ok(mode) } else { Err(ModeFaults::new(file_name, faults)) };
        ModeReview { mode, warnings }
    }

    fn unreadable(file_name: &str, faults: Vec<ModeFault>) -> ModeReview {
        ModeReview { mode: Err(ModeFaults::new(file_name, faults)), warnings: Vec::new() }
    }
}
