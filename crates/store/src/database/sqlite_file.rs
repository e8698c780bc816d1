//! A server's hold on its SQLite file. It keeps other servers out, and notices when the file is taken away: SQLite
//! would go on writing to a deleted file, and report no fault.

use crate::error::{OpenError, StoreError};
use parking_lot::Mutex;
use sqlx::SqliteConnection;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

pub(super) type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The lock is on a file beside the database, because closing any handle to the database itself would drop
/// the locks that SQLite holds on it.
pub(super) struct FileLock(File);

impl FileLock {
    pub(super) fn take(database: &Path, place: &str) -> Result<FileLock, OpenError> {
        let unavailable = |error: io::Error| OpenError::unavailable(place, error);
        if let Some(folder) = database.parent() {
            fs::create_dir_all(folder).map_err(unavailable)?;
        }
        let mut options = File::options();
        // Root takes it too, in a folder where the service's user could have put a link.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(
            &mut options,
            rustix::fs::OFlags::NOFOLLOW.bits() as i32,
        );
        let path = database.with_added_extension("lock");
        let lock = options.write(true).create(true).truncate(false).open(&path);
        let lock =
            lock.map_err(|cause| OpenError::unavailable(place, format!("{}: {cause}", path.display())))?;
        match lock.try_lock() {
            Ok(()) => Ok(FileLock(lock)),
            Err(TryLockError::WouldBlock) => Err(OpenError::InUse(database.to_owned())),
            Err(TryLockError::Error(error)) => Err(unavailable(error)),
        }
    }
}

impl Drop for FileLock {
    /// A child process that is just being started shares the handle, so closing it may not be enough.
    fn drop(&mut self) {
        // Should this fail, the lock still ends with the process.
        self.0.unlock().ok();
    }
}

/// Whether a running server has this SQLite file.
pub fn is_served(database: &Path) -> bool {
    let lock = database.canonicalize().and_then(|path| File::open(path.with_added_extension("lock")));
    lock.is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// Where the contents of a database go if its file is taken away.
pub(super) fn rescue_path(database: &Path) -> PathBuf {
    database.with_added_extension("rescued")
}

/// `VACUUM INTO` reads one snapshot, and so neither blocks the server's writes nor starts again at each.
pub(super) async fn copy(connection: &mut SqliteConnection, to: &Path) -> Result<(), Failure> {
    let to = to.to_str().ok_or("its folder's name is not UTF-8")?;
    sqlx::query("VACUUM INTO $1").bind(to).execute(connection).await?;
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(unix), expect(dead_code))]
pub(super) enum Whereabouts {
    InPlace,
    /// It has another name, and may get its own back.
    Moved,
    /// It was deleted, or another file took its name. Only open connections can still read it.
    Unlinked,
    /// Something else was written into it, so nothing can be saved.
    Overwritten,
}

/// The file that a server writes to.
pub(crate) struct SqliteFile {
    /// The file that the server was given.
    pub(super) named: PathBuf,
    /// `None` once it is closed.
    held: Mutex<Option<Held>>,
}

struct Held {
    path: PathBuf,
    handle: File,
    _lock: FileLock,
}

impl SqliteFile {
    pub(super) fn hold(path: &Path, lock: FileLock) -> io::Result<SqliteFile> {
        let file = SqliteFile { named: path.to_owned(), held: Mutex::new(None) };
        file.change_to(path, lock).map(|()| file)
    }

    /// Call it only while SQLite has no connection to the file that was held until now.
    pub(super) fn change_to(&self, path: &Path, lock: FileLock) -> io::Result<()> {
        *self.held.lock() = Some(Held { path: path.to_owned(), handle: File::open(path)?, _lock: lock });
        Ok(())
    }

    /// SQLite gives a log that it makes later the permissions of the database.
    pub(super) fn keep_private(&self) -> io::Result<()> {
        #[cfg(unix)]
        for ending in ["", "-wal"] {
            let mut path = self.named.clone().into_os_string();
            path.push(ending);
            fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
        }
        Ok(())
    }

    /// Frees it for the next server.
    pub(super) fn close(&self) {
        *self.held.lock() = None;
    }

    /// The file that has taken the place of the named one.
    pub(super) fn rescued_to(&self) -> Option<PathBuf> {
        self.held.lock().as_ref().map(|held| held.path.clone()).filter(|path| *path != self.named)
    }

    pub(super) fn whereabouts(&self) -> Whereabouts {
        let held = self.held.lock();
        held.as_ref().map_or(Whereabouts::InPlace, |held| held.whereabouts().unwrap_or(Whereabouts::Moved))
    }

    pub(super) fn check(&self) -> Result<(), StoreError> {
        let cause = match self.whereabouts() {
            Whereabouts::InPlace => return Ok(()),
            Whereabouts::Moved => "its file has been moved",
            Whereabouts::Unlinked => "its file has been deleted or replaced",
            Whereabouts::Overwritten => "its file has been overwritten",
        };
        Err(StoreError::Unavailable(cause.to_owned()))
    }
}

impl Held {
    #[cfg(unix)]
    fn whereabouts(&self) -> io::Result<Whereabouts> {
        use std::os::unix::fs::{FileExt, MetadataExt};
        /// The header's byte 18 says that a database has a write-ahead log. A backup has none.
        const WAL_MARK: (u64, [u8; 1]) = (18, [2]);

        let (held, mut mark) = (self.handle.metadata()?, [0]);
        self.handle.read_at(&mut mark, WAL_MARK.0)?;
        let is_named =
            self.path.metadata().is_ok_and(|now| (now.dev(), now.ino()) == (held.dev(), held.ino()));
        Ok(if mark != WAL_MARK.1 {
            Whereabouts::Overwritten
        } else if is_named {
            Whereabouts::InPlace
        } else if held.nlink() == 0 {
            Whereabouts::Unlinked
        } else {
            Whereabouts::Moved
        })
    }

    /// Windows lets nobody move or delete a file that SQLite has open.
    #[cfg(not(unix))]
    fn whereabouts(&self) -> io::Result<Whereabouts> {
        self.handle.metadata().map(|_| Whereabouts::InPlace)
    }
}
