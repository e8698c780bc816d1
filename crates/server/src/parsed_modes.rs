//! The shared modes that this node has parsed, so that their rooms share one copy.

use brickpong_protocol::modes::DRAFT_ID;
use brickpong_sim::Mode;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;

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

    /// Keeps the mode if its name is an id that only it has.
    pub(crate) fn keep(&self, mode: Mode) -> Arc<Mode> {
        if !mode.is_shared() || mode.name() == DRAFT_ID {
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
