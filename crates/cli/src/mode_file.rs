//! Reading a mode file from the disk.

use anyhow::Context;
use brickpong_sim::{Mode, ModeText};
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// The mode, and the text that anyone may be shown. An operator's comments are their own.
pub(crate) fn parse(source: &[u8], path: &Path) -> anyhow::Result<(Mode, String)> {
    let mode = Mode::parse(source, &path.display().to_string())?;
    Ok((mode, ModeText::decode(source).expect("it has parsed").without_comments().0))
}

/// No more than it takes to see that a file is too large.
pub(crate) fn read_bytes(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut source = Vec::new();
    File::open(path)
        .and_then(|file| file.take(Mode::MOST_BYTES as u64 + 1).read_to_end(&mut source))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(source)
}
