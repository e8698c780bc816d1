//! The groups of clients whose figures are reported apart.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cohort {
    Players,
    Spectators,
    Idle,
    Misbehaving,
}

impl Cohort {
    pub(crate) const ALL: [Cohort; 4] =
        [Cohort::Players, Cohort::Spectators, Cohort::Idle, Cohort::Misbehaving];

    pub(crate) fn name(self) -> &'static str {
        ["players", "spectators", "idle", "misbehaving"][self as usize]
    }

    pub(crate) fn behaves(self) -> bool {
        self != Cohort::Misbehaving
    }

    pub(crate) fn plays(self) -> bool {
        matches!(self, Cohort::Players | Cohort::Misbehaving)
    }
}
