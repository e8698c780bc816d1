//! The queue for ranked matches. A key has one ticket, so it cannot meet itself.

use super::ratings;
use crate::database::Value::Int;
use crate::database::{Bulk, Connection};
use crate::error::StoreError;
use crate::saved_tournament::NamedPlayer;
use brickpong_contest::ranked::Rating;
use brickpong_protocol::PlayerId;
use std::collections::BTreeMap;

/// A ticket that its node has not renewed for this long is void.
const LIFETIME_MS: i64 = 3000;

#[derive(Clone, Debug, PartialEq)]
pub struct Ticket {
    pub holder: NamedPlayer,
    pub mode: String,
    pub since_ms: i64,
}

type Row = (String, String, String, i64, Option<i64>, Option<i64>, Option<i64>);

/// Renews `own`, and gives everyone who waits. Someone whose last ranked match is yet to be counted does not.
pub(crate) async fn renew(
    connection: &mut Connection,
    own: &[Ticket],
    now_ms: i64,
) -> Result<Vec<(Ticket, Rating)>, StoreError> {
    let by_player: BTreeMap<_, _> =
        own.iter().map(|ticket| (ticket.holder.player.to_string(), ticket)).collect();
    let renewed = Bulk::over(by_player)
        .text(|(player, _)| player)
        .text(|(_, ticket)| &ticket.mode)
        .text(|(_, ticket)| &ticket.holder.name)
        .int(|(_, ticket)| ticket.since_ms)
        .int(|_| now_ms)
        .sql(
            "INSERT INTO tickets (player, mode, name, since_ms, seen_at_ms) {rows} ON CONFLICT (player) DO UPDATE
             SET mode = excluded.mode, name = excluded.name, since_ms = excluded.since_ms, seen_at_ms = excluded.seen_at_ms",
        );
    connection.fetch_bulk::<()>(&renewed).await?;
    let sql = "DELETE FROM tickets WHERE seen_at_ms < $1 OR EXISTS (SELECT 1 FROM booked_seats JOIN bookings USING (match_id)
                                                                    WHERE player = tickets.player AND contest = 'ranked')";
    connection.execute(sql, &[Int(now_ms - LIFETIME_MS)]).await?;
    let sql = "SELECT player, tickets.name, mode, since_ms, rating, uncertainty, matches
               FROM tickets LEFT JOIN ratings USING (player, mode) ORDER BY since_ms";
    let waiting = |(player, name, mode, since_ms, rating, uncertainty, matches): Row| {
        let holder = NamedPlayer { player: player.parse().map_err(StoreError::unreadable)?, name };
        let rating = rating.zip(uncertainty).zip(matches);
        let rating = rating
            .map(|((rating, uncertainty), matches)| ratings::from_columns(rating, uncertainty, matches));
        Ok((Ticket { holder, mode, since_ms }, rating.unwrap_or_default()))
    };
    connection.fetch(sql, &[]).await?.into_iter().map(waiting).collect()
}

pub(crate) async fn delete(connection: &mut Connection, players: &[PlayerId]) -> Result<(), StoreError> {
    let players = Bulk::over(players.iter().map(PlayerId::to_string)).text(|player| player);
    connection.fetch_bulk::<()>(&players.sql("DELETE FROM tickets WHERE player IN ({rows})")).await.map(drop)
}
