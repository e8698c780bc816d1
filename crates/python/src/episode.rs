//! One match of an environment, played by the server's own driver.

use crate::controls::{Action, Controls};
use crate::observation::Observer;
use crate::picture::picture;
use crate::scene::{Court, Scene};
use brickpong_driver::replay::{self, ReplayError};
use brickpong_driver::{Controller, Match};
use brickpong_protocol::{Batch, Outcome, PersonId, SEATS, Seat, Strength, Tick};
use brickpong_sim::{Mode, Setup, World};
use std::sync::Arc;

/// A server's default.
pub(crate) const PHYSICS_HZ: u16 = 120;

/// What all the matches of an environment have in common.
pub(crate) struct Plan {
    pub mode: Arc<Mode>,
    pub court: Court,
    /// The seats that take actions, in order of number.
    pub seats: Vec<Seat>,
    /// Who has the other seats.
    bots: Option<Strength>,
    /// In steps.
    delay: u32,
}

impl Plan {
    /// With `bots`, only one seat takes actions. It is the last, which is the bottom if that is in play.
    pub(crate) fn new(mode: Mode, bots: Option<Strength>, delay: u32) -> Plan {
        let mut seats = mode.seats().to_vec();
        seats.sort();
        if bots.is_some() {
            seats.drain(..seats.len() - 1);
        }
        let court =
            Court { arena: mode.arena(), rules: mode.rules_sheet(PHYSICS_HZ), physics_hz: PHYSICS_HZ };
        Plan { mode: Arc::new(mode), court, seats, bots, delay }
    }

    fn setup(&self, seed: u64) -> Setup {
        Setup::new(self.mode.clone(), PHYSICS_HZ, seed, Tick(0))
    }
}

pub(crate) struct Episode {
    seed: u64,
    play: Match,
    controls: Vec<Controls>,
    observer: Observer,
    /// By seat, as of the last observation.
    scores: [i32; SEATS],
    /// Nobody reads it. It is kept for its capacity.
    batch: Batch,
}

impl Episode {
    /// The match that a room with this seed would play first.
    pub(crate) fn new(plan: &Plan, seed: u64) -> Episode {
        let mut play = Match::new(plan.setup(seed));
        for seat in Seat::ALL.into_iter().filter(|seat| plan.mode.seats().contains(seat)) {
            let agent = Controller::Person {
                id: PersonId(seat.index() as u32),
                player: None,
                minder: None,
                program: true,
            };
            let occupant = match plan.bots.filter(|_| !plan.seats.contains(&seat)) {
                Some(strength) => (Controller::Bot(strength), "Bot"),
                None => (agent, "Agent"),
            };
            play.assign(seat, Some(occupant));
        }
        Episode {
            seed,
            scores: play.world().snapshot().players.map(|player| player.map_or(0, |player| player.score)),
            play,
            controls: plan.seats.iter().map(|&seat| Controls::new(seat, plan.delay, &plan.court)).collect(),
            observer: Observer::new(&plan.court),
            batch: Batch::default(),
        }
    }

    /// Its seed is a step of a linear congruential generator, so matches whose seeds were neighbours do not go on to
    /// play one another's.
    pub(crate) fn next(&self, plan: &Plan) -> Episode {
        Episode::new(plan, self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1 << 40 | 1))
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    pub(crate) fn is_over(&self) -> bool {
        self.play.world().is_over()
    }

    pub(crate) fn outcome(&self) -> Option<Outcome> {
        self.play.world().outcome()
    }

    pub(crate) fn step(&mut self, plan: &Plan, actions: &[Action], ticks: u32) {
        let seen = self.play.world().tick();
        for (controls, &action) in self.controls.iter_mut().zip(actions) {
            if let Action::Choose(option) = action {
                self.play.choose(controls.seat, option);
            } else if let Some(input) = controls.input(action, seen, &plan.court) {
                self.play.hold_input(controls.seat, input).expect("it has a direction");
            }
        }
        for _ in 0..ticks {
            self.play.step();
        }
        self.play.take_batch(u32::MAX, false, &mut self.batch);
    }

    /// Gives each seat's observation, and its reward: what its side has scored since the last call, less the mean of
    /// what its rivals have.
    pub(crate) fn observe(&mut self, plan: &Plan, observations: &mut [f32], rewards: &mut [f32]) {
        let mut gains = [0.0; SEATS];
        with_scene(self.play.world(), |scene| {
            self.observer.observe(&plan.court, scene, &self.controls, observations);
            for (index, player) in scene.snapshot.players.iter().enumerate() {
                let score = player.map_or(0, |player| player.score);
                gains[index] = score.saturating_sub(std::mem::replace(&mut self.scores[index], score)) as f32;
            }
        });
        for (reward, &seat) in rewards.iter_mut().zip(&plan.seats) {
            let rivals = plan.mode.seats().iter().filter(|&&other| !plan.court.on_one_side(seat, other));
            let theirs: f32 = rivals.clone().map(|rival| gains[rival.index()]).sum();
            *reward = gains[seat.index()] - theirs / rivals.count().max(1) as f32;
        }
    }

    pub(crate) fn picture(&self, plan: &Plan) -> Vec<u8> {
        with_scene(self.play.world(), |scene| picture(&plan.court, scene))
    }

    /// A match that is still running plays on. In its replay it ends here, as a forfeit does.
    pub(crate) fn replay(&self, plan: &Plan) -> Result<Vec<u8>, ReplayError> {
        let (world, stays, journal) = (self.play.world(), self.play.stays(), self.play.journal());
        let mut copy =
            Match::resume(plan.setup(self.seed), world.clone(), stays.clone(), Some(journal.clone()));
        if !world.is_over() {
            copy.forfeit();
        }
        replay::write(&copy.finish(format!("{:016x}", self.seed)).1)
    }
}

fn with_scene<T>(world: &World, read: impl FnOnce(Scene) -> T) -> T {
    read(Scene {
        tick: world.tick(),
        snapshot: &world.snapshot(),
        extras: &world.extras(),
        grid: world.grid(),
    })
}
