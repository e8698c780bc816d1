//! Finds a mode by its name or, if it is shared, by its id.

use crate::modes::{Modes, listing};
use crate::refusals::{no_database, own_fault, unreadable_mode};
use brickpong_protocol::api::ModeListing;
use brickpong_protocol::modes::ModeDetails;
use brickpong_protocol::{ErrorCode, Refusal};
use brickpong_sim::Mode;
use brickpong_store::{SharedMode, SharedModes};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

/// The page needs the other modes whether or not the database answers.
const WAIT_FOR_FEATURED: Duration = Duration::from_millis(500);

/// Every use of an id asks the database, so a withdrawal holds at once on every node. Cheap to clone.
#[derive(Clone)]
pub(crate) struct ModeLibrary {
    offered: Modes,
    /// `None` if sharing is off.
    shared: Option<SharedModes>,
    parsing: Arc<Mutex<()>>,
}

impl ModeLibrary {
    pub(crate) fn new(offered: Modes, shared: Option<SharedModes>) -> ModeLibrary {
        ModeLibrary { offered, shared, parsing: Arc::default() }
    }

    /// With no name, the default mode.
    pub(crate) async fn find(&self, name: Option<&str>) -> Result<Arc<Mode>, Refusal> {
        let Some(id) = name.and_then(|name| self.offered.shared_id(name)) else {
            return self.offered.named(name);
        };
        match self.offered.shared.with_id(&id) {
            Some(mode) if self.store()?.exists(&id).await.map_err(no_database)? => Ok(mode),
            Some(_) => Err(no_such_mode(&id)),
            None => self.parse(&id, self.stored(&id).await?.contents).await,
        }
    }

    pub(crate) async fn details(&self, name: &str) -> Result<ModeDetails, Refusal> {
        let (mode, source) = match self.offered.shared_id(name) {
            Some(id) => {
                let stored = self.stored(&id).await?;
                (self.parse(&id, stored.contents).await?, stored.source)
            }
            None => self.offered.with_source(name)?,
        };
        Ok(ModeDetails { listing: listing(&mode), source })
    }

    /// The modes on offer, and then the featured ones.
    pub(crate) async fn listings(&self) -> Vec<ModeListing> {
        let mut listings = self.offered.listings();
        let add_featured = async {
            for id in self.store().ok()?.featured().await.ok()? {
                let mode = match self.offered.shared.with_id(&id) {
                    Some(mode) => Some(mode),
                    None => self.find(Some(&id)).await.ok(),
                };
                listings.extend(mode.map(|mode| listing(&mode)));
            }
            Some(())
        };
        _ = timeout(WAIT_FOR_FEATURED, add_featured).await;
        listings
    }

    fn store(&self) -> Result<&SharedModes, Refusal> {
        let off = || Refusal::new(ErrorCode::UnknownMode, "Shared modes are turned off on this server.");
        self.shared.as_ref().ok_or_else(off)
    }

    async fn stored(&self, id: &str) -> Result<SharedMode, Refusal> {
        self.store()?.find(id).await.map_err(no_database)?.ok_or_else(|| no_such_mode(id))
    }

    /// One at a time, and on no thread that serves anyone.
    async fn parse(&self, id: &str, contents: String) -> Result<Arc<Mode>, Refusal> {
        if let Some(mode) = self.offered.shared.with_id(id) {
            return Ok(mode);
        }
        let (turn, modes) = (self.parsing.clone().lock_owned().await, self.offered.clone());
        let parsed = spawn_blocking(move || {
            let _turn = turn;
            modes.with_contents(&contents)
        });
        parsed.await.map_err(|_| own_fault())?.map_err(unreadable_mode)
    }
}

fn no_such_mode(id: &str) -> Refusal {
    Refusal::new(
        ErrorCode::UnknownMode,
        format!("No shared mode has the id {id}. It may have been withdrawn."),
    )
}
