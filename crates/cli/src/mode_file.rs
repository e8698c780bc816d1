//! Reading a mode file from the disk.

use anyhow::Context;
use brickpong_sim::{Mode, decode_text};
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// The mode, and its text.
pub(crate) fn parse(source: &[u8], path: &Path) -> anyhow::Result<(Mode, String)> {
    Ok((Mode::parse(source, &path.display().to_string())?, decode_text(source)?.into_owned()))
}

/// No more than it takes to see that a file is too large.
pub(crate) fn read_bytes(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut source = Vec::new();
    File::open(path)
        .and_then(|file| file.take(Mode::MOST_BYTES as u64 + 1).read_to_end(&mut source))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(source)
}
