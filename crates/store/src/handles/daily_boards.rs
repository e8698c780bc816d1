//! The handle for the daily board. Days count from 1970, in UTC.

use super::bookings::Bookings;
use crate::booking::{Booking, Subject};
use crate::error::StoreError;
use crate::tables::contests::daily::{self, DailyBoard, DailyStanding, DailyTable};
use brickpong_protocol::PlayerId;

#[derive(Clone)]
pub struct DailyBoards(pub(super) Bookings);

impl DailyBoards {
    /// The day's board, which is `offer` if it had none.
    pub async fn board(&self, day: i64, offer: &DailyBoard) -> Result<DailyBoard, StoreError> {
        daily::board(&mut self.0.editor().await?, day, offer).await
    }

    pub async fn book(&self, day: i64, booking: Booking) -> Result<(), StoreError> {
        let mut connection = self.0.editor().await?;
        connection.begin().await?;
        self.0.commit(connection, vec![(Subject::Daily(day), booking)]).await
    }

    /// Counts an attempt that is [due](Bookings::due), unless another node has.
    pub async fn settle(&self, match_id: &str) -> Result<(), StoreError> {
        daily::settle(&mut self.0.editor().await?, match_id).await
    }

    pub async fn table(&self, day: i64, limit: u32) -> Result<DailyTable, StoreError> {
        daily::table(&mut self.0.reader().await?, day, limit).await
    }

    pub async fn standing(&self, day: i64, player: PlayerId) -> Result<DailyStanding, StoreError> {
        daily::standing(&mut self.0.reader().await?, day, player).await
    }
}
