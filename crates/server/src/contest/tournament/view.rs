//! One revision of a tournament, in the protocol's terms.

use super::command::{Command, Outcomes};
use super::csv::{self, Separator};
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
    /// Reads the contests' clock.
    now_ms: Box<dyn Fn() -> i64 + Send + Sync>,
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
        let (saved, seats) =
            read.map_err(|cause| unreadable(code, cause))?.ok_or_else(|| no_such_tournament(code))?;
        let clock = clock.clone();
        Ok(TournamentView::of(saved, seats, move || clock.now_ms()))
    }

    pub(super) fn of(
        saved: SavedTournament,
        mut seats: Vec<BookedSeat>,
        now_ms: impl Fn() -> i64 + Send + Sync + 'static,
    ) -> TournamentView {
        // They were read a moment after the state.
        let awaited: HashMap<_, _> = saved.state.awaited().collect();
        seats.retain(|seat| awaited.contains_key(&*seat.match_id));
        let rooms = seats.iter().map(|seat| (&*seat.match_id, seat.reserved.room)).collect();
        let rounds = saved.state.rounds().iter().zip(saved.state.awards());
        TournamentView {
            standings: saved.state.standings().into_iter().map(|standing| row(&saved, standing)).collect(),
            rounds: rounds.map(|(each, awards)| round(&saved, each, awards, &rooms)).collect(),
            indexes: saved.entrants.iter().map(|entrant| entrant.player).zip(0..).collect(),
            seats: seats.into_iter().map(|seat| (seat.player, seat.reserved)).collect(),
            saved,
            now_ms: Box::new(now_ms),
        }
    }

    pub(crate) fn csv(&self, separator: Separator) -> Vec<u8> {
        csv::write(&self.standings, separator)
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
        let outcomes = commands.iter().map(|command| command.apply(&mut trial, (self.now_ms)())).collect();
        (trial == self.saved).then_some(outcomes)
    }

    pub(super) fn revision(&self) -> i64 {
        self.saved.revision
    }

    pub(super) fn seat_of(&self, player: PlayerId) -> Option<&Reserved> {
        self.seats.get(&player)
    }

    pub(super) fn has_entrant(&self, player: PlayerId) -> bool {
        self.indexes.contains_key(&player)
    }

    /// By the organiser.
    pub(super) fn is_removed(&self, player: PlayerId) -> bool {
        self.indexes
            .get(&player)
            .is_some_and(|&index| self.saved.state.entrants()[index].status() == Status::Removed)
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
        let (SavedTournament { setup, state, revision, .. }, now) = (&self.saved, (self.now_ms)());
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

fn row(saved: &SavedTournament, standing: Standing) -> StandingsRow {
    let (named, entrant) = (&saved.entrants[standing.entrant], saved.state.entrants()[standing.entrant]);
    StandingsRow {
        rank: standing.rank,
        podium: standing.podium,
        player: named.player,
        name: named.name.clone(),
        program: named.program,
        points: points(standing.quarter_points),
        buchholz: f64::from(standing.buchholz_eighths) / 8.0,
        score: standing.score,
        lot: entrant.lot,
        played: standing.played,
        wins: standing.wins,
        byes: standing.byes,
        status: match entrant.status() {
            Status::Removed | Status::Banned => EntrantStatus::Removed,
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
            seat: finish.seat,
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
