//! The ways to get a [`Mode`]: from a file, from stored contents, or built in. And a file's text, as an editor has it.

use super::definition::Mode;
use super::fault::{ModeFault, ModeFaults};
use super::journey::{Check, Place};
use super::{build, edit, file, journey, read};
use crate::text::without_comments;
use serde_json::Value;
use std::sync::Arc;

const BUILT_IN: [(&str, &str); 9] = [
    ("classic", include_str!("../../modes/classic.toml")),
    ("arena", include_str!("../../modes/arena.toml")),
    ("duel", include_str!("../../modes/duel.toml")),
    ("doubles", include_str!("../../modes/doubles.toml")),
    ("survival", include_str!("../../modes/survival.toml")),
    ("rush", include_str!("../../modes/rush.toml")),
    ("vault", include_str!("../../modes/vault.toml")),
    ("campaign", include_str!("../../modes/campaign.toml")),
    ("run", include_str!("../../modes/run.toml")),
];

/// How a shared mode's contents begin. No file may have this key.
const SHARED: &str = r#"{"shared":""#;
const STORED: &str = "stored mode";

impl Mode {
    /// The name of the mode that is played when none is asked for.
    pub const DEFAULT: &str = "arena";

    /// A larger file is refused, so a reader need take in only one byte more than this.
    pub const MOST_BYTES: usize = 256 * 1024;

    /// Reads a mode file, TOML or JSON. `file_name` starts each fault, and names a mode that has no `name`.
    pub fn parse(source: &[u8], file_name: &str) -> Result<Mode, ModeFaults> {
        ModeReview::of(source, file_name).mode
    }

    /// The mode whose [`contents`](Mode::contents) these are.
    pub fn from_contents(contents: &str) -> Result<Mode, ModeFaults> {
        let stored = |text: &str, check| match journey::split_place(text) {
            Some((place, text)) => ModeReview::of_text(&text, STORED, Some(place), check).mode,
            None => ModeReview::of_text(text, STORED, None, check).mode,
        };
        match contents.strip_prefix(SHARED).and_then(|rest| rest.split_once("\",")) {
            None => stored(contents, build::check_routes as Check),
            // Its routes were searched when it was shared, and a stranger's can make that search slow.
            Some((id, rest)) => Ok(stored(&format!("{{{rest}"), |_, _| {})?.shared_as(id)),
        }
    }

    /// The same mode, named by this id of letters and digits. Its contents keep the id.
    #[doc(hidden)]
    pub fn shared_as(self, id: &str) -> Mode {
        let contents = format!("{SHARED}{id}\",{}", &self.contents[1..]);
        let boards = self.boards.into_iter().map(|board| Arc::new(Arc::unwrap_or_clone(board).shared_as(id)));
        Mode { shared_id: Some(id.to_owned()), contents, boards: boards.collect(), ..self }
    }

    /// The modes that come with the game.
    pub fn built_in() -> Vec<Mode> {
        let parse = |(name, text): (&str, &str)| Mode::parse(text.as_bytes(), name);
        BUILT_IN.map(|file| parse(file).expect("the built-in modes are valid")).into()
    }

    /// The file of the built-in mode that has this name, in any letter case.
    pub fn built_in_source(name: &str) -> Option<&'static str> {
        BUILT_IN.iter().find(|(own, _)| own.eq_ignore_ascii_case(name.trim())).map(|(_, text)| *text)
    }

    /// The JSON Schema of a mode file, for editors.
    pub fn json_schema() -> serde_json::Value {
        file::schema().clone()
    }
}

/// All that the checker has to say of a mode file.
#[derive(Debug)]
pub struct ModeReview {
    pub mode: Result<Mode, ModeFaults>,
    /// In order of line. None of them keeps the mode from being played.
    pub warnings: Vec<ModeFault>,
}

impl ModeReview {
    /// The arguments are those of [`Mode::parse`].
    pub fn of(source: &[u8], file_name: &str) -> ModeReview {
        if source.len() > Mode::MOST_BYTES {
            let cause = format!("a mode file is at most {} KiB", Mode::MOST_BYTES / 1024);
            return ModeReview::unreadable(file_name, vec![ModeFault::new(1, "", cause)]);
        }
        match read::decode(source) {
            Ok(text) => ModeReview::of_text(&text, file_name, None, build::check_routes),
            Err(fault) => ModeReview::unreadable(file_name, vec![fault]),
        }
    }

    fn of_text(text: &str, file_name: &str, place: Option<Place>, check: Check) -> ModeReview {
        let (file, mut report) = match read::read(text, file_name) {
            Ok(read) => read,
            Err(faults) => return ModeReview::unreadable(file_name, faults),
        };
        let mode = journey::build(file, file_name, place, check, &mut report);
        let mut warnings = std::mem::take(&mut report.warnings);
        warnings.sort_by_key(|warning| warning.line);
        let faults = report.into_faults();
        let mode = if faults.is_empty() { Ok(mode) } else { Err(ModeFaults::new(file_name, faults)) };
        ModeReview { mode, warnings }
    }

    fn unreadable(file_name: &str, faults: Vec<ModeFault>) -> ModeReview {
        ModeReview { mode: Err(ModeFaults::new(file_name, faults)), warnings: Vec::new() }
    }
}

/// A file's text with `\n` line ends, and without what editors and web pages add to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModeText(pub String);

impl ModeText {
    /// `None` if the bytes are not text.
    pub fn decode(source: &[u8]) -> Option<ModeText> {
        read::decode(source).ok().map(ModeText)
    }

    /// The same mode in the same layout. The text must parse.
    pub fn without_comments(&self) -> ModeText {
        let is_json = self.0.trim_start().starts_with('{');
        if is_json { self.clone() } else { ModeText(without_comments(&self.0)) }
    }

    /// The keys that it has, in the shape of the schema, with each map as rows of one length. Unknown keys are left
    /// out, as is a value that no field of a form could hold. `None` if it does not parse.
    pub fn outline(&self) -> Option<Value> {
        read::outline(&self.0)
    }

    /// TOML whose outline is `file`. What the two outlines agree on stays as it was written, as do comments and all
    /// that an outline leaves out. `None` if this text does not parse.
    pub fn with_outline(&self, file: &Value) -> Option<ModeText> {
        edit::rewrite(&self.0, file).map(ModeText)
    }
}
