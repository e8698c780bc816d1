//! The queue for ranked matches, which all nodes share. A key has one ticket, so it cannot meet itself.

use super::bookings::{self, BookedSeat, Booking, Bookings, NamedPlayer, Subject};
use super::clock::ContestClock;
use super::ladder::whole;
use super::room_budget::RoomBudget;
use crate::database::Value::{Bool, Int, Text};
use crate::database::{Bulk, Connection, Lock, Value};
use crate::error::StoreError;
use brickpong_contest::ranked::{Contender, Mark, Penalty, Rating, verdict};
use brickpong_protocol::PlayerId;
use brickpong_protocol::contest::WaitingBot;
use brickpong_protocol::modes::{pool_name, pool_parts};
use std::collections::BTreeMap;

/// A ticket that its node has not renewed for this long is void.
const LIFETIME_MS: i64 = 3000;

#[derive(Clone, Debug, PartialEq)]
pub struct Ticket {
    pub holder: NamedPlayer,
    pub mode: String,
    /// A hash of the holder's address.
    pub source: Option<u16>,
    /// On the [`ContestClock`].
    pub since_ms: i64,
}

impl Ticket {
    /// Bots meet only bots, and have a ladder of their own.
    pub fn pool(&self) -> String {
        pool_name(&self.mode, self.holder.program)
    }
}

pub struct Waiting {
    pub ticket: Ticket,
    pub rating: i32,
    pub has_rank: bool,
    /// Nobody played against them in their last match.
    pub was_let_down: bool,
    /// For how long yet they meet only people at their address, which is serving a penalty.
    pub confined_ms: u32,
    /// For how long yet they meet nobody, since they did not come to their last match.
    pub benched_ms: u32,
}

#[derive(Clone)]
pub struct Tickets(pub(crate) Bookings);

/// The whole cluster's queue, locked until [`commit`](Self::commit).
pub struct QueueLock {
    /// Everyone who waits, on any node, longest first. Someone whose last ranked match is yet to be counted does not.
    pub waiting: Vec<Waiting>,
    connection: Connection,
    bookings: Bookings,
}

impl Tickets {
    pub fn clock(&self) -> &ContestClock {
        &self.0.clock
    }

    /// Drops the tickets of `gone`, and renews `own`.
    pub async fn lock(&self, own: &[Ticket], gone: &[PlayerId]) -> Result<QueueLock, StoreError> {
        let mut connection = self.0.editor().await?;
        connection.begin().await?;
        connection.lock(Lock::RankedQueue).await?;
        delete(&mut connection, gone).await?;
        let now_ms = self.0.clock.catch_up(&mut connection).await?;
        renew(&mut connection, own, now_ms).await?;
        Ok(QueueLock {
            waiting: waiting(&mut connection, now_ms).await?,
            connection,
            bookings: self.0.clone(),
        })
    }

    /// Those who wait in this pool, longest first.
    pub async fn waiting_in(&self, pool: &str, limit: u32) -> Result<Vec<WaitingBot>, StoreError> {
        let sql = "SELECT player, tickets.name, rating, coalesce(provisional, TRUE)
                   FROM tickets LEFT JOIN ratings USING (player, mode)
                   WHERE mode = $1 AND seen_at_ms >= $2 ORDER BY since_ms LIMIT $3";
        let values = [Text(pool), Int(self.0.clock.now_ms() - LIFETIME_MS), Int(limit.into())];
        let rows: Vec<(String, String, Option<i64>, bool)> =
            self.0.reader().await?.fetch(sql, &values).await?;
        let bots = rows.into_iter().map(|(player, name, rating, provisional)| {
            let player = player.parse().map_err(StoreError::unreadable)?;
            Ok(WaitingBot { player, name, rating: shown_rating(rating), provisional })
        });
        bots.collect()
    }

    /// The seats that these players have in ranked matches.
    pub async fn seats(&self, players: &[PlayerId]) -> Result<Vec<BookedSeat>, StoreError> {
        bookings::ranked_seats(&mut self.0.editor().await?, players).await
    }
}

impl QueueLock {
    /// Of the addresses of those who wait, and of a challenger's.
    pub async fn room_budget(
        &mut self,
        challenger: Option<u16>,
        most: u32,
    ) -> Result<RoomBudget, StoreError> {
        let sources = self.waiting.iter().filter_map(|each| each.ticket.source).chain(challenger).collect();
        RoomBudget::read(&mut self.connection, sources, most).await
    }

    /// Whether they have a seat in a ranked match or a challenge that has no result yet.
    pub async fn is_playing(&mut self, player: PlayerId) -> Result<bool, StoreError> {
        Ok(!bookings::ranked_seats(&mut self.connection, &[player]).await?.is_empty())
    }

    /// For how long yet this address may not challenge, because it did not play its last one.
    pub async fn challenges_held_ms(&mut self, source: Option<u16>) -> Result<u32, StoreError> {
        let Penalty { until_ms, .. } = penalty(&mut self.connection, Offender::Challenger, source).await?;
        Ok((until_ms - self.bookings.clock.now_ms()).max(0) as u32)
    }

    /// Books these matches, each with its pool, and takes their players out of the queue.
    pub async fn commit(mut self, booked: Vec<(String, Booking)>) -> Result<(), StoreError> {
        let (pools, booked): (Vec<_>, Vec<_>) = booked.into_iter().unzip();
        let players: Vec<_> =
            booked.iter().flat_map(|booking| &booking.seats).map(|seat| seat.player).collect();
        delete(&mut self.connection, &players).await?;
        let players = Bulk::over(players.iter().map(PlayerId::to_string)).text(|player| player);
        self.connection
            .fetch_bulk::<()>(&players.sql("DELETE FROM queue_marks WHERE player IN ({rows})"))
            .await?;
        let subjects = pools.iter().map(|pool| Subject::Ranked(pool));
        self.bookings.commit(self.connection, subjects.zip(booked).collect()).await
    }

    /// Books a match that is not rated, so its players keep their marks. Only the challenger's seat has a source.
    pub async fn commit_challenge(mut self, booking: Booking) -> Result<(), StoreError> {
        delete(&mut self.connection, &Vec::from_iter(booking.seats.iter().map(|seat| seat.player))).await?;
        self.bookings.commit(self.connection, vec![(Subject::Challenge, booking)]).await
    }
}

/// For a server that starts. The contests' clock stands still while no server runs, so tickets would outlive the sockets
/// that searched. A node that is running puts its own back at its next pass.
pub(crate) async fn void_tickets(connection: &mut Connection) -> Result<(), StoreError> {
    let sql = match connection.is_postgres() {
        true => "DELETE FROM tickets WHERE player IN (SELECT player FROM tickets FOR UPDATE SKIP LOCKED)",
        false => "DELETE FROM tickets",
    };
    connection.execute(sql, &[]).await
}

/// Who at an address did not play. Each has penalties of its own, so that a bot which keeps crashing costs the
/// people at its address nothing. The numbers are stored, added to the address's hash.
#[derive(Clone, Copy)]
pub(super) enum Offender {
    Person = 0,
    Bot = 1 << 16,
    Challenger = 2 << 16,
}

impl Offender {
    fn at(self, source: u16) -> Value<'static> {
        Int(self as i64 + i64::from(source))
    }
}

pub(super) async fn penalty(
    connection: &mut Connection,
    offender: Offender,
    source: Option<u16>,
) -> Result<Penalty, StoreError> {
    let Some(source) = source else { return Ok(Penalty::default()) };
    let sql = "SELECT until_ms, strikes FROM queue_penalties WHERE source = $1";
    let (until_ms, strikes): (i64, i64) =
        connection.fetch(sql, &[offender.at(source)]).await?.pop().unwrap_or_default();
    Ok(Penalty { until_ms, strikes: strikes as u32 })
}

pub(super) async fn strike(
    connection: &mut Connection,
    offender: Offender,
    source: u16,
    now_ms: i64,
) -> Result<(), StoreError> {
    let Penalty { until_ms, strikes } =
        penalty(connection, offender, Some(source)).await?.after_strike(now_ms);
    let sql = "INSERT INTO queue_penalties (source, until_ms, strikes) VALUES ($1, $2, $3)
               ON CONFLICT (source) DO UPDATE SET until_ms = excluded.until_ms, strikes = excluded.strikes";
    connection.execute(sql, &[offender.at(source), Int(until_ms), Int(strikes.into())]).await
}

/// Stores what a match means for its people's next searches.
pub(super) async fn judge(
    connection: &mut Connection,
    offender: Offender,
    table: &[Contender<'_>],
    now_ms: i64,
) -> Result<(), StoreError> {
    let seats = Vec::from_iter(table.iter().map(|each| (each.source, each.conduct)));
    for (seat, contender) in table.iter().enumerate() {
        let verdict = verdict(&seats, seat, now_ms);
        if let Some(source) = contender.source.filter(|_| verdict.is_strike) {
            strike(connection, offender, source, now_ms).await?;
        }
        if let Some(mark @ (Mark::Front { until_ms } | Mark::Benched { until_ms })) = verdict.mark {
            let sql = "INSERT INTO queue_marks (player, is_front, until_ms) VALUES ($1, $2, $3)
                       ON CONFLICT (player) DO UPDATE SET is_front = excluded.is_front, until_ms = excluded.until_ms";
            let is_front = Bool(matches!(mark, Mark::Front { .. }));
            connection.execute(sql, &[Text(&contender.player.to_string()), is_front, Int(until_ms)]).await?;
        }
    }
    Ok(())
}

/// It also deletes the tickets that are void.
async fn renew(connection: &mut Connection, own: &[Ticket], now_ms: i64) -> Result<(), StoreError> {
    let by_player: BTreeMap<_, _> =
        own.iter().map(|ticket| (ticket.holder.player.to_string(), (ticket, ticket.pool()))).collect();
    let renewed = Bulk::over(by_player)
        .text(|(player, _)| player)
        .text(|(_, (_, pool))| pool)
        .text(|(_, (ticket, _))| &ticket.holder.name)
        .int(|(_, (ticket, _))| ticket.source.map(i64::from))
        .int(|(_, (ticket, _))| ticket.since_ms)
        .int(|_| now_ms)
        .sql(
            "INSERT INTO tickets (player, mode, name, source, since_ms, seen_at_ms) {rows}
             ON CONFLICT (player) DO UPDATE SET mode = excluded.mode, name = excluded.name, source = excluded.source,
                 since_ms = excluded.since_ms, seen_at_ms = excluded.seen_at_ms",
        );
    connection.fetch_bulk::<()>(&renewed).await?;
    let sql = "DELETE FROM tickets WHERE seen_at_ms < $1 OR EXISTS (SELECT 1 FROM booked_seats JOIN bookings USING (match_id)
                                                                    WHERE player = tickets.player AND contest = 'ranked')";
    connection.execute(sql, &[Int(now_ms - LIFETIME_MS)]).await
}

async fn waiting(connection: &mut Connection, now_ms: i64) -> Result<Vec<Waiting>, StoreError> {
    type Row = (String, String, String, Option<i64>, i64, Option<i64>, bool, bool, Option<i64>, Option<i64>);
    let sql = "SELECT player, tickets.name, mode, tickets.source, since_ms, rating, coalesce(provisional, TRUE),
                      EXISTS (SELECT 1 FROM queue_marks WHERE player = tickets.player AND is_front AND until_ms > since_ms),
                      (SELECT until_ms FROM queue_penalties
                       WHERE source = tickets.source + CASE WHEN mode LIKE 'bots:%' THEN 65536 ELSE 0 END),
                      (SELECT until_ms FROM queue_marks WHERE player = tickets.player AND NOT is_front)
               FROM tickets LEFT JOIN ratings USING (player, mode) ORDER BY since_ms";
    let left_ms = |until_ms: Option<i64>| until_ms.map_or(0, |until_ms| (until_ms - now_ms).max(0) as u32);
    let waiter = |(
        player,
        name,
        pool,
        source,
        since_ms,
        rating,
        provisional,
        was_let_down,
        confined,
        benched,
    ): Row| {
        let (mode, program) = pool_parts(&pool);
        let holder = NamedPlayer { player: player.parse().map_err(StoreError::unreadable)?, name, program };
        Ok(Waiting {
            ticket: Ticket {
                holder,
                mode: mode.to_owned(),
                source: source.map(|hash| hash as u16),
                since_ms,
            },
            rating: shown_rating(rating),
            has_rank: !provisional,
            was_let_down,
            confined_ms: left_ms(confined),
            benched_ms: left_ms(benched),
        })
    };
    connection.fetch(sql, &[]).await?.into_iter().map(waiter).collect()
}

fn shown_rating(stored: Option<i64>) -> i32 {
    stored.map_or(Rating::default().value as i32, whole)
}

async fn delete(connection: &mut Connection, players: &[PlayerId]) -> Result<(), StoreError> {
    let players = Bulk::over(players.iter().map(PlayerId::to_string)).text(|player| player);
    connection.fetch_bulk::<()>(&players.sql("DELETE FROM tickets WHERE player IN ({rows})")).await.map(drop)
}
