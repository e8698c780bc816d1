//! A tournament's state. It is stored as this JSON, so no field is ever lost or changed, and a new one has a default.

use crate::finish::Finish;
use serde::{Deserialize, Serialize};

/// No-shows in a row after which an entrant is no longer paired, so that not every round waits for them.
const NO_SHOWS_TO_WITHDRAW: u8 = 2;

/// Entrants, rounds and results. An entrant is known only by their index. Times are milliseconds, on any clock that
/// never steps.
///
/// To drive it, make any number of changes, and then do steps 2 and 3:
///
/// 1. Entrants `enter`, `come_back` and `withdraw`; the organiser calls `start`, `hold`, `remove`, `replay`,
///    `correct` and `cut_short`; bans come through `set_banned`; each booked match is given to `record` or `lose`.
/// 2. Call `advance`, which pairs the next round when that is due. Call it again at `deadline`.
/// 3. Call `book`, to get a match for each table that needs one. A match that is not `awaited` no longer counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tournament {
    pub(super) rules: Rules,
    pub(super) phase: Phase,
    pub(super) entrants: Vec<Entrant>,
    pub(super) rounds: Vec<Round>,
    pub(super) break_ends_ms: Option<i64>,
    pub(super) held_until_ms: Option<i64>,
    /// It was ended from outside, so nothing reopens it.
    pub(super) is_cut_short: bool,
    /// It finished as version 1 of the stored form, and keeps the places that it had then. Its Buchholz counts only the
    /// people who were met, no rank is shared, and someone who never played is ranked by their points.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) has_first_scoring: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub format: Format,
    /// From 2 to 4.
    pub table_size: usize,
    /// How many rounds a Swiss has. If `None`, that is chosen at the start.
    pub rounds: Option<usize>,
    pub break_seconds: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Swiss,
    Knockout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Entry,
    Running,
    Finished,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    /// What they or the organiser chose. [`Entrant::status`] adds no-shows and bans to it.
    #[serde(rename = "status")]
    pub(super) chosen: Status,
    /// A random number: the order of the first round, and the last tie-break.
    pub lot: u32,
    /// No-shows since they last came.
    pub(super) missed: u8,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_banned: bool,
    /// A ban has begun or ended since the tournament finished. It counts if the organiser reopens it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) has_ban_changed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Active,
    Withdrawn,
    Removed,
    /// As if removed, for as long as the ban lasts.
    Banned,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Round {
    pub tables: Vec<Table>,
    pub byes: Vec<usize>,
    /// A knockout's bracket, from the top. The tables and the byes each come in their own order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) slots: Vec<Slot>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Slot {
    Table,
    Bye,
    /// Everyone who belonged in this slot has dropped out.
    Empty,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub players: Vec<usize>,
    /// The match that is booked for it, or that decided it.
    pub match_id: Option<String>,
    /// Matches that have been booked for it.
    pub attempts: u8,
    /// In the order of `players`. Empty until the table is finished.
    pub finishes: Vec<Finish>,
    pub corrected: bool,
}

impl Tournament {
    pub fn new(rules: Rules) -> Tournament {
        let (entrants, rounds, break_ends_ms, held_until_ms, is_cut_short) = Default::default();
        Tournament {
            rules,
            phase: Phase::Entry,
            entrants,
            rounds,
            break_ends_ms,
            held_until_ms,
            is_cut_short,
            has_first_scoring: false,
        }
    }

    /// Converts a state that was stored as version 1. A tournament that is still running goes on by today's rules.
    pub fn upgraded(self) -> Tournament {
        Tournament { has_first_scoring: self.phase == Phase::Finished, ..self }
    }

    /// Checks a state that was read from storage. The other methods may panic on one that fails this.
    pub fn check(&self) -> Result<(), &'static str> {
        let Rules { table_size, .. } = self.rules;
        if !(2..=4).contains(&table_size) {
            return Err("its tables are not for two to four");
        }
        for round in &self.rounds {
            let mut is_placed = vec![false; self.entrants.len()];
            for entrant in round.entrants() {
                let is_placed = is_placed.get_mut(entrant).ok_or("a round has someone who never entered")?;
                if std::mem::replace(is_placed, true) {
                    return Err("a round has someone twice");
                }
            }
            let count = |kind| round.slots.iter().filter(|&&slot| slot == kind).count();
            if !round.slots.is_empty()
                && [Slot::Table, Slot::Bye].map(count) != [round.tables.len(), round.byes.len()]
            {
                return Err("a round does not fit its bracket");
            }
            for Table { players, finishes, .. } in &round.tables {
                if !(2..=table_size).contains(&players.len()) {
                    return Err("a table has too few players, or too many");
                }
                if ![0, players.len()].contains(&finishes.len()) {
                    return Err("a table's results are not one for each player");
                }
            }
        }
        Ok(())
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    pub fn entrants(&self) -> &[Entrant] {
        &self.entrants
    }

    pub fn rounds(&self) -> &[Round] {
        &self.rounds
    }

    pub fn is_held(&self, now_ms: i64) -> bool {
        self.held_until_ms.is_some_and(|until| now_ms < until)
    }

    /// When the next round is due, if the last is over.
    pub fn deadline(&self) -> Option<i64> {
        self.break_ends_ms.map(|ends| ends.max(self.held_until_ms.unwrap_or(ends)))
    }

    /// The matches whose results it waits for.
    pub fn awaited(&self) -> impl Iterator<Item = (&str, &Table)> {
        let open = self
            .rounds
            .last()
            .into_iter()
            .flat_map(|round| &round.tables)
            .filter(|table| !table.is_finished());
        open.filter_map(|table| Some((table.match_id.as_deref()?, table)))
    }

    pub(super) fn is_active(&self, entrant: usize) -> bool {
        self.entrants[entrant].status() == Status::Active
    }

    /// For each entrant, whether any round has had them.
    pub(super) fn ever_paired(&self) -> Vec<bool> {
        let mut paired = vec![false; self.entrants.len()];
        self.rounds.iter().flat_map(Round::entrants).for_each(|entrant| paired[entrant] = true);
        paired
    }

    /// Those who are in the standings: all but whoever went before being paired.
    pub(super) fn listed(&self) -> Vec<usize> {
        let paired = self.ever_paired();
        (0..self.entrants.len()).filter(|&entrant| paired[entrant] || self.is_active(entrant)).collect()
    }
}

impl Entrant {
    /// No-shows and bans are kept apart from what was chosen, so undoing one gives the entrant back as they were.
    pub fn status(&self) -> Status {
        match self.chosen {
            Status::Removed => Status::Removed,
            _ if self.is_banned => Status::Banned,
            _ if self.missed >= NO_SHOWS_TO_WITHDRAW => Status::Withdrawn,
            chosen => chosen,
        }
    }

    /// They forfeit their match, and are at the foot of the standings.
    pub(super) fn is_excluded(&self) -> bool {
        matches!(self.status(), Status::Removed | Status::Banned)
    }
}

impl Round {
    pub(super) fn has_results(&self) -> bool {
        self.tables.iter().any(Table::is_finished)
    }

    pub fn entrants(&self) -> impl Iterator<Item = usize> {
        self.tables.iter().flat_map(|table| &table.players).chain(&self.byes).copied()
    }
}

impl Table {
    pub fn is_finished(&self) -> bool {
        !self.finishes.is_empty()
    }

    pub(super) fn needs_match(&self) -> bool {
        self.match_id.is_none() && !self.is_finished()
    }

    /// Each player with their finish. Empty until the table is finished.
    pub fn results(&self) -> impl Iterator<Item = (usize, Finish)> {
        self.players.iter().copied().zip(self.finishes.iter().copied())
    }

    pub(super) fn finish_of(&self, entrant: usize) -> Option<Finish> {
        self.results().find(|&(player, _)| player == entrant).map(|(_, finish)| finish)
    }
}
