//! Everything physical in a match, as plain data.

use crate::contact::PaddleCollider;
use crate::geometry::{Disc, SeatSpace, Vector, scale};
use crate::mode::BOSS_KIND;
use crate::random::Random;
use crate::setup::Version;
use crate::units::THOUSAND;
use crate::{
    Ball, BallId, BallTraits, Build, Course, Grid, Offer, Paddle, Perks, Pickup, PickupId, SEATS, Seat,
    Serve, Smash, Standing, Steering, Strength, Tick,
};

/// With this many on their way, a brick drops no more.
pub(crate) const MOST_PICKUPS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PhysicsState {
    pub version: Version,
    pub physics_hz: u16,
    pub start: Tick,
    /// Ticks played.
    pub elapsed: u32,
    pub random: Random,
    pub grid: Grid,
    /// In order of id.
    pub balls: Vec<BallState>,
    pub next_ball: BallId,
    pub players: [Option<PlayerState>; SEATS],
    /// In order of id.
    pub pickups: Vec<Pickup>,
    pub next_pickup: PickupId,
    /// Set if the mode is a run, and only then.
    pub run: Option<Box<RunState>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct RunState {
    /// Of the boards and the offers.
    pub seed: u32,
    pub builds: [Build; SEATS],
    /// Set between boards. Every ball waits beyond it.
    pub choosing_until: Option<Tick>,
    /// The ticks played when play on this board began.
    pub began: u32,
    /// The seats that people have, minded or not.
    pub people: [bool; SEATS],
    /// By seat: the effects that have fired in this second.
    pub fired: [u8; SEATS],
    /// The boss's next step, in cells.
    pub boss_heading: Vector,
    /// Bricks broken, or damage done to a boss, that the board's target has yet to count. 0 between ticks.
    pub progress: u32,
}

impl RunState {
    pub(crate) fn new(seed: u32) -> RunState {
        RunState { seed, ..RunState::default() }
    }
}

// What differs in a run.
impl PhysicsState {
    pub(crate) fn run_mut(&mut self) -> &mut RunState {
        self.run.as_mut().expect("only a run's rules ask for this")
    }

    pub(crate) fn build_mut(&mut self, seat: Seat) -> &mut Build {
        &mut self.run_mut().builds[seat.index()]
    }

    pub(crate) fn offer(&self, seat: Seat) -> Option<Offer> {
        self.run.as_ref()?.builds[seat.index()].offer
    }

    /// They change nothing for no seat, or outside a run.
    pub(crate) fn perks(&self, seat: Option<Seat>) -> Perks {
        self.run.as_ref().zip(seat).map_or_else(Perks::default, |(run, seat)| run.builds[seat.index()].perks)
    }

    /// What the seat's upgrades make of one of the mode's lengths of a paddle.
    pub(crate) fn paddle_length(&self, seat: Seat, length: i32) -> i32 {
        scale(length, self.perks(Some(seat)).length, THOUSAND as i32)
    }

    /// The paddle of a player who is in, and then its twin, if it has one.
    pub(crate) fn colliders(&self, space: SeatSpace) -> impl Iterator<Item = PaddleCollider> + use<> {
        let (paddle, share) =
            (self.active(space.seat).map(|it| it.collider(space)), self.perks(Some(space.seat)).twin);
        let twin = paddle.filter(|_| share > 0).map(|paddle| PaddleCollider {
            position: space.size - paddle.position,
            length: scale(paddle.length, share, THOUSAND as i32),
            velocity: -paddle.velocity,
        });
        paddle.into_iter().chain(twin)
    }

    /// Whether this ball can be missed at no cost.
    pub(crate) fn is_spare(&self, ball: &BallState) -> bool {
        self.run.is_some() && ball.expires.is_some()
    }

    pub(crate) fn is_boss(&self, cell: u16) -> bool {
        self.run.is_some() && self.grid.kind[usize::from(cell)] == BOSS_KIND
    }
}

impl PhysicsState {
    pub(crate) fn tick(&self) -> Tick {
        self.start + self.elapsed
    }

    pub(crate) fn player(&self, seat: Seat) -> Option<&PlayerState> {
        self.players[seat.index()].as_ref()
    }

    /// The seats that are taken, by players who are in or out.
    pub(crate) fn seated(&self) -> impl Iterator<Item = Seat> {
        Seat::ALL.into_iter().filter(|&seat| self.player(seat).is_some())
    }

    /// The seat's player, unless out.
    pub(crate) fn active(&self, seat: Seat) -> Option<&PlayerState> {
        self.player(seat).filter(|player| !player.standing.out)
    }

    /// The seats whose players are in.
    pub(crate) fn active_seats(&self) -> impl Iterator<Item = Seat> + Clone {
        Seat::ALL.into_iter().filter(|&seat| self.active(seat).is_some())
    }

    /// Whether this seat's player can begin a swing on the next tick.
    pub(crate) fn can_swing(&self, seat: Seat, smash: Option<Smash>) -> bool {
        smash.zip(self.active(seat)).is_some_and(|(smash, player)| {
            player.swing.is_none_or(|swing| smash.ready_at(swing) <= self.tick() + 1)
        })
    }

    pub(crate) fn ball_index(&self, id: BallId) -> Option<usize> {
        self.balls.iter().position(|ball| ball.id == id)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BallState {
    pub id: BallId,
    pub disc: Disc,
    pub owner: Option<Seat>,
    /// The player who brought it, and with whom it goes.
    pub brought_by: Option<Seat>,
    pub mass: u16,
    pub fast: bool,
    pub phasing_until: Option<Tick>,
    /// `None` for a permanent ball.
    pub expires: Option<Tick>,
    /// Set while it waits to be served. `disc` already has the velocity that it will leave with.
    pub served_at: Option<Tick>,
    /// Radius from `heavy` that it has won, and gains as soon as it has the room.
    pub growth_due: i32,
    /// Speed-ups that it has won, and gains as soon as its way is clear.
    pub boosts_due: u8,
    pub idle: IdleTicks,
    /// Its velocity has changed on this tick, and no update says so yet. False between ticks.
    pub turned: bool,
}

/// Ticks since a ball last touched each kind of thing. A high count means a loop or an enclosure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct IdleTicks {
    pub since_brick: u16,
    pub since_brick_or_paddle: u16,
    pub since_brick_or_edge: u16,
}

impl BallState {
    pub(crate) fn is_phasing(&self) -> bool {
        self.phasing_until.is_some()
    }

    pub(crate) fn is_smashed(&self) -> bool {
        self.phasing_until == BallTraits::SMASHED
    }

    /// Zero while it waits to be served.
    pub(crate) fn velocity(&self) -> Vector {
        if self.served_at.is_some() { Vector::default() } else { self.disc.velocity }
    }

    pub(crate) fn serve(&self) -> Option<Serve> {
        let Vector { x: vx, y: vy } = self.disc.velocity;
        self.served_at.map(|at| Serve { id: self.id, at, vx, vy })
    }

    pub(crate) fn course(&self) -> Course {
        let (centre, velocity) = (self.disc.centre, self.velocity());
        Course { x: centre.x, y: centre.y, vx: velocity.x, vy: velocity.y }
    }

    pub(crate) fn traits(&self) -> BallTraits {
        BallTraits {
            radius: self.disc.radius,
            mass: self.mass,
            permanent: self.expires.is_none(),
            fast: self.fast,
            phasing_until: self.phasing_until,
        }
    }

    pub(crate) fn snapshot(&self) -> Ball {
        Ball { id: self.id, course: self.course(), owner: self.owner, traits: self.traits() }
    }
}

/// A seated player's paddle, and what steers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PlayerState {
    pub paddle: Paddle,
    pub steering: Steering,
    pub standing: Standing,
    /// When a wide or narrow paddle returns to its usual length.
    pub resized_until: Option<Tick>,
    /// The first tick of the newest swing.
    pub swing: Option<Tick>,
    pub bot: Option<BotState>,
}

impl PlayerState {
    /// The paddle's next step: at full speed, but never past its target or a side wall.
    pub(crate) fn next_velocity(&self, arena_size: i32, speed: i32) -> i32 {
        let goal = match self.steering {
            _ if self.standing.out => return 0,
            Steering::Stop => self.paddle.position,
            Steering::Lower => 0,
            Steering::Raise => arena_size,
            Steering::Target(position) => position,
        };
        let half = (self.standing.length / 2).min(arena_size / 2);
        (goal.clamp(half, arena_size - half) - self.paddle.position).clamp(-speed, speed)
    }

    pub(crate) fn collider(&self, space: SeatSpace) -> PaddleCollider {
        PaddleCollider {
            position: space.along(self.paddle.position),
            length: self.standing.length,
            velocity: space.along(self.paddle.velocity) - space.along(0),
        }
    }
}

/// What a bot remembers from one tick to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BotState {
    pub strength: Strength,
    /// Ticks until it next acts and looks.
    pub wait: u16,
    /// What it will do then.
    pub plan: Steering,
    /// The ball that the plan is for, and that ball's velocity towards the wall.
    pub chase: Option<(BallId, i32)>,
    /// When it means to swing at that ball.
    pub swing_at: Option<Tick>,
}

impl BotState {
    pub(crate) fn new(strength: Strength) -> BotState {
        BotState { strength, wait: 0, plan: Steering::Stop, chase: None, swing_at: None }
    }
}
