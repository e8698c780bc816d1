//! What operators have decided, as this node holds it in memory: bans, name locks, removed modes and the
//! announcement.

use super::address::Address;
use super::rulings::{Rulings, Visitor};
use brickpong_protocol::{Announcement, PlayerId, Refusal};
use std::time::Instant;
use tokio::sync::watch;

/// Clones share the rulings. Each question takes a read lock, so no tick asks one.
#[derive(Clone, Default)]
pub(crate) struct Moderation(watch::Sender<Rulings>);

impl Moderation {
    pub(crate) fn replace(&self, rulings: Rulings) {
        self.0.send_replace(rulings);
    }

    /// Wakes at each change.
    pub(crate) fn changes(&self) -> watch::Receiver<Rulings> {
        self.0.subscribe()
    }

    /// Refuses whoever is banned.
    pub(crate) fn check(&self, visitor: Visitor, now: Instant) -> Result<(), Refusal> {
        self.0.borrow().check(visitor, now)
    }

    pub(crate) fn check_address(&self, address: Address, now: Instant) -> Result<(), Refusal> {
        self.check(Visitor { address: Some(address), player: None }, now)
    }

    /// A mode that is removed is played and shown nowhere, though rooms and replays have their own copy of it.
    pub(crate) fn has_removed(&self, mode: &str) -> bool {
        self.0.borrow().removed_modes.contains(mode)
    }

    pub(crate) fn locks_any_name(&self) -> bool {
        self.0.borrow().locks_any_name()
    }

    /// The name that a person must have, if they may not have the one that they chose.
    pub(crate) fn imposed_name(
        &self,
        player: Option<PlayerId>,
        chosen: &str,
        now: Instant,
    ) -> Option<String> {
        self.0.borrow().imposed_name(player, chosen, now)
    }

    /// While it lasts.
    pub(crate) fn announcement(&self, now: Instant) -> Option<Announcement> {
        self.0.borrow().announcement(now).filter(|announcement| !announcement.text.is_empty())
    }

    /// Does `work`, unless the visitor is banned first. That cancels it.
    pub(crate) async fn unless_banned<T>(
        &self,
        visitor: Visitor,
        work: impl Future<Output = T>,
    ) -> Result<T, Refusal> {
        let (mut changes, mut work) = (self.changes(), std::pin::pin!(work));
        loop {
            self.check(visitor, Instant::now())?;
            tokio::select! {
                done = &mut work => return Ok(done),
                _ = changes.changed() => {}
            }
        }
    }
}
