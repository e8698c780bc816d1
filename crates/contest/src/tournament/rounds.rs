//! From one round to the next: booking matches, taking their results, and pairing again.

use super::state::{Format, Phase, Round, Status, Table, Tournament};
use super::{knockout, swiss};
use crate::finish::{Finish, renumbered};

/// A table whose match is lost is booked again, up to this many times in all.
const ATTEMPTS_AFTER_LOSS: u8 = 3;

impl Tournament {
    /// Acts on the time, and on what has just changed.
    pub fn advance(&mut self, now_ms: i64) {
        self.held_until_ms.take_if(|until| *until <= now_ms);
        if self.phase != Phase::Running || self.newest_tables().any(|table| !table.is_finished()) {
            self.break_ends_ms = None;
        } else if self.is_decided() {
            (self.phase, self.break_ends_ms, self.held_until_ms) = (Phase::Finished, None, None);
        } else {
            self.break_ends_ms.get_or_insert(now_ms + i64::from(self.rules.break_seconds) * 1000);
            if self.deadline().is_some_and(|due| due <= now_ms) {
                self.pair();
            }
        }
    }

    /// Whether some table is waiting for [`book`](Self::book) to give it a match.
    pub fn needs_matches(&self) -> bool {
        let newest = self.rounds.last().filter(|_| self.phase == Phase::Running);
        newest.is_some_and(|round| round.tables.iter().any(Table::needs_match))
    }

    /// `book` is given the players of each table that needs a match, and gives that match's id. If it gives none, the
    /// table waits, and that costs its players nothing.
    pub fn book(&mut self, mut book: impl FnMut(&[usize]) -> Option<String>) {
        let is_running = self.phase == Phase::Running;
        for table in self.newest_tables().filter(|table| is_running && table.needs_match()) {
            table.match_id = book(&table.players);
            table.attempts = table.attempts.saturating_add(table.match_id.is_some().into());
        }
    }

    /// Takes a result, with a finish for each of the table's players. One that is not awaited changes nothing.
    pub fn record(&mut self, match_id: &str, mut finishes: Vec<Finish>) {
        let Some(players) = self.awaiting(match_id).map(|table| table.players.clone()) else { return };
        for (&index, finish) in players.iter().zip(&mut finishes) {
            let entrant = &mut self.entrants[index];
            entrant.missed = if finish.came { 0 } else { entrant.missed.saturating_add(1) };
            if entrant.is_excluded() {
                *finish = Finish { came: finish.came, ..Finish::default() };
            }
        }
        if let Some(table) = self.awaiting(match_id) {
            table.finishes = renumbered(finishes);
        }
    }

    /// This match will never have a result. If that keeps happening, its table is a tie.
    pub fn lose(&mut self, match_id: &str) {
        let Some(table) = self.awaiting(match_id) else { return };
        table.match_id = None;
        if table.attempts >= ATTEMPTS_AFTER_LOSS {
            table.finishes = vec![Finish { place: Some(1), ..Finish::default() }; table.players.len()];
        }
    }

    /// `None` before the start, unless the organiser set it. For a knockout it holds if nobody drops out.
    pub fn planned_rounds(&self) -> Option<usize> {
        match (self.phase, self.rules.format, self.rounds.last()) {
            (Phase::Finished, ..) => Some(self.rounds.len()),
            (_, Format::Swiss, _) => self.rules.rounds,
            (_, Format::Knockout, newest) => Some(self.rounds.len() + self.rounds_to_follow(newest?)?),
        }
    }

    /// What a knockout's round was paired as: 0 is a final. Nothing that happens later changes it.
    pub fn rounds_to_follow(&self, round: &Round) -> Option<usize> {
        (self.rules.format == Format::Knockout)
            .then(|| knockout::rounds_to_follow(round, self.rules.table_size))
    }

    pub(super) fn pair(&mut self) {
        let round = match self.rules.format {
            Format::Swiss => {
                let mut standings = self.standings();
                standings.retain(|standing| self.is_active(standing.entrant));
                Some(swiss::pair(self, &standings))
            }
            Format::Knockout => knockout::next_round(self),
        };
        self.rounds.extend(round);
        self.break_ends_ms = None;
    }

    pub(super) fn newest_tables(&mut self) -> impl Iterator<Item = &mut Table> {
        self.rounds.last_mut().into_iter().flat_map(|round| &mut round.tables)
    }

    pub(super) fn active_count(&self) -> usize {
        self.entrants.iter().filter(|entrant| entrant.status() == Status::Active).count()
    }

    fn awaiting(&mut self, match_id: &str) -> Option<&mut Table> {
        self.newest_tables().find(|table| !table.is_finished() && table.match_id.as_deref() == Some(match_id))
    }

    fn is_decided(&self) -> bool {
        match self.rules.format {
            Format::Swiss => Some(self.rounds.len()) >= self.rules.rounds || self.active_count() < 2,
            Format::Knockout => knockout::next_round(self).is_none(),
        }
    }
}
