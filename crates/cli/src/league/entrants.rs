//! From the command line to a league's entrants, each with a name of its own.

use crate::simulate::Who;
use anyhow::{Context, anyhow, bail, ensure};
use brickpong_protocol::clean_name;
use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

const MOST_ENTRANTS: usize = 100;
/// Searches the script's folder last, or an entrant called `random.py` would be what the others import.
const PYTHON: &str = "python3 -c 'import sys; sys.path.append(sys.path.pop(0)); del sys.argv[0]; \
                      import runpy; runpy.run_path(sys.argv[0], run_name=\"__main__\")' ";

pub(super) struct Entrant {
    pub name: String,
    /// As it was typed, without the name.
    pub typed: String,
    pub who: Who,
}

/// What an entrant may be called, in each of the ways that are tried: a file by its stem, its folder, or its path.
type Names = [String; 3];

pub(super) fn read(words: &[String]) -> anyhow::Result<Vec<Entrant>> {
    let count = words.len();
    ensure!(
        (2..=MOST_ENTRANTS).contains(&count),
        "a league has from 2 to {MOST_ENTRANTS} entrants, not {count}"
    );
    let read = words.iter().map(|word| read_one(word).with_context(|| format!("the entrant {word:?}")));
    let (names, entrants): (Vec<_>, Vec<_>) = read.collect::<anyhow::Result<Vec<_>>>()?.into_iter().unzip();
    let named = distinct(&names)?.into_iter().zip(entrants);
    Ok(named.map(|(name, (typed, who))| Entrant { name, typed: typed.to_owned(), who }).collect())
}

fn read_one(word: &str) -> anyhow::Result<(Names, (&str, Who))> {
    let is_whole = word.starts_with("run:") || Path::new(word).exists();
    let (given, typed) = match word.split_once('=').filter(|_| !is_whole) {
        Some((name, typed)) => (Some(clean_name(name).context("its name is empty")?), typed),
        None => (None, word),
    };
    let (who, names) = match Who::parse(typed).map_err(|cause| anyhow!(cause))? {
        Some(Who::Program(command)) => (Who::Program(command.clone()), for_all(command)),
        Some(who) => (who.clone(), for_all(who.to_string())),
        None => from_file(typed)?,
    };
    Ok((given.map_or(names, for_all), (typed, who)))
}

fn for_all(name: String) -> Names {
    [name.clone(), name.clone(), name]
}

/// It runs in its own folder, where it finds its other files.
fn from_file(typed: &str) -> anyhow::Result<(Who, Names)> {
    let path = std::path::absolute(typed).ok().filter(|path| path.is_file());
    let path = path.with_context(|| format!("it is not a file, run:COMMAND or one of {}", Who::names()))?;
    let interpreter = match path.extension().and_then(|extension| extension.to_str()) {
        Some("py") => PYTHON,
        Some("js" | "mjs") => "node ",
        Some("sh") => "sh ",
        _ if path.metadata()?.permissions().mode() & 0o111 != 0 => "",
        _ => bail!(
            "it is not executable, nor a .py, .js, .mjs or .sh file; say how to run it with run:COMMAND"
        ),
    };
    let folder = path.parent().expect("a file is in a folder");
    let command = format!("cd {} && exec {interpreter}{}", quoted(folder), quoted(&path));
    let [stem, parent] = [path.file_stem(), folder.file_name()]
        .map(|name| name.unwrap_or_default().to_string_lossy().into_owned());
    Ok((Who::Program(command), [stem, parent, typed.to_owned()]))
}

/// As one word for the shell.
fn quoted(path: &Path) -> String {
    format!("'{}'", path.to_string_lossy().replace('\'', r"'\''"))
}

/// By the first way of naming that tells them all apart.
fn distinct(choices: &[Names]) -> anyhow::Result<Vec<String>> {
    let mut twice = String::new();
    for way in 0..3 {
        let name = |names: &Names| clean_name(&names[way]).unwrap_or_else(|| "program".to_owned());
        let (names, mut seen) = (Vec::from_iter(choices.iter().map(name)), BTreeSet::new());
        match names.iter().find(|name| !seen.insert(name.to_lowercase())) {
            Some(name) => twice.clone_from(name),
            None => return Ok(names),
        }
    }
    bail!("two entrants are called {twice:?}; put NAME= in front of one")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(files: &[&str], others: &[&str]) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        let mut words = Vec::from_iter(others.iter().map(|word| word.to_string()));
        for file in files.iter().map(|file| folder.path().join(file)) {
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(&file, "").unwrap();
            words.push(file.display().to_string());
        }
        read(&words).unwrap().into_iter().map(|entrant| entrant.name).collect()
    }

    #[test]
    fn files_are_named_by_their_stems_or_else_by_their_folders() {
        assert_eq!(names(&["ada.py", "a=b.mjs"], &["HARD"]), ["hard", "ada", "a=b"]);
        assert_eq!(names(&["ada/bot.py", "bo/bot.py", "cy/main.js"], &[]), ["ada", "bo", "cy"]);
        assert_eq!(names(&[], &["Di\x1b=run:X=1 ./di", "run:X=1 ./ed"]), ["Di", "X=1 ./ed"]);
    }
}
