//! Keeps this node's bans, name locks, removed modes and announcement as the database has them.

use crate::admission::{Expiry, Moderation, Network, Rulings, Term};
use crate::worker::Workers;
use brickpong_store::{InForce, Ledger, Sanction, StoreError, now_ms};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::Mutex;
use tokio::time::sleep;

/// The node that makes a change tells the others at once. Polling is for a node that it could not reach.
const BETWEEN_LOOKS: Duration = Duration::from_secs(1);

/// Without the database, what was last read stays in force.
pub(crate) struct Enforcer {
    ledger: Ledger,
    moderation: Moderation,
    workers: Workers,
    /// Locked while the database is read, so that an older reading never replaces a newer one.
    known: Mutex<Option<Known>>,
}

/// What was last read.
#[derive(Clone, Copy)]
struct Known {
    revision: i64,
    announcement: i64,
    newest_sanction: Option<i64>,
    removed_modes: usize,
}

impl Enforcer {
    pub(crate) fn new(ledger: Ledger, moderation: Moderation, workers: Workers) -> Enforcer {
        Enforcer { ledger, moderation, workers, known: Mutex::default() }
    }

    pub(crate) async fn run(self: Arc<Self>) {
        loop {
            sleep(BETWEEN_LOOKS).await;
            self.refresh().await.ok();
        }
    }

    pub(crate) async fn refresh(&self) -> Result<(), StoreError> {
        let mut known = self.known.lock().await;
        let Some(in_force) = self.ledger.in_force(known.map(|known| known.revision)).await? else {
            return Ok(());
        };
        let newest_sanction = in_force.bans.iter().chain(&in_force.name_locks).map(|each| each.id).max();
        let read = Known {
            revision: in_force.revision,
            announcement: in_force.announcement.at_ms,
            newest_sanction,
            removed_modes: in_force.removed_modes.len(),
        };
        let (now, before) = (Instant::now(), known.replace(read));
        let rulings = rulings(in_force, now, now_ms());
        let announcement = rulings.announcement(now);
        // The rulings change first, so that anyone who joins meanwhile is caught by them or by the workers' sweep.
        self.moderation.replace(rulings);
        if before.is_none_or(|before| {
            newest_sanction > before.newest_sanction || read.removed_modes > before.removed_modes
        }) {
            self.workers.moderate();
        }
        if let Some(news) =
            announcement.filter(|_| before.is_some_and(|before| before.announcement != read.announcement))
        {
            self.workers.announce(&news);
        }
        Ok(())
    }
}

/// `now` and `now_ms` are the same moment.
fn rulings(
    InForce { bans, name_locks, removed_modes, announcement, .. }: InForce,
    now: Instant,
    now_ms: i64,
) -> Rulings {
    let instant = |at_ms: i64| now + Duration::from_millis((at_ms - now_ms).max(0) as u64);
    let term = |sanction: &Sanction| Term {
        expiry: sanction.expires_at_ms.map(instant).map_or(Expiry::Never, Expiry::At),
        reason: sanction.reason.clone(),
    };
    let mut rulings = Rulings::default();
    for ban in &bans {
        rulings.ban(ban.player, ban.subject.as_deref().and_then(Network::parse), &term(ban));
    }
    for lock in &name_locks {
        rulings.lock_name(lock.player, lock.subject.as_deref(), &term(lock));
    }
    rulings.removed_modes.extend(removed_modes);
    rulings.announce(announcement.at_ms, announcement.text, instant(announcement.until_ms));
    rulings
}
