//! One match, from its setup to its outcome.

use crate::board::Board;
use crate::physics::{BotState, MOST_PICKUPS, Physics, PhysicsEvent, PhysicsState, RunState};
use crate::random::Random;
use crate::rules::Rules;
use crate::setup::Version;
use crate::units::LONGEST_MATCH_SECONDS;
use crate::{
    BallId, Command, EndCause, Extras, Grid, Mode, Motion, OPTIONS, Offer, Outcome, PHYSICS_HZ, PickupId,
    Player, Seat, Setup, Smash, Snapshot, Stats, Steering, Tick, Update, bot,
};
use std::collections::VecDeque;
use std::sync::Arc;

/// One match.
///
/// To drive it, [`apply`](World::apply) a `Join` for each player. Then, once a tick, apply that tick's commands
/// and [`step`](World::step), until [`outcome`](World::outcome) gives the result. Both calls append updates.
/// Applied in order to any [`snapshot`](World::snapshot), those give every later one, and so for the
/// [`extras`](World::extras).
///
/// It may be [saved](World::save) between any two calls. Stepping does no IO and allocates nothing.
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) mode: Arc<Mode>,
    pub(crate) motion: Motion,
    pub(crate) smash: Option<Smash>,
    pub(crate) state: PhysicsState,
    pub(crate) rules: Rules,
    /// Empty between ticks, and kept for its capacity.
    pending: VecDeque<PhysicsEvent>,
}

impl World {
    /// A board with nobody seated.
    ///
    /// # Panics
    /// If the tick rate is outside [`PHYSICS_HZ`], or the version outside [`SIM_VERSIONS`](crate::SIM_VERSIONS).
    pub fn new(Setup { mode, physics_hz, seed, start, sim_version }: Setup) -> World {
        assert!(PHYSICS_HZ.contains(&physics_hz), "{physics_hz} Hz is outside {PHYSICS_HZ:?}");
        let version = Version::numbered(sim_version).expect("the version is within SIM_VERSIONS");
        let cells = usize::from(mode.arena.cells).pow(2);
        let mut state = PhysicsState {
            version,
            physics_hz,
            start,
            elapsed: 0,
            random: Random::new(seed),
            grid: Grid { life: vec![0; cells], kind: vec![0; cells] },
            balls: Vec::new(),
            next_ball: BallId(0),
            players: Default::default(),
            pickups: Vec::new(),
            next_pickup: PickupId(0),
            // Short enough for a link, and for JavaScript's numbers.
            run: mode.run.as_ref().map(|_| Box::new(RunState::new(seed as u32))),
        };
        let rules = Rules::start(&mut Physics {
            mode: &mode,
            motion: mode.motion(physics_hz),
            smash: mode.smash(physics_hz),
            state: &mut state,
            updates: &mut Vec::new(),
            pending: &mut VecDeque::new(),
        });
        World::assemble(mode, state, rules)
    }

    /// The same with the first bricks of another seed. All that chance decides after that comes from the setup's own.
    pub fn on_board(setup: Setup, board_seed: u64) -> World {
        let luck = Random::new(setup.seed);
        let mut world = World::new(Setup { seed: board_seed, ..setup });
        world.state.random = luck;
        world.physics(&mut Vec::new()).0.serve_all_again();
        world
    }

    /// Reserves all the memory that play will need.
    pub(crate) fn assemble(mode: Arc<Mode>, mut state: PhysicsState, rules: Rules) -> World {
        state.balls.reserve_exact(mode.ball.count_cap.saturating_sub(state.balls.len()));
        if mode.pickups.is_some() {
            state.pickups.reserve_exact(MOST_PICKUPS.saturating_sub(state.pickups.len()));
        }
        let mut most_events = mode.ball.count_cap;
        if let Some(run) = &mut state.run {
            run.builds.iter_mut().for_each(|build| build.upgrades.reserve_exact(mode.levels.len()));
            // Effects can break every brick on one tick.
            most_events = 4 * (most_events + MOST_PICKUPS) + state.grid.life.len();
        }
        let pending = VecDeque::with_capacity(most_events);
        let (motion, smash) = (mode.motion(state.physics_hz), mode.smash(state.physics_hz));
        World { mode, motion, smash, state, rules, pending }
    }

    pub(crate) fn physics<'a>(&'a mut self, updates: &'a mut Vec<Update>) -> (Physics<'a>, &'a mut Rules) {
        let World { mode, motion, smash, state, rules, pending } = self;
        (Physics { mode, motion: *motion, smash: *smash, state, updates, pending }, rules)
    }

    pub(crate) fn board(&self) -> Board<'_> {
        Board { mode: &self.mode, grid: &self.state.grid }
    }

    /// Takes effect at the end of the newest tick. A command that makes no sense is ignored.
    pub fn apply(&mut self, command: Command, updates: &mut Vec<Update>) {
        if self.is_over() {
            return;
        }
        let (mut physics, rules) = self.physics(updates);
        let seat = match command {
            Command::Forfeit => return rules.end(&mut physics, EndCause::Forfeit),
            Command::Join { seat, .. }
            | Command::Leave { seat }
            | Command::Mind { seat, .. }
            | Command::Steer { seat, .. }
            | Command::Act { seat }
            | Command::Choose { seat, .. } => seat,
        };
        match (command, &mut physics.state.players[seat.index()]) {
            (Command::Join { bot, .. }, None) if physics.mode.seats().contains(&seat) => {
                rules.join(&mut physics, seat, bot)
            }
            (Command::Leave { .. }, Some(_)) => rules.leave(&mut physics, seat),
            (Command::Mind { bot, .. }, Some(player)) if bot.is_some() || player.bot.is_some() => {
                (player.bot, player.steering) = (bot.map(BotState::new), Steering::Stop);
            }
            (Command::Steer { steering, .. }, Some(player)) if player.bot.is_none() => {
                player.steering = steering
            }
            (Command::Act { .. }, Some(player)) if player.bot.is_none() => physics.swing(seat),
            (Command::Choose { option, .. }, Some(_)) if usize::from(option) < OPTIONS => {
                rules.choose(&mut physics, seat, Some(option))
            }
            _ => return,
        }
        physics.drive_paddle(seat);
    }

    /// Plays one tick, unless the match is over.
    pub fn step(&mut self, updates: &mut Vec<Update>) {
        if self.is_over() {
            return;
        }
        let (mut physics, rules) = self.physics(updates);
        physics.state.elapsed += 1;
        physics.move_paddles();
        physics.move_balls();
        physics.smash_balls();
        physics.move_pickups();
        rules.play_run(&mut physics);

        while let Some(event) = physics.pending.pop_front() {
            if !rules.is_over() {
                rules.on(&mut physics, event);
            }
            match event {
                _ if rules.is_over() => {}
                PhysicsEvent::BrickBroken { ball: Some(ball), cell, .. } => physics.roll_power_up(ball, cell),
                PhysicsEvent::Miss { seat, ball, .. } => physics.serve_after_goal(ball, seat),
                _ => {}
            }
        }
        physics.run_power_ups();
        physics.expire_balls();
        physics.serve_missing_balls();

        for seat in Seat::ALL {
            bot::steer(&mut physics, seat, |board, cell| rules.worth_aiming_at(board, cell));
            physics.drive_paddle(seat);
        }
        physics.emit_courses();

        if !rules.is_over() && physics.state.seated().next().is_none() {
            rules.end(&mut physics, EndCause::Abandoned);
        }
        if !rules.is_over() {
            rules.end_tick(&mut physics);
        }
        if !rules.is_over()
            && physics.state.elapsed >= LONGEST_MATCH_SECONDS * u32::from(physics.state.physics_hz)
        {
            rules.end(&mut physics, EndCause::TimeLimit);
        }
    }

    /// The newest tick played; the setup's `start` at first.
    pub fn tick(&self) -> Tick {
        self.state.tick()
    }

    pub fn physics_hz(&self) -> u16 {
        self.state.physics_hz
    }

    /// The version that this match was set up with, which a restored match keeps.
    pub fn sim_version(&self) -> u32 {
        self.state.version as u32
    }

    pub fn is_over(&self) -> bool {
        self.rules.is_over()
    }

    pub fn outcome(&self) -> Option<Outcome> {
        let outcome = self.rules.outcome(&self.mode, &self.state)?;
        let stage = self.mode.stage.as_ref();
        let journey = stage.map(|stage| stage.judge(&outcome, self.physics_hz(), &self.rules.targets.0));
        Some(Outcome { journey, ..outcome })
    }

    pub fn snapshot(&self) -> Snapshot {
        let player = |seat| {
            let player = self.state.player(seat)?;
            Some(Player { score: self.rules.score(seat), paddle: player.paddle, standing: player.standing })
        };
        Snapshot {
            balls: self.state.balls.iter().map(|ball| ball.snapshot()).collect(),
            players: Seat::ALL.map(player),
            meters: self.rules.meters(&self.mode, &self.state),
            targets: self.rules.targets.0.clone(),
        }
    }

    pub fn extras(&self) -> Extras {
        Extras {
            pickups: self.state.pickups.clone(),
            serves: self.state.balls.iter().filter_map(|ball| ball.serve()).collect(),
            swings: self.state.players.map(|player| player?.swing),
            sudden_death: self.rules.sudden_death.is_some(),
            builds: self.state.run.as_ref().map(|run| run.builds.to_vec()).unwrap_or_default(),
        }
    }

    /// In a run, between boards: what this seat may still choose from.
    pub fn offer(&self, seat: Seat) -> Option<Offer> {
        self.state.offer(seat)
    }

    /// Whether this seat's player is ready for the action.
    pub fn can_act(&self, seat: Seat) -> bool {
        self.state.can_swing(seat, self.smash)
    }

    /// Whether this seat has lost its last life. It stays out, whoever sits there.
    pub fn is_out(&self, seat: Seat) -> bool {
        self.rules.lives.out_since[seat.index()].is_some()
    }

    /// The counts of the seat's player so far, with no rank yet. `None` for an empty seat.
    pub fn stats(&self, seat: Seat) -> Option<Stats> {
        self.state.player(seat).map(|_| self.rules.scores.stats[seat.index()])
    }

    pub fn grid(&self) -> &Grid {
        &self.state.grid
    }
}
