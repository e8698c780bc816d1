//! A run: one board after another, an offer of upgrades between them, and those upgrades firing in play.

use super::state::{Payment, Rules};
use crate::mode::Run;
use crate::physics::{Cue, Physics, PhysicsState};
use crate::random::Random;
use crate::units::THOUSAND;
use crate::{
    BossAct, Effect, EffectKind, Event, Mode, OPTIONS, Offer, Progress, RunResult, ScoreCause, Seat, Trigger,
    board,
};

// The indices of a run's two targets.
const BOARDS: u8 = 0;
const THIS_BOARD: u8 = 1;

/// For each seat. Any more do not fire. It bounds what a shared mode can make a room compute and send.
const MOST_EFFECTS_A_SECOND: u8 = 30;

/// Chance that depends on nothing that has happened in play, so that a seed gives everyone the same run.
fn from_seed(state: &PhysicsState, board: u8, is_for_offers: bool) -> Random {
    let seed = state.run.as_ref().map_or(0, |run| run.seed);
    Random::new(u64::from(seed) << 16 | u64::from(board) << 8 | u64::from(is_for_offers))
}

// Boards.
impl Rules {
    pub(super) fn lay_out_board(&mut self, physics: &mut Physics, run: &Run, board: u8) {
        let players = physics.state.seated().count();
        let (mut random, grid) = (from_seed(physics.state, board, false), &mut physics.state.grid);
        let bricks = board::generate_pattern(
            grid,
            physics.mode,
            run.bricks(board),
            run.most_life(board, players),
            &mut random,
        );
        let goal = match run.boss(board) {
            Some(boss) => {
                physics.place_boss(boss);
                boss.life.with(players)
            }
            None => (bricks * run.table.clear.0).div_ceil(THOUSAND),
        };
        self.levels.current = board;
        self.levels.starting_life.copy_from_slice(&physics.state.grid.life);
        self.set_target(physics, THIS_BOARD, 0, goal as i32);
        physics.serve_all_again();
    }

    fn set_target(&mut self, physics: &mut Physics, index: u8, count: i32, goal: i32) -> bool {
        let done = count >= goal;
        self.targets.0[usize::from(index)] = Progress { count, goal, done };
        physics.emit(Event::Target { index, count, goal, done });
        done
    }

    /// After a tick's motion and before its events, to which this may add.
    pub(crate) fn play_run(&mut self, physics: &mut Physics) {
        let (Some(run), Some(state)) = (&physics.mode.run, &mut physics.state.run) else { return };
        let (elapsed, board) = (physics.state.elapsed, self.levels.current);
        if elapsed.is_multiple_of(physics.state.physics_hz.into()) {
            state.fired.fill(0);
        }
        let (choosing_until, ticks, people) = (state.choosing_until, elapsed - state.began, state.people);
        // A person is waited for even while a bot minds their paddle, since they may be back in time.
        let is_awaited = |seat: Seat| people[seat.index()] && physics.state.offer(seat).is_some();
        match (choosing_until, run.boss(board)) {
            (Some(until), _) if until <= physics.state.tick() || !Seat::ALL.into_iter().any(is_awaited) => {
                self.begin_board(physics)
            }
            (None, Some(boss)) => {
                let brick_life = run.most_life(board, physics.state.seated().count()).div_ceil(2);
                physics.play_boss(boss, ticks, brick_life)
            }
            _ => {}
        }
    }

    fn begin_board(&mut self, physics: &mut Physics) {
        for seat in Seat::ALL {
            self.choose(physics, seat, None);
        }
        let (elapsed, state) = (physics.state.elapsed, physics.state.run_mut());
        (state.choosing_until, state.began, state.fired) = (None, elapsed, Default::default());
        physics.serve_all_again();
        self.reset_timer(physics);
        for seat in Seat::ALL {
            physics.cue(Trigger::Board, seat, None);
        }
    }

    /// Counts what this tick has done towards the board, and moves on if that clears it.
    pub(super) fn count_board(&mut self, physics: &mut Physics) {
        let (Some(run), Some(state)) = (&physics.mode.run, &mut physics.state.run) else { return };
        let gain = std::mem::take(&mut state.progress);
        let Progress { count, goal, .. } = self.targets.0[usize::from(THIS_BOARD)];
        if gain == 0
            || !self.set_target(physics, THIS_BOARD, count.saturating_add_unsigned(gain).min(goal), goal)
        {
            return;
        }
        if let Some(cell) = physics.boss_cell() {
            physics.emit(Event::Boss { act: BossAct::Falls, cell });
        }
        let next = self.levels.current + 1;
        // With the last life lost on this same tick, the run ends where it is.
        if self.set_target(physics, BOARDS, next.into(), run.table.boards.into())
            || self.lives.team == Some(0)
        {
            return;
        }
        self.pay_time_bonus(physics);
        self.scores.pay(
            physics,
            None,
            Payment::new(physics.mode.scoring.level_visit.0, ScoreCause::LevelVisit),
        );
        (self.deadline, self.meters_changed) = (None, true);
        let until = physics.state.tick() + run.table.choose_seconds * u32::from(physics.state.physics_hz);
        physics.state.run_mut().choosing_until = Some(until);
        physics.emit(Event::Level { index: next });
        self.lay_out_board(physics, run, next);
        for seat in Seat::ALL {
            self.refresh_perks(physics, run, seat);
            self.catch_up(physics, seat);
        }
    }

    pub(super) fn run_result(&self, mode: &Mode, state: &PhysicsState) -> Option<RunResult> {
        let (run, state) = (mode.run.as_ref()?, state.run.as_ref()?);
        let name = |&index: &u8| run.upgrades[usize::from(index)].name.clone();
        Some(RunResult {
            seed: state.seed,
            depth: self.targets.0[usize::from(BOARDS)].count as u8,
            boards: run.table.boards,
            builds: state.builds.each_ref().map(|build| build.upgrades.iter().map(name).collect()),
        })
    }
}

// Offers.
impl Rules {
    /// Brings a seated player up to one upgrade for each board cleared. They are offered the newest, if there is still
    /// time to choose. Those that they came too late for go by lot, and neither give nor cost lives.
    pub(super) fn catch_up(&mut self, physics: &mut Physics, seat: Seat) {
        let is_seated = physics.state.player(seat).is_some();
        let Some(run) = physics.mode.run.as_ref().filter(|run| is_seated && !run.upgrades.is_empty()) else {
            return;
        };
        let picks = physics.state.build_mut(seat).upgrades.len() as u8;
        for board in picks + 1..=self.levels.current {
            let options =
                draw(run, from_seed(physics.state, board, true), &physics.state.build_mut(seat).upgrades);
            if let Some(until) =
                physics.state.run_mut().choosing_until.filter(|_| board == self.levels.current)
            {
                physics.state.build_mut(seat).offer = Some(Offer { options, until });
                return physics.emit(Event::Offered { seat, offer: Offer { options, until } });
            }
            self.take(physics, run, seat, options, None);
        }
    }

    /// Answers the seat's offer, if it has one, with this option or by lot.
    pub(crate) fn choose(&mut self, physics: &mut Physics, seat: Seat, option: Option<u8>) {
        let (Some(run), Some(offer)) = (&physics.mode.run, physics.state.offer(seat)) else { return };
        let upgrade = self.take(physics, run, seat, offer.options, option);
        let cue = Cue { trigger: Trigger::Pick, seat, ball: None, cell: physics.cell_of(seat, None) };
        if physics.state.player(seat).is_some() {
            self.fire_upgrade(physics, run, upgrade, cue);
        }
        self.emit_meters(physics);
    }

    fn take(
        &self,
        physics: &mut Physics,
        run: &Run,
        seat: Seat,
        options: [u8; OPTIONS],
        option: Option<u8>,
    ) -> u8 {
        let place = option.map_or_else(|| physics.state.random.below(OPTIONS as u32), u32::from);
        let (upgrade, build) = (options[place as usize], physics.state.build_mut(seat));
        build.offer = None;
        build.upgrades.push(upgrade);
        physics.emit(Event::Chosen { seat, upgrade, by_lot: option.is_none() });
        self.refresh_perks(physics, run, seat);
        upgrade
    }

    fn refresh_perks(&self, physics: &mut Physics, run: &Run, seat: Seat) {
        let build = physics.state.build_mut(seat);
        let perks = run.perks(&build.upgrades, self.levels.current);
        if std::mem::replace(&mut build.perks, perks) != perks {
            physics.emit(Event::Perks { seat, perks });
            physics.resize_paddle(seat, physics.mode.paddle.length, None);
            physics.drive_paddle(seat);
        }
    }
}

/// Different upgrades, none of which has been picked as often as it may be.
fn draw(run: &Run, mut random: Random, picked: &[u8]) -> [u8; OPTIONS] {
    let mut options = [0; OPTIONS];
    for place in 0..OPTIONS {
        let times = |index| picked.iter().filter(|&&each| each == index).count();
        let all = (0..).zip(&run.upgrades);
        let mut open =
            all.filter(|(index, it)| times(*index) < it.most.into() && !options[..place].contains(index));
        let drawn = open.nth(random.below(open.clone().count() as u32) as usize);
        options[place] = drawn.map_or(0, |(index, _)| index);
    }
    options
}

// Effects.
impl Rules {
    /// `cue` is `None` for a brick that nobody's ball broke.
    pub(super) fn count_brick(&mut self, physics: &mut Physics, cue: Option<Cue>) {
        let Some(run) = &physics.mode.run else { return };
        physics.state.run_mut().progress += u32::from(run.boss(self.levels.current).is_none());
        if let Some(cue) = cue {
            self.fire(physics, cue);
        }
    }

    /// Each upgrade that the seat has picked gets its turn, so one that was picked twice has two.
    pub(super) fn fire(&mut self, physics: &mut Physics, cue: Cue) {
        let Some(run) = physics.mode.run.as_ref().filter(|_| physics.state.active(cue.seat).is_some()) else {
            return;
        };
        for pick in 0..physics.state.build_mut(cue.seat).upgrades.len() {
            let upgrade = physics.state.build_mut(cue.seat).upgrades[pick];
            self.fire_upgrade(physics, run, upgrade, cue);
        }
    }

    fn fire_upgrade(&mut self, physics: &mut Physics, run: &Run, upgrade: u8, cue: Cue) {
        for &effect in
            run.upgrades[usize::from(upgrade)].effects.iter().filter(|it| it.on == Some(cue.trigger))
        {
            let Effect { kind, chance, amount, .. } = effect;
            // What a pick promises, or costs, must not be lost to the limit.
            let (is_limited, seat) = (cue.trigger != Trigger::Pick, cue.seat.index());
            let is_over_limit = is_limited && physics.state.run_mut().fired[seat] >= MOST_EFFECTS_A_SECOND;
            if is_over_limit || !physics.state.random.chance(chance) {
                continue;
            }
            physics.state.run_mut().fired[seat] += u8::from(is_limited);
            physics.emit(Event::Effect { seat: cue.seat, upgrade, kind, cell: cue.cell });
            let (elapsed, hz) = (physics.state.elapsed, i32::from(physics.state.physics_hz));
            match (kind, &mut self.lives.team, &mut self.deadline) {
                (EffectKind::Lives, Some(lives @ 1..), _) => {
                    *lives = lives.saturating_add_signed(amount).max(1)
                }
                (EffectKind::Time, _, Some(deadline)) => {
                    *deadline = deadline.saturating_add_signed(amount * hz).max(elapsed)
                }
                _ => physics.fire(effect, cue),
            }
            self.meters_changed |= matches!(kind, EffectKind::Lives | EffectKind::Time);
        }
    }
}
