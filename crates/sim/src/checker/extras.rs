//! Pickups, serves and swings, followed through their updates.

use super::violation::{ViolationKind, require};
use crate::geometry::{SeatSpace, vector};
use crate::{Course, Event, Extras, Pickup, Seat, Serve, Smash, Tick, Update, World};

/// The extras as a client would have them.
#[derive(Clone, Debug)]
pub(super) struct ExtrasTrack(Extras);

impl ExtrasTrack {
    pub(super) fn new(world: &World) -> ExtrasTrack {
        ExtrasTrack(world.extras())
    }

    pub(super) fn advance(&mut self, ticks: i32) {
        self.0.pickups.iter_mut().for_each(|pickup| pickup.course = pickup.course.after(ticks));
    }

    /// `paddles` has the centre of each seat's paddle on the update's tick.
    pub(super) fn follow(
        &mut self,
        world: &World,
        Update { tick, event }: Update,
        paddles: impl Fn(Seat) -> Option<i32>,
    ) -> Result<(), ViolationKind> {
        let extras = &mut self.0;
        match event {
            Event::Swing { seat } => {
                let last = extras.swings[seat.index()].replace(tick + 1);
                let is_ready = |smash: Smash| last.is_none_or(|last| smash.ready_at(last) <= tick + 1);
                require(world.smash.is_some_and(is_ready), ViolationKind::Swing(seat))?;
            }
            Event::Leave { seat } => extras.swings[seat.index()] = None,
            Event::Serve { id, at, vx, vy } => extras.serves.push(Serve { id, at, vx, vy }),
            Event::Remove { id } => extras.serves.retain(|serve| serve.id != id),
            Event::Ball { id, vx, vy, .. } => {
                for serve in extras.serves.extract_if(.., |serve| serve.id == id) {
                    // A swing may add to its speed on the same tick.
                    let is_as_told = vector(vx, vy) == vector(serve.vx, serve.vy)
                        || world.smash.is_some() && vector(vx, vy).dot(vector(serve.vx, serve.vy)) > 0;
                    require(serve.at == tick && is_as_told, ViolationKind::Serve(id))?;
                }
            }
            Event::Pickup { id, kind, seat, x, y, vx, vy } => {
                extras.pickups.push(Pickup { id, kind, seat, course: Course { x, y, vx, vy } });
            }
            Event::PickupEnd { id, caught } => {
                let pickup = extras.pickups.extract_if(.., |pickup| pickup.id == id).next();
                let is_at_paddle = |pickup: Pickup| may_catch(world, pickup, paddles(pickup.seat));
                require(
                    pickup.is_some_and(|pickup| !caught || is_at_paddle(pickup)),
                    ViolationKind::Pickup(id),
                )?;
            }
            Event::SuddenDeath => extras.sudden_death = true,
            _ => {}
        }
        Ok(())
    }

    /// Whether a swing of this seat's covers this tick.
    pub(super) fn is_swinging(&self, world: &World, seat: Seat, tick: Tick) -> bool {
        world
            .smash
            .zip(self.0.swings[seat.index()])
            .is_some_and(|(smash, swing)| smash.is_swinging(swing, tick))
    }

    pub(super) fn check_state(&self, world: &World) -> Result<(), ViolationKind> {
        let (extras, state, tick) = (&self.0, &world.state, world.tick());
        let is_told = extras.pickups == state.pickups
            && extras.serves.iter().copied().eq(state.balls.iter().filter_map(|ball| ball.serve()))
            && extras.swings == Seat::ALL.map(|seat| state.player(seat)?.swing)
            && extras.sudden_death == world.rules.sudden_death.is_some();
        require(is_told, ViolationKind::Extras)?;
        for serve in &extras.serves {
            require(serve.at > tick, ViolationKind::Serve(serve.id))?;
        }
        for &pickup in &extras.pickups {
            let paddle = state.active(pickup.seat).map(|player| player.paddle.position);
            let space = SeatSpace { seat: pickup.seat, size: world.mode.arena.size };
            let height = space.point(vector(pickup.course.x, pickup.course.y)).y;
            let is_inside = height < world.mode.arena.paddle_depth && touches(world, pickup, paddle, 0, 0);
            require(height > 0 && !is_inside, ViolationKind::Pickup(pickup.id))?;
        }
        for (seat, swing) in Seat::ALL.into_iter().zip(extras.swings) {
            if let (Some(smash), Some(swing), Some(player)) = (world.smash, swing, state.player(seat)) {
                let is_slow = player.paddle.velocity.abs() <= smash.recovery_speed;
                require(is_slow || !smash.is_recovering(swing, tick + 1), ViolationKind::Swing(seat))?;
            }
        }
        Ok(())
    }
}

/// Whether a paddle with its centre here could catch the pickup: at its longest, and a prize with its perks too.
fn may_catch(world: &World, pickup: Pickup, paddle: Option<i32>) -> bool {
    let perks = world.state.perks(Some(pickup.seat).filter(|_| !pickup.kind.is_trap()));
    let longest = world.state.paddle_length(pickup.seat, world.mode.power_ups.wide_length);
    let twin = paddle.filter(|_| perks.twin > 0).map(|position| world.mode.arena.size - position);
    [paddle, twin].into_iter().any(|paddle| touches(world, pickup, paddle, longest, perks.magnet))
}

/// Whether the square round a pickup meets a paddle of this length, with its centre here.
fn touches(world: &World, pickup: Pickup, paddle: Option<i32>, length: i32, magnet: i32) -> bool {
    let (arena, radius) =
        (world.mode.arena, world.mode.pickups.map_or(0, |settings| settings.radius) + magnet);
    let space = SeatSpace { seat: pickup.seat, size: arena.size };
    let place = space.point(vector(pickup.course.x, pickup.course.y));
    place.y < arena.paddle_depth + radius
        && paddle.is_some_and(|paddle| (place.x - space.along(paddle)).abs() < length / 2 + radius)
}
