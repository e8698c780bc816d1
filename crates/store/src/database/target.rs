//! What a database's URL names.

use crate::error::OpenError;
use std::path::{Path, PathBuf};

#[derive(Debug, PartialEq)]
pub(super) enum Target {
    Memory,
    File(PathBuf),
    Postgres,
}

impl Target {
    pub(super) fn of(url: &str) -> Result<Target, OpenError> {
        match url.split_once(':') {
            Some(("sqlite", rest)) => match rest.strip_prefix("//").unwrap_or(rest) {
                // A file that really has this odd name is opened as it is, or the server would start on an empty
                // database instead.
                path if Path::new(path).is_file() && path != ":memory:" => Ok(Target::File(path.into())),
                path => sqlite(path, std::env::home_dir()).map_err(OpenError::BadUrl),
            },
            Some(("postgres" | "postgresql", _)) => Ok(Target::Postgres),
            _ => Err(OpenError::BadUrl("it starts with neither sqlite: nor postgres://".to_owned())),
        }
    }
}

/// No shell expands what follows `sqlite:`, and other programs take parameters there.
fn sqlite(rest: &str, home: Option<PathBuf>) -> Result<Target, String> {
    let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
    // `mode=rwc` is accepted, since a server reads, writes and creates anyway.
    if let Some(parameter) = query.split('&').find(|pair| !matches!(*pair, "" | "mode=rwc")) {
        return Err(format!("the parameter {parameter:?} is not supported"));
    }
    let path = path.strip_prefix("file:").unwrap_or(path);
    if let Ok(inside) = Path::new(path).strip_prefix("~") {
        return Ok(Target::File(home.ok_or("there is no home folder for its ~")?.join(inside)));
    }
    match path {
        "" => Err("it names no file".to_owned()),
        ":memory:" => Ok(Target::Memory),
        _ if path.starts_with(['~', '$', '%']) => {
            Err(format!("nothing expands the start of {path:?}, so write the path in full"))
        }
        _ => Ok(Target::File(path.into())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sqlite_url_names_the_file_that_its_writer_meant_or_is_refused() {
        let read = |rest| sqlite(rest, Some("/home/ada".into()));
        for (rest, file) in [
            ("games.db", "games.db"),
            ("~/games.db", "/home/ada/games.db"),
            ("other.db?mode=rwc", "other.db"),
            ("file:~/a/b.db?", "/home/ada/a/b.db"),
            ("./~/games.db", "./~/games.db"),
        ] {
            assert_eq!(read(rest), Ok(Target::File(file.into())), "{rest}");
        }
        assert_eq!(read("file::memory:"), Ok(Target::Memory));
        for (rest, cause) in [
            ("x.db?mode=ro", "mode=ro"),
            ("x.db?mode=rwc&cache=shared", "cache=shared"),
            ("~bo/x.db", "in full"),
            ("$HOME/x.db", "in full"),
            ("%APPDATA%/x.db", "in full"),
            ("?mode=rwc", "no file"),
        ] {
            assert!(read(rest).is_err_and(|refusal| refusal.contains(cause)), "{rest}");
        }
        assert!(sqlite("~/x.db", None).is_err());
    }

    #[cfg(unix)]
    #[test]
    fn a_file_that_has_the_whole_name_is_still_opened() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("x.db?mode=rwc");
        std::fs::write(&file, "").unwrap();
        assert_eq!(Target::of(&format!("sqlite:{}", file.display())).unwrap(), Target::File(file));
    }
}
