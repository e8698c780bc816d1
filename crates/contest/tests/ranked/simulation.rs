//! Players of known skill queue for duels, under the server's own matchmaking and rating.

use brickpong_contest::Finish;
use brickpong_contest::ranked::{Candidate, Rating, form_matches, rate};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const PLAYERS: usize = 200;
const DUELS: usize = 30;
/// The standard deviation of skill, in Elo: whoever is one of these ahead wins 76% of duels.
const SPREAD: f64 = 200.0;

struct Ladder {
    random: Xoshiro256PlusPlus,
    skills: Vec<f64>,
    ratings: Vec<Rating>,
    leads: Vec<[i64; PLAYERS]>,
}

impl Ladder {
    fn new(seed: u64) -> Ladder {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        // Twelve uniform numbers add up to a nearly normal one, whose deviation is 1.
        let skills =
            (0..PLAYERS).map(|_| SPREAD * (0..12).map(|_| random.random::<f64>()).sum::<f64>()).collect();
        Ladder {
            random,
            skills,
            ratings: vec![Rating::default(); PLAYERS],
            leads: vec![[0; PLAYERS]; PLAYERS],
        }
    }

    /// Everyone plays once. They come to the queue a second apart, in a random order.
    fn play_once_each(&mut self) {
        let (mut coming, mut waiting) = (Vec::from_iter(0..PLAYERS), Vec::new());
        coming.shuffle(&mut self.random);
        let mut now_ms = 0;
        while !coming.is_empty() || !waiting.is_empty() {
            now_ms += 1000;
            waiting.extend(coming.pop().map(|player| (player, now_ms)));
            let candidate = |&(player, since_ms): &(usize, u32)| Candidate {
                rating: self.ratings[player].value as i32,
                waited_ms: now_ms - since_ms,
            };
            let matched = form_matches(&Vec::from_iter(waiting.iter().map(candidate)), 2).concat();
            let players: Vec<usize> = matched.into_iter().map(|index| waiting[index].0).collect();
            players.chunks(2).for_each(|duel| self.duel(duel[0], duel[1]));
            waiting.retain(|(player, _)| !players.contains(player));
        }
    }

    fn duel(&mut self, one: usize, other: usize) {
        let chance = 1.0 / (1.0 + 10f64.powf((self.skills[other] - self.skills[one]) / 400.0));
        let order = if self.random.random_bool(chance) { [one, other] } else { [other, one] };
        let people = [0, 1].map(|index| {
            (
                self.ratings[order[index]],
                Finish { place: Some(index as u8 + 1), came: true, ..Finish::default() },
            )
        });
        for (player, rated) in
            order.into_iter().zip(rate(&people, |own, other| self.leads[order[own]][order[other]]))
        {
            self.ratings[player] = rated.rating;
        }
        self.leads[order[0]][order[1]] += 1;
        self.leads[order[1]][order[0]] -= 1;
    }

    /// Spearman's. Tied ratings each take the lowest of their ranks.
    fn rank_correlation(&self) -> f64 {
        let values: Vec<f64> = self.ratings.iter().map(|rating| rating.value).collect();
        let rank =
            |all: &[f64], player: usize| all.iter().filter(|&&other| other < all[player]).count() as f64;
        let squares: f64 =
            (0..PLAYERS).map(|player| (rank(&self.skills, player) - rank(&values, player)).powi(2)).sum();
        1.0 - 6.0 * squares / (PLAYERS * (PLAYERS * PLAYERS - 1)) as f64
    }
}

#[test]
fn ratings_find_the_order_of_200_players_within_30_duels_each() {
    let after_all_duels = |seed| {
        let mut ladder = Ladder::new(seed);
        (0..DUELS).for_each(|_| ladder.play_once_each());
        ladder.rank_correlation()
    };
    let mut correlations: Vec<f64> = (0..100).map(after_all_duels).collect();
    correlations.sort_by(f64::total_cmp);
    println!("rank correlation over 100 seeds: least {:.3}, median {:.3}", correlations[0], correlations[50]);
    assert!(correlations[0] >= 0.9, "{correlations:?}");
}
