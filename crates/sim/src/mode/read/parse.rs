//! Parses a mode file and validates its shape.

use super::{shape, syntax};
use crate::mode::fault::{Diagnostics, ModeFault};
use crate::mode::file::{self, ModeFile};
use crate::text::{read_text, with_plain_spaces};

/// A value that is at fault is reported and left out, so that the rest of the file can still be checked.
/// The error is for a file that cannot be read at all.
pub(in crate::mode) fn read(text: &str, file_name: &str) -> Result<(ModeFile, Diagnostics), Vec<ModeFault>> {
    let tree = syntax::parse(text, file_name)?;
    let mut report = Diagnostics::default();
    let value = shape::validate(&tree, file::schema(), &mut report);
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

/// Nothing in a mode needs an odd space, and a map that is pasted from a web page is full of them.
pub(in crate::mode) fn decode(source: &[u8]) -> Result<String, ModeFault> {
    let text = read_text(source).map_err(|error| ModeFault::new(error.line, "", error.to_string()))?;
    Ok(with_plain_spaces(&text))
}
