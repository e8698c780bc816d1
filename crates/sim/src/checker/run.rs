//! A run's builds, offers and bricks, followed through their updates.

use super::violation::{ViolationKind, require};
use crate::mode::BOSS_KIND;
use crate::{Build, Event, Grid, OPTIONS, Offer, Seat, Update, World};

/// The builds and the board as a client would have them.
#[derive(Clone, Debug)]
pub(super) struct RunTrack {
    builds: Vec<Build>,
    grid: Grid,
}

impl RunTrack {
    /// `None` in a mode that is no run.
    pub(super) fn new(world: &World) -> Option<RunTrack> {
        world
            .mode
            .run
            .as_ref()
            .map(|_| RunTrack { builds: world.extras().builds, grid: world.grid().clone() })
    }

    pub(super) fn check(&mut self, world: &World, updates: &[Update]) -> Result<(), ViolationKind> {
        updates.iter().try_for_each(|update| self.follow(world, update.event))?;
        let (Some(run), Some(state)) = (&world.mode.run, &world.state.run) else { return Ok(()) };
        let board = world.rules.levels.current;
        for seat in Seat::ALL {
            let build = &self.builds[seat.index()];
            let has_all = build.upgrades.len() + usize::from(build.offer.is_some()) == usize::from(board);
            let is_owed = world.state.player(seat).is_some() && !run.upgrades.is_empty();
            require(
                *build == state.builds[seat.index()] && (has_all || !is_owed),
                ViolationKind::Build(seat),
            )?;
            let is_in_time = |offer: Offer| world.tick() < offer.until && state.choosing_until.is_some();
            require(build.offer.is_none_or(is_in_time), ViolationKind::Choosing)?;
        }
        let is_still =
            world.rules.deadline.is_none() && world.state.balls.iter().all(|it| it.serve().is_some());
        require(is_still || state.choosing_until.is_none(), ViolationKind::Choosing)?;

        let (told, grid) = (&self.grid, world.grid());
        if told != grid {
            let cell = (0..).zip(told.life.iter().zip(&grid.life)).find(|(_, (told, life))| told != life);
            return Err(ViolationKind::Cell(cell.map_or(0, |(cell, _)| cell)));
        }
        let body = grid.kind.iter().filter(|&&kind| kind == BOSS_KIND).count();
        require(body == run.boss(board).map_or(0, |boss| usize::from(boss.size).pow(2)), ViolationKind::Boss)
    }

    fn follow(&mut self, world: &World, event: Event) -> Result<(), ViolationKind> {
        let upgrades = world.mode.upgrades();
        let may_pick = |build: &Build, index: u8| {
            let times = build.upgrades.iter().filter(|&&picked| picked == index).count();
            upgrades.get(usize::from(index)).is_some_and(|upgrade| times < upgrade.most.into())
        };
        match event {
            Event::Offered { seat, offer } => {
                let (build, options) = (&mut self.builds[seat.index()], offer.options);
                let is_fair =
                    |place| may_pick(build, options[place]) && !options[..place].contains(&options[place]);
                require((0..OPTIONS).all(is_fair), ViolationKind::Build(seat))?;
                build.offer = Some(offer);
            }
            Event::Chosen { seat, upgrade, by_lot } => {
                let build = &mut self.builds[seat.index()];
                let was_offered = build.offer.take().map_or(by_lot, |offer| offer.options.contains(&upgrade));
                require(was_offered && may_pick(build, upgrade), ViolationKind::Build(seat))?;
                build.upgrades.push(upgrade);
            }
            Event::Perks { seat, perks } => self.builds[seat.index()].perks = perks,
            Event::Effect { seat, upgrade, kind, .. } => {
                let is_own = self.builds[seat.index()].upgrades.contains(&upgrade)
                    && upgrades[usize::from(upgrade)].effects.iter().any(|effect| effect.kind == kind);
                require(is_own, ViolationKind::Effect(seat))?;
            }
            Event::Hit { cell, life, .. } => {
                let index = usize::from(cell);
                let before = std::mem::replace(&mut self.grid.life[index], life);
                // The ball may have changed hands on this tick, so any seat's damage will do.
                let mut damages = self.builds.iter().map(|build| build.perks.damage).chain([1]);
                let is_right = match self.grid.kind[index] {
                    BOSS_KIND => life == before,
                    _ => before > 0 && damages.any(|damage| before.saturating_sub(damage) == life),
                };
                require(is_right, ViolationKind::Cell(cell))?;
            }
            Event::Cell { cell, life, kind } => {
                (self.grid.life[usize::from(cell)], self.grid.kind[usize::from(cell)]) = (life, kind);
            }
            Event::Level { .. } => self.grid.clone_from(world.grid()),
            _ => {}
        }
        Ok(())
    }
}
