//! Who meets whom, in which seats and on which seed.

use anyhow::ensure;
use brickpong_sim::{Mode, Seat};
use std::collections::BTreeSet;

/// With fewer, an entrant's interval is more than 13 points to each side.
const USUAL_MATCHES_EACH: u32 = 50;
const MOST_MATCHES: u64 = 30_000;

pub(super) struct Schedule {
    pub rounds: u32,
    /// Round by round.
    pub fixtures: Vec<Fixture>,
}

pub(super) struct Fixture {
    pub seed: u64,
    /// Each entrant's index, and its seats.
    pub sides: [(usize, Vec<Seat>); 2],
}

impl Schedule {
    /// Within a round all matches have one seed, and each pair plays it from every side.
    pub(super) fn new(
        mode: &Mode,
        entrants: usize,
        rounds: Option<u32>,
        first_seed: u64,
    ) -> anyhow::Result<Schedule> {
        let mut sides = Vec::from_iter(mode.sides().iter());
        ensure!(sides.len() > 1, "in `{}` nobody plays against anybody; try duel or arena", mode.name());
        sides.sort();
        // The two are as far apart as the table allows.
        let far = |side| (side + sides.len() / 2) % sides.len();
        let seatings =
            BTreeSet::from_iter((0..sides.len()).flat_map(|side| [(side, far(side)), (far(side), side)]));
        // Neighbours in the list come first, so that a league which is stopped has given everyone some matches.
        let pairs = Vec::from_iter(
            (1..entrants).flat_map(|gap| (gap..entrants).map(move |other| (other - gap, other))),
        );

        let each_round = (seatings.len() * (entrants - 1)) as u32;
        let rounds = rounds.unwrap_or(USUAL_MATCHES_EACH.div_ceil(each_round));
        let matches = u64::from(rounds) * (pairs.len() * seatings.len()) as u64;
        ensure!(
            matches <= MOST_MATCHES,
            "that is {matches} matches, and a league has {MOST_MATCHES} at most"
        );
        let mut fixtures = Vec::new();
        for seed in (0..rounds).map(|round| first_seed.wrapping_add(round.into())) {
            for &(one, other) in &pairs {
                fixtures.extend(seatings.iter().map(|&(near, far)| Fixture {
                    seed,
                    sides: [(one, sides[near].to_vec()), (other, sides[far].to_vec())],
                }));
            }
        }
        Ok(Schedule { rounds, fixtures })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeMap;

    #[test]
    fn everyone_has_each_seat_and_seed_equally_often_against_everyone_else() {
        for sides in ["[[3], [1]]", "[[3, 0], [1, 2]]", "[[0], [1], [2]]", "[[0], [2], [1], [3]]"] {
            let mode = Mode::parse(format!("sides = {sides}").as_bytes(), "test.toml").unwrap();
            for entrants in [2, 3, 20] {
                let Schedule { rounds, fixtures } = Schedule::new(&mode, entrants, None, 7).unwrap();
                let mut counts = BTreeMap::<_, u32>::new();
                for Fixture { seed, sides: [one, other] } in &fixtures {
                    assert!(one.0 != other.0 && one.1 != other.1);
                    for ((own, seats), (rival, _)) in [(one, other), (other, one)] {
                        seats
                            .iter()
                            .for_each(|seat| *counts.entry((own, rival, seat, seed)).or_default() += 1);
                    }
                }
                assert_eq!(counts.len(), entrants * (entrants - 1) * mode.seats().len() * rounds as usize);
                assert_eq!(counts.values().min(), counts.values().max());
                assert!(2 * fixtures.len() / entrants >= 50);
            }
        }
    }
}
