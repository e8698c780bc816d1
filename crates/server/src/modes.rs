//! The modes that a server offers.

use brickpong_protocol::api::ModeListing;
use brickpong_protocol::{ErrorCode, Refusal};
use brickpong_sim::{Mode, ModeFaults};
use std::sync::Arc;

/// The first is the default for ranked play.
const RANKED: [&str; 2] = ["duel", "arena"];

/// Cheap to clone.
#[derive(Clone)]
pub(crate) struct Modes(Arc<[Arc<Mode>]>);

impl Modes {
    /// The built-in modes and the host's own. One of the host's replaces a built-in one of the same name.
    pub(crate) fn new(own: Vec<Mode>) -> Modes {
        let mut modes = Mode::built_in();
        for mode in own {
            match modes.iter_mut().find(|other| same_name(other.name(), mode.name())) {
                Some(other) => *other = mode,
                None => modes.push(mode),
            }
        }
        Modes(modes.into_iter().map(Arc::new).collect())
    }

    /// The mode of this name, or with none the default.
    pub(crate) fn named(&self, name: Option<&str>) -> Result<Arc<Mode>, Refusal> {
        let name = name.unwrap_or(Mode::DEFAULT);
        self.0.iter().find(|mode| same_name(mode.name(), name)).cloned().ok_or_else(|| {
            let names: Vec<_> = self.0.iter().map(|mode| mode.name()).collect();
            let cause = format!("There is no mode named {name:?}. The modes are: {}.", names.join(", "));
            Refusal::new(ErrorCode::UnknownMode, cause)
        })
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

    /// A stored mode. It is shared with the one on offer if they are the same.
    pub(crate) fn with_contents(&self, contents: &str) -> Result<Arc<Mode>, ModeFaults> {
        let offered = self.0.iter().find(|mode| mode.contents() == contents).cloned();
        offered.map_or_else(|| Mode::from_contents(contents).map(Arc::new), Ok)
    }

    pub(crate) fn listings(&self) -> Vec<ModeListing> {
        let listing = |mode: &Arc<Mode>| {
            ModeListing::builder()
                .name(mode.name().to_owned())
                .description(mode.description().to_owned())
                .team(mode.is_team())
                .bots(mode.fills_with_bots())
                .ranked(is_ranked(mode.name()))
                .default(same_name(mode.name(), Mode::DEFAULT))
                .seats(mode.seats().len() as u8)
                .sides(mode.named_sides())
                .build()
        };
        self.0.iter().map(listing).collect()
    }
}

fn is_ranked(name: &str) -> bool {
    RANKED.iter().any(|ranked| same_name(ranked, name))
}

fn same_name(one: &str, other: &str) -> bool {
    one.trim().to_lowercase() == other.trim().to_lowercase()
}
