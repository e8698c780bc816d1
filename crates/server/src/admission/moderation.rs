//! What operators have decided, as this node holds it in memory: bans, name locks, removed modes and the
//! announcement.

use super::address::{Address, Network};
use brickpong_protocol::admin::imposed_name;
use brickpong_protocol::{Announcement, ErrorCode, PlayerId, Refusal, clean_name};
use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::iter::successors;
use std::time::{Duration, Instant};
use tokio::sync::watch;

/// Clones share the rulings. Every lookup takes a read lock, so none may be made on each tick.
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

    /// The current announcement, if one is still running.
    pub(crate) fn announcement(&self, now: Instant) -> Option<Announcement> {
        self.0.borrow().announcement(now).filter(|announcement| !announcement.text.is_empty())
    }

    /// Does `work`, and cancels it if the visitor is banned before it ends.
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

/// As much as is known of who someone is.
#[derive(Clone, Copy, Default)]
pub(crate) struct Visitor {
    pub(crate) address: Option<Address>,
    pub(crate) player: Option<PlayerId>,
}

/// When a ruling ends. The later of two is the greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Expiry {
    At(Instant),
    Never,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Term {
    pub(crate) expiry: Expiry,
    pub(crate) reason: String,
}

/// One moment's decisions, and what follows from them.
#[derive(Default)]
pub(crate) struct Rulings {
    banned_players: HashMap<PlayerId, Term>,
    banned_networks: HashMap<Network, Term>,
    locked_players: HashMap<PlayerId, Term>,
    /// Keyed by the name in lower case.
    locked_guest_names: HashMap<String, Term>,
    pub(crate) removed_modes: HashSet<String>,
    /// Its id, its text and its end.
    announcement: Option<(i64, String, Instant)>,
}

impl Rulings {
    pub(crate) fn ban(&mut self, player: Option<PlayerId>, network: Option<Network>, term: &Term) {
        keep_longer(&mut self.banned_players, player, term);
        keep_longer(&mut self.banned_networks, network, term);
    }

    pub(crate) fn lock_name(&mut self, player: Option<PlayerId>, guest: Option<&str>, term: &Term) {
        keep_longer(&mut self.locked_players, player, term);
        keep_longer(&mut self.locked_guest_names, guest.map(str::to_lowercase), term);
    }

    pub(crate) fn announce(&mut self, id: i64, text: String, until: Instant) {
        self.announcement = Some((id, text, until));
    }

    pub(super) fn check(&self, Visitor { address, player }: Visitor, now: Instant) -> Result<(), Refusal> {
        let of_player = player.and_then(|player| self.banned_players.get(&player));
        let narrowest = address.filter(|&address| address != Address::Local).map(Network::of);
        let networks = successors(narrowest, |network| network.0.supernet().map(Network));
        let of_address = networks.filter_map(|network| self.banned_networks.get(&network)).max();
        of_player.max(of_address).filter(|term| term.holds(now)).map_or(Ok(()), |term| Err(term.refusal(now)))
    }

    pub(super) fn locks_any_name(&self) -> bool {
        !self.locked_players.is_empty() || !self.locked_guest_names.is_empty()
    }

    pub(super) fn imposed_name(
        &self,
        player: Option<PlayerId>,
        chosen: &str,
        now: Instant,
    ) -> Option<String> {
        let term = match player {
            Some(player) => self.locked_players.get(&player),
            None if self.locked_guest_names.is_empty() => None,
            None => self.locked_guest_names.get(&clean_name(chosen)?.to_lowercase()),
        };
        term.filter(|term| term.holds(now)).map(|_| imposed_name(player)).filter(|imposed| imposed != chosen)
    }

    /// The newest announcement. Once it has ended or been withdrawn, its text is empty.
    pub(crate) fn announcement(&self, now: Instant) -> Option<Announcement> {
        let (id, text, until) = self.announcement.as_ref()?;
        let text = if now < *until { text.clone() } else { String::new() };
        Some(Announcement { id: *id, text, seconds_left: seconds(*until, now) })
    }
}

impl Term {
    fn holds(&self, now: Instant) -> bool {
        self.expiry > Expiry::At(now)
    }

    fn refusal(&self, now: Instant) -> Refusal {
        let seconds_left = if let Expiry::At(end) = self.expiry { Some(seconds(end, now)) } else { None };
        let time =
            seconds_left.map_or_else(|| "good".to_owned(), |left| format!("another {}", roughly(left)));
        let mut refusal = by_operator(
            ErrorCode::Banned,
            &format!("You are banned from this server for {time}."),
            &self.reason,
        );
        refusal.seconds_left = seconds_left;
        refusal
    }
}

/// A client may show only the message, so the reason is in that too.
pub(crate) fn by_operator(code: ErrorCode, sentence: &str, reason: &str) -> Refusal {
    let message =
        if reason.is_empty() { sentence.to_owned() } else { format!("{sentence} Reason: {reason}") };
    let mut refusal = Refusal::new(code, message);
    refusal.reason = Some(reason.into());
    refusal
}

fn keep_longer<K: Eq + Hash>(terms: &mut HashMap<K, Term>, key: Option<K>, term: &Term) {
    if let Some(key) = key.filter(|key| terms.get(key).is_none_or(|other| other < term)) {
        terms.insert(key, term.clone());
    }
}

/// Rounded up.
fn seconds(until: Instant, now: Instant) -> u32 {
    let left = until.saturating_duration_since(now) + Duration::from_millis(999);
    left.as_secs().try_into().unwrap_or(u32::MAX)
}

/// A time in words, rounded up, in the largest unit of which there are at least two.
fn roughly(seconds: u32) -> String {
    let units = [(86_400, "days"), (3600, "hours"), (60, "minutes")];
    let (size, unit) = units.into_iter().find(|(size, _)| seconds >= 2 * size).unwrap_or((1, "seconds"));
    format!("{} {unit}", seconds.max(2).div_ceil(size))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from(address: &str) -> Visitor {
        Visitor { address: Some(address.into()), player: None }
    }

    fn term(now: Instant, seconds: u64, reason: &str) -> Term {
        Term { expiry: Expiry::At(now + Duration::from_secs(seconds)), reason: reason.to_owned() }
    }

    #[test]
    fn a_ban_covers_its_whole_network_and_no_one_else() {
        let (mut rulings, now) = (Rulings::default(), Instant::now());
        for network in
            ["2001:db8:0:1::5", "192.0.2.7", "64:ff9b::203.0.113.9", "198.18.0.0/15", "2001:db8:7::/48"]
        {
            rulings.ban(None, Network::parse(network), &term(now, 60, ""));
        }
        let is_banned = |address| rulings.check(from(address), now).is_err();
        assert!(
            ["2001:db8:0:1:ffff::9", "::ffff:192.0.2.7", "203.0.113.9", "198.19.3.4", "2001:db8:7:ff::1"]
                .into_iter()
                .all(is_banned)
        );
        assert!(
            !["2001:db8:0:2::5", "192.0.2.8", "64:ff9b::198.51.100.1", "198.20.0.1"]
                .into_iter()
                .any(is_banned)
        );
    }

    #[test]
    fn the_longest_ban_is_told_with_its_time_left_until_it_ends() {
        let (mut rulings, now) = (Rulings::default(), Instant::now());
        let visitor = Visitor { player: Some([1; 12].into()), ..from("192.0.2.7") };
        rulings.ban(visitor.player, None, &term(now, 7300, "spam"));
        rulings.ban(visitor.player, Network::parse("192.0.2.7"), &term(now, 60, "rudeness"));
        let refusal = rulings.check(visitor, now + Duration::from_millis(100_500)).unwrap_err();
        assert_eq!((refusal.reason.as_deref(), refusal.seconds_left), (Some("spam"), Some(7200)));
        assert_eq!(refusal.message, "You are banned from this server for another 2 hours. Reason: spam");
        assert!(rulings.check(visitor, now + Duration::from_secs(7300)).is_ok());
    }

    #[test]
    fn a_guests_name_is_locked_however_it_is_typed_and_only_for_guests() {
        let (mut rulings, now) = (Rulings::default(), Instant::now());
        rulings.lock_name(None, Some("Rude Name"), &term(now, 60, ""));
        assert_eq!(rulings.imposed_name(None, " rude \u{200b} NAME", now).as_deref(), Some("Guest"));
        assert_eq!(rulings.imposed_name(Some([1; 12].into()), "Rude Name", now), None);
        assert_eq!(rulings.imposed_name(None, "Rude Name", now + Duration::from_secs(60)), None);
    }
}
