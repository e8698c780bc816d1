//! The copies that a server makes of its own SQLite file: what they are called, and which of them are kept.

use super::sqlite_file::{Failure, copy};
use crate::clock::{DAY_MS, now_ms};
use sqlx::SqliteConnection;
use std::cmp::Reverse;
use std::io::{self, ErrorKind};
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};
use tokio::fs;

const UPGRADES_KEPT: usize = 3;
/// The copies leave this much of the disk free, since the database may be on the same one.
const SPARE_BYTES: u64 = 128 << 20;
const SIZE: &str = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size";

#[derive(Clone)]
pub struct BackupOptions {
    /// `None` for `FILE.backups`, beside the database.
    pub folder: Option<PathBuf>,
    /// How many daily copies are kept.
    pub keep: NonZeroU16,
}

#[derive(Clone, Debug, Default)]
pub struct BackupStatus {
    /// When the newest copy was made.
    pub newest_ms: Option<i64>,
    /// Why a copy that is due could not be made.
    pub failure: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Occasion {
    Daily,
    /// The database has this schema version, and is about to be migrated.
    Upgrade(i64),
}

#[derive(Debug)]
struct Backup {
    path: PathBuf,
    at_ms: i64,
    occasion: Occasion,
    bytes: u64,
}

/// The folder of one database's copies. Only files that are named as its copies are touched, so the folder may hold
/// other files, and other databases' copies.
pub(super) struct BackupFolder {
    pub(super) path: PathBuf,
    /// The database's name without its ending.
    stem: String,
    keep: usize,
}

impl BackupFolder {
    pub(super) fn new(database: &Path, options: BackupOptions) -> BackupFolder {
        let name = database.file_name().unwrap_or_default().to_string_lossy();
        BackupFolder {
            path: options.folder.unwrap_or_else(|| database.with_added_extension("backups")),
            stem: name.strip_suffix(".db").unwrap_or(&name).to_owned(),
            keep: options.keep.get().into(),
        }
    }

    /// A copy from the future, which a wrong clock leaves, does not count.
    pub(super) async fn newest_ms(&self) -> Option<i64> {
        let backups = self.list().await.ok()?;
        backups.first().map(|newest| newest.at_ms).filter(|&at_ms| at_ms <= now_ms())
    }

    pub(super) async fn is_due(&self) -> bool {
        self.newest_ms().await.is_none_or(|at_ms| now_ms() - at_ms >= DAY_MS)
    }

    /// The copy has its name only once it is whole and on the disk.
    pub(super) async fn add(
        &self,
        database: &mut SqliteConnection,
        occasion: Occasion,
    ) -> Result<(), Failure> {
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        folder.mode(0o700);
        folder.recursive(true).create(&self.path).await?;
        let partial = format!(".{}.partial", self.stem);
        // A server that was killed during a backup may have left these files.
        for left in [partial.clone(), format!("{partial}-journal")] {
            fs::remove_file(self.path.join(left)).await.ok();
        }
        let bytes: i64 = sqlx::query_scalar(SIZE).fetch_one(&mut *database).await?;
        self.make_room(bytes as u64 + SPARE_BYTES).await?;

        let path = self.path.join(self.name(now_ms(), occasion));
        // Only its owner can read a temporary file.
        let partial = tempfile::Builder::new().prefix(&partial).rand_bytes(0).tempfile_in(&self.path)?;
        let (file, partial) = partial.into_parts();
        copy(database, &partial).await?;
        fs::File::from_std(file).sync_all().await?;
        partial.persist(&path)?;
        tracing::info!(file = %path.display(), bytes, "the database was backed up");
        Ok(())
    }

    /// Deletes the copies that are too many, and then the oldest until the rest fit in `most_bytes` and leave
    /// [`SPARE_BYTES`] free.
    pub(super) async fn prune(&self, most_bytes: u64) -> io::Result<()> {
        let backups = self.list().await?;
        let held: u64 = backups.iter().map(|backup| backup.bytes).sum();
        let room = held.saturating_add(free_bytes(&self.path)?).saturating_sub(SPARE_BYTES);
        remove(surplus(&backups, self.keep, most_bytes.min(room))).await
    }

    /// Deletes old copies until `needed` bytes are free, but none if that would not be enough.
    async fn make_room(&self, needed: u64) -> Result<(), Failure> {
        let free = free_bytes(&self.path)?;
        if free >= needed {
            return Ok(());
        }
        let backups = self.list().await?;
        let held: u64 = backups.iter().map(|backup| backup.bytes).sum();
        let going = surplus(&backups, self.keep, held.saturating_sub(needed - free));
        if free + going.iter().map(|backup| backup.bytes).sum::<u64>() < needed {
            let (needed, free) = (needed.div_ceil(1 << 20), free >> 20);
            return Err(format!("it needs {needed} MiB of the disk, and {free} MiB are free").into());
        }
        Ok(remove(going).await?)
    }

    /// Newest first, with those from the future last.
    async fn list(&self) -> io::Result<Vec<Backup>> {
        let (mut entries, mut backups) = (fs::read_dir(&self.path).await?, Vec::new());
        while let Some(entry) = entries.next_entry().await? {
            if let Some((at_ms, occasion)) = entry.file_name().to_str().and_then(|name| self.read_name(name))
            {
                let bytes = entry.metadata().await?.len();
                backups.push(Backup { path: entry.path(), at_ms, occasion, bytes });
            }
        }
        let now_ms = now_ms();
        backups.sort_by_key(|backup| (backup.at_ms > now_ms, Reverse(backup.at_ms)));
        Ok(backups)
    }

    /// The time goes in the name, because copying a file changes its modification time.
    fn name(&self, at_ms: i64, occasion: Occasion) -> String {
        let occasion = match occasion {
            Occasion::Daily => "daily".to_owned(),
            Occasion::Upgrade(version) => format!("before-upgrade-from-schema-{version}"),
        };
        format!("{}-{}-{occasion}.db", self.stem, time_in_name(at_ms))
    }

    fn read_name(&self, name: &str) -> Option<(i64, Occasion)> {
        let rest = name.strip_prefix(&self.stem)?.strip_prefix('-')?.strip_suffix(".db")?;
        let ((day, time), occasion) =
            rest.split_once("Z-").and_then(|(at, it)| Some((at.split_once('T')?, it)))?;
        let at = humantime::parse_rfc3339(&format!("{day}T{}Z", time.replace('-', ":"))).ok()?;
        let occasion = match occasion {
            "daily" => Occasion::Daily,
            _ => Occasion::Upgrade(occasion.strip_prefix("before-upgrade-from-schema-")?.parse().ok()?),
        };
        Some((at.duration_since(UNIX_EPOCH).ok()?.as_millis() as i64, occasion))
    }
}

/// As `2027-01-31T04-05-06Z`. Some file systems allow no colon.
pub(super) fn time_in_name(at_ms: i64) -> String {
    let at = UNIX_EPOCH + Duration::from_millis(at_ms as u64);
    humantime::format_rfc3339_seconds(at).to_string().replace(':', "-")
}

/// Which of `backups`, given newest first, must go. The newest of all stays whatever its size, and so does the
/// newest from before an upgrade.
fn surplus(backups: &[Backup], keep: usize, most_bytes: u64) -> Vec<&Backup> {
    let is_upgrade = |backup: &Backup| backup.occasion != Occasion::Daily;
    let (mut kept, mut going) = (Vec::<&Backup>::new(), Vec::new());
    for backup in backups {
        let alike = kept.iter().filter(|other| other.occasion == backup.occasion).count();
        let has_place = match backup.occasion {
            Occasion::Daily => alike < keep,
            // One for each version, so that a start that fails again and again pushes no other version out.
            Occasion::Upgrade(_) => {
                alike == 0 && kept.iter().filter(|other| is_upgrade(other)).count() < UPGRADES_KEPT
            }
        };
        if has_place { kept.push(backup) } else { going.push(backup) }
    }
    let mut bytes: u64 = kept.iter().map(|backup| backup.bytes).sum();
    let newest_upgrade = kept.iter().position(|backup| is_upgrade(backup));
    for (index, backup) in kept.into_iter().enumerate().skip(1).rev() {
        if bytes > most_bytes && Some(index) != newest_upgrade {
            bytes -= backup.bytes;
            going.push(backup);
        }
    }
    going
}

async fn remove(backups: Vec<&Backup>) -> io::Result<()> {
    for backup in backups {
        match fs::remove_file(&backup.path).await {
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    }
    Ok(())
}

#[cfg(unix)]
fn free_bytes(folder: &Path) -> io::Result<u64> {
    let disk = rustix::fs::statvfs(folder)?;
    Ok(disk.f_bavail.saturating_mul(disk.f_frsize))
}

#[cfg(not(unix))]
fn free_bytes(_: &Path) -> io::Result<u64> {
    Ok(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::Occasion::{Daily, Upgrade};
    use super::*;

    /// The indexes of the copies that must go, where each copy has 10 bytes.
    fn going(occasions: &[Occasion], keep: usize, most_bytes: u64) -> Vec<i64> {
        let backup = |(at_ms, &occasion)| Backup { path: PathBuf::new(), at_ms, occasion, bytes: 10 };
        let backups: Vec<_> = (0..).zip(occasions).map(backup).collect();
        let mut places: Vec<_> = surplus(&backups, keep, most_bytes).iter().map(|it| it.at_ms).collect();
        places.sort();
        places
    }

    #[test]
    fn daily_copies_and_upgrades_are_counted_apart() {
        assert_eq!(going(&[Daily, Daily, Upgrade(9), Daily, Daily], 2, u64::MAX), [3, 4]);
        assert_eq!(going(&[9, 8, 7, 6].map(Upgrade), 1, u64::MAX), [3]);
        assert_eq!(going(&[8, 8, 8, 8, 6].map(Upgrade), 1, u64::MAX), [1, 2, 3]);
    }

    #[test]
    fn the_oldest_go_for_size_but_never_the_newest_or_the_way_back() {
        let occasions = [Daily, Daily, Daily, Upgrade(9), Upgrade(6)];
        assert!(going(&occasions, 5, 50).is_empty());
        assert_eq!(going(&occasions, 5, 39), [2, 4]);
        assert_eq!(going(&occasions, 5, 0), [1, 2, 4]);
    }

    #[test]
    fn only_its_own_names_are_read() {
        let options = BackupOptions { folder: None, keep: NonZeroU16::MIN };
        let folder = BackupFolder::new(Path::new("data/games.db"), options);
        assert_eq!(folder.path, Path::new("data/games.db.backups"));
        assert_eq!(folder.name(DAY_MS + 3_723_000, Daily), "games-1970-01-02T01-02-03Z-daily.db");
        for occasion in [Daily, Upgrade(12)] {
            assert_eq!(folder.read_name(&folder.name(5000, occasion)), Some((5000, occasion)));
        }
        for name in [
            "games.db",
            "games-8081-1970-01-02T01-02-03Z-daily.db",
            "games-1970-01-02T01-02-03Z-daily.db.gz",
            "games-1970-01-02T01-02-03Z-keep.db",
            "other-1970-01-02T01-02-03Z-daily.db",
        ] {
            assert_eq!(folder.read_name(name), None, "{name}");
        }
    }
}
