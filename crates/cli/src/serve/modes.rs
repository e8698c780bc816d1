//! The folder of `--modes`.

use crate::check::read_mode;
use anyhow::{Context, bail};
use brickpong_sim::Mode;
use std::fs;
use std::path::{Path, PathBuf};

/// Every `.toml` and `.json` file in it. One bad file stops the server from starting, with every fault named.
pub(super) fn load(folder: &Path) -> anyhow::Result<Vec<Mode>> {
    let files = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> =
        files.with_context(|| format!("cannot read the folder {}", folder.display()))?;
    files.retain(|file| is_mode_file(file));
    files.sort();

    let (mut modes, mut faults) = (Vec::<(Mode, PathBuf)>::new(), Vec::new());
    for file in files {
        match read_mode(&file) {
            Ok(mode) => {
                let name = mode.name().to_lowercase();
                if let Some((_, first)) = modes.iter().find(|(other, _)| other.name().to_lowercase() == name)
                {
                    faults.push(format!("{}: {} has the name {name:?} too", file.display(), first.display()));
                }
                modes.push((mode, file));
            }
            Err(fault) => faults.push(format!("{fault:#}")),
        }
    }
    if !faults.is_empty() {
        bail!("the modes in {} cannot be served:\n{}", folder.display(), faults.join("\n"));
    }
    Ok(modes.into_iter().map(|(mode, _)| mode).collect())
}

/// Editors and file managers leave hidden files beside the real ones.
fn is_mode_file(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    !name.starts_with('.') && (name.ends_with(".toml") || name.ends_with(".json")) && file.is_file()
}
