//! A stated way of choosing in a run, for measuring builds. A player with none chooses by lot.

use crate::{Mode, Offer};

/// Upgrades in order of liking.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Preference(Vec<u8>);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the mode has no upgrade called `{0}`")]
pub struct NoSuchUpgrade(String);

impl Preference {
    /// The names may be in any letter case.
    pub fn new(mode: &Mode, names: &[impl AsRef<str>]) -> Result<Preference, NoSuchUpgrade> {
        let find = |name: &str| {
            let index =
                mode.upgrades().iter().position(|it| it.name.to_lowercase() == name.trim().to_lowercase());
            index.map(|index| index as u8).ok_or_else(|| NoSuchUpgrade(name.to_owned()))
        };
        names.iter().map(|name| find(name.as_ref())).collect::<Result<_, _>>().map(Preference)
    }

    /// The place in the offer of the upgrade that it likes best. If it likes none of them that is the first, which is
    /// as good as a lot, since an offer's order is random.
    pub fn option(&self, offer: Offer) -> u8 {
        self.0.iter().find_map(|liked| offer.options.iter().position(|it| it == liked)).unwrap_or(0) as u8
    }
}
