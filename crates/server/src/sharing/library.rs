//! Finds a mode by its name or its id, and makes a player's text a shared mode or a draft to try.

use super::checker::ModeChecker;
use crate::admission::{Address, Budget};
use crate::journey::{self, BoardChoice};
use crate::limits::{Limits, MODE_BYTES, MODES_PER_AUTHOR};
use crate::modes::{Modes, listing};
use crate::refusals::{no_database, own_fault, unreadable_mode};
use brickpong_protocol::api::ModeListing;
use brickpong_protocol::modes::{DRAFT_ID, ModeDetails, SharingPolicy};
use brickpong_protocol::{ErrorCode, PlayerId, Refusal};
use brickpong_sim::{Mode, decode_text};
use brickpong_store::{History, NewSharedMode, ShareLimits, ShareRefusal, SharedMode, SharedModes};
use sha2::{Digest, Sha256};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use tracing::info;

/// The page needs the other modes whether or not the database answers.
const WAIT_FOR_FEATURED: Duration = Duration::from_millis(500);

/// Every use of an id asks the database, so a withdrawal holds at once on every node. Cheap to clone.
#[derive(Clone)]
pub(crate) struct ModeLibrary {
    offered: Modes,
    /// `None` if sharing is off.
    shared: Option<SharedModes>,
    /// It says who has reached which board.
    history: History,
    parsing: Arc<Mutex<()>>,
}

impl ModeLibrary {
    pub(crate) fn new(offered: Modes, shared: Option<SharedModes>, history: History) -> ModeLibrary {
        ModeLibrary { offered, shared, history, parsing: Arc::default() }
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

    /// The same, but of a journey one board: the chosen one, or else the first.
    pub(crate) async fn find_board(
        &self,
        name: Option<&str>,
        choice: Option<&BoardChoice>,
    ) -> Result<Arc<Mode>, Refusal> {
        let mode = self.find(name).await?;
        match choice {
            Some(choice) => journey::open_board(&mode, choice, &self.history).await,
            None => Ok(journey::first_board(mode)),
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

pub(crate) struct Publisher {
    checker: Arc<ModeChecker>,
    /// `None` if sharing is off.
    shared: Option<SharedModes>,
    rate: Budget,
    most: ShareLimits,
}

impl Publisher {
    pub(crate) fn new(checker: Arc<ModeChecker>, shared: Option<SharedModes>, limits: &Limits) -> Publisher {
        let most = ShareLimits {
            in_all: limits.max_shared_modes,
            per_address: limits.max_shared_modes_per_address,
            per_author: MODES_PER_AUTHOR,
        };
        Publisher { checker, shared, rate: Budget::per_minute(limits.max_new_modes, "share", "modes"), most }
    }

    pub(crate) fn policy(&self) -> SharingPolicy {
        SharingPolicy {
            enabled: self.shared.is_some(),
            max_bytes: MODE_BYTES,
            max_per_author: MODES_PER_AUTHOR,
        }
    }

    /// A mode for one room.
    pub(crate) async fn draft(&self, source: String, by: Address) -> Result<Arc<Mode>, Refusal> {
        self.store()?;
        Ok(Arc::new(self.checker.parse(source.into(), by).await?.shared_as(DRAFT_ID)))
    }

    /// Returns the mode's id, which is a hash of its contents.
    pub(crate) async fn share(
        &self,
        source: &[u8],
        author: PlayerId,
        by: Address,
    ) -> Result<String, Refusal> {
        let store = self.store()?;
        let mode = self.checker.parse(source.to_vec(), by).await?;
        self.rate.allow(by, Instant::now())?;
        let id = hex::encode(&Sha256::digest(mode.contents())[..DRAFT_ID.len() / 2]);
        let mode = mode.shared_as(&id);
        let new = NewSharedMode {
            id: &id,
            title: mode.title(),
            description: mode.description(),
            contents: mode.contents(),
            source: &decode_text(source).expect("it has parsed"),
            author,
            address: by.source(),
        };
        store.add(&new, self.most).await.map_err(no_database)?.map_err(|refusal| self.in_words(refusal))?;
        info!(mode = id, %author, "mode shared");
        Ok(id)
    }

    fn store(&self) -> Result<&SharedModes, Refusal> {
        let off = || Refusal::new(ErrorCode::SharingOff, "This server does not take players' modes.");
        self.shared.as_ref().ok_or_else(off)
    }

    fn in_words(&self, refusal: ShareRefusal) -> Refusal {
        let ShareLimits { in_all, per_address, per_author } = self.most;
        let cause = match refusal {
            ShareRefusal::Removed => "The server's operator has removed this mode.".to_owned(),
            ShareRefusal::ServerFull => format!("The server has its limit of {in_all} shared modes."),
            ShareRefusal::AddressFull => format!("Your address has its limit of {per_address} shared modes."),
            ShareRefusal::AuthorFull => {
                format!("You have shared your limit of {per_author} modes. Withdraw one.")
            }
        };
        Refusal::new(ErrorCode::Conflict, cause)
    }
}
