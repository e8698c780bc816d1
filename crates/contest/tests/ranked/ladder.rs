//! Players of known skill queue for duels, under the server's own matchmaking and rating.

use brickpong_contest::ranked::{Candidate, Conduct, Contender, Meeting, Standing, form_matches, rate};
use brickpong_protocol::PlayerId;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use skillratings::Outcomes;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin};
use std::collections::{BTreeMap, BTreeSet};

/// The honest players, who come first in a ladder's list.
pub(crate) const HONEST: usize = 200;
/// The standard deviation of skill, in Elo: whoever is one of these ahead wins 76% of duels.
const SPREAD: f64 = 200.0;
const DAY_MS: u32 = 86_400_000;
const STEP_MS: u32 = 5000;
const DUEL_MS: u32 = 120_000;
/// Gives each player about 30 duels a day.
const LONGEST_REST_MS: u32 = 5_400_000;

pub(crate) struct Player {
    /// In Elo, from the average.
    skill: f64,
    pub(crate) source: u16,
    /// They lose on purpose.
    pub(crate) throws: bool,
    pub(crate) standing: Standing,
    pub(crate) meetings: Vec<Meeting>,
    /// What plain Weng-Lin makes of the same duels, with no regard to addresses.
    pub(crate) plain: WengLinRating,
}

pub(crate) struct Ladder {
    random: Xoshiro256PlusPlus,
    pub(crate) players: Vec<Player>,
    /// The keys of each address that have met a stranger.
    tried: BTreeMap<u16, BTreeSet<usize>>,
}

pub(crate) fn id(player: usize) -> PlayerId {
    std::array::from_fn(|index| (player >> (8 * (index % 4))) as u8).into()
}

impl Ladder {
    /// Each player has an address of their own.
    pub(crate) fn new(seed: u64) -> Ladder {
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut ladder = Ladder { random, players: Vec::new(), tried: BTreeMap::new() };
        for source in 0..HONEST as u16 {
            // Twelve uniform numbers add up to a nearly normal one, whose deviation is 1.
            let skill = SPREAD * ((0..12).map(|_| ladder.random.random::<f64>()).sum::<f64>() - 6.0);
            ladder.add(skill, source);
        }
        ladder
    }

    pub(crate) fn add(&mut self, skill: f64, source: u16) -> usize {
        let (throws, standing, meetings) = Default::default();
        let plain = WengLinRating { rating: 1500.0, uncertainty: 500.0 };
        self.players.push(Player { skill, source, throws, standing, meetings, plain });
        self.players.len() - 1
    }

    pub(crate) fn rating(&self, player: usize) -> f64 {
        self.players[player].standing.shown.value
    }

    /// This player's place among the honest players who have a rank. `None` if they have no rank themselves.
    pub(crate) fn place(&self, player: usize) -> Option<usize> {
        let has_rank = |player: usize| self.players[player].standing.has_rank;
        let is_ahead = |&other: &usize| has_rank(other) && self.rating(other) > self.rating(player);
        has_rank(player).then(|| 1 + (0..HONEST).filter(is_ahead).count())
    }

    /// Everyone plays once. They come to the queue a second apart, in a random order.
    pub(crate) fn play_once_each(&mut self) {
        let (mut coming, mut waiting) = (Vec::from_iter(0..HONEST), Vec::new());
        coming.shuffle(&mut self.random);
        let mut now_ms = 0;
        while !coming.is_empty() || !waiting.is_empty() {
            now_ms += 1000;
            waiting.extend(coming.pop().map(|player| (player, now_ms)));
            self.pair(&mut waiting, now_ms);
        }
    }

    /// Everyone searches now and then. `intrude` sees each player who waits, and may send a key after them.
    pub(crate) fn play_a_day(&mut self, mut intrude: impl FnMut(&mut Ladder, usize) -> Option<usize>) {
        let mut resting: BTreeSet<_> = (0..HONEST).map(|player| (self.rest_ms(), player)).collect();
        let mut waiting = Vec::new();
        for now_ms in (0..DAY_MS).step_by(STEP_MS as usize) {
            while resting.first().is_some_and(|&(until_ms, _)| until_ms <= now_ms) {
                waiting.extend(resting.pop_first().map(|(_, player)| (player, now_ms)));
            }
            let mut played = self.pair(&mut waiting, now_ms);
            for target in waiting.clone() {
                let Some(key) = intrude(self, target.0) else { continue };
                if !self.pair(&mut vec![target, (key, now_ms)], now_ms).is_empty() {
                    waiting.retain(|&each| each != target);
                    played.push(target.0);
                }
            }
            resting.extend(played.into_iter().map(|player| (now_ms + DUEL_MS + self.rest_ms(), player)));
        }
    }

    fn rest_ms(&mut self) -> u32 {
        self.random.random_range(0..LONGEST_REST_MS)
    }

    /// Plays the duels that the queue gives, and returns their players. `waiting` has each player with the time at
    /// which they began to wait.
    fn pair(&mut self, waiting: &mut Vec<(usize, u32)>, now_ms: u32) -> Vec<usize> {
        if waiting.len() < 2 {
            return Vec::new();
        }
        let candidate = |&(player, since_ms): &(usize, u32)| Candidate {
            rating: self.rating(player) as i32,
            waited_ms: now_ms - since_ms,
            was_let_down: false,
        };
        let matched = form_matches(&Vec::from_iter(waiting.iter().map(candidate)), 2).concat();
        let players: Vec<usize> = matched.into_iter().map(|index| waiting[index].0).collect();
        players.chunks(2).for_each(|duel| self.duel(duel[0], duel[1]));
        waiting.retain(|(player, _)| !players.contains(player));
        players
    }

    fn duel(&mut self, one: usize, other: usize) {
        let skill = |player: usize| self.players[player].skill - 1e4 * f64::from(self.players[player].throws);
        let chance = 1.0 / (1.0 + 10f64.powf((skill(other) - skill(one)) / 400.0));
        let [winner, loser] = if self.random.random_bool(chance) { [one, other] } else { [other, one] };
        self.count(winner, loser, Conduct::Placed(2));
    }

    pub(crate) fn count(&mut self, winner: usize, loser: usize, how: Conduct) {
        let table = [(winner, Conduct::Placed(1)), (loser, how)].map(|(player, conduct)| {
            let Player { source, standing, ref meetings, .. } = self.players[player];
            let is_later_key =
                self.tried.get(&source).is_some_and(|keys| keys.iter().any(|&key| key != player));
            let source = Some(source);
            Contender { player: id(player), source, conduct, standing, meetings, is_later_key, strikes: 0 }
        });
        for (player, rated) in [winner, loser].into_iter().zip(rate(&table).into_iter().flatten()) {
            let own = &mut self.players[player];
            if rated.meetings.iter().any(|met| met.is_stranger) {
                self.tried.entry(own.source).or_default().insert(player);
            }
            own.standing = rated.standing;
            own.meetings.extend(rated.meetings);
        }
        let [won, lost] = [winner, loser].map(|player| {
            let plain = self.players[player].plain;
            WengLinRating { uncertainty: plain.uncertainty.hypot(10.0).min(500.0), ..plain }
        });
        (self.players[winner].plain, self.players[loser].plain) =
            weng_lin(&won, &lost, &Outcomes::WIN, &WengLinConfig { beta: 200.0, ..WengLinConfig::new() });
    }

    /// Spearman's correlation between the honest players' skills and these ratings. Ties each take the lowest of their
    /// ranks.
    pub(crate) fn rank_correlation(&self, rating: impl Fn(&Player) -> f64) -> f64 {
        let honest = || self.players[..HONEST].iter();
        let (skills, values) =
            (Vec::from_iter(honest().map(|player| player.skill)), Vec::from_iter(honest().map(rating)));
        let rank =
            |all: &[f64], player: usize| all.iter().filter(|&&other| other < all[player]).count() as f64;
        let squares: f64 =
            (0..HONEST).map(|player| (rank(&skills, player) - rank(&values, player)).powi(2)).sum();
        1.0 - 6.0 * squares / (HONEST * (HONEST * HONEST - 1)) as f64
    }
}
