//! One revision of a tournament, in the protocol's terms.

use super::command::{Command, Outcomes};
use crate::refusals::{no_database, no_such_tournament};
use brickpong_contest::tournament::{self as rules, Award, Format, Phase, Standing, Status};
use brickpong_protocol::contest::{
    EntrantStatus, OwnEntry, Reserved, Round, StandingsRow, Table, TableResult, Tournament, TournamentFormat,
    TournamentNews, TournamentPhase, TournamentSummary,
};
use brickpong_protocol::{ErrorCode, PlayerId, Refusal, RoomCode};
use brickpong_store::{BookedSeat, ContestClock, SavedTournament, StoreError, Tournaments};
use std::collections::HashMap;

const LEADERS: usize = 10;

pub(crate) struct TournamentView {
    saved: SavedTournament,
    standings: Vec<StandingsRow>,
    rounds: Vec<Round>,
    /// Each player's index among the entrants.
    indexes: HashMap<PlayerId, usize>,
    seats: HashMap<PlayerId, Reserved>,
    clock: ContestClock,
}

impl TournamentView {
    pub(crate) async fn read(tournaments: &Tournaments, code: RoomCode) -> Result<TournamentView, Refusal> {
        TournamentView::new(code, tournaments.read(code).await, tournaments.clock())
    }

    pub(super) fn new(
        code: RoomCode,
        read: Result<Option<(SavedTournament, Vec<BookedSeat>)>, StoreError>,
        clock: &ContestClock,
    ) -> Result<TournamentView, Refusal> {
        let (saved, mut seats) =
            read.map_err(|cause| unreadable(code, cause))?.ok_or_else(|| no_such_tournament(code))?;
        // They were read a moment after the state.
        let awaited: HashMap<_, _> = saved.state.awaited().collect();
        seats.retain(|seat| awaited.contains_key(&*seat.match_id));
        let rooms = seats.iter().map(|seat| (&*seat.match_id, seat.reserved.room)).collect();
        let rounds = saved.state.rounds().iter().zip(saved.state.awards());
        Ok(TournamentView {
            standings: (1..)
                .zip(saved.state.standings())
                .map(|(rank, standing)| row(&saved, rank, standing))
                .collect(),
            rounds: rounds.map(|(each, awards)| round(&saved, each, awards, &rooms)).collect(),
            indexes: saved.entrants.iter().map(|entrant| entrant.player).zip(0..).collect(),
            seats: seats.into_iter().map(|seat| (seat.player, seat.reserved)).collect(),
            saved,
            clock: clock.clone(),
        })
    }

    pub(crate) fn standings(&self) -> &[StandingsRow] {
        &self.standings
    }

    pub(crate) fn whole(&self) -> Tournament {
        Tournament { summary: self.summary(), standings: self.standings.clone(), rounds: self.rounds.clone() }
    }

    pub(super) fn news(&self, player: Option<PlayerId>) -> TournamentNews {
        TournamentNews {
            summary: self.summary(),
            leaders: self.standings.iter().take(LEADERS).cloned().collect(),
            playing: self.saved.state.awaited().count() as u32,
            you: player.and_then(|player| self.entry_of(player)),
        }
    }

    /// `None` if these commands would change the tournament.
    pub(super) fn outcomes_if_unchanged(&self, commands: &[Command]) -> Option<Outcomes> {
        let mut trial = self.saved.clone();
        let outcomes =
            commands.iter().map(|command| command.apply(&mut trial, self.clock.now_ms())).collect();
        (trial == self.saved).then_some(outcomes)
    }

    pub(super) fn revision(&self) -> i64 {
        self.saved.revision
    }

    pub(super) fn seat_of(&self, player: PlayerId) -> Option<&Reserved> {
        self.seats.get(&player)
    }

    pub(super) fn is_removed(&self, player: PlayerId) -> bool {
        self.indexes
            .get(&player)
            .is_some_and(|&index| self.saved.state.entrants()[index].status == Status::Removed)
    }

    fn entry_of(&self, player: PlayerId) -> Option<OwnEntry> {
        let (standing, newest) =
            (self.standings.iter().find(|row| row.player == player)?, self.rounds.last());
        let table =
            newest.and_then(|round| round.matches.iter().find(|table| table.players.contains(&player)));
        let names = table
            .iter()
            .flat_map(|table| &table.players)
            .map(|each| self.saved.entrants[self.indexes[each]].name.clone());
        Some(OwnEntry {
            standing: standing.clone(),
            bye: newest.is_some_and(|round| round.byes.contains(&player)),
            names: names.collect(),
            table: table.cloned(),
        })
    }

    fn summary(&self) -> TournamentSummary {
        let (SavedTournament { setup, state, revision, .. }, now) = (&self.saved, self.clock.now_ms());
        TournamentSummary {
            code: setup.code,
            name: setup.name.clone(),
            mode: setup.mode.clone(),
            format: match state.rules().format {
                Format::Swiss => TournamentFormat::Swiss,
                Format::Knockout => TournamentFormat::Knockout,
            },
            phase: match state.phase() {
                Phase::Entry => TournamentPhase::Entry,
                Phase::Running => TournamentPhase::Running,
                Phase::Finished => TournamentPhase::Finished,
            },
            revision: *revision as u64,
            table_size: state.rules().table_size as u8,
            entrants: self.standings.len() as u32,
            round: self.rounds.len() as u32,
            planned_rounds: state.planned_rounds().map(|rounds| rounds as u32),
            held: state.is_held(now),
            next_round_in_ms: state.deadline().map(|due| (due - now).max(0) as u32),
            no_show_seconds: setup.no_show_seconds,
            break_seconds: state.rules().break_seconds,
            created_at_ms: setup.created_at_ms as u64,
        }
    }
}

/// Why this tournament could not be read or changed.
pub(super) fn unreadable(code: RoomCode, cause: StoreError) -> Refusal {
    match cause {
        StoreError::Damaged(cause) => Refusal::new(
            ErrorCode::Damaged,
            format!("What is stored of tournament {code} is damaged: {cause}."),
        ),
        cause => no_database(cause),
    }
}

fn row(saved: &SavedTournament, rank: u32, standing: Standing) -> StandingsRow {
    let (named, entrant) = (&saved.entrants[standing.entrant], saved.state.entrants()[standing.entrant]);
    StandingsRow {
        rank,
        player: named.player,
        name: named.name.clone(),
        points: points(standing.quarter_points),
        buchholz: points(standing.buchholz),
        score: standing.score,
        lot: entrant.lot,
        played: standing.played,
        wins: standing.wins,
        byes: standing.byes,
        status: match entrant.status {
            Status::Removed => EntrantStatus::Removed,
            _ if standing.went_out.is_some() => EntrantStatus::Eliminated,
            Status::Withdrawn => EntrantStatus::Withdrawn,
            Status::Active => EntrantStatus::Active,
        },
    }
}

/// `rooms` has the room of each match that is awaited. The tables that an early end left unfinished are left out.
fn round(
    saved: &SavedTournament,
    round: &rules::Round,
    awards: Vec<Vec<Award>>,
    rooms: &HashMap<&str, RoomCode>,
) -> Round {
    let player = |&entrant: &usize| saved.entrants[entrant].player;
    let tables = (1..).zip(&round.tables).zip(awards).map(|((number, table), awards)| {
        let results = table.results().zip(awards).map(|((entrant, finish), award)| TableResult {
            player: player(&entrant),
            place: finish.place,
            score: finish.score,
            points: points(award.quarter_points),
            advances: award.advances,
        });
        Table {
            table: number,
            id: table.match_id.clone().filter(|_| table.is_finished()),
            players: table.players.iter().map(player).collect(),
            room: table.match_id.as_deref().and_then(|id| rooms.get(id).copied()),
            finished: table.is_finished(),
            corrected: table.corrected,
            replayed: table.attempts > 1,
            walkover: table.finishes.iter().any(|finish| finish.walkover),
            results: results.collect(),
        }
    });
    let matches = tables.filter(|table| table.finished || saved.state.phase() != Phase::Finished);
    Round {
        matches: matches.collect(),
        byes: round.byes.iter().map(player).collect(),
        rounds_to_follow: saved.state.rounds_to_follow(round).map(|rounds| rounds as u32),
    }
}

fn points(quarters: u32) -> f64 {
    f64::from(quarters) / 4.0
}
