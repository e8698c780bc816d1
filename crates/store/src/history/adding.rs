//! Adding finished matches, with all that they count for.

use super::{scores, stars, tombstones, totals};
use crate::credit::{self, Tier};
use crate::database::{Bulk, Connection, without_nul};
use crate::error::StoreError;
use crate::queue::QueuedMatch;
use crate::stored::RecordV1;
use std::collections::HashSet;
use std::sync::Arc;

struct NewMatch<'a> {
    queued: &'a QueuedMatch,
    /// Without the players who were forgotten meanwhile.
    record: &'a RecordV1,
    tier: Tier,
    source: Option<u16>,
}

/// A match whose id is stored already changes nothing.
pub(crate) async fn add(connection: &mut Connection, queued: &[Arc<QueuedMatch>]) -> Result<(), StoreError> {
    let mut records: Vec<_> = queued.iter().map(|queued| queued.record.clone()).collect();
    tombstones::apply(connection, &mut records).await?;
    let matches = queued.iter().zip(&records);
    let mut matches: Vec<_> = matches
        .map(|(queued, record)| NewMatch {
            queued,
            record,
            tier: credit::tier(record),
            source: queued.source,
        })
        .collect();
    follow_bookings(connection, &mut matches).await?;

    let added: HashSet<(String,)> = connection.fetch_bulk(&insert(&matches)).await?.into_iter().collect();
    matches.retain(|new| added.contains(&(without_nul(&new.record.id),)));
    connection.execute_together(&consequences(&matches)).await
}

/// A booked match counts against the address that its room does. One that was called off is left out.
async fn follow_bookings(
    connection: &mut Connection,
    matches: &mut Vec<NewMatch<'_>>,
) -> Result<(), StoreError> {
    let sql = "WITH asked (id) AS ({rows})
               SELECT id, source, FALSE FROM asked JOIN bookings ON match_id = id JOIN rooms ON code = room
               UNION ALL SELECT id, NULL, TRUE FROM asked JOIN called_off ON match_id = id";
    let booked = matches.iter().filter(|new| new.record.contest().is_some());
    let rows: Vec<(String, Option<i64>, bool)> =
        connection.fetch_bulk(&Bulk::over(booked).text(|new| &new.record.id).sql(sql)).await?;
    matches.retain_mut(|new| {
        let Some((_, source, is_called_off)) = rows.iter().find(|(id, ..)| *id == new.record.id) else {
            return true;
        };
        new.source = source.map(|hash| hash as u16);
        !is_called_off
    });
    Ok(())
}

fn insert(matches: &[NewMatch]) -> Bulk<'static> {
    Bulk::over(matches.iter().map(|new| (new, new.record.to_json())))
        .text(|(new, _)| &new.record.id)
        .text(|(new, _)| &new.record.mode)
        .bool(|(new, _)| new.queued.public)
        .int(|(new, _)| new.record.ended_at_ms)
        .text(|(_, json)| json)
        .bytes(|_| &[])
        .int(|(new, _)| new.tier as i64)
        .int(|(new, _)| new.source.map(i64::from))
        .sql(
            "INSERT INTO matches (id, mode, public, ended_at_ms, record, replay, tier, source) {rows}
             ON CONFLICT DO NOTHING RETURNING id",
        )
}

fn consequences<'a>(matches: &'a [NewMatch]) -> [Bulk<'a>; 6] {
    let replay_jobs = Bulk::over(matches)
        .text(|new| &new.record.id)
        .int(|_| 0)
        .bytes(|new| &new.queued.replay_source)
        .sql("INSERT INTO replay_jobs (match_id, due_at_ms, source) {rows}");
    let players =
        matches.iter().flat_map(|new| credit::credits(new.record).map(move |credit| (credit.player, new)));
    let player_matches = Bulk::over(players)
        .text(|(player, _)| player)
        .int(|(_, new)| new.record.ended_at_ms)
        .text(|(_, new)| &new.record.id)
        .text(|(_, new)| &new.record.mode)
        .bool(|(_, new)| new.queued.public)
        .int(|(_, new)| new.tier as i64)
        .sql("INSERT INTO player_matches (player, ended_at_ms, match_id, mode, public, tier) {rows}");
    let totals = totals::add(matches.iter().map(|new| (new.record, new.queued.public, new.source)));
    let public = matches.iter().filter(|new| new.queued.public);
    let [of_guests, of_players] = scores::add(public.map(|new| (new.record, new.queued.seat_sources)));
    let stars = stars::add(matches.iter().map(|new| new.record));
    [replay_jobs, player_matches, totals, stars, of_guests, of_players]
}
