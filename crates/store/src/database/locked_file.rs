//! Keeps a SQLite file to one server at a time.

use crate::error::OpenError;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

/// The lock is on a file beside the database, because closing any handle to the database itself would drop
/// the locks that SQLite holds on it.
pub(super) struct LockedFile {
    pub(super) path: PathBuf,
    lock: File,
}

impl LockedFile {
    pub(super) fn take(path: &Path, place: &str) -> Result<LockedFile, OpenError> {
        let unavailable = |error| OpenError::unavailable(place, error);
        if path.is_dir() {
            return Err(OpenError::unavailable(place, "it is a folder"));
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(unavailable)?;
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder).map_err(unavailable)?;
        }
        let lock = File::create(path.with_added_extension("lock")).map_err(unavailable)?;
        match lock.try_lock() {
            Ok(()) => Ok(LockedFile { path, lock }),
            Err(TryLockError::WouldBlock) => Err(OpenError::InUse(path)),
            Err(TryLockError::Error(error)) => Err(unavailable(error)),
        }
    }

    pub(super) fn exists(&self) -> bool {
        self.path.exists()
    }

    pub(super) fn unlock(&self) {
        // Should this fail, the lock still ends with the process.
        self.lock.unlock().ok();
    }
}

impl Drop for LockedFile {
    /// A child process that is just being started shares the handle, so closing it may not be enough.
    fn drop(&mut self) {
        self.unlock();
    }
}
