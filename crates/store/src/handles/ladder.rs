//! The handle for ranked play: the queue, and ratings.

use super::bookings::Bookings;
use crate::booking::{BookedSeat, Booking, Subject};
use crate::clock::now_ms;
use crate::database::{Connection, Lock};
use crate::error::StoreError;
use crate::tables::contests::tickets::{self, Ticket};
use crate::tables::contests::{bookings, leaderboards, ratings};
use brickpong_contest::ranked::Rating;
use brickpong_protocol::PlayerId;
use brickpong_protocol::contest::{LeaderboardRow, MatchRatings, ModeRating};

#[derive(Clone)]
pub struct Ladder(pub(super) Bookings);

/// The whole cluster's queue, locked until [`commit`](Self::commit).
pub struct QueueLock {
    connection: Connection,
    bookings: Bookings,
}

impl Ladder {
    /// Drops the tickets of `gone` and renews `own`. Also gives everyone who waits, on any node.
    pub async fn lock_queue(
        &self,
        own: &[Ticket],
        gone: &[PlayerId],
    ) -> Result<(QueueLock, Vec<(Ticket, Rating)>), StoreError> {
        let mut connection = self.0.editor().await?;
        connection.begin().await?;
        connection.lock(Lock::RankedQueue).await?;
        tickets::delete(&mut connection, gone).await?;
        let waiting = tickets::renew(&mut connection, own, now_ms()).await?;
        Ok((QueueLock { connection, bookings: self.0.clone() }, waiting))
    }

    pub async fn seats(&self, players: &[PlayerId]) -> Result<Vec<BookedSeat>, StoreError> {
        bookings::ranked_seats(&mut self.0.editor().await?, players).await
    }

    /// Rates a match that is [due](Bookings::due), unless another node has.
    pub async fn settle(&self, match_id: &str) -> Result<(), StoreError> {
        ratings::settle(&mut self.0.editor().await?, match_id).await
    }

    pub async fn leaderboard(&self, mode: &str, limit: u32) -> Result<Vec<LeaderboardRow>, StoreError> {
        leaderboards::top(&mut self.0.reader().await?, mode, limit).await
    }

    pub async fn ratings_of(&self, player: PlayerId) -> Result<Vec<ModeRating>, StoreError> {
        leaderboards::of_player(&mut self.0.reader().await?, player).await
    }

    pub async fn changes_in(&self, match_id: &str) -> Result<MatchRatings, StoreError> {
        leaderboards::of_match(&mut self.0.reader().await?, match_id).await
    }
}

impl QueueLock {
    /// Books these matches, each with its mode, and takes their players out of the queue.
    pub async fn commit(mut self, booked: Vec<(&str, Booking)>) -> Result<(), StoreError> {
        let players: Vec<_> =
            booked.iter().flat_map(|(_, booking)| &booking.seats).map(|(player, _)| *player).collect();
        tickets::delete(&mut self.connection, &players).await?;
        let booked = booked.into_iter().map(|(mode, booking)| (Subject::Ranked(mode), booking)).collect();
        self.bookings.commit(self.connection, booked).await
    }
}
