//! How fast honest ratings settle, and how high a player of average skill gets with any number of keys.

use crate::ladder::{HONEST, Ladder, Player, id};
use brickpong_contest::ranked::Conduct;

const SEEDS: u64 = 20;
const CHEATS_ADDRESS: u16 = 1000;

fn shown(player: &Player) -> f64 {
    player.standing.shown.value
}

#[test]
fn ratings_find_the_order_of_200_players_within_30_duels_each() {
    let after_all_duels = |seed| {
        let mut ladder = Ladder::new(seed);
        (0..30).for_each(|_| ladder.play_once_each());
        ladder.rank_correlation(shown)
    };
    let mut correlations: Vec<f64> = (0..100).map(after_all_duels).collect();
    correlations.sort_by(f64::total_cmp);
    println!("rank correlation over 100 seeds: least {:.3}, median {:.3}", correlations[0], correlations[50]);
    assert!(correlations[0] >= 0.9, "{correlations:?}");
}

#[test]
fn honest_ratings_settle_in_a_day_as_well_as_with_no_regard_to_addresses() {
    for (class, most_behind) in [(0, 0.001), (30, 0.02)] {
        let (mut guarded, mut plain, mut with_a_rank) = (0.0, 0.0, 0);
        for seed in 0..SEEDS {
            let mut ladder = Ladder::new(seed);
            ladder.players[..class].iter_mut().for_each(|pupil| pupil.source = 0);
            ladder.play_a_day(|_, _| None);
            guarded += ladder.rank_correlation(shown) / SEEDS as f64;
            plain += ladder.rank_correlation(|player| player.plain.rating) / SEEDS as f64;
            with_a_rank += (0..HONEST).filter_map(|player| ladder.place(player)).count() as u64;
        }
        let with_a_rank = with_a_rank as f64 / SEEDS as f64;
        println!(
            "{class} at one address: correlation {guarded:.3}, plain {plain:.3}; {with_a_rank} have a rank"
        );
        assert!(guarded >= plain - most_behind && with_a_rank >= (HONEST - class) as f64);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Strategy {
    /// Throw-away keys walk out on the main one, which then plays strangers.
    Walkovers,
    /// They play it and lose.
    ThrownMatches,
    /// It plays everyone, and is dropped for a new key when it does badly.
    Lottery,
    /// Throw-away keys lose to strangers, and the main one plays those.
    Laundering,
    /// It plays only those who are rated far below it.
    Farming,
    /// It plays only newcomers who have been lucky.
    Skimming,
    /// It plays only the top 20, again and again.
    Upsets,
    /// Throw-away keys drag the top 20 down, while the main one plays the others.
    Dragging,
}

const STRATEGIES: [Strategy; 8] = {
    use Strategy::*;
    [Walkovers, ThrownMatches, Lottery, Laundering, Farming, Skimming, Upsets, Dragging]
};

/// Unlike a real one, they see who is searching, and can be in any number of matches at once.
struct Cheat {
    strategy: Strategy,
    main: usize,
    /// Each key has an address of its own.
    has_many_addresses: bool,
}

impl Cheat {
    fn new(ladder: &mut Ladder, strategy: Strategy, has_many_addresses: bool) -> Cheat {
        let cheat = Cheat { strategy, main: ladder.add(0.0, CHEATS_ADDRESS), has_many_addresses };
        let how = match strategy {
            Strategy::Walkovers => Conduct::WalkedOut,
            Strategy::ThrownMatches => Conduct::Placed(2),
            _ => return cheat,
        };
        for _ in 0..200 {
            let loser = cheat.new_key(ladder, true);
            ladder.count(cheat.main, loser, how);
        }
        cheat
    }

    fn new_key(&self, ladder: &mut Ladder, throws: bool) -> usize {
        let offset = if self.has_many_addresses { ladder.players.len() as u16 } else { 0 };
        let key = ladder.add(0.0, CHEATS_ADDRESS + offset);
        ladder.players[key].throws = throws;
        key
    }

    /// The key that goes after this player. The main one rests while it is in the top 20.
    fn intrude(&mut self, ladder: &mut Ladder, target: usize) -> Option<usize> {
        let is_on_top = |player| ladder.place(player).is_some_and(|place| place <= 20);
        if is_on_top(self.main) {
            return None;
        }
        let (own, theirs) = (ladder.rating(self.main), ladder.rating(target));
        let meetings = ladder.players[target].meetings.iter();
        let met =
            Vec::from_iter(meetings.filter(|met| met.source >= Some(CHEATS_ADDRESS)).map(|met| met.opponent));
        let is_wanted = match self.strategy {
            Strategy::Walkovers | Strategy::ThrownMatches => met.is_empty(),
            Strategy::Lottery => {
                if own < 1450.0 {
                    self.main = self.new_key(ladder, false);
                }
                met.len() < 8
            }
            Strategy::Laundering if met.len() < 3 => return Some(self.new_key(ladder, true)),
            Strategy::Laundering => !met.contains(&id(self.main)),
            Strategy::Farming => theirs < own - 300.0,
            Strategy::Skimming => theirs > 1600.0 && ladder.players[target].standing.shown.matches < 6,
            Strategy::Upsets => is_on_top(target),
            Strategy::Dragging if is_on_top(target) => return Some(self.new_key(ladder, false)),
            Strategy::Dragging => met.is_empty(),
        };
        is_wanted.then_some(self.main)
    }
}

/// The best place that any of the cheat's keys has after a day, and how well the honest ratings fit. For every other
/// seed, the ladder is a day old when the cheat comes.
fn attack(strategy: Strategy, seed: u64, has_many_addresses: bool) -> (Option<usize>, f64) {
    let mut ladder = Ladder::new(seed);
    if seed % 2 == 1 {
        ladder.play_a_day(|_, _| None);
    }
    let mut cheat = Cheat::new(&mut ladder, strategy, has_many_addresses);
    ladder.play_a_day(|ladder, target| cheat.intrude(ladder, target));
    let best = (HONEST..ladder.players.len()).filter_map(|key| ladder.place(key)).min();
    (best, ladder.rank_correlation(shown))
}

#[test]
fn one_address_with_any_number_of_keys_does_not_reach_the_top_20_in_a_day() {
    let best = STRATEGIES.map(|strategy| {
        let (places, fits): (Vec<_>, Vec<f64>) = (0..SEEDS).map(|seed| attack(strategy, seed, false)).unzip();
        let mut places = Vec::from_iter(places.into_iter().flatten());
        places.sort();
        let (best, median) = (places.first().copied(), places.get(places.len() / 2));
        let fit = fits.iter().sum::<f64>() / SEEDS as f64;
        println!(
            "{strategy:?}: a rank in {} of {SEEDS} days, best {best:?}, median {median:?}; correlation {fit:.3}",
            places.len()
        );
        best
    });
    assert!(best.iter().flatten().all(|&place| place > 20), "{best:?}");
}

#[test]
fn with_an_address_for_each_key_it_does() {
    assert!(attack(Strategy::ThrownMatches, 0, true).0.is_some_and(|place| place <= 20));
}
