//! An enum's variant is stored as the name that the protocol gives it, which never changes.

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) fn name_of(variant: impl Serialize) -> String {
    let name = serde_json::to_value(variant).expect("a variant is plain data");
    name.as_str().expect("a variant without fields is a string").to_owned()
}

/// `None` for a name from a later version.
pub(crate) fn named<T: DeserializeOwned>(name: &str) -> Option<T> {
    serde_json::from_value(name.into()).ok()
}
