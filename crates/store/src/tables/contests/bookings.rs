//! Booked rooms. A result counts once, because the transaction that counts it also deletes its booking.

use crate::booking::{BookedSeat, Booking, Due, Subject};
use crate::credit::Tier;
use crate::database::Value::{Int, Text};
use crate::database::{Bulk, Connection};
use crate::error::StoreError;
use crate::stored::RecordV1;
use crate::tables::nodes::ORPHANS_CHANNEL;
use brickpong_protocol::PlayerId;
use brickpong_protocol::api::MatchRecord;
use brickpong_protocol::contest::Reserved;

/// The epoch with which a booked room is stored.
pub(crate) const FIRST_EPOCH: u64 = 1;

/// The bookings whose match is stored, or at the time `$1` is lost. A room's closing is never stored before its match.
macro_rules! ended {
    () => {
        " FROM bookings LEFT JOIN matches ON id = match_id
          WHERE (id IS NOT NULL OR expires_at_ms < $1 OR NOT EXISTS (SELECT 1 FROM rooms WHERE code = room)) "
    };
}

/// The seats of the bookings whose match is not stored.
macro_rules! open_seats {
    () => {
        "SELECT match_id, player, room, token FROM bookings JOIN booked_seats USING (match_id)
         WHERE NOT EXISTS (SELECT 1 FROM matches WHERE id = match_id) "
    };
}

/// On PostgreSQL the rooms have no owner, and the nodes are told to adopt them.
pub(crate) async fn add(
    connection: &mut Connection,
    booked: &[(Subject<'_>, Booking)],
) -> Result<(), StoreError> {
    if booked.is_empty() {
        return Ok(());
    }
    let rooms = Bulk::over(booked.iter().map(|(_, booking)| booking))
        .text(|booking| booking.room.as_str())
        .int(|_| FIRST_EPOCH as i64)
        .bytes(|booking| &booking.setup)
        .sql("INSERT INTO rooms (code, epoch, setup) {rows} ON CONFLICT DO NOTHING RETURNING code");
    if connection.fetch_bulk::<()>(&rooms).await?.len() < booked.len() {
        return Err(StoreError::CodeTaken);
    }
    let bookings = Bulk::over(booked.iter().map(|(subject, booking)| (subject.columns(), booking)))
        .text(|(_, booking)| &booking.match_id)
        .text(|(_, booking)| booking.room.as_str())
        .text(|((contest, _), _)| contest)
        .text(|((_, subject), _)| subject)
        .int(|(_, booking)| booking.expires_at_ms)
        .sql("INSERT INTO bookings (match_id, room, contest, subject, expires_at_ms) {rows}");
    let seats = booked.iter().flat_map(|(_, booking)| {
        booking.seats.iter().map(|(player, token)| (&booking.match_id, player.to_string(), token))
    });
    let seats = Bulk::over(seats)
        .text(|(id, ..)| id)
        .text(|(_, player, _)| player)
        .text(|(.., token)| token)
        .sql("INSERT INTO booked_seats (match_id, player, token) {rows}");
    connection.fetch_bulk::<()>(&bookings).await?;
    connection.fetch_bulk::<()>(&seats).await?;
    if connection.is_postgres() {
        connection.execute("SELECT pg_notify($1, '')", &[Text(ORPHANS_CHANNEL)]).await?;
    }
    Ok(())
}

/// The earliest results first. A tournament is there once for each of its own.
pub(crate) async fn due(connection: &mut Connection, now_ms: i64) -> Result<Vec<Due>, StoreError> {
    let sql = concat!(
        "SELECT contest, subject, match_id, ended_at_ms",
        ended!(),
        "UNION ALL SELECT 'tournament', code, '', due_at_ms FROM tournaments WHERE due_at_ms <= $1 ORDER BY 4"
    );
    let rows: Vec<(String, String, String)> = connection.fetch(sql, &[Int(now_ms)]).await?;
    let due = rows.into_iter().filter_map(|(contest, subject, id)| match &*contest {
        "tournament" => subject.parse().ok().map(Due::Tournament),
        "ranked" => Some(Due::Ranked(id)),
        "daily" => Some(Due::Daily(id)),
        _ => None,
    });
    Ok(due.collect())
}

/// Each match's id, and its record unless it is lost.
pub(crate) async fn ended(
    connection: &mut Connection,
    subject: Subject<'_>,
    now_ms: i64,
) -> Result<Vec<(String, Option<MatchRecord>)>, StoreError> {
    let (contest, subject) = subject.columns();
    let sql = concat!("SELECT match_id, record", ended!(), "AND contest = $2 AND subject = $3");
    let rows: Vec<(String, Option<String>)> =
        connection.fetch(sql, &[Int(now_ms), Text(contest), Text(&subject)]).await?;
    Ok(rows.into_iter().map(|(id, json)| (id, json.and_then(|json| read(&json)))).collect())
}

/// Deletes a booking. Gives its subject and record, unless the match is lost or another transaction has taken it.
pub(super) async fn take(
    connection: &mut Connection,
    id: &str,
) -> Result<Option<(String, MatchRecord)>, StoreError> {
    let sql = "DELETE FROM bookings WHERE match_id = $1 RETURNING subject, (SELECT record FROM matches WHERE id = $1)";
    let row: Option<(String, Option<String>)> = connection.fetch(sql, &[Text(id)]).await?.pop();
    Ok(row.and_then(|(subject, json)| Some((subject, read(&json?)?))))
}

pub(crate) async fn delete(connection: &mut Connection, ids: &[&str]) -> Result<(), StoreError> {
    let bookings = Bulk::over(ids).text(|id| id).sql("DELETE FROM bookings WHERE match_id IN ({rows})");
    connection.fetch_bulk::<()>(&bookings).await.map(drop)
}

/// Takes these matches out of ordinary retention.
pub(crate) async fn keep(
    connection: &mut Connection,
    ids: &[&str],
    tier: Tier,
    source: Option<u16>,
) -> Result<(), StoreError> {
    let statements = [
        "WITH kept (kept_id, new_tier, new_source) AS ({rows})
         UPDATE matches SET tier = new_tier, source = new_source FROM kept WHERE id = kept_id",
        "WITH kept (kept_id, new_tier, new_source) AS ({rows})
         UPDATE player_matches SET tier = new_tier FROM kept WHERE match_id = kept_id",
    ]
    .map(|sql| Bulk::over(ids).text(|id| id).int(|_| tier as i64).int(|_| source.map(i64::from)).sql(sql));
    connection.execute_together(&statements).await
}

pub(crate) async fn seats_of(
    connection: &mut Connection,
    subject: Subject<'_>,
) -> Result<Vec<BookedSeat>, StoreError> {
    let (contest, subject) = subject.columns();
    let sql = concat!(open_seats!(), "AND contest = $1 AND subject = $2");
    seats(connection.fetch(sql, &[Text(contest), Text(&subject)]).await?)
}

pub(crate) async fn ranked_seats(
    connection: &mut Connection,
    players: &[PlayerId],
) -> Result<Vec<BookedSeat>, StoreError> {
    let sql = concat!(open_seats!(), "AND contest = 'ranked' AND player IN ({rows})");
    seats(
        connection
            .fetch_bulk(&Bulk::over(players.iter().map(PlayerId::to_string)).text(|id| id).sql(sql))
            .await?,
    )
}

fn seats(rows: Vec<(String, String, String, String)>) -> Result<Vec<BookedSeat>, StoreError> {
    let seats = rows.into_iter().map(|(match_id, player, room, token)| {
        let reserved = Reserved { room: room.parse().map_err(StoreError::unreadable)?, token };
        Ok(BookedSeat { match_id, player: player.parse().map_err(StoreError::unreadable)?, reserved })
    });
    seats.collect()
}

/// A record that cannot be read counts as lost, so that it holds nothing up.
fn read(json: &str) -> Option<MatchRecord> {
    RecordV1::read(json).and_then(|record| record.to_live()).ok()
}
