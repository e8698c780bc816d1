//! Changing ratings: counting a ranked match, and the console's reset.

use super::bookings;
use super::ladder::{Ladder, SCALE};
use super::queue::{self, Offender};
use crate::credit::Tier;
use crate::database::Value::{Int, Text};
use crate::database::{Bulk, Connection, Lock};
use crate::error::StoreError;
use brickpong_contest::ranked::{
    Change, Conduct, Contender, MEETING_MS, Meeting, Rated, Rating, Standing, rate, refunds,
};
use brickpong_protocol::PlayerId;
use brickpong_protocol::api::MatchRecord;
use brickpong_protocol::contest::ContestKind;
use brickpong_protocol::modes::pool_parts;
use std::collections::{BTreeMap, BTreeSet};

/// What is stored of one player in one mode.
#[derive(Default)]
struct Past {
    name: String,
    standing: Standing,
    meetings: Vec<Meeting>,
    is_later_key: bool,
}

/// One person's part in a match, as it is written.
struct Part<'a> {
    player: String,
    name: &'a str,
    before: &'a Contender<'a>,
    after: Rated,
}

impl Ladder {
    /// Rates a match that is [due](super::Bookings::due), unless another node has.
    pub async fn settle(&self, match_id: &str) -> Result<(), StoreError> {
        let connection = &mut self.0.editor().await?;
        connection.begin().await?;
        connection.lock(Lock::History).await?;
        let seats = bookings::sources(connection, match_id).await?;
        if let Some((pool, record)) = bookings::take(connection, match_id).await? {
            let now_ms = self.0.clock.catch_up(connection).await?;
            match record.contest {
                Some(ContestKind::Challenge) => judge_challenge(connection, &record, &seats, now_ms).await?,
                _ => count(connection, &pool, &record, &seats, now_ms).await?,
            }
        }
        connection.commit().await
    }

    /// Deletes a player's rating in a pool, and gives their opponents back what they lost to them. Returns how many
    /// opponents got something, or `None` if there was no such rating.
    pub async fn reset(&self, player: PlayerId, pool: &str) -> Result<Option<usize>, StoreError> {
        let connection = &mut self.0.editor().await?;
        connection.begin().await?;
        connection.lock(Lock::History).await?;
        let id = player.to_string();
        let own = [Text(&id), Text(pool)];
        let sql = "DELETE FROM ratings WHERE player = $1 AND mode = $2 RETURNING player";
        if connection.fetch::<()>(sql, &own).await?.is_empty() {
            return Ok(None);
        }
        let sql = "SELECT other.match_id, other.player, other.place, other.is_reset, other.new_rating - other.old_rating,
                          coalesce(other.proven_gain, other.new_rating - other.old_rating)
                   FROM rating_changes AS own JOIN rating_changes AS other ON other.match_id = own.match_id
                   WHERE own.player = $1 AND own.mode = $2 AND NOT own.is_reset ORDER BY other.match_id";
        let rows: Vec<ChangeRow> = connection.fetch(sql, &own).await?;
        let (shown, proven) = (owed(player, &rows, |row| row.4), owed(player, &rows, |row| row.5));
        let points = |owed: &BTreeMap<PlayerId, f64>, to| thousandths(owed.get(to).copied().unwrap_or(0.0));
        let opponents = BTreeSet::from_iter(shown.keys().chain(proven.keys()));
        let refund = Bulk::over(opponents.into_iter().map(|to| (to.to_string(), pool, points(&shown, to), points(&proven, to))))
            .text(|(to, ..)| to)
            .text(|(_, mode, ..)| mode)
            .int(|&(.., shown, _)| shown)
            .int(|&(.., proven)| proven)
            .sql(
                "WITH owed (who, in_mode, shown, proven) AS ({rows})
                 UPDATE ratings SET rating = rating + CASE WHEN provisional THEN shown ELSE proven END,
                                    proven_rating = coalesce(proven_rating, rating) + proven
                 FROM owed WHERE player = who AND mode = in_mode AND (provisional OR proven > 0) RETURNING player",
            );
        let refunded = connection.fetch_bulk::<()>(&refund).await?.len();
        for sql in [
            "UPDATE rating_changes SET is_reset = TRUE WHERE player = $1 AND mode = $2",
            "DELETE FROM meetings WHERE player = $1 AND mode = $2",
        ] {
            connection.execute(sql, &own).await?;
        }
        connection.commit().await.map(|()| Some(refunded))
    }
}

/// The match, the player, their place, whether their rating has been reset since, and its shown and proven gains.
type ChangeRow = (String, String, i64, bool, i64, i64);

fn owed(cheat: PlayerId, rows: &[ChangeRow], gain: fn(&ChangeRow) -> i64) -> BTreeMap<PlayerId, f64> {
    let change = |row @ (_, player, place, is_reset, ..): &ChangeRow| {
        let gain = if *is_reset { 0.0 } else { gain(row) as f64 / SCALE };
        Some(Change { player: player.parse().ok()?, order: *place as u8, gain })
    };
    let matches = rows.chunk_by(|one, next| one.0 == next.0);
    refunds(cheat, &Vec::from_iter(matches.map(|rows| Vec::from_iter(rows.iter().filter_map(change)))))
}

/// A challenge takes a bot out of the queue, so one that is not played is a strike against the challenger's address.
async fn judge_challenge(
    connection: &mut Connection,
    record: &MatchRecord,
    seats: &[(PlayerId, Option<u16>)],
    now_ms: i64,
) -> Result<(), StoreError> {
    let players = Vec::from_iter(seats.iter().map(|&(player, _)| player));
    for (&(_, source), conduct) in seats.iter().zip(Conduct::of(record, &players)) {
        if let Some(source) = source.filter(|_| !conduct.has_played()) {
            queue::strike(connection, Offender::Challenger, source, now_ms).await?;
        }
    }
    Ok(())
}

async fn count(
    connection: &mut Connection,
    pool: &str,
    record: &MatchRecord,
    seats: &[(PlayerId, Option<u16>)],
    now_ms: i64,
) -> Result<(), StoreError> {
    let players = Vec::from_iter(seats.iter().map(|&(player, _)| player));
    let (_, of_bots) = pool_parts(pool);
    let offender = if of_bots { Offender::Bot } else { Offender::Person };
    let mut pasts = Vec::new();
    for &(player, source) in seats {
        let strikes = queue::penalty(connection, offender, source).await?.strikes_at(now_ms);
        pasts.push((past(connection, player, source, pool, now_ms).await?, strikes));
    }
    let mut table = Vec::new();
    for ((&(player, source), conduct), (past, strikes)) in
        seats.iter().zip(Conduct::of(record, &players)).zip(&pasts)
    {
        let Past { standing, ref meetings, is_later_key, .. } = *past;
        table.push(Contender {
            player,
            source,
            conduct,
            standing,
            meetings,
            is_later_key,
            strikes: *strikes,
        });
    }
    queue::judge(connection, offender, &table, now_ms).await?;

    let mut parts = Vec::new();
    for ((before, after), (past, _)) in table.iter().zip(rate(&table)).zip(&pasts) {
        let stay = record.result.participants.iter().rfind(|stay| stay.player == Some(before.player));
        let (player, name) = (before.player.to_string(), stay.map_or(&past.name, |stay| &stay.name));
        parts.extend(after.map(|after| Part { player, name, before, after }));
    }
    if parts.is_empty() {
        return Ok(());
    }
    connection.execute_together(&statements(&parts, pool, record, now_ms)).await?;
    // Bots play day and night, and would push people's ranked matches out.
    if of_bots { Ok(()) } else { bookings::keep(connection, &[&record.result.id], Tier::Ranked).await }
}

async fn past(
    connection: &mut Connection,
    player: PlayerId,
    source: Option<u16>,
    pool: &str,
    now_ms: i64,
) -> Result<Past, StoreError> {
    let (mut past, id) = (Past::default(), player.to_string());
    let values = [Text(&id), Text(pool), Int(now_ms - MEETING_MS)];
    let sql = "SELECT name, provisional, rating, uncertainty, matches, coalesce(proven_rating, rating),
                      coalesce(proven_uncertainty, uncertainty), coalesce(proven_matches, matches)
               FROM ratings WHERE player = $1 AND mode = $2";
    type Row = (String, bool, i64, i64, i64, i64, i64, i64);
    if let Some(row) = connection.fetch::<Row>(sql, &values[..2]).await?.pop() {
        let (shown, proven) = (rating_of(row.2, row.3, row.4), rating_of(row.5, row.6, row.7));
        (past.name, past.standing) = (row.0, Standing { shown, proven, has_rank: !row.1 });
    }

    let sql = "SELECT opponent, source, is_stranger, CAST(sum(outcome) AS BIGINT) FROM meetings
               WHERE player = $1 AND mode = $2 AND at_ms > $3 GROUP BY opponent, source, is_stranger";
    let rows: Vec<(String, Option<i64>, bool, i64)> = connection.fetch(sql, &values).await?;
    for (opponent, source, is_stranger, lead) in rows {
        let opponent = opponent.parse().map_err(StoreError::unreadable)?;
        past.meetings.push(Meeting { opponent, source: source.map(|hash| hash as u16), is_stranger, lead });
    }

    if let Some(source) = source.filter(|_| past.standing.proven.matches == 0) {
        let sql = "SELECT 1 FROM meetings
                   WHERE source = $4 AND mode = $2 AND is_stranger = TRUE AND at_ms > $3 AND opponent <> $1 LIMIT 1";
        let values = [values[0], values[1], values[2], Int(source.into())];
        past.is_later_key = !connection.fetch::<()>(sql, &values).await?.is_empty();
    }
    Ok(past)
}

fn statements(parts: &[Part], pool: &str, record: &MatchRecord, now_ms: i64) -> [Bulk<'static>; 3] {
    let (id, mode) = (&*record.result.id, pool);
    // A walkover alone puts nobody on the leaderboard.
    let rated = parts.iter().filter(|part| part.after.standing != Standing::default());
    let proven = |standing: &Standing| Some(standing.proven).filter(|proven| *proven != standing.shown);
    let ratings = Bulk::over(rated.map(|part| (part, part.after.standing, mode)))
        .text(|(part, ..)| &part.player)
        .text(|(.., mode)| mode)
        .text(|(part, ..)| part.name)
        .int(|(part, ..)| part.before.source.map(i64::from))
        .bool(|(_, new, _)| !new.has_rank)
        .int(|(_, new, _)| thousandths(new.shown.value))
        .int(|(_, new, _)| thousandths(new.shown.uncertainty))
        .int(|(_, new, _)| i64::from(new.shown.matches))
        .int(|(_, new, _)| proven(new).map(|proven| thousandths(proven.value)))
        .int(|(_, new, _)| proven(new).map(|proven| thousandths(proven.uncertainty)))
        .int(|(_, new, _)| proven(new).map(|proven| i64::from(proven.matches)))
        .sql(
            "INSERT INTO ratings (player, mode, name, source, provisional, rating, uncertainty, matches,
                                  proven_rating, proven_uncertainty, proven_matches) {rows}
             ON CONFLICT (player, mode) DO UPDATE SET
                 name = excluded.name, source = excluded.source, provisional = excluded.provisional,
                 rating = excluded.rating, uncertainty = excluded.uncertainty, matches = excluded.matches,
                 proven_rating = excluded.proven_rating, proven_uncertainty = excluded.proven_uncertainty,
                 proven_matches = excluded.proven_matches",
        );
    let changes = Bulk::over(parts.iter().map(|part| (part, id, mode)))
        .text(|(part, ..)| &part.player)
        .text(|(_, id, _)| id)
        .text(|(.., mode)| mode)
        .int(|_| record.ended_at_ms as i64)
        .int(|_| now_ms)
        .int(|(part, ..)| i64::from(part.before.conduct.order()))
        .int(|(part, ..)| thousandths(part.before.standing.shown.value))
        .int(|(part, ..)| thousandths(part.after.standing.shown.value))
        .int(|(part, ..)| thousandths(part.after.standing.shown.uncertainty))
        .int(|(part, ..)| thousandths(part.after.standing.proven.value - part.before.standing.proven.value))
        .bool(|(part, ..)| !part.after.standing.has_rank)
        .bool(|(part, ..)| part.after.is_repeat)
        .bool(|(part, ..)| part.after.is_walkover)
        .bool(|(part, ..)| part.after.is_shared_address)
        .sql(
            "INSERT INTO rating_changes (player, match_id, mode, ended_at_ms, counted_ms, place, old_rating, new_rating,
                                         uncertainty, proven_gain, provisional, is_repeat, is_walkover,
                                         is_shared_address) {rows}",
        );
    let meetings = parts.iter().flat_map(|part| {
        part.after.meetings.iter().map(move |met| (&*part.player, met.opponent.to_string(), met, id, mode))
    });
    let meetings = Bulk::over(meetings)
        .text(|(player, ..)| player)
        .text(|(_, opponent, ..)| opponent)
        .text(|(.., id, _)| id)
        .text(|(.., mode)| mode)
        .int(|(_, _, met, ..)| met.source.map(i64::from))
        .bool(|(_, _, met, ..)| met.is_stranger)
        .int(|(_, _, met, ..)| met.lead)
        .int(|_| now_ms)
        .sql("INSERT INTO meetings (player, opponent, match_id, mode, source, is_stranger, outcome, at_ms) {rows}");
    [ratings, changes, meetings]
}

fn rating_of(rating: i64, uncertainty: i64, matches: i64) -> Rating {
    Rating { value: rating as f64 / SCALE, uncertainty: uncertainty as f64 / SCALE, matches: matches as u32 }
}

fn thousandths(value: f64) -> i64 {
    (value * SCALE).round() as i64
}
