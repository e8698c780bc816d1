//! Keeps this node's bans, name locks and announcement as the database has them.

use crate::admission::{Address, Expiry, Moderation, Rulings, Term, Visitor};
use crate::worker::Workers;
use brickpong_store::{InForce, Ledger, Sanction, StoreError, now_ms};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::Mutex;
use tokio::time::sleep;

/// The node that makes a change tells the others at once. This is for one that it could not reach.
const BETWEEN_LOOKS: Duration = Duration::from_secs(1);

/// Without the database, what was last read stays in force.
pub(crate) struct Enforcer {
    ledger: Ledger,
    moderation: Moderation,
    workers: Workers,
    /// The revision in force, and its announcement's id. Held through a reading, so that none overtakes a newer one.
    known: Mutex<Option<(i64, i64)>>,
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
        let Some(in_force) = self.ledger.in_force(known.map(|(revision, _)| revision)).await? else {
            return Ok(());
        };
        let (now, announced) = (Instant::now(), in_force.announcement.at_ms);
        let is_news =
            known.replace((in_force.revision, announced)).is_some_and(|(_, before)| before != announced);
        let rulings = rulings(in_force, now, now_ms());
        let announcement = rulings.announcement(now).filter(|_| is_news);
        // In this order, whoever joins meanwhile meets one or the other.
        self.moderation.replace(rulings);
        self.workers.moderate();
        announcement.iter().for_each(|announcement| self.workers.announce(announcement));
        Ok(())
    }
}

/// `now` and `now_ms` are the same moment.
fn rulings(InForce { bans, name_locks, announcement, .. }: InForce, now: Instant, now_ms: i64) -> Rulings {
    let instant = |at_ms: i64| now + Duration::from_millis((at_ms - now_ms).max(0) as u64);
    let term = |sanction: &Sanction| Term {
        expiry: sanction.expires_at_ms.map(instant).map_or(Expiry::Never, Expiry::At),
        reason: sanction.reason.clone(),
    };
    let mut rulings = Rulings::default();
    for ban in &bans {
        rulings.ban(
            Visitor { address: ban.subject.as_deref().and_then(Address::parse), player: ban.player },
            &term(ban),
        );
    }
    for lock in &name_locks {
        rulings.lock_name(lock.player, lock.subject.as_deref(), &term(lock));
    }
    rulings.announce(announcement.at_ms, announcement.text, instant(announcement.until_ms));
    rulings
}
