//! What can go wrong. No message repeats a database URL, which may hold a password.

use std::error::Error;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("The database URL cannot be used: {0}. Give sqlite:PATH or postgres://USER:PASSWORD@HOST/NAME.")]
    BadUrl(String),
    #[error("Another brickpong server is using {}. Stop it, or choose another database.", .0.display())]
    InUse(PathBuf),
    #[error("{place} is corrupt, or is not a brickpong database ({cause}). It has been left untouched.")]
    Corrupt { place: String, cause: String },
    #[error(
        "{place} was written by a newer version of brickpong (schema {version}). It has been left untouched."
    )]
    Newer { place: String, version: i64 },
    #[error(
        "A node on PostgreSQL needs an address at which the other nodes reach it. Give --advertise HOST:PORT."
    )]
    NoAddress,
    #[error(
        "{place} has the encoding {encoding}, which cannot hold every player's name. Use a database made with \
         `createdb --encoding UTF8 --template template0`."
    )]
    Encoding { place: String, encoding: String },
    #[error(
        "{} is missing, but a server that was using it saved its contents in {}. Give that file the first name, \
         or delete it to start afresh.", .missing.display(), .rescued.display()
    )]
    Rescued { missing: PathBuf, rescued: PathBuf },
    #[error(
        "The database must be backed up before it is upgraded, and that failed in {}: {cause}. It has been left \
         untouched. Give another --backup-dir, or --keep-backups 0 to go on with no backup.", .folder.display()
    )]
    NoBackup { folder: PathBuf, cause: String },
    #[error("{place} cannot be opened: {cause}")]
    Unavailable { place: String, cause: String },
}

impl OpenError {
    pub(crate) fn unavailable(place: &str, cause: impl ToString) -> OpenError {
        OpenError::Unavailable { place: place.to_owned(), cause: cause.to_string() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OpenRoomError {
    #[error("Another room has that code.")]
    Taken,
    #[error("The database cannot be reached, so no room can be opened.")]
    Unavailable,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    #[error("`before` must be the `next` of an earlier page.")]
    BadCursor,
    #[error("The handover is damaged, or from a later version.")]
    BadHandover,
    #[error("A code that was drawn is in use. Draw another.")]
    CodeTaken,
    #[error(
        "{} was deleted, moved or replaced while the server was using it. Nothing is lost: the server went on in {}. \
         To keep what that holds, give it the first name once the server has stopped.", .lost.display(), .rescued.display()
    )]
    Rescued { lost: PathBuf, rescued: PathBuf },
    /// The database answers, and trying again will not help.
    #[error("What is stored cannot be read: {0}")]
    Damaged(String),
    #[error("The database is unavailable: {0}")]
    Unavailable(String),
}

/// Why a backup was not made, or not restored.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BackupError(pub(crate) String);

impl StoreError {
    pub(crate) fn timed_out() -> StoreError {
        StoreError::Unavailable("it did not answer in time".to_owned())
    }

    pub(crate) fn unreadable(cause: impl std::fmt::Display) -> StoreError {
        StoreError::Damaged(cause.to_string())
    }
}

/// The database's own message, if it is the cause. sqlx would add a line number, which is of PostgreSQL's source code.
pub(crate) fn cause_of(error: &(dyn Error + 'static)) -> String {
    let mut causes = std::iter::successors(Some(error), |&error| error.source());
    let refusal = causes.find_map(|cause| cause.downcast_ref::<sqlx::Error>()?.as_database_error());
    refusal.map_or_else(|| error.to_string(), |refusal| refusal.message().to_owned())
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> StoreError {
        match error {
            sqlx::Error::PoolTimedOut => StoreError::Unavailable("no connection could be made".to_owned()),
            sqlx::Error::ColumnDecode { .. } => StoreError::unreadable(error),
            error => StoreError::Unavailable(cause_of(&error)),
        }
    }
}
