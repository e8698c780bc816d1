//! Whose name is reset.

use brickpong_protocol::PlayerId;
use brickpong_protocol::admin::imposed_name;

#[derive(Clone, Debug)]
pub enum NameHolder {
    Player(PlayerId),
    /// Every guest of this name, in any letter case.
    Guest(String),
}

impl NameHolder {
    /// The id, or the name.
    pub(crate) fn text(&self) -> String {
        match self {
            NameHolder::Player(player) => player.to_string(),
            NameHolder::Guest(name) => name.clone(),
        }
    }

    /// What any stored JSON that names them has in it.
    pub(crate) fn as_json(&self) -> String {
        serde_json::Value::from(self.text()).to_string()
    }

    pub(crate) fn imposed_name(&self) -> String {
        imposed_name(if let NameHolder::Player(player) = self { Some(*player) } else { None })
    }

    /// Whether a person with this id and name is meant.
    pub(super) fn is(&self, player: Option<&str>, name: &str) -> bool {
        match self {
            NameHolder::Player(_) => player == Some(&self.text()),
            NameHolder::Guest(guest) => player.is_none() && name.to_lowercase() == guest.to_lowercase(),
        }
    }
}
