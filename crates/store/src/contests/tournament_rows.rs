//! A tournament as it is stored, and finding a player's matches in theirs.

use super::bookings::NamedPlayer;
use crate::database::Value::{Int, MaybeInt, Text};
use crate::database::{Bulk, Connection};
use crate::error::StoreError;
use crate::source::Source;
use brickpong_contest::tournament::{Phase, Tournament};
use brickpong_protocol::api::MatchRecord;
use brickpong_protocol::contest::{ContestKind, TournamentMatch};
use brickpong_protocol::{PlayerId, RoomCode};
use serde::{Deserialize, Serialize};

/// The tournaments that are read for one page of matches, at most.
const MOST_SEARCHED: i64 = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct SavedTournament {
    pub setup: TournamentSetup,
    /// Rises with each change.
    pub revision: i64,
    pub state: Tournament,
    /// By their index in `state`.
    pub entrants: Vec<NamedPlayer>,
}

/// What is fixed when a tournament is created.
#[derive(Clone, Debug, PartialEq)]
pub struct TournamentSetup {
    pub code: RoomCode,
    pub name: Option<String>,
    pub mode: String,
    pub mode_contents: String,
    pub no_show_seconds: u32,
    pub host_key_hash: Vec<u8>,
    /// A hash of the address that it counts against.
    pub source: Option<Source>,
    pub created_at_ms: i64,
}

impl SavedTournament {
    pub fn index_of(&self, player: PlayerId) -> Option<usize> {
        self.entrants.iter().position(|entrant| entrant.player == player)
    }
}

#[derive(Serialize, Deserialize)]
enum Versioned<T> {
    #[serde(rename = "v1")]
    V1(T),
    /// It has the fields of version 1, and more.
    #[serde(rename = "v2")]
    V2(T),
}

pub(super) fn to_json(state: &Tournament) -> String {
    serde_json::to_string(&Versioned::V2(state)).expect("a tournament is plain data")
}

fn from_json(json: &str) -> Result<Tournament, StoreError> {
    let state = match serde_json::from_str::<Versioned<Tournament>>(json).map_err(StoreError::unreadable)? {
        Versioned::V1(state) => state.upgraded(),
        Versioned::V2(state) => state,
    };
    state.check().map_err(StoreError::unreadable)?;
    Ok(state)
}

pub(super) async fn load(
    connection: &mut Connection,
    code: RoomCode,
) -> Result<Option<SavedTournament>, StoreError> {
    type Row = (i64, Option<i64>, i64, Vec<u8>, Option<String>, i64, String, String, String);
    let sql = "SELECT revision, source, created_at_ms, host_key_hash, name, no_show_seconds, mode, mode_contents, state
               FROM tournaments WHERE code = $1";
    let Some(row) = connection.fetch::<Row>(sql, &[Text(code.as_str())]).await?.pop() else {
        return Ok(None);
    };
    let (revision, source, created_at_ms, host_key_hash, name, no_show_seconds, mode, mode_contents, state) =
        row;
    let (source, no_show_seconds) = (source.map(|hash| Source(hash as u32)), no_show_seconds as u32);
    let setup = TournamentSetup {
        code,
        name,
        mode,
        mode_contents,
        no_show_seconds,
        host_key_hash,
        source,
        created_at_ms,
    };
    let state = from_json(&state)?;

    // Without the lock, more may have entered since the state was read.
    let sql = "SELECT player, name, program FROM entrants WHERE tournament = $1 ORDER BY number LIMIT $2";
    let rows: Vec<(String, String, bool)> =
        connection.fetch(sql, &[Text(code.as_str()), Int(state.entrants().len() as i64)]).await?;
    let entrants = rows.into_iter().map(|(player, name, program)| {
        Ok(NamedPlayer { player: player.parse().map_err(StoreError::unreadable)?, name, program })
    });
    let entrants = entrants.collect::<Result<Vec<_>, StoreError>>()?;
    if entrants.len() == state.entrants().len() {
        return Ok(Some(SavedTournament { setup, revision, state, entrants }));
    }
    let sql = "SELECT 1 FROM tournaments WHERE code = $1";
    let was_deleted = connection.fetch::<()>(sql, &[Text(code.as_str())]).await?.is_empty();
    if was_deleted { Ok(None) } else { Err(StoreError::unreadable("some of its entrants are missing")) }
}

/// `stored` are the entrants as they were loaded.
pub(super) async fn save(
    connection: &mut Connection,
    saved: &SavedTournament,
    stored: &[NamedPlayer],
    due_at_ms: Option<i64>,
) -> Result<(), StoreError> {
    let (code, state) = (saved.setup.code.as_str(), &saved.state);
    let phase = match state.phase() {
        Phase::Entry => "entry",
        Phase::Running => "running",
        Phase::Finished => "finished",
    };
    let sql = "UPDATE tournaments SET phase = $2, due_at_ms = $3, state = $4 WHERE code = $1";
    let values = [Text(code), Text(phase), MaybeInt(due_at_ms), Text(&to_json(state))];
    connection.execute(sql, &values).await?;
    let changed =
        saved.entrants.iter().enumerate().filter(|&(number, entrant)| stored.get(number) != Some(entrant));
    let entrants = Bulk::over(
        changed.map(|(number, entrant)| (code, number as i64, entrant.player.to_string(), entrant)),
    )
    .text(|(code, ..)| code)
    .int(|(_, number, ..)| *number)
    .text(|(.., player, _)| player)
    .text(|(.., entrant)| &entrant.name)
    .bool(|(.., entrant)| entrant.program)
    .sql(
        "INSERT INTO entrants (tournament, number, player, name, program) {rows}
             ON CONFLICT (tournament, number) DO UPDATE SET name = excluded.name, program = excluded.program",
    );
    connection.fetch_bulk::<()>(&entrants).await.map(drop)
}

/// Sets `tournament` in those of `matches` that count in one. They are the player's, newest first.
pub(crate) async fn link_matches(
    connection: &mut Connection,
    player: PlayerId,
    matches: &mut [MatchRecord],
) -> Result<(), StoreError> {
    let mut sought: Vec<_> =
        matches.iter_mut().filter(|record| record.contest == Some(ContestKind::Tournament)).collect();
    let Some(newest) = sought.first().map(|record| record.ended_at_ms as i64) else { return Ok(()) };
    // A tournament seems younger than its match only if the wall clock stepped back, so those come last.
    let sql = "SELECT code FROM entrants JOIN tournaments ON code = tournament WHERE player = $1 AND phase <> 'entry'
               ORDER BY created_at_ms > $2, abs(created_at_ms - $2) LIMIT $3";
    let codes: Vec<(String,)> =
        connection.fetch(sql, &[Text(&player.to_string()), Int(newest), Int(MOST_SEARCHED)]).await?;
    for (code,) in codes {
        let code = code.parse().map_err(StoreError::unreadable)?;
        let saved = match load(connection, code).await {
            Ok(Some(saved)) => saved,
            Ok(None) | Err(StoreError::Damaged(_)) => continue,
            Err(cause) => return Err(cause),
        };
        sought.retain_mut(|record| {
            record.tournament = find(&saved, &record.result.id, player);
            record.tournament.is_none()
        });
        if sought.is_empty() {
            break;
        }
    }
    Ok(())
}

fn find(saved: &SavedTournament, id: &str, player: PlayerId) -> Option<TournamentMatch> {
    let (round, table) = (1..).zip(saved.state.rounds()).find_map(|(number, round)| {
        Some((number, round.tables.iter().find(|table| table.match_id.as_deref() == Some(id))?))
    })?;
    let results = || table.results().map(|(entrant, finish)| (&saved.entrants[entrant], finish));
    let absent = results().filter(|(_, finish)| !finish.came).map(|(entrant, _)| entrant.name.clone());
    let own = results().find(|(entrant, _)| entrant.player == player);
    Some(TournamentMatch {
        code: saved.setup.code,
        name: saved.setup.name.clone(),
        round,
        corrected: table.corrected,
        absent: absent.collect(),
        place: own.and_then(|(_, finish)| finish.place),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use brickpong_contest::tournament::Status;
    use serde_json::{Value, json};

    /// The files are never rewritten.
    fn fixture(name: &str) -> String {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/tournaments");
        std::fs::read_to_string(format!("{folder}/{name}.json")).unwrap()
    }

    fn parsed(json: &str) -> Value {
        serde_json::from_str(json).unwrap()
    }

    /// A held Swiss of three in its second round, with a correction.
    #[test]
    fn a_tournament_of_version_1_opens_whole() {
        let json = fixture("1");
        let state = from_json(&json).unwrap();
        let points =
            state.standings().iter().map(|row| (row.entrant, row.quarter_points)).collect::<Vec<_>>();
        // It is still running, so its byes now count towards Buchholz.
        assert_eq!(points, [(0, 4), (1, 4), (2, 4)]);
        assert_eq!(state.awaited().map(|(id, _)| id).collect::<Vec<_>>(), ["b2"]);
        assert!(state.is_held(0) && state.entrants()[2].status() == Status::Withdrawn);
        assert_eq!(parsed(&to_json(&state))["v2"], parsed(&json)["v1"]);
    }

    /// Each is stored with the standings that its server gave: each row's rank, lot, points in quarters and
    /// Buchholz in eighths.
    #[test]
    fn finished_tournaments_of_version_1_keep_their_places_even_when_stored_again() {
        for case in parsed(&fixture("1-finished")).as_array().unwrap() {
            let opened = from_json(&case["state"].to_string()).unwrap();
            let state = from_json(&to_json(&opened)).unwrap();
            let rows = state.standings().into_iter().map(|row| {
                json!([row.rank, state.entrants()[row.entrant].lot, row.quarter_points, row.buchholz_eighths])
            });
            assert_eq!(Value::from_iter(rows), case["standings"], "{case}");
        }
    }

    /// A knockout of five in its second round, with a ban, and a bye for someone whose opponent withdrew.
    #[test]
    fn a_tournament_of_version_2_opens_whole() {
        let json = fixture("2");
        let state = from_json(&json).unwrap();
        assert_eq!((state.planned_rounds(), state.entrants()[1].status()), (Some(3), Status::Banned));
        assert_eq!(parsed(&to_json(&state)), parsed(&json));
    }

    /// Each digit of a fixture in turn is left out or changed.
    #[test]
    fn a_damaged_state_is_refused_or_can_be_played_on() {
        let mut refused = 0;
        for json in [fixture("1"), fixture("1").replace("swiss", "knockout"), fixture("2")] {
            for (at, _) in json.match_indices(|letter: char| letter.is_ascii_digit()) {
                for digit in ["", "0", "1", "2", "9"] {
                    let Ok(mut state) = from_json(&[&json[..at], digit, &json[at + 1..]].concat()) else {
                        refused += 1;
                        continue;
                    };
                    for round in 0..state.rounds().len() {
                        _ = state.correct(round, 0, &[Some(1), Some(2)]);
                    }
                    state.hold(false, 0).unwrap();
                    state.advance(0);
                    state.advance(1_000_000);
                    assert!(
                        state.standings().len() <= state.entrants().len()
                            && state.planned_rounds() != Some(usize::MAX)
                    );
                }
            }
        }
        assert!(refused > 0);
    }
}
