//! Standings and rounds, in the protocol's terms.

use brickpong_contest::tournament::{self as rules, Award, Phase, Standing, Status};
use brickpong_protocol::RoomCode;
use brickpong_protocol::contest::{EntrantStatus, Round, StandingsRow, Table, TableResult};
use brickpong_store::SavedTournament;
use std::collections::HashMap;

pub(super) fn row(saved: &SavedTournament, rank: u32, standing: Standing) -> StandingsRow {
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
pub(super) fn round(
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
