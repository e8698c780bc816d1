//! Weng-Lin ratings, on a scale that starts at 1500.

use crate::finish::{Finish, finishes};
use brickpong_protocol::{GameOver, PlayerId};
use skillratings::MultiTeamOutcome;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};
use std::collections::BTreeMap;

/// A rating is provisional until it rests on this many matches.
pub const PROVISIONAL_MATCHES: u32 = 10;
/// How far back the wins between two players are counted.
pub const REPEAT_WINDOW_MS: i64 = 7 * 24 * 60 * 60 * 1000;
/// A win counts for neither player once the winner leads the loser by this many.
const PAYING_LEAD: i64 = 4;

const FIRST_RATING: f64 = 1500.0;
const FIRST_UNCERTAINTY: f64 = 500.0;
/// The spread of one player's form from match to match.
const BETA: f64 = 200.0;
/// Added to the uncertainty before each match, so that a rating can always follow a player who improves.
const DRIFT: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    pub value: f64,
    pub uncertainty: f64,
    /// Those that have moved it.
    pub matches: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rated {
    pub rating: Rating,
    /// Some opponent did not count, because of the lead between the two.
    pub is_repeat: bool,
}

impl Default for Rating {
    fn default() -> Rating {
        Rating { value: FIRST_RATING, uncertainty: FIRST_UNCERTAINTY, matches: 0 }
    }
}

impl Rating {
    pub fn is_provisional(&self) -> bool {
        self.matches < PROVISIONAL_MATCHES
    }
}

/// Someone whose rating a match may move.
pub struct Contender<'a> {
    pub player: PlayerId,
    pub name: &'a str,
    pub finish: Finish,
}

/// Everyone with a key who took a seat. If that is fewer than two, the match rates nobody.
pub fn contenders(result: &GameOver) -> Vec<Contender<'_>> {
    let names: BTreeMap<_, _> =
        result.participants.iter().filter_map(|stay| Some((stay.player?, &*stay.name))).collect();
    if names.len() < 2 {
        return Vec::new();
    }
    let finishes = finishes(result, &Vec::from_iter(names.keys().copied()));
    names
        .into_iter()
        .zip(finishes)
        .map(|((player, name), finish)| Contender { player, name, finish })
        .collect()
}

/// The new ratings of a match's people. A forfeit loses to all who played, and is not compared with another forfeit.
///
/// `lead(a, b)` is a's wins over b less b's wins over a, within [`REPEAT_WINDOW_MS`].
pub fn rate(people: &[(Rating, Finish)], lead: impl Fn(usize, usize) -> i64) -> Vec<Rated> {
    let order = |person: usize| people[person].1.order();
    let is_spent = |winner, loser| order(winner) < order(loser) && lead(winner, loser) >= PAYING_LEAD;
    let rated = |own: usize| {
        let (repeats, opponents): (Vec<_>, Vec<_>) = (0..people.len())
            .filter(|&other| other != own && people[own].1.place.or(people[other].1.place).is_some())
            .partition(|&other| is_spent(own, other) || is_spent(other, own));
        let rating = match opponents.is_empty() {
            true => people[own].0,
            false => update(people[own], opponents.into_iter().map(|other| people[other])),
        };
        Rated { rating, is_repeat: !repeats.is_empty() }
    };
    (0..people.len()).map(rated).collect()
}

fn update(own: (Rating, Finish), opponents: impl Iterator<Item = (Rating, Finish)>) -> Rating {
    let side = |(rating, finish): (Rating, Finish)| {
        let uncertainty = rating.uncertainty.hypot(DRIFT).min(FIRST_UNCERTAINTY);
        ([WengLinRating { rating: rating.value, uncertainty }], MultiTeamOutcome::new(finish.order().into()))
    };
    let sides: Vec<_> = std::iter::once(own).chain(opponents).map(side).collect();
    let sides: Vec<_> = sides.iter().map(|(team, outcome)| (&team[..], *outcome)).collect();
    let new = weng_lin_multi_team(&sides, &WengLinConfig { beta: BETA, ..WengLinConfig::new() })[0][0];
    Rating { value: new.rating, uncertainty: new.uncertainty, matches: own.0.matches.saturating_add(1) }
}
