//! The folder of `--modes`, which is read again when it changes.

use crate::mode_file;
use anyhow::{Context, bail};
use brickpong_server::Modes;
use brickpong_sim::Mode;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tracing::{info, warn};

/// Looking works on network drives and in containers, where no notice of a change arrives.
const BETWEEN_LOOKS: Duration = Duration::from_millis(400);

/// Each mode file's bytes, or why they cannot be read. A file's time of change can stay the same when they do not.
type Listing = BTreeMap<PathBuf, Result<Vec<u8>, String>>;

pub(super) struct ModeFolder {
    path: PathBuf,
    /// As it was when the files were last read.
    listing: Listing,
    /// Each file's last good version, with its text. No two have the same name.
    good: BTreeMap<PathBuf, (Mode, String)>,
    /// Good files that wait for another file to give up their name.
    duplicates: Vec<PathBuf>,
}

impl ModeFolder {
    /// One bad file stops the server from starting, with every fault named.
    pub(super) fn open(path: &Path) -> anyhow::Result<ModeFolder> {
        let (listing, good, duplicates) = Default::default();
        let mut folder = ModeFolder { path: path.to_owned(), listing, good, duplicates };
        let faults = folder.read(list(path)?);
        if !faults.is_empty() {
            bail!("the modes in {} cannot be served:\n{}", path.display(), faults.join("\n"));
        }
        Ok(folder)
    }

    pub(super) fn modes(&self) -> Vec<Mode> {
        self.good.values().map(|(mode, _)| mode.clone()).collect()
    }

    /// Keeps `offered` up to date, from a thread that lasts as long as the process.
    pub(super) fn watch(mut self, offered: Modes) -> std::io::Result<()> {
        offered.replace_own(self.good.values().cloned().collect());
        let mut seen = Some(self.listing.clone());
        let watch = move || loop {
            std::thread::sleep(BETWEEN_LOOKS);
            let listing = list(&self.path);
            match listing {
                // Only once two looks agree, since half a file, or an empty one, can be a valid mode.
                Ok(ref listing) if seen.as_ref() == Some(listing) && *listing != self.listing => {
                    let faults = self.read(listing.clone());
                    for fault in &faults {
                        warn!(fault, "a mode file cannot be served, and any earlier version of it stays");
                    }
                    offered.replace_own(self.good.values().cloned().collect());
                    info!(
                        modes = self.good.len(),
                        bad_files = faults.len(),
                        "the folder of modes was read again"
                    );
                }
                Err(ref error) if seen.is_some() => {
                    warn!(cause = format!("{error:#}"), "the modes stay as they are")
                }
                _ => {}
            }
            seen = listing.ok();
        };
        std::thread::Builder::new().name("modes".into()).spawn(watch).map(drop)
    }

    /// Reads the files that have changed, and returns their faults.
    fn read(&mut self, listing: Listing) -> Vec<String> {
        let before = std::mem::replace(&mut self.listing, listing);
        let duplicates = std::mem::take(&mut self.duplicates);
        self.good.retain(|file, _| self.listing.contains_key(file));
        let changed = self
            .listing
            .iter()
            .filter(|(file, bytes)| before.get(*file) != Some(bytes) || duplicates.contains(file));
        let (mut faults, mut read) = (Vec::new(), Vec::new());
        for (file, bytes) in changed {
            match bytes.clone().map_err(anyhow::Error::msg).and_then(|bytes| mode_file::parse(&bytes, file)) {
                Ok(version) => read.push((file, self.good.remove(file), version)),
                Err(fault) => faults.push(format!("{fault:#}")),
            }
        }
        // A file keeps its name against a copy of it, so those that keep theirs go first.
        read.sort_by_key(|(_, earlier, (mode, _))| {
            earlier.as_ref().is_none_or(|(it, _)| key(it) != key(mode))
        });
        for (file, earlier, version) in read {
            let holder = |mode: &Mode| self.good.iter().find(|(_, (other, _))| key(other) == key(mode));
            let mut kept = Some(version);
            if let Some((first, (mode, _))) = kept.as_ref().and_then(|(mode, _)| holder(mode)) {
                faults.push(format!(
                    "{}: {} has the name {:?} too",
                    file.display(),
                    first.display(),
                    key(mode)
                ));
                self.duplicates.push(file.clone());
                kept = earlier.filter(|(mode, _)| holder(mode).is_none());
            }
            self.good.extend(kept.map(|version| (file.clone(), version)));
        }
        faults
    }
}

fn key(mode: &Mode) -> String {
    mode.name().to_lowercase()
}

fn list(folder: &Path) -> anyhow::Result<Listing> {
    let files = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let files: Vec<PathBuf> =
        files.with_context(|| format!("cannot read the folder {}", folder.display()))?;
    let read = files.into_iter().filter(|file| has_mode_name(file) && file.is_file()).map(|file| {
        let bytes = mode_file::read_bytes(&file).map_err(|error| format!("{error:#}"));
        (file, bytes)
    });
    Ok(read.collect())
}

/// Editors and file managers leave hidden files and locks beside the real ones. Their backups have other endings.
fn has_mode_name(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    !name.starts_with('.') && !name.starts_with("~$") && (name.ends_with(".toml") || name.ends_with(".json"))
}
