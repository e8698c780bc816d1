//! The handle for the modes that players share. Every call asks the database, so all nodes agree at once.

use crate::clock::now_ms;
use crate::database::{Connection, Pool, REQUEST_TIMEOUT};
use crate::error::StoreError;
use crate::shared_mode::{NewSharedMode, ShareLimits, ShareRefusal, SharedMode};
use crate::tables::console::mode_list;
use crate::tables::shared_modes;
use brickpong_protocol::PlayerId;
use brickpong_protocol::admin::SharedModePage;
use brickpong_protocol::modes::OwnMode;

#[derive(Clone)]
pub struct SharedModes {
    pub(super) readers: Pool,
    pub(super) editors: Pool,
}

impl SharedModes {
    /// Sharing a mode that the author has shared already changes nothing, and passes every limit.
    pub async fn add(
        &self,
        mode: &NewSharedMode<'_>,
        limits: ShareLimits,
    ) -> Result<Result<(), ShareRefusal>, StoreError> {
        shared_modes::add(&mut self.editor().await?, mode, limits, now_ms()).await
    }

    pub async fn exists(&self, id: &str) -> Result<bool, StoreError> {
        shared_modes::exists(&mut self.reader().await?, id).await
    }

    pub async fn find(&self, id: &str) -> Result<Option<SharedMode>, StoreError> {
        shared_modes::find(&mut self.reader().await?, id).await
    }

    /// The ids of the first 100 by title.
    pub async fn featured(&self) -> Result<Vec<String>, StoreError> {
        shared_modes::featured(&mut self.reader().await?).await
    }

    /// For the console: newest first, by an id, an author's id or a part of a title. An empty term finds all.
    pub async fn page(
        &self,
        term: &str,
        after: Option<&str>,
        limit: u32,
    ) -> Result<SharedModePage, StoreError> {
        mode_list::page(&mut self.reader().await?, term, after, limit).await
    }

    /// Newest first.
    pub async fn of_author(&self, author: PlayerId) -> Result<Vec<OwnMode>, StoreError> {
        shared_modes::of_author(&mut self.reader().await?, &author.to_string()).await
    }

    /// Returns whether they had shared it. The mode goes with its last author.
    pub async fn withdraw(&self, id: &str, author: PlayerId) -> Result<bool, StoreError> {
        // A made-up key costs no write.
        let is_theirs = self.of_author(author).await?.iter().any(|own| own.id == id);
        Ok(is_theirs
            && shared_modes::withdraw(&mut self.editor().await?, &author.to_string(), Some(id)).await?)
    }

    /// Removes it for all its authors, and refuses its contents from then on. Returns whether it was there.
    pub async fn remove(&self, id: &str) -> Result<bool, StoreError> {
        shared_modes::remove(&mut self.editor().await?, id).await
    }

    /// Returns whether there is such a mode.
    pub async fn set_featured(&self, id: &str, featured: bool) -> Result<bool, StoreError> {
        shared_modes::set_featured(&mut self.editor().await?, id, featured).await
    }

    async fn reader(&self) -> Result<Connection, StoreError> {
        self.readers.connect(REQUEST_TIMEOUT).await
    }

    async fn editor(&self) -> Result<Connection, StoreError> {
        self.editors.connect(REQUEST_TIMEOUT).await
    }
}

/// Withdraws all of a player's modes, and returns whether they had any. An unknown key costs no write.
pub(super) async fn forget(readers: &Pool, editors: &Pool, player: &str) -> Result<bool, StoreError> {
    let own = shared_modes::of_author(&mut readers.connect(REQUEST_TIMEOUT).await?, player).await?;
    Ok(!own.is_empty()
        && shared_modes::withdraw(&mut editors.connect(REQUEST_TIMEOUT).await?, player, None).await?)
}
