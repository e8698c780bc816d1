//! Keeps a small Swiss from pairing itself into a corner.
//!
//! Rounds that have no repeat can still leave a later one that must have some: six people who have met in the wrong
//! order fall into two threes, each of whom has met all of the other three. So the rounds to come are paired on trial.

/// A set of people is the bits of one `u64`. A larger field has so many ways to pair that it needs no looking ahead.
pub(super) const MOST_PEOPLE: usize = 64;
/// Bounds each search, which is exponential when it fails.
const SEARCH_STEPS: u32 = 30_000;

/// Reorders `order`, which fills its tables exactly, so that nobody meets anyone again in this round, nor in as many of
/// the `later` rounds as possible. It changes the start of the order as little as it can. `None` if even this round
/// must have a repeat, or the search gives up.
pub(super) fn reseat(
    order: &[usize],
    table_size: usize,
    later: usize,
    have_met: impl Fn(usize, usize) -> bool,
) -> Option<Vec<usize>> {
    let strangers_of = |&one: &usize| {
        let strangers = order.iter().enumerate().filter(|&(_, &other)| other != one && !have_met(one, other));
        strangers.map(|(index, _)| 1 << index).sum::<u64>()
    };
    let strangers: Vec<u64> = order.iter().map(strangers_of).collect();
    let possible = strangers.iter().map(|set| set.count_ones() as usize / (table_size - 1)).min()?;
    let seated = (1..=possible.min(1 + later)).rev().find_map(|rounds| {
        let (strangers, seats) = (strangers.clone(), rounds * order.len());
        let mut search = Search { strangers, table_size, seats, seated: Vec::new(), steps: SEARCH_STEPS };
        search.fill(0).then_some(search.seated)
    })?;
    Some(seated[..order.len()].iter().map(|&index| order[index]).collect())
}

struct Search {
    /// For each person, those whom they have not met.
    strangers: Vec<u64>,
    table_size: usize,
    /// The number of seats to fill, over all the rounds.
    seats: usize,
    /// Who has been seated so far, table after table and round after round.
    seated: Vec<usize>,
    steps: u32,
}

impl Search {
    /// Fills the next seat and all that follow, or changes nothing. `unseated` have no seat in this round yet.
    fn fill(&mut self, unseated: u64) -> bool {
        if self.seated.len() == self.seats {
            return true;
        }
        let unseated =
            if unseated == 0 { u64::MAX >> (MOST_PEOPLE - self.strangers.len()) } else { unseated };
        let table = self.seated.len() - self.seated.len() % self.table_size..self.seated.len();
        let mut choices = match self.seated[table.clone()].last() {
            // Tables, and the people at one, are tried in one order only.
            None => 1 << unseated.trailing_zeros(),
            Some(&last) => (unseated >> last) << last,
        };
        self.seated[table.clone()].iter().for_each(|&other| choices &= self.strangers[other]);
        while choices != 0 && self.steps > 0 {
            let person = choices.trailing_zeros() as usize;
            choices ^= 1 << person;
            self.steps -= 1;
            self.toggle_meetings(person, table.start);
            self.seated.push(person);
            if self.fill(unseated ^ (1 << person)) {
                return true;
            }
            self.seated.pop();
            self.toggle_meetings(person, table.start);
        }
        false
    }

    /// Marks `person` as having met everyone who is seated from `first` on, or undoes that.
    fn toggle_meetings(&mut self, person: usize, first: usize) {
        for &other in &self.seated[first..] {
            self.strangers[person] ^= 1 << other;
            self.strangers[other] ^= 1 << person;
        }
    }
}
