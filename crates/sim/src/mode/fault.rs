//! What is wrong with a mode file, and where.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};

/// More than this many are counted but not shown.
const MOST_SHOWN: usize = 50;

/// One thing that is wrong with a mode file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModeFault {
    /// Counted from 1.
    pub line: usize,
    /// The key's whole path, such as `levels[0].legend.G.gate`. Empty for a fault of the whole file.
    pub key: String,
    pub cause: String,
    pub suggestion: Option<String>,
    /// The cells that it concerns, if any.
    pub cells: Vec<MapCell>,
}

/// A cell of a level's map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MapCell {
    /// The index in `levels`.
    pub level: usize,
    /// Counted from 1, as is the column.
    pub row: usize,
    pub column: usize,
}

impl ModeFault {
    pub(crate) fn new(line: usize, key: &str, cause: impl Into<String>) -> ModeFault {
        ModeFault { line, key: key.to_owned(), cause: cause.into(), suggestion: None, cells: Vec::new() }
    }

    /// The cause and the suggestion, with control characters escaped.
    pub fn message(&self) -> String {
        match &self.suggestion {
            Some(suggestion) => format!("{}; {}", Escaped(&self.cause), Escaped(suggestion)),
            None => Escaped(&self.cause).to_string(),
        }
    }

    pub(super) fn at(&mut self, cells: impl IntoIterator<Item = MapCell>) -> &mut ModeFault {
        self.cells.extend(cells);
        self
    }

    pub(crate) fn suggest(&mut self, suggestion: impl Into<String>) {
        self.suggestion = Some(suggestion.into());
    }

    /// Suggests the nearest of the known words, or lists them if none is near.
    pub(super) fn suggest_among<'a>(&mut self, word: &str, known: impl IntoIterator<Item = &'a str>) {
        let known: Vec<&str> = known.into_iter().collect();
        if let Some(near) = nearest(word, known.iter().copied()) {
            self.suggest(format!("did you mean `{near}`?"));
        } else if !known.is_empty() {
            self.suggest(format!("use one of `{}`", known.join("`, `")));
        }
    }
}

/// The known word that this one is most likely a misspelling of.
pub(super) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(64).collect();
    let near = known.into_iter().filter_map(|candidate| {
        let folded = candidate.to_lowercase();
        let distance = strsim::damerau_levenshtein(&word, &folded);
        let shorter = word.chars().count().min(folded.chars().count());
        let part = shorter >= 3 && (folded.contains(&word) || word.contains(&folded));
        (part || distance <= (shorter + 1) / 3).then_some((distance, candidate))
    });
    near.min().map(|(_, candidate)| candidate)
}

/// All that is wrong with a mode file. It displays as one fault a line: `file:line: key: cause; suggestion`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModeFaults {
    file_name: String,
    faults: Vec<ModeFault>,
}

impl ModeFaults {
    pub(super) fn new(file_name: &str, mut faults: Vec<ModeFault>) -> ModeFaults {
        faults.sort_by_key(|fault| fault.line);
        faults.dedup();
        ModeFaults { file_name: file_name.to_owned(), faults }
    }

    /// In order of line. Never empty.
    pub fn faults(&self) -> &[ModeFault] {
        &self.faults
    }
}

impl std::error::Error for ModeFaults {}

impl fmt::Display for ModeFaults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, fault) in self.faults.iter().take(MOST_SHOWN).enumerate() {
            if index > 0 {
                f.write_char('\n')?;
            }
            write!(f, "{}:{}: ", Escaped(&self.file_name), fault.line)?;
            if !fault.key.is_empty() {
                write!(f, "{}: ", Escaped(&fault.key))?;
            }
            f.write_str(&fault.message())?;
        }
        match self.faults.len().saturating_sub(MOST_SHOWN) {
            0 => Ok(()),
            more => write!(f, "\n{}: and {more} more", Escaped(&self.file_name)),
        }
    }
}

/// Whether a character can move a terminal's cursor or change the direction of text.
pub(super) fn is_control(symbol: char) -> bool {
    symbol.is_control() || matches!(symbol, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// An author's text, displayed with its control characters escaped.
struct Escaped<'a>(&'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|symbol| match is_control(symbol) {
            true => write!(f, "{}", symbol.escape_default()),
            false => f.write_char(symbol),
        })
    }
}

/// The faults and warnings found so far, and the line of every key that the file has.
#[derive(Debug, Default)]
pub(super) struct Diagnostics {
    lines: BTreeMap<String, usize>,
    faults: Vec<ModeFault>,
    pub(super) warnings: Vec<ModeFault>,
    /// While one board of a journey is built: its keys, each with the file's own key for it.
    origins: Vec<(String, String)>,
}

fn is_within(key: &str, outer: &str) -> bool {
    key.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

impl Diagnostics {
    pub(super) fn place(&mut self, key: &str, line: usize) {
        self.lines.insert(key.to_owned(), line);
    }

    pub(super) fn is_written(&self, key: &str) -> bool {
        self.lines.contains_key(&*self.origin(key))
    }

    /// Builds the board that starts at this level. What is found in it is put at its place in the whole file.
    pub(super) fn within<T>(
        &mut self,
        origins: Vec<(String, String)>,
        first_level: usize,
        build: impl FnOnce(&mut Diagnostics) -> T,
    ) -> T {
        let earlier = self.faults.len();
        self.origins = origins;
        let built = build(self);
        self.origins.clear();
        let cells = self.faults[earlier..].iter_mut().flat_map(|fault| &mut fault.cells);
        cells.for_each(|cell| cell.level += first_level);
        built
    }

    fn origin<'a>(&self, key: &'a str) -> Cow<'a, str> {
        let Some((own, origin)) = self.origins.iter().find(|(own, _)| is_within(key, own)) else {
            return key.into();
        };
        let moved = format!("{origin}{}", &key[own.len()..]);
        // A board's table has only the keys that differ from the file's.
        let is_inherited =
            !own.ends_with(']') && !self.lines.contains_key(&moved) && self.lines.contains_key(key);
        if is_inherited { key.into() } else { moved.into() }
    }

    /// What is wrong at the top of a journey is found once for each board.
    pub(super) fn drop_repeats(&mut self) {
        for findings in [&mut self.faults, &mut self.warnings] {
            let mut seen = BTreeSet::new();
            findings.retain(|finding| seen.insert((finding.key.clone(), finding.cause.clone())));
        }
    }

    /// This key's line. If the file leaves the key out, that of the nearest table that would hold it.
    pub(super) fn line(&self, key: &str) -> usize {
        let key = &*self.origin(key);
        let holders = key.rmatch_indices(['.', '[']).map(|(end, _)| &key[..end]);
        let line = std::iter::once(key).chain(holders).find_map(|key| self.lines.get(key));
        line.copied().unwrap_or(1)
    }

    pub(super) fn fault(&mut self, key: &str, cause: impl Into<String>) -> &mut ModeFault {
        self.faults.push_mut(ModeFault::new(self.line(key), &self.origin(key), cause))
    }

    /// Something that can be played, but is unlikely to be what the author meant.
    pub(super) fn warn(&mut self, key: &str, cause: impl Into<String>) -> &mut ModeFault {
        self.warnings.push_mut(ModeFault::new(self.line(key), &self.origin(key), cause))
    }

    /// Whether there are so many faults that no more time should go into guessing at misspellings.
    pub(super) fn is_crowded(&self) -> bool {
        self.faults.len() > MOST_SHOWN
    }

    /// A fault of several keys together, put at the first of them that the board, or else the file, has.
    /// If one of them is already at fault, its default stands in for it and the conflict may not be real.
    pub(super) fn conflict(&mut self, keys: &[&str], cause: impl Into<String>) {
        if !keys.iter().any(|key| self.has_fault_in(key)) {
            let written = keys.iter().filter(|key| self.is_written(key));
            let key = written.min_by_key(|key| self.origin(key) == **key).unwrap_or(&keys[0]);
            self.fault(key, cause);
        }
    }

    /// Whether this key, or any inside it, is at fault.
    pub(super) fn has_fault_in(&self, key: &str) -> bool {
        let key = self.origin(key);
        self.faults.iter().any(|fault| is_within(&fault.key, &key))
    }

    pub(super) fn into_faults(self) -> Vec<ModeFault> {
        self.faults
    }
}
