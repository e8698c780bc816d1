//! Any file that people write, read as a mode file is: in the same encodings and spellings, and with its faults by line.

use super::fault::{Diagnostics, ModeFault, ModeFaults};
use super::{Mode, file, read};
use schemars::JsonSchema;
use serde_json::Value;

/// A file whose keys, types and ranges have been held to a schema. Its reader adds the faults that it finds itself.
#[derive(Debug)]
pub struct Document {
    file_name: String,
    report: Diagnostics,
}

impl Document {
    /// Each number of `T` must state its range, and each list its length.
    pub fn schema_of<T: JsonSchema>() -> Value {
        file::schema_of::<T>()
    }

    /// Also gives the file in the spelling that serde expects, less the values that are at fault.
    pub fn read(source: &[u8], file_name: &str, schema: &Value) -> Result<(Value, Document), ModeFaults> {
        let refused = |faults| ModeFaults::new(file_name, faults);
        if source.len() > Mode::MOST_BYTES {
            let cause = format!("the file must be at most {} KiB", Mode::MOST_BYTES / 1024);
            return Err(refused(vec![ModeFault::new(1, "", cause)]));
        }
        let text = read::decode(source).map_err(|fault| refused(vec![fault]))?;
        let (value, report) = read::read_by(schema, &text, file_name).map_err(refused)?;
        Ok((value, Document { file_name: file_name.to_owned(), report }))
    }

    /// `key` is a whole path, such as `groups[0].name`.
    pub fn is_written(&self, key: &str) -> bool {
        self.report.is_written(key)
    }

    /// Whether this key, or any inside it, is at fault.
    pub fn has_fault_in(&self, key: &str) -> bool {
        self.report.has_fault_in(key)
    }

    pub fn fault(&mut self, key: &str, cause: impl Into<String>) {
        self.report.fault(key, cause);
    }

    pub fn finish(self) -> Result<(), ModeFaults> {
        let faults = self.report.into_faults();
        if faults.is_empty() { Ok(()) } else { Err(ModeFaults::new(&self.file_name, faults)) }
    }
}
