//! The ways to get a [`Mode`]: from a file, from stored contents, or built in.

use super::definition::Mode;
use super::fault::ModeFaults;
use super::review::ModeReview;
use super::{build, file, read};

const BUILT_IN: [(&str, &str); 8] = [
    ("classic", include_str!("../../modes/classic.toml")),
    ("arena", include_str!("../../modes/arena.toml")),
    ("duel", include_str!("../../modes/duel.toml")),
    ("doubles", include_str!("../../modes/doubles.toml")),
    ("survival", include_str!("../../modes/survival.toml")),
    ("rush", include_str!("../../modes/rush.toml")),
    ("vault", include_str!("../../modes/vault.toml")),
    ("campaign", include_str!("../../modes/campaign.toml")),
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
        let Some((id, rest)) = contents.strip_prefix(SHARED).and_then(|rest| rest.split_once("\",")) else {
            return ModeReview::of_text(contents, STORED).mode;
        };
        // Its routes were searched when it was shared, and a stranger's can make that search slow.
        let refused = |faults| ModeFaults::new(STORED, faults);
        let (file, mut report) = read::read(&format!("{{{rest}"), STORED).map_err(refused)?;
        let mode = build::build(file, STORED, &mut report);
        let faults = report.into_faults();
        if faults.is_empty() { Ok(mode.shared_as(id)) } else { Err(refused(faults)) }
    }

    /// The same mode, named by this id of letters and digits. Its contents keep the id.
    #[doc(hidden)]
    pub fn shared_as(self, id: &str) -> Mode {
        let contents = format!("{SHARED}{id}\",{}", &self.contents[1..]);
        Mode { shared_id: Some(id.to_owned()), contents, ..self }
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
