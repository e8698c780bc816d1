//! Bans, name locks and announcements. Each is stored, and then every node is told to act on it.

use super::audit::Act;
use super::fleet::Fleet;
use super::text::{ANNOUNCEMENT_CHARS, bad, line};
use crate::admission::{Network, Proxies};
use crate::refusals::no_database;
use brickpong_protocol::admin::{
    Action, AuditEntry, Ban, BanPage, NameLock, NameLockPage, NewAnnouncement, NewBan, NewNameLock,
};
use brickpong_protocol::{ErrorCode, PlayerId, Refusal, clean_name};
use brickpong_store::{
    History, Ledger, MOST_SANCTIONS, NameHolder, Sanction, SanctionKind, SavedAnnouncement, Slice, now_ms,
};
use std::time::Instant;

const USUAL_NAME_LOCK_SECONDS: u32 = 30 * 86_400;
const USUAL_ANNOUNCEMENT_SECONDS: u32 = 600;
const LONGEST_ANNOUNCEMENT_SECONDS: u32 = 7 * 86_400;

/// Cheap to clone.
#[derive(Clone)]
pub(crate) struct Sanctions {
    pub(crate) fleet: Fleet,
    pub(crate) ledger: Ledger,
    pub(crate) history: History,
    pub(crate) proxies: Proxies,
}

impl Sanctions {
    pub(crate) async fn ban(
        &self,
        NewBan { player, known_as, address, seconds, .. }: NewBan,
        act: Act,
    ) -> Result<Ban, Refusal> {
        let address = address.map(|typed| self.bannable(&typed)).transpose()?;
        if player.is_none() && address.is_none() {
            return Err(bad("A ban needs a `player`, an `address` or both."));
        }
        let ban = self.impose(SanctionKind::Ban, player, known_as, address, seconds, &act).await?;
        let time = seconds.map_or_else(|| "good".to_owned(), |seconds| format!("{seconds} s"));
        act.log(Action::Ban, format!("{}, for {time}", describe(&ban))).await?;
        Ok(as_ban(ban, &self.in_force(SanctionKind::Ban).await?))
    }

    /// The network that was typed, as it is stored.
    fn bannable(&self, typed: &str) -> Result<String, Refusal> {
        let network = Network::parse(typed).ok_or_else(|| {
            bad("`address` must be an IP address or a network, such as 192.0.2.7, 192.0.2.0/24 or 2001:db8::/48.")
        })?;
        if network.is_vast() {
            return Err(bad("A ban covers a /8 of IPv4 or a /16 of IPv6 at most."));
        }
        match self.proxies.within(network, Instant::now()) {
            None => Ok(network.to_string()),
            Some(proxy) => Err(bad(format!(
                "A ban of {network} would hit the server's own proxy or machine, {proxy}, and so everyone who comes \
                 through it. Ban the player instead."
            ))),
        }
    }

    pub(crate) async fn reset_name(&self, asked: NewNameLock, act: Act) -> Result<NameLock, Refusal> {
        let (holder, guest) = match (asked.player, asked.name.as_deref().and_then(clean_name)) {
            (Some(player), _) => (NameHolder::Player(player), None),
            (None, Some(name)) => (NameHolder::Guest(name.clone()), Some(name)),
            (None, None) => return Err(bad("Give a `player`, or a guest's `name`.")),
        };
        let seconds = asked.seconds.or(Some(USUAL_NAME_LOCK_SECONDS));
        // The name is locked first, so that no match that ends meanwhile can store it again.
        let lock =
            self.impose(SanctionKind::NameLock, asked.player, asked.known_as, guest, seconds, &act).await?;
        act.log(Action::ResetName, describe(&lock)).await?;
        let cause = "The name is reset in rooms, but not yet in all the records. Do it again.";
        self.history.reset_name(&holder).await.map_err(|_| Refusal::new(ErrorCode::Unavailable, cause))?;
        Ok(as_name_lock(lock, &self.in_force(SanctionKind::NameLock).await?))
    }

    pub(crate) async fn lift(&self, kind: SanctionKind, id: i64, act: Act) -> Result<AuditEntry, Refusal> {
        let gone = || Refusal::new(ErrorCode::NotFound, "Nothing in force has that id. It may have ended.");
        let lifted = self.ledger.lift(kind, id).await.map_err(no_database)?.ok_or_else(gone)?;
        self.fleet.refresh().await;
        let action = if kind == SanctionKind::Ban { Action::LiftBan } else { Action::UnlockName };
        act.log(action, describe(&lifted)).await
    }

    pub(crate) async fn bans(&self, slice: Slice) -> Result<BanPage, Refusal> {
        let (bans, next) = self.ledger.sanctions(SanctionKind::Ban, slice).await.map_err(no_database)?;
        let all = self.in_force(SanctionKind::Ban).await?;
        Ok(BanPage { bans: bans.into_iter().map(|ban| as_ban(ban, &all)).collect(), next })
    }

    pub(crate) async fn name_locks(&self, slice: Slice) -> Result<NameLockPage, Refusal> {
        let (locks, next) =
            self.ledger.sanctions(SanctionKind::NameLock, slice).await.map_err(no_database)?;
        let all = self.in_force(SanctionKind::NameLock).await?;
        Ok(NameLockPage { names: locks.into_iter().map(|lock| as_name_lock(lock, &all)).collect(), next })
    }

    async fn in_force(&self, kind: SanctionKind) -> Result<Vec<Reach>, Refusal> {
        let all = self.ledger.all_sanctions(kind).await.map_err(no_database)?;
        Ok(all.iter().map(|sanction| Reach::of(kind, sanction)).collect())
    }

    pub(crate) async fn announce(&self, asked: NewAnnouncement, act: Act) -> Result<AuditEntry, Refusal> {
        let text = line("text", Some(&asked.text), ANNOUNCEMENT_CHARS)?;
        let seconds = asked.seconds.unwrap_or(USUAL_ANNOUNCEMENT_SECONDS);
        if text.is_empty() {
            return Err(bad("An announcement needs a `text`."));
        }
        if !(1..=LONGEST_ANNOUNCEMENT_SECONDS).contains(&seconds) {
            return Err(bad(format!(
                "An announcement lasts from 1 to {LONGEST_ANNOUNCEMENT_SECONDS} `seconds`."
            )));
        }
        self.publish(text.clone(), seconds).await?;
        act.log(Action::Announce, text).await
    }

    pub(crate) async fn withdraw_announcement(&self, act: Act) -> Result<AuditEntry, Refusal> {
        self.publish(String::new(), 0).await?;
        act.log(Action::WithdrawAnnouncement, "").await
    }

    async fn publish(&self, text: String, seconds: u32) -> Result<(), Refusal> {
        let at_ms = now_ms();
        let announcement = SavedAnnouncement { text, at_ms, until_ms: at_ms + i64::from(seconds) * 1000 };
        self.ledger.announce(&announcement).await.map_err(no_database)?;
        self.fleet.refresh().await;
        Ok(())
    }

    async fn impose(
        &self,
        kind: SanctionKind,
        player: Option<PlayerId>,
        known_as: Option<String>,
        subject: Option<String>,
        seconds: Option<u32>,
        act: &Act,
    ) -> Result<Sanction, Refusal> {
        if seconds == Some(0) {
            return Err(bad("`seconds` must be at least 1."));
        }
        let (created_at_ms, reason) = (now_ms(), act.reason.clone());
        let expires_at_ms = seconds.map(|seconds| created_at_ms + i64::from(seconds) * 1000);
        let known_as = player.and(known_as.as_deref()).and_then(clean_name);
        let new = Sanction { id: 0, player, known_as, subject, reason, created_at_ms, expires_at_ms };
        let full = || {
            Refusal::new(
                ErrorCode::Conflict,
                format!("{MOST_SANCTIONS} are in force, which is the limit. Lift some."),
            )
        };
        let imposed = self.ledger.impose(kind, new).await.map_err(no_database)?.ok_or_else(full)?;
        self.fleet.refresh().await;
        Ok(imposed)
    }
}

fn describe(sanction: &Sanction) -> String {
    let player = sanction.player.map(|id| match &sanction.known_as {
        Some(name) => format!("{name} ({id})"),
        None => id.to_string(),
    });
    let parts: Vec<_> = player.into_iter().chain(sanction.subject.clone()).collect();
    parts.join(" and ")
}

/// Whom a sanction holds for.
struct Reach {
    id: i64,
    player: Option<PlayerId>,
    network: Option<Network>,
    /// In lower case.
    guest_name: Option<String>,
}

impl Reach {
    fn of(kind: SanctionKind, sanction: &Sanction) -> Reach {
        let subject = |wanted| sanction.subject.as_deref().filter(|_| kind == wanted);
        Reach {
            id: sanction.id,
            player: sanction.player,
            network: subject(SanctionKind::Ban).and_then(Network::parse),
            guest_name: subject(SanctionKind::NameLock).map(str::to_lowercase),
        }
    }

    /// How many of `all` would still hold for some of the same people, if this one were lifted.
    fn others(&self, all: &[Reach]) -> u32 {
        let overlaps = |other: &&Reach| {
            self.player.is_some() && self.player == other.player
                || self.guest_name.is_some() && self.guest_name == other.guest_name
                || self.network.zip(other.network).is_some_and(|(own, theirs)| own.overlaps(theirs))
        };
        all.iter().filter(|other| other.id != self.id).filter(overlaps).count() as u32
    }
}

fn as_ban(ban: Sanction, all: &[Reach]) -> Ban {
    let others = Reach::of(SanctionKind::Ban, &ban).others(all);
    let Sanction { id, player, known_as, subject, reason, created_at_ms, expires_at_ms } = ban;
    let seconds_left = expires_at_ms.map(|end| ((end - now_ms()).max(0) as u64).div_ceil(1000) as u32);
    Ban { id, player, known_as, address: subject, reason, created_at_ms, expires_at_ms, seconds_left, others }
}

fn as_name_lock(lock: Sanction, all: &[Reach]) -> NameLock {
    let others = Reach::of(SanctionKind::NameLock, &lock).others(all);
    let Sanction { id, player, known_as, subject, reason, created_at_ms, expires_at_ms } = lock;
    NameLock { id, player, known_as, name: subject, reason, created_at_ms, expires_at_ms, others }
}
