//! The queue for ranked matches, which all nodes share. A key has one ticket, so it cannot meet itself.

use super::bookings::{self, BookedSeat, Booking, Bookings, NamedPlayer, Subject};
use super::clock::ContestClock;
use super::ladder::rating_of;
use super::room_budget::RoomBudget;
use crate::database::Value::Int;
use crate::database::{Bulk, Connection, Lock};
use crate::error::StoreError;
use brickpong_contest::ranked::Rating;
use brickpong_protocol::PlayerId;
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

pub struct Waiting {
    pub ticket: Ticket,
    pub rating: Rating,
    /// Their address is serving a penalty for forfeits.
    pub is_penalised: bool,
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

    /// The seats that these players have in ranked matches.
    pub async fn seats(&self, players: &[PlayerId]) -> Result<Vec<BookedSeat>, StoreError> {
        bookings::ranked_seats(&mut self.0.editor().await?, players).await
    }
}

impl QueueLock {
    /// Of the addresses of those who wait.
    pub async fn room_budget(&mut self, most: u32) -> Result<RoomBudget, StoreError> {
        let sources = self.waiting.iter().filter_map(|each| each.ticket.source).collect();
        RoomBudget::read(&mut self.connection, sources, most).await
    }

    /// Books these matches, each with its mode, and takes their players out of the queue.
    pub async fn commit(mut self, booked: Vec<(String, Booking)>) -> Result<(), StoreError> {
        let (modes, booked): (Vec<_>, Vec<_>) = booked.into_iter().unzip();
        let players: Vec<_> =
            booked.iter().flat_map(|booking| &booking.seats).map(|seat| seat.player).collect();
        delete(&mut self.connection, &players).await?;
        let subjects = modes.iter().map(|mode| Subject::Ranked(mode));
        self.bookings.commit(self.connection, subjects.zip(booked).collect()).await
    }
}

/// It also deletes the tickets that are void.
async fn renew(connection: &mut Connection, own: &[Ticket], now_ms: i64) -> Result<(), StoreError> {
    let by_player: BTreeMap<_, _> =
        own.iter().map(|ticket| (ticket.holder.player.to_string(), ticket)).collect();
    let renewed = Bulk::over(by_player)
        .text(|(player, _)| player)
        .text(|(_, ticket)| &ticket.mode)
        .text(|(_, ticket)| &ticket.holder.name)
        .int(|(_, ticket)| ticket.source.map(i64::from))
        .int(|(_, ticket)| ticket.since_ms)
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
    type Row = (String, String, String, Option<i64>, i64, Option<i64>, Option<i64>, Option<i64>, bool);
    let sql = "SELECT player, tickets.name, mode, tickets.source, since_ms, rating, uncertainty, matches,
                      EXISTS (SELECT 1 FROM queue_penalties WHERE source = tickets.source AND until_ms > $1)
               FROM tickets LEFT JOIN ratings USING (player, mode) ORDER BY since_ms";
    let waiter = |(player, name, mode, source, since_ms, rating, uncertainty, matches, is_penalised): Row| {
        let holder = NamedPlayer { player: player.parse().map_err(StoreError::unreadable)?, name };
        let rating = match (rating, uncertainty, matches) {
            (Some(rating), Some(uncertainty), Some(matches)) => rating_of(rating, uncertainty, matches),
            _ => Rating::default(),
        };
        let ticket = Ticket { holder, mode, source: source.map(|hash| hash as u16), since_ms };
        Ok(Waiting { ticket, rating, is_penalised })
    };
    connection.fetch(sql, &[Int(now_ms)]).await?.into_iter().map(waiter).collect()
}

async fn delete(connection: &mut Connection, players: &[PlayerId]) -> Result<(), StoreError> {
    let players = Bulk::over(players.iter().map(PlayerId::to_string)).text(|player| player);
    connection.fetch_bulk::<()>(&players.sql("DELETE FROM tickets WHERE player IN ({rows})")).await.map(drop)
}
