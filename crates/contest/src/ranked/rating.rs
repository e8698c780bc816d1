//! Weng-Lin ratings, on a scale that starts at 1500.
//!
//! Keys are free, so whatever one address can arrange by itself proves nothing. A public rank rests on the proven
//! rating, which only played matches against other addresses can raise. Until a player has a rank, they are shown a
//! rating that every played match moves, so that a class behind one address has a ladder too.

use super::conduct::Conduct;
use brickpong_protocol::PlayerId;
use skillratings::MultiTeamOutcome;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};
use std::collections::{BTreeMap, BTreeSet};

/// A rank needs this many proven matches, and meetings with this many other addresses.
const MATCHES_FOR_A_RANK: u32 = 10;
const RIVALS_FOR_A_RANK: usize = 3;
/// A lucky streak can fill ten matches, so a rating above this needs twice as many.
const HIGH_RATING: f64 = 1800.0;
/// How long a meeting is remembered.
pub const MEETING_MS: i64 = 7 * 24 * 60 * 60 * 1000;
/// While either side leads by this many wins, their matches do not count, whoever wins. If only upsets counted, the
/// weaker side would climb to the other's rating.
const SETTLED_LEAD: i64 = 4;

const FIRST_RATING: f64 = 1500.0;
const FIRST_UNCERTAINTY: f64 = 500.0;
/// An address's later keys start with less uncertainty, so that trying many until one is lucky does not pay.
const LATER_KEYS_UNCERTAINTY: f64 = 250.0;
/// The spread of one player's form from match to match.
const BETA: f64 = 200.0;
/// Added to the uncertainty before each match, so that a rating can always follow a player who improves.
const DRIFT: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    pub value: f64,
    pub uncertainty: f64,
    /// How many matches have counted towards this rating.
    pub matches: u32,
}

impl Default for Rating {
    fn default() -> Rating {
        Rating { value: FIRST_RATING, uncertainty: FIRST_UNCERTAINTY, matches: 0 }
    }
}

/// A player's ratings in one mode.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Standing {
    /// The rating that people see. Once the player has a rank, its value is that of the proven rating.
    pub shown: Rating,
    pub proven: Rating,
    pub has_rank: bool,
}

/// How a player has done against one opponent, in the played matches of the last [`MEETING_MS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meeting {
    pub opponent: PlayerId,
    /// A hash of the opponent's address.
    pub source: Option<u16>,
    /// The two were at different addresses.
    pub is_stranger: bool,
    /// The player's wins less their losses.
    pub lead: i64,
}

/// Someone who was booked for a match.
#[derive(Clone, Copy)]
pub struct Contender<'a> {
    pub player: PlayerId,
    /// A hash of their address. A local client has none, and shares its address with nobody.
    pub source: Option<u16>,
    pub conduct: Conduct,
    pub standing: Standing,
    pub meetings: &'a [Meeting],
    /// Another key at their address has met a stranger within [`MEETING_MS`].
    pub is_later_key: bool,
    /// The strikes that their address had before this match.
    pub strikes: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rated {
    pub standing: Standing,
    /// The meetings that this match adds, for the caller to store.
    pub meetings: Vec<Meeting>,
    /// Some opponent did not count, because they did not play.
    pub is_walkover: bool,
    /// Some opponent did not count, because of the lead between the two.
    pub is_repeat: bool,
    /// Some opponent proved nothing, because of an address that several keys share.
    pub is_shared_address: bool,
}

/// What one opponent's result is worth to a player.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Worth {
    /// Two forfeits tell nothing of each other.
    Nothing,
    Walkover,
    Repeat,
    /// The player did not play. They lose as much as by a defeat, but it is no evidence of their skill.
    Fine,
    /// The result moves only a provisional rating.
    Friendly,
    Proof,
}

impl Contender<'_> {
    /// One no-show may be an accident. More could be a way to pick opponents.
    fn is_excused(&self) -> bool {
        self.conduct == Conduct::NoShow && (self.strikes == 0 || self.standing == Standing::default())
    }

    fn shares_address(&self, other: &Contender) -> bool {
        self.source.is_some() && self.source == other.source
    }

    fn has_company(&self, table: &[Contender]) -> bool {
        table.iter().any(|other| other.player != self.player && self.shares_address(other))
    }

    /// Their lead over this opponent, and their lead over the other keys of the opponent's address.
    fn leads_over(&self, other: &Contender) -> (i64, i64) {
        let (mut over_key, mut over_others) = (0, 0);
        for met in self.meetings {
            if met.opponent == other.player {
                over_key += met.lead;
            } else if met.is_stranger && met.source.is_some() && met.source == other.source {
                over_others += met.lead;
            }
        }
        (over_key, over_others)
    }

    fn worth(&self, other: &Contender, table: &[Contender]) -> Worth {
        let (over_key, over_others) = self.leads_over(other);
        // Throw-away keys may have lost to this opponent on purpose, for this one to win it back.
        let may_be_fed = other.leads_over(self).1 > 0;
        if self.conduct.order() == u8::MAX && other.conduct.order() == u8::MAX {
            Worth::Nothing
        } else if !self.conduct.has_played() {
            Worth::Fine
        } else if !other.conduct.has_played() {
            Worth::Walkover
        } else if over_key.abs().max((over_key + over_others).abs()) >= SETTLED_LEAD {
            Worth::Repeat
        } else if self.has_company(table) || other.has_company(table) || may_be_fed {
            Worth::Friendly
        } else {
            Worth::Proof
        }
    }

    fn rated(&self, table: &[Contender]) -> Rated {
        let others = table.iter().filter(|other| other.player != self.player);
        let opponents: Vec<_> = others.map(|other| (other, self.worth(other, table))).collect();
        let has = |wanted| opponents.iter().any(|&(_, worth)| worth == wanted);
        let against = |wanted: &[Worth]| {
            let counted = opponents.iter().filter(|(_, worth)| wanted.contains(worth));
            Vec::from_iter(counted.map(|(other, _)| {
                let Standing { shown, proven, .. } = other.standing;
                (if self.shares_address(other) { shown } else { proven }, other.conduct)
            }))
        };
        let played = opponents
            .iter()
            .filter(|(_, worth)| matches!(worth, Worth::Repeat | Worth::Friendly | Worth::Proof));
        let meetings = Vec::from_iter(played.map(|(other, _)| Meeting {
            opponent: other.player,
            source: other.source,
            is_stranger: !self.shares_address(other),
            lead: other.conduct.order().cmp(&self.conduct.order()) as i64,
        }));

        let Standing { mut shown, mut proven, mut has_rank } = self.standing;
        if has(Worth::Fine) {
            let fined = |rating| update(rating, self.conduct, &against(&[Worth::Fine])).value;
            (shown.value, proven.value, shown.matches) = (fined(shown), fined(proven), shown.matches + 1);
        }
        if has(Worth::Proof) && proven.matches == 0 && self.is_later_key {
            if shown.uncertainty == proven.uncertainty {
                shown.uncertainty = LATER_KEYS_UNCERTAINTY;
            }
            proven.uncertainty = LATER_KEYS_UNCERTAINTY;
        }
        proven = update(proven, self.conduct, &against(&[Worth::Proof]));
        let counted: &[_] = if has_rank { &[Worth::Proof] } else { &[Worth::Proof, Worth::Friendly] };
        shown = update(shown, self.conduct, &against(counted));
        let needed = if proven.value > HIGH_RATING { 2 * MATCHES_FOR_A_RANK } else { MATCHES_FOR_A_RANK };
        has_rank |=
            proven.matches >= needed && rivals(self.meetings.iter().chain(&meetings)) >= RIVALS_FOR_A_RANK;
        if has_rank {
            shown = Rating { matches: shown.matches, ..proven };
        }
        Rated {
            standing: Standing { shown, proven, has_rank },
            meetings,
            is_walkover: has(Worth::Walkover),
            is_repeat: has(Worth::Repeat),
            is_shared_address: has(Worth::Friendly),
        }
    }
}

/// What a match does to each of its people. `None` for someone who takes no part in it, and for everyone if fewer
/// than two do.
pub fn rate(booked: &[Contender]) -> Vec<Option<Rated>> {
    let table = Vec::from_iter(booked.iter().copied().filter(|each| !each.is_excused()));
    booked.iter().map(|each| (table.len() > 1 && !each.is_excused()).then(|| each.rated(&table))).collect()
}

/// Counts the different addresses of the strangers in these meetings.
fn rivals<'a>(meetings: impl Iterator<Item = &'a Meeting>) -> usize {
    let strangers = meetings.filter(|met| met.is_stranger);
    BTreeSet::from_iter(strangers.map(|met| met.source.ok_or(met.opponent))).len()
}

fn update(own: Rating, conduct: Conduct, opponents: &[(Rating, Conduct)]) -> Rating {
    if opponents.is_empty() {
        return own;
    }
    let side = |&(rating, conduct): &(Rating, Conduct)| {
        let uncertainty = rating.uncertainty.hypot(DRIFT).min(FIRST_UNCERTAINTY);
        ([WengLinRating { rating: rating.value, uncertainty }], MultiTeamOutcome::new(conduct.order().into()))
    };
    let sides: Vec<_> = [(own, conduct)].iter().chain(opponents).map(side).collect();
    let sides: Vec<_> = sides.iter().map(|(team, outcome)| (&team[..], *outcome)).collect();
    let new = weng_lin_multi_team(&sides, &WengLinConfig { beta: BETA, ..WengLinConfig::new() })[0][0];
    Rating { value: new.rating, uncertainty: new.uncertainty, matches: own.matches.saturating_add(1) }
}

/// What one match did to one player's rating.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub player: PlayerId,
    /// Their [`Conduct::order`].
    pub order: u8,
    pub gain: f64,
}

/// What each opponent has lost to `cheat` in these matches, less what they won back. A loss at a table is split
/// among all who finished ahead, and a gain among all who finished behind.
pub fn refunds(cheat: PlayerId, matches: &[Vec<Change>]) -> BTreeMap<PlayerId, f64> {
    let mut owed = BTreeMap::<_, f64>::new();
    for table in matches {
        for own in table {
            let is_cause = |other: &&Change| {
                if own.gain < 0.0 { other.order < own.order } else { other.order > own.order }
            };
            let causes = Vec::from_iter(table.iter().filter(is_cause).map(|other| other.player));
            if causes.contains(&cheat) {
                *owed.entry(own.player).or_default() -= own.gain / causes.len() as f64;
            }
        }
    }
    owed.retain(|_, points| *points > 0.0);
    owed
}
