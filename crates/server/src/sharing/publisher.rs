//! Takes a player's text, and makes it a shared mode or a draft to try.

use super::checker::ModeChecker;
use crate::admission::{Address, Budget};
use crate::limits::{Limits, MODE_BYTES, MODES_PER_AUTHOR};
use crate::refusals::no_database;
use brickpong_protocol::modes::{DRAFT_ID, SharingPolicy};
use brickpong_protocol::{ErrorCode, PlayerId, Refusal};
use brickpong_sim::{Mode, decode_text};
use brickpong_store::{NewSharedMode, ShareLimits, ShareRefusal, SharedModes};
use sha2::{Digest, Sha256};
use std::sync::Arc;
use std::time::Instant;
use tracing::info;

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
