//! Plays tournaments as a server would, with results that a test chooses.

use brickpong_contest::Finish;
use brickpong_contest::tournament::{Format, Phase, Rules, Tournament};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::ops::{Deref, DerefMut};

pub(crate) struct Driver {
    tournament: Tournament,
    pub(crate) random: Xoshiro256PlusPlus,
    pub(crate) now_ms: i64,
    matches: u32,
}

/// Every number of entrants, at every size of table.
pub(crate) fn every_size() -> impl Iterator<Item = (usize, usize)> {
    (2..=256).flat_map(|entrants| (2..=4).map(move |table_size| (entrants, table_size)))
}

pub(crate) fn placed(place: u8) -> Finish {
    Finish { place: Some(place), score: 10 - i32::from(place), came: true, ..Finish::default() }
}

impl Driver {
    /// Entrants draw lots in the order of their indexes, and rounds have a break of a second.
    pub(crate) fn started(
        format: Format,
        table_size: usize,
        entrants: usize,
        rounds: Option<usize>,
    ) -> Driver {
        let mut tournament = Tournament::new(Rules { format, table_size, rounds, break_seconds: 1 });
        (0..entrants).for_each(|lot| _ = tournament.enter(lot as u32).unwrap());
        tournament.start().unwrap();
        let random = Xoshiro256PlusPlus::seed_from_u64((entrants * 10 + table_size) as u64);
        let mut driver = Driver { tournament, random, now_ms: 0, matches: 0 };
        driver.wait(0);
        driver
    }

    pub(crate) fn wait(&mut self, ms: i64) {
        self.now_ms += ms;
        self.tournament.advance(self.now_ms);
        self.tournament.check().unwrap();
        self.tournament.book(|_| {
            self.matches += 1;
            Some(self.matches.to_string())
        });
    }

    /// The awaited matches, each with its players.
    pub(crate) fn open(&self) -> Vec<(String, Vec<usize>)> {
        self.awaited().map(|(id, table)| (id.to_owned(), table.players.clone())).collect()
    }

    pub(crate) fn tables(&self) -> Vec<Vec<usize>> {
        self.open().into_iter().map(|(_, players)| players).collect()
    }

    /// Gives every open table a result, and starts the break.
    pub(crate) fn finish_round(&mut self, mut finish: impl FnMut(usize, &mut Xoshiro256PlusPlus) -> Finish) {
        for (id, players) in self.open() {
            let finishes = players.iter().map(|&entrant| finish(entrant, &mut self.random)).collect();
            self.record(&id, finishes);
        }
        self.wait(0);
    }

    /// The lower index wins, and the next round is paired.
    pub(crate) fn play_by_index(&mut self) {
        self.finish_round(|entrant, _| placed(entrant as u8 + 1));
        self.wait(1000);
    }

    /// Plays to the end with random results, ties included. `check` sees each round as it is paired.
    pub(crate) fn play_at_random(&mut self, mut check: impl FnMut(&Tournament)) {
        while self.phase() == Phase::Running {
            check(self);
            self.finish_round(|_, random| placed(random.random_range(1..=20)));
            self.wait(1000);
        }
    }

    pub(crate) fn order(&self) -> Vec<usize> {
        self.standings().iter().map(|row| row.entrant).collect()
    }

    /// Each step, with the entrant who stands on it.
    pub(crate) fn podium(&self) -> Vec<(u32, usize)> {
        self.standings().iter().filter_map(|row| Some((row.podium?, row.entrant))).collect()
    }

    /// Each entrant's points, by the entrant's index.
    pub(crate) fn points(&self) -> Vec<f64> {
        let mut standings = self.standings();
        standings.sort_by_key(|row| row.entrant);
        standings.iter().map(|row| f64::from(row.quarter_points) / 4.0).collect()
    }
}

impl Deref for Driver {
    type Target = Tournament;

    fn deref(&self) -> &Tournament {
        &self.tournament
    }
}

impl DerefMut for Driver {
    fn deref_mut(&mut self) -> &mut Tournament {
        &mut self.tournament
    }
}
