//! Finding a player's matches in their tournaments.

use super::tournaments;
use crate::database::Connection;
use crate::database::Value::{Int, Text};
use crate::error::StoreError;
use crate::saved_tournament::SavedTournament;
use brickpong_protocol::PlayerId;
use brickpong_protocol::api::MatchRecord;
use brickpong_protocol::contest::{ContestKind, TournamentMatch};

/// The tournaments that are read for one page of matches, at most.
const MOST_SEARCHED: i64 = 20;

/// Sets `tournament` in those of `matches` that count in one. They are the player's, newest first.
pub(crate) async fn link(
    connection: &mut Connection,
    player: PlayerId,
    matches: &mut [MatchRecord],
) -> Result<(), StoreError> {
    let mut sought: Vec<_> =
        matches.iter_mut().filter(|record| record.contest == Some(ContestKind::Tournament)).collect();
    let Some(newest) = sought.first().map(|record| record.ended_at_ms as i64) else { return Ok(()) };
    let sql = "SELECT code FROM entrants JOIN tournaments ON code = tournament
               WHERE player = $1 AND phase <> 'entry' AND created_at_ms <= $2 ORDER BY created_at_ms DESC LIMIT $3";
    let codes: Vec<(String,)> =
        connection.fetch(sql, &[Text(&player.to_string()), Int(newest), Int(MOST_SEARCHED)]).await?;
    for (code,) in codes {
        let code = code.parse().map_err(StoreError::unreadable)?;
        let Some(saved) = tournaments::load(connection, code).await? else { continue };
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
