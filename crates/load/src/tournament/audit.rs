//! Holds what the server says of a finished tournament to what its matches show.

use super::standings::{Placing, Standings, Totals, placings, sides};
use crate::checks::Check;
use brickpong_protocol::contest::{Round, Table, Tournament, TournamentFormat};
use brickpong_protocol::{GameOver, PlayerId, RoomCode};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// What the tester knows apart from the tournament's own account.
pub(crate) struct Evidence {
    /// By id, as the history has them.
    pub(crate) stored: BTreeMap<String, GameOver>,
    /// By id, as the players were told.
    pub(crate) announced: BTreeMap<String, GameOver>,
    /// Those who entered in time, and came to every match.
    pub(crate) reliable: BTreeSet<PlayerId>,
    /// Of a Swiss, if a number was asked for.
    pub(crate) rounds: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TournamentFigures {
    pub(crate) code: RoomCode,
    pub(crate) entrants: usize,
    pub(crate) rounds: usize,
    pub(crate) matches: usize,
    pub(crate) forfeits: usize,
    pub(crate) byes: usize,
    /// The standings are those that the tester worked out, and nothing else was amiss.
    pub(crate) confirmed: bool,
}

struct Audit<'a> {
    tournament: &'a Tournament,
    evidence: &'a Evidence,
    standings: Standings,
    counted: BTreeSet<&'a str>,
    forfeits: usize,
    faults: Vec<(Check, String)>,
}

pub(crate) fn audit(
    tournament: &Tournament,
    evidence: &Evidence,
) -> (TournamentFigures, Vec<(Check, String)>) {
    let (summary, rounds) = (&tournament.summary, &tournament.rounds);
    let is_knockout = summary.format == TournamentFormat::Knockout;
    let lots = tournament.standings.iter().map(|row| (row.player, row.lot));
    let standings = Standings::new(summary.table_size, is_knockout, lots);
    let mut audit =
        Audit { tournament, evidence, standings, counted: BTreeSet::new(), forfeits: 0, faults: Vec::new() };

    let mut due = evidence.reliable.clone();
    for (round, number) in rounds.iter().zip(1..) {
        audit.check_pairing(round, number, &due, is_knockout && number > 1);
        let going_on = audit.add_round(round, number);
        if is_knockout {
            due = going_on;
        }
    }
    let is_short = evidence.rounds.is_some_and(|asked| asked as usize != rounds.len());
    if due.len() > 1 && (is_knockout || is_short || rounds.is_empty()) {
        audit.faults.push((Check::Pairings, format!("it ended after {} rounds", rounds.len())));
    }
    for id in evidence.announced.keys().filter(|id| !audit.counted.contains(id.as_str())) {
        audit.faults.push((Check::Standings, format!("match {id} was played, and counts at no table")));
    }
    audit.check_standings();
    let figures = TournamentFigures {
        code: summary.code,
        entrants: tournament.standings.len(),
        rounds: rounds.len(),
        matches: audit.counted.len(),
        forfeits: audit.forfeits,
        byes: rounds.iter().map(|round| round.byes.len()).sum(),
        confirmed: audit.faults.is_empty(),
    };
    (figures, audit.faults)
}

impl<'a> Audit<'a> {
    /// Everyone who is `due` has one place in the round. With `only_them`, nobody else has.
    fn check_pairing(&mut self, round: &Round, number: u32, due: &BTreeSet<PlayerId>, only_them: bool) {
        let mut fault =
            |detail: String| self.faults.push((Check::Pairings, format!("round {number} {detail}")));
        let mut placed = BTreeSet::new();
        for player in round.matches.iter().flat_map(|table| &table.players).chain(&round.byes) {
            if !placed.insert(*player) {
                fault(format!("has {player} twice"));
            }
        }
        due.difference(&placed).for_each(|player| fault(format!("leaves {player} out")));
        placed
            .difference(due)
            .filter(|_| only_them)
            .for_each(|player| fault(format!("has {player}, who was out")));
        let sizes = 2..=usize::from(self.tournament.summary.table_size);
        for table in round.matches.iter().filter(|table| !sizes.contains(&table.players.len())) {
            fault(format!("has a table of {}", table.players.len()));
        }
    }

    /// Gives those who go on, in a knockout.
    fn add_round(&mut self, round: &'a Round, number: u32) -> BTreeSet<PlayerId> {
        round.byes.iter().for_each(|player| self.standings.add_bye(*player));
        let mut going_on: BTreeSet<_> = round.byes.iter().copied().collect();
        let is_final = round.matches.len() == 1 && round.byes.is_empty();
        for table in &round.matches {
            let mut details = Vec::new();
            if let Some((placings, played)) = self.check_table(table, &mut details) {
                self.forfeits += placings.iter().filter(|own| own.place.is_none()).count();
                going_on.extend(self.standings.add_table(&placings, &sides(played), is_final));
            }
            let located =
                |detail| (Check::Standings, format!("round {number}, table {}: {detail}", table.table));
            self.faults.extend(details.into_iter().map(located));
        }
        going_on
    }

    /// Gives the table's result and its stored match, if it has one.
    fn check_table(
        &mut self,
        table: &'a Table,
        faults: &mut Vec<String>,
    ) -> Option<(Vec<Placing>, &'a GameOver)> {
        let Some((id, played)) = table.id.as_deref().and_then(|id| Some((id, self.evidence.stored.get(id)?)))
        else {
            faults.push("it has no stored match".into());
            return None;
        };
        if !self.counted.insert(id) {
            faults.push(format!("match {id} counts twice"));
        }
        if self.evidence.announced.get(id).is_some_and(|announced| announced != played) {
            faults.push(format!("match {id} is not stored as its players were told"));
        }
        let people = played.participants.iter().filter(|stay| !stay.bot);
        for stay in people.filter(|stay| stay.player.is_none_or(|player| !table.players.contains(&player))) {
            faults.push(format!("{} played in match {id}, and is not of this table", stay.name));
        }
        let placings = placings(&table.players, played);
        let stated = table.results.iter().map(|own| Placing {
            player: own.player,
            place: own.place,
            score: own.score,
        });
        let stated: Vec<_> = stated.collect();
        if stated != placings {
            faults.push(format!("it says {stated:?}, and match {id} gives {placings:?}"));
        }
        for own in
            placings.iter().filter(|own| own.place.is_none() && self.evidence.reliable.contains(&own.player))
        {
            faults.push(format!("{} behaved, and forfeited match {id}", own.player));
        }
        Some((placings, played))
    }

    fn check_standings(&mut self) {
        let (stated, ranking) = (&self.tournament.standings, self.standings.ranking());
        if stated.len() != ranking.len() {
            self.faults
                .push((Check::Standings, format!("{} rows for {} entrants", stated.len(), ranking.len())));
        }
        for ((row, expected), number) in stated.iter().zip(ranking).zip(1..) {
            let (points, buchholz, score) = (row.points, row.buchholz, row.score);
            let totals =
                Totals { points, buchholz, score, played: row.played, wins: row.wins, byes: row.byes };
            let found = (row.rank, row.player, totals);
            if found != expected {
                let detail = format!("row {number} is {found:?}, and the matches give {expected:?}");
                self.faults.push((Check::Standings, detail));
            }
        }
    }
}
