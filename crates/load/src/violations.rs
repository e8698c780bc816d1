//! The checks that a server is held to, and the record of those that failed.

use crate::elapsed::Elapsed;
use brickpong_protocol::RoomCode;
use serde::Serialize;
use std::collections::BTreeMap;

/// A broken server may repeat one fault for ever, so only the first few of each kind are kept in words.
const EXAMPLES_PER_CHECK: u64 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Check {
    /// Every message can be read.
    Readable,
    /// Ticks do not fall between two `welcome`s.
    TickOrder,
    /// What is rebuilt from updates equals each keyframe.
    Positions,
    /// Points add up to each total, and to the result.
    Scores,
    /// A seat has one player, who keeps it.
    Seats,
    /// A match has one result, the same for everyone.
    Results,
    /// Each round of a tournament has those who are due in it, once each.
    Pairings,
    /// A tournament's results and standings are those that its matches give.
    Standings,
}

impl Check {
    pub(crate) fn name(self) -> &'static str {
        ["readable", "tick_order", "positions", "scores", "seats", "results", "pairings", "standings"]
            [self as usize]
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Violation {
    pub(crate) check: Check,
    pub(crate) at_s: f64,
    pub(crate) room: Option<RoomCode>,
    pub(crate) detail: String,
}

/// Counts every violation, and keeps the first few of each check as examples.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Violations {
    pub(crate) count: u64,
    pub(crate) by_check: BTreeMap<Check, u64>,
    pub(crate) examples: Vec<Violation>,
}

impl Violations {
    pub(crate) fn add(&mut self, check: Check, at: Elapsed, room: Option<RoomCode>, detail: String) {
        let so_far = self.by_check.entry(check).or_default();
        if *so_far < EXAMPLES_PER_CHECK {
            self.examples.push(Violation { check, at_s: at.as_millis() as f64 / 1e3, room, detail });
        }
        *so_far += 1;
        self.count += 1;
    }
}
