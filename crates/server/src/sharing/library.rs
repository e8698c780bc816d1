//! Finds a mode by its name or, if it is shared, by its id.

use crate::modes::{Modes, listing};
use crate::refusals::no_database;
use brickpong_protocol::api::ModeListing;
use brickpong_protocol::modes::ModeDetails;
use brickpong_protocol::{ErrorCode, Refusal};
use brickpong_sim::Mode;
use brickpong_store::{SharedMode, SharedModes};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::timeout;

/// Past this many, those that no room uses are dropped.
const MOST_PARSED: usize = 256;
/// The page needs the other modes whether or not the database answers.
const WAIT_FOR_FEATURED: Duration = Duration::from_millis(500);

/// Every use of an id asks the database, so a withdrawal holds at once on every node. Cheap to clone.
#[derive(Clone)]
pub(crate) struct ModeLibrary {
    offered: Modes,
    /// `None` if sharing is off.
    shared: Option<SharedModes>,
    /// By id. What an id means never changes, so none of these can be stale.
    parsed: Arc<Mutex<HashMap<String, Arc<Mode>>>>,
}

impl ModeLibrary {
    pub(crate) fn new(offered: Modes, shared: Option<SharedModes>) -> ModeLibrary {
        ModeLibrary { offered, shared, parsed: Arc::default() }
    }

    /// With no name, the default mode.
    pub(crate) async fn find(&self, name: Option<&str>) -> Result<Arc<Mode>, Refusal> {
        let Some(id) = name.and_then(|name| self.offered.shared_id(name)) else {
            return self.offered.named(name);
        };
        match self.cached(&id) {
            Some(mode) if self.store()?.exists(&id).await.map_err(no_database)? => Ok(mode),
            Some(_) => Err(no_such_mode(&id)),
            None => self.parse(&self.stored(&id).await?),
        }
    }

    pub(crate) async fn details(&self, name: &str) -> Result<ModeDetails, Refusal> {
        let (mode, source) = match self.offered.shared_id(name) {
            Some(id) => {
                let stored = self.stored(&id).await?;
                (self.parse(&stored)?, stored.source)
            }
            None => self.offered.with_source(name)?,
        };
        Ok(ModeDetails::builder().listing(listing(&mode)).source(source).build())
    }

    /// The modes on offer, and then the featured ones.
    pub(crate) async fn listings(&self) -> Vec<ModeListing> {
        let mut listings = self.offered.listings();
        let add_featured = async {
            for id in self.store().ok()?.featured().await.ok()? {
                let mode = match self.cached(&id) {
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

    fn cached(&self, id: &str) -> Option<Arc<Mode>> {
        self.parsed.lock().get(id).cloned()
    }

    fn parse(&self, stored: &SharedMode) -> Result<Arc<Mode>, Refusal> {
        if let Some(mode) = self.cached(&stored.id) {
            return Ok(mode);
        }
        let mode = Mode::from_contents(&stored.contents).map_err(|faults| {
            Refusal::new(ErrorCode::Unavailable, format!("This server cannot read that mode: {faults}"))
        })?;
        let mut parsed = self.parsed.lock();
        if parsed.len() >= MOST_PARSED {
            parsed.retain(|_, mode| Arc::strong_count(mode) > 1);
        }
        Ok(parsed.entry(stored.id.clone()).or_insert_with(|| Arc::new(mode)).clone())
    }
}

fn no_such_mode(id: &str) -> Refusal {
    Refusal::new(
        ErrorCode::UnknownMode,
        format!("No shared mode has the id {id}. It may have been withdrawn."),
    )
}
