//! The modes that a server offers, and the shared ones that it has parsed, so that their rooms share one copy.

use brickpong_protocol::api::ModeListing;
use brickpong_protocol::modes::{DRAFT_ID, is_mode_id};
use brickpong_protocol::{ErrorCode, Refusal};
use brickpong_sim::{Mode, ModeFaults};
use parking_lot::{Mutex, RwLock};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
use std::collections::HashMap;
use std::sync::Arc;

/// The first is the default for ranked play.
const RANKED: [&str; 2] = ["duel", "arena"];

/// The built-in modes and the operator's own. Clones share them, and see each replacement.
#[derive(Clone)]
pub struct Modes {
    offered: Arc<RwLock<Vec<Offered>>>,
    pub(crate) shared: Arc<ParsedModes>,
}

struct Offered {
    mode: Arc<Mode>,
    /// Its file's text, if that is known.
    source: Option<String>,
}

impl Modes {
    pub(crate) fn new(own: Vec<Mode>) -> Modes {
        let modes = Modes { offered: Arc::default(), shared: Arc::default() };
        modes.offer(own.into_iter().map(|mode| (mode, None)));
        modes
    }

    /// Offers these, each with its file's text, in place of the operator's earlier ones. Open rooms keep theirs.
    pub fn replace_own(&self, own: Vec<(Mode, String)>) {
        self.offer(own.into_iter().map(|(mode, source)| (mode, Some(source))));
    }

    /// One of the operator's replaces a built-in one of the same name.
    fn offer(&self, own: impl Iterator<Item = (Mode, Option<String>)>) {
        let built_in = Mode::built_in().into_iter().map(|mode| {
            let source = Mode::built_in_source(mode.name()).map(str::to_owned);
            (mode, source)
        });
        let mut modes = Vec::<Offered>::new();
        for (mode, source) in built_in.chain(own) {
            let unchanged = self.offered_with(mode.contents());
            let offered = Offered { mode: unchanged.unwrap_or_else(|| Arc::new(mode)), source };
            match modes.iter_mut().find(|other| same_name(other.mode.name(), offered.mode.name())) {
                Some(other) => *other = offered,
                None => modes.push(offered),
            }
        }
        *self.offered.write() = modes;
    }

    /// The mode of this name, or with none the default.
    pub(crate) fn named(&self, name: Option<&str>) -> Result<Arc<Mode>, Refusal> {
        self.read(name.unwrap_or(Mode::DEFAULT), |offered| offered.mode.clone())
    }

    /// The mode of this name, and its text. Without a file, its contents are one.
    pub(crate) fn with_source(&self, name: &str) -> Result<(Arc<Mode>, String), Refusal> {
        self.read(name, |Offered { mode, source }| {
            (mode.clone(), source.as_deref().unwrap_or(mode.contents()).to_owned())
        })
    }

    fn read<T>(&self, name: &str, read: impl FnOnce(&Offered) -> T) -> Result<T, Refusal> {
        let modes = self.offered.read();
        modes.iter().find(|offered| same_name(offered.mode.name(), name)).map(read).ok_or_else(|| {
            let names: Vec<_> = modes.iter().map(|offered| offered.mode.name()).collect();
            let cause = format!("There is no mode named {name:?}. The modes are: {}.", names.join(", "));
            Refusal::new(ErrorCode::UnknownMode, cause)
        })
    }

    /// The shared mode's id that this name is, unless a mode on offer has the name.
    pub(crate) fn shared_id(&self, name: &str) -> Option<String> {
        Some(name.trim().to_ascii_lowercase()).filter(|id| is_mode_id(id) && self.read(id, |_| ()).is_err())
    }

    /// The ranked mode of this name, or with none the default.
    pub(crate) fn ranked(&self, name: Option<&str>) -> Result<Arc<Mode>, Refusal> {
        let name = name.unwrap_or(RANKED[0]);
        if !is_ranked(name) {
            let cause =
                format!("No ranked mode is named {name:?}. The ranked modes are: {}.", RANKED.join(", "));
            return Err(Refusal::new(ErrorCode::UnknownMode, cause));
        }
        self.named(Some(name))
    }

    /// A stored mode. It is parsed only if this node has no copy of it.
    pub(crate) fn with_contents(&self, contents: &str) -> Result<Arc<Mode>, ModeFaults> {
        let known = self.offered_with(contents).or_else(|| self.shared.with_contents(contents));
        known.map_or_else(|| Mode::from_contents(contents).map(|mode| self.shared.keep(mode)), Ok)
    }

    fn offered_with(&self, contents: &str) -> Option<Arc<Mode>> {
        self.offered
            .read()
            .iter()
            .flat_map(|offered| std::iter::once(&offered.mode).chain(offered.mode.boards()))
            .find(|mode| mode.contents() == contents)
            .cloned()
    }

    /// That of the mode of this name. One that is no longer offered has none.
    pub(crate) fn rules_id(&self, name: &str) -> Option<String> {
        self.named(Some(name)).ok().map(|mode| rules_id(&mode))
    }

    pub(crate) fn listings(&self) -> Vec<ModeListing> {
        self.offered.read().iter().map(|offered| listing(&offered.mode)).collect()
    }
}

pub(crate) fn listing(mode: &Mode) -> ModeListing {
    ModeListing {
        name: mode.name().to_owned(),
        title: mode.title().to_owned(),
        shared: mode.is_shared(),
        description: mode.description().to_owned(),
        team: mode.is_team(),
        bots: mode.fills_with_bots(),
        ranked: is_ranked(mode.name()),
        default: same_name(mode.name(), Mode::DEFAULT),
        seats: mode.seats().len() as u8,
        sides: mode.named_sides(),
        boards: Some(mode.boards().len() as u8).filter(|&boards| boards > 0),
    }
}

/// Twelve hexadecimal digits that change with a mode's rules. Its description and its bots' defaults are no part of those.
pub(crate) fn rules_id(mode: &Mode) -> String {
    let mut keys: Map<String, Value> = serde_json::from_str(mode.contents()).expect("contents are JSON");
    keys.retain(|key, _| !["description", "bots"].contains(&key.as_str()));
    Sha256::digest(Value::Object(keys).to_string())[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// How many rooms one room of this mode counts as, by its CPU or its bytes. The operator answers for their own modes.
pub(crate) fn room_cost(mode: &Mode) -> u32 {
    if mode.is_shared() { mode.cost().max(mode.traffic()) } else { 1 }
}

fn is_ranked(name: &str) -> bool {
    RANKED.iter().any(|ranked| same_name(ranked, name))
}

fn same_name(one: &str, other: &str) -> bool {
    one.trim().to_lowercase() == other.trim().to_lowercase()
}

/// Past this many, each new one takes the place of those that no room uses.
const MOST: usize = 256;

/// By id. What an id means never changes, so none of these can be stale.
#[derive(Default)]
pub(crate) struct ParsedModes(Mutex<HashMap<String, Arc<Mode>>>);

impl ParsedModes {
    pub(crate) fn with_id(&self, id: &str) -> Option<Arc<Mode>> {
        self.0.lock().get(id).cloned()
    }

    pub(crate) fn with_contents(&self, contents: &str) -> Option<Arc<Mode>> {
        self.0.lock().values().find(|mode| mode.contents() == contents).cloned()
    }

    /// Keeps the mode if its name is an id that only it has. A board has its journey's.
    pub(crate) fn keep(&self, mode: Mode) -> Arc<Mode> {
        let is_board = mode.board_sheet().is_some() && mode.boards().is_empty();
        if !mode.is_shared() || mode.name() == DRAFT_ID || is_board {
            return Arc::new(mode);
        }
        let mut modes = self.0.lock();
        let excess = (modes.len() + 1).saturating_sub(MOST);
        modes.extract_if(|_, mode| Arc::strong_count(mode) == 1).take(excess).for_each(drop);
        modes.entry(mode.name().to_owned()).or_insert_with(|| Arc::new(mode)).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A new id starts a mode's best scores afresh, so no change to the code may give `classic` one.
    #[test]
    fn only_a_change_of_rules_changes_their_id() {
        let id = |file: &str| rules_id(&Mode::parse(file.as_bytes(), "classic").unwrap());
        let classic = rules_id(&Modes::new(Vec::new()).named(Some("classic")).unwrap());
        assert_eq!(classic, "1c1f5311d5ae");
        assert_eq!(id("description = 'New words.'\nbots.fill = true\nscoring.goal = 1"), classic);
        assert_ne!(id("score_floor = 0"), classic);
    }

    #[test]
    fn modes_in_use_stay_and_the_others_are_bounded() {
        let (parsed, plain) = (ParsedModes::default(), Mode::parse(b"", "m").unwrap());
        let keep = |number: usize| parsed.keep(plain.clone().shared_as(&format!("{number:020}")));
        let in_use = keep(1);
        (0..2 * MOST).for_each(|number| drop(keep(number)));
        assert_eq!(parsed.0.lock().len(), MOST);
        assert!(Arc::ptr_eq(&parsed.with_contents(in_use.contents()).unwrap(), &in_use));
        assert!(parsed.with_id(DRAFT_ID).is_none());
    }
}
