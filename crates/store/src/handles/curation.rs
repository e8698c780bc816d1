//! What the console asks of the [`History`].

use super::history::History;
use crate::database::REQUEST_TIMEOUT;
use crate::error::StoreError;
use crate::stored::NameHolder;
use crate::tables::console::{removal, renaming};
use crate::tables::forgetting::MATCHES_AT_ONCE;
use crate::tables::history::Audience;
use crate::tables::scores;
use brickpong_protocol::admin::{FoundPlayer, SeatScore};
use brickpong_protocol::{PlayerId, Seat};

impl History {
    /// By a whole id or a part of a name. Whoever played last comes first.
    pub async fn find_players(&self, text: &str, limit: u32) -> Result<Vec<FoundPlayer>, StoreError> {
        renaming::find(&mut self.reader_after_writes().await?, text, limit).await
    }

    /// The name that others see a player by: in an open tournament, on their profile, or else in private.
    pub async fn shown_name(&self, player: PlayerId) -> Result<Option<String>, StoreError> {
        let entered =
            renaming::of_entrant(&mut self.reader_after_writes().await?, &player.to_string()).await?;
        if entered.is_some() {
            return Ok(entered);
        }
        match self.profile(player, Audience::Public).await?.name {
            None => Ok(self.profile(player, Audience::Owner).await?.name),
            public => Ok(public),
        }
    }

    pub async fn seat_scores(&self, mode: &str, limit: u32) -> Result<Vec<SeatScore>, StoreError> {
        scores::best(&mut self.reader_after_writes().await?, mode, limit).await
    }

    /// Returns whether there was one.
    pub async fn remove_score(&self, id: &str, seat: Seat) -> Result<bool, StoreError> {
        drop(self.reader_after_writes().await?);
        removal::score(&mut self.editors.connect(REQUEST_TIMEOUT).await?, id, seat).await
    }

    /// With its replay and its scores. Returns whether anything of it was stored.
    pub async fn remove_match(&self, id: &str) -> Result<bool, StoreError> {
        drop(self.reader_after_writes().await?);
        removal::whole_match(&mut self.editors.connect(2 * REQUEST_TIMEOUT).await?, id).await
    }

    /// In all that is stored. After a failure, call it again.
    pub async fn reset_name(&self, holder: &NameHolder) -> Result<(), StoreError> {
        let mut reader = self.reader_after_writes().await?;
        reader.allow(2 * REQUEST_TIMEOUT);
        let ids = renaming::matches_of(&mut reader, holder).await?;
        drop(reader);
        for some in ids.chunks(MATCHES_AT_ONCE) {
            renaming::in_matches(&mut self.editors.connect(2 * REQUEST_TIMEOUT).await?, holder, some).await?;
        }
        self.replay_jobs.notify_one();
        renaming::in_tables(&mut self.editors.connect(2 * REQUEST_TIMEOUT).await?, holder).await
    }
}
