//! From a file's bytes to a [`ModeFile`], with the line of every key.

mod encoding;
mod shape;
mod syntax;

pub(super) use encoding::decode;
pub(super) use shape::{keyword, one_line};

use super::fault::{ModeFault, Report};
use super::file::{self, ModeFile};

/// A value that is at fault is reported and left out, so that the rest of the file can still be checked.
/// The error is for a file that cannot be read at all.
pub(super) fn read(text: &str, file_name: &str) -> Result<(ModeFile, Report), Vec<ModeFault>> {
    let tree = syntax::parse(text, file_name)?;
    let mut report = Report::default();
    let value = shape::fit(&tree, file::schema(), &mut report);
    // A later format's keys would only add noise.
    if report.has_fault_in("version") {
        return Err(report.into_faults().into_iter().filter(|fault| fault.key == "version").collect());
    }
    match value.map(serde_json::from_value) {
        Some(Ok(file)) => Ok((file, report)),
        Some(Err(error)) => Err(vec![ModeFault::new(1, "", error.to_string())]),
        None => Err(report.into_faults()),
    }
}
