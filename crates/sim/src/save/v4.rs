//! What format 4 adds to format 3: a run's seed, builds, offers and boss.
//!
//! Postcard knows fields only by their order, so nothing in these types may change.

use crate::geometry::vector;
use crate::mode::Run;
use crate::physics::{PhysicsState, RunState};
use crate::{Offer, Tick};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct SavedRun {
    seed: u32,
    picks: [Vec<u8>; 4],
    offers: [Option<[u8; 3]>; 4],
    choosing_until: Option<u32>,
    began: u32,
    people: [bool; 4],
    fired: [u8; 4],
    boss_heading: (i32, i32),
}

impl SavedRun {
    pub(super) fn of(run: &RunState) -> SavedRun {
        SavedRun {
            seed: run.seed,
            picks: run.builds.each_ref().map(|build| build.upgrades.clone()),
            offers: run.builds.each_ref().map(|build| Some(build.offer?.options)),
            choosing_until: run.choosing_until.map(|tick| tick.0),
            began: run.began,
            people: run.people,
            fired: run.fired,
            boss_heading: (run.boss_heading.x, run.boss_heading.y),
        }
    }

    /// `None` if it does not fit the mode's run, or the state and the board that were saved with it.
    pub(super) fn restore(self, run: &Run, state: &PhysicsState, board: u8) -> Option<RunState> {
        let SavedRun { seed, picks, offers, choosing_until, began, people, fired, boss_heading: (x, y) } =
            self;
        let mut upgrades = picks.iter().flatten().chain(offers.iter().flatten().flatten());
        let fits = upgrades.all(|&index| usize::from(index) < run.upgrades.len())
            && picks.iter().all(|picks| picks.len() <= board.into())
            && began <= state.elapsed
            && [x, y].iter().all(|part| (-1..=1).contains(part));
        let choosing_until = choosing_until.map(Tick);
        let mut live = RunState {
            choosing_until,
            began,
            people,
            fired,
            boss_heading: vector(x, y),
            ..RunState::new(seed)
        };
        for ((build, picks), options) in live.builds.iter_mut().zip(&picks).zip(offers).filter(|_| fits) {
            build.upgrades.extend(picks);
            build.perks = run.perks(picks, board);
            build.offer = options.zip(choosing_until).map(|(options, until)| Offer { options, until });
        }
        fits.then_some(live)
    }
}
