//! The ways to get a [`Mode`]: from a file, from stored contents, or built in.

use super::definition::Mode;
use super::fault::{ModeFault, ModeFaults};
use super::{build, file, read};

const BUILT_IN: [(&str, &str); 7] = [
    ("classic.toml", include_str!("../../modes/classic.toml")),
    ("arena.toml", include_str!("../../modes/arena.toml")),
    ("duel.toml", include_str!("../../modes/duel.toml")),
    ("doubles.toml", include_str!("../../modes/doubles.toml")),
    ("survival.toml", include_str!("../../modes/survival.toml")),
    ("rush.toml", include_str!("../../modes/rush.toml")),
    ("vault.toml", include_str!("../../modes/vault.toml")),
];

impl Mode {
    /// The name of the mode that is played when none is asked for.
    pub const DEFAULT: &str = "arena";

    /// A larger file is refused, so a reader need take in only one byte more than this.
    pub const MOST_BYTES: usize = 256 * 1024;

    /// Reads a mode file, TOML or JSON. `file_name` starts each fault, and names a mode that has no `name`.
    pub fn parse(source: &[u8], file_name: &str) -> Result<Mode, ModeFaults> {
        let refused = |fault| ModeFaults::new(file_name, vec![fault]);
        if source.len() > Mode::MOST_BYTES {
            let cause = format!("a mode file is at most {} KiB", Mode::MOST_BYTES / 1024);
            return Err(refused(ModeFault::new(1, "", cause)));
        }
        Mode::load(&read::decode(source).map_err(refused)?, file_name)
    }

    /// The mode whose [`contents`](Mode::contents) these are.
    pub fn from_contents(contents: &str) -> Result<Mode, ModeFaults> {
        Mode::load(contents, "stored mode")
    }

    fn load(text: &str, file_name: &str) -> Result<Mode, ModeFaults> {
        let refused = |faults| ModeFaults::new(file_name, faults);
        let (file, mut report) = read::read(text, file_name).map_err(refused)?;
        let mode = build::build(file, file_name, &mut report);
        let faults = report.into_faults();
        if faults.is_empty() { Ok(mode) } else { Err(refused(faults)) }
    }

    /// The modes that come with the game.
    pub fn built_in() -> Vec<Mode> {
        let parse = |(name, text): (&str, &str)| Mode::parse(text.as_bytes(), name);
        BUILT_IN.map(|file| parse(file).expect("the built-in modes are valid")).into()
    }

    /// The JSON Schema of a mode file, for editors.
    pub fn json_schema() -> serde_json::Value {
        file::schema().clone()
    }
}
