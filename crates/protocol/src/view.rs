//! The match as a client rebuilds it from batches, exactly.

use crate::{
    Ball, BallId, Batch, Course, Event, Extras, Grid, Meters, Paddle, Pickup, Player, Progress, Seat, Serve,
    Snapshot, Tick, Update, Welcome,
};

/// A batch that does not follow from the ones before it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    #[error("tick {got} came after tick {had}")]
    TickOrder { had: Tick, got: Tick },
    #[error("the batch of tick {0} should have been a keyframe")]
    NoKeyframe(Tick),
    #[error("an update tells of something that is not there: {0:?}")]
    UnknownSubject(Box<Update>),
    #[error("a course starts away from where the last one led: {0:?}")]
    Jump(Box<Update>),
    #[error("a score does not add up from {had}: {update:?}")]
    Score { had: i32, update: Box<Update> },
    #[error("the rebuilt {part} differ from the keyframe of tick {tick}")]
    Keyframe { tick: Tick, part: &'static str },
}

/// The match at the end of the newest tick received. Make one from each `welcome`, and [`apply`](View::apply)
/// every batch in order.
#[derive(Clone, Debug)]
pub struct View {
    tick: Tick,
    snapshot: Snapshot,
    extras: Extras,
    grid: Grid,
    team: bool,
    live: bool,
    paddles_may_jump: bool,
}

impl View {
    /// Empty, until the first keyframe.
    pub fn new(welcome: &Welcome) -> View {
        let (snapshot, extras, grid) = Default::default();
        View {
            tick: Tick(0),
            snapshot,
            extras,
            grid,
            team: welcome.rules.team,
            live: false,
            paddles_may_jump: false,
        }
    }

    /// The same, for a client that joined with `compact`. Its batches leave out how a paddle got to where it is.
    pub fn compact(welcome: &Welcome) -> View {
        View { paddles_may_jump: true, ..View::new(welcome) }
    }

    pub fn tick(&self) -> Tick {
        self.tick
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    pub fn extras(&self) -> &Extras {
        &self.extras
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Whether a keyframe has come, and its match has not ended.
    pub fn is_live(&self) -> bool {
        self.live
    }

    /// Applies the whole batch, even on an error. The error is the first thing in it that is inconsistent.
    pub fn apply(&mut self, batch: &Batch) -> Result<(), Mismatch> {
        let mut result = Ok(());
        if batch.tick < self.tick {
            result = Err(Mismatch::TickOrder { had: self.tick, got: batch.tick });
        }
        let follows = self.live && !batch.skipped;
        if follows {
            for update in &batch.updates {
                result = result.and(self.apply_update(update));
            }
            self.advance_to(batch.tick);
        }
        self.tick = batch.tick;
        match (&batch.snapshot, &batch.grid) {
            (Some(snapshot), Some(grid)) => {
                if follows {
                    // A new level's board comes only in its keyframe.
                    let same_board =
                        !batch.updates.iter().any(|update| matches!(update.event, Event::Level { .. }));
                    result = result.and(self.compare(snapshot, &batch.extras, same_board.then_some(grid)));
                }
                self.snapshot.clone_from(snapshot);
                self.extras.clone_from(&batch.extras);
                self.grid.clone_from(grid);
            }
            _ if follows => {}
            _ => return result.and(Err(Mismatch::NoKeyframe(batch.tick))),
        }
        self.live = !batch.updates.iter().any(|update| matches!(update.event, Event::End { .. }));
        result
    }

    fn compare(&self, snapshot: &Snapshot, extras: &Extras, grid: Option<&Grid>) -> Result<(), Mismatch> {
        let parts = [
            ("balls", self.snapshot.balls == snapshot.balls),
            ("players", self.snapshot.players == snapshot.players),
            ("meters", self.snapshot.meters == snapshot.meters),
            ("targets", self.snapshot.targets == snapshot.targets),
            ("extras", self.extras == *extras),
            ("bricks", grid.is_none_or(|grid| self.grid == *grid)),
        ];
        let differing = parts.into_iter().find(|(_, same)| !same);
        differing.map_or(Ok(()), |(part, _)| Err(Mismatch::Keyframe { tick: self.tick, part }))
    }

    fn advance_to(&mut self, tick: Tick) {
        if tick <= self.tick {
            return;
        }
        let ticks = tick.0 - self.tick.0;
        self.tick = tick;
        for ball in &mut self.snapshot.balls {
            ball.course = ball.course.after(ticks as i32);
        }
        advance(&mut self.extras, ticks as i32);
        for player in self.snapshot.players.iter_mut().flatten() {
            player.paddle = paddle_after(player.paddle, ticks as i32);
        }
        self.snapshot.meters = meters_after(self.snapshot.meters, ticks);
    }

    fn apply_update(&mut self, update: &Update) -> Result<(), Mismatch> {
        self.advance_to(update.tick);
        let unknown = || Mismatch::UnknownSubject(Box::new(*update));
        match update.event {
            Event::Score { seat, points, total, .. } => {
                let team = self.team;
                let earners = Seat::ALL.into_iter().zip(&mut self.snapshot.players);
                let scores =
                    earners.filter(|(each, _)| team || seat == Some(*each)).flat_map(|(_, player)| player);
                match scores.map(|player| std::mem::replace(&mut player.score, total)).last() {
                    Some(had) if had.saturating_add(points) != total => {
                        Err(Mismatch::Score { had, update: Box::new(*update) })
                    }
                    None if !team => Err(unknown()),
                    _ => Ok(()),
                }
            }
            _ => match self.change(update).ok_or_else(unknown)? {
                Continuity::Kept => Ok(()),
                Continuity::Broken => Err(Mismatch::Jump(Box::new(*update))),
            },
        }
    }

    /// `None` if the update's subject is not in the view.
    fn change(&mut self, update: &Update) -> Option<Continuity> {
        let age = (self.tick - update.tick) as i32;
        change(&mut self.extras, update, age)?;
        match update.event {
            Event::Ball { id, x, y, vx, vy } => {
                let ball = self.ball(id)?;
                let old = std::mem::replace(&mut ball.course, Course { x, y, vx, vy }.after(age));
                let then = old.after(age.wrapping_neg());
                return Some(Continuity::of(old == UNPLACED_BALL || (then.x, then.y) == (x, y)));
            }
            Event::Paddle { seat, position, velocity } => {
                let player = self.player(seat)?;
                let old =
                    std::mem::replace(&mut player.paddle, paddle_after(Paddle { position, velocity }, age));
                let then = paddle_after(old, age.wrapping_neg());
                let follows = old == UNPLACED_PADDLE || then.position == position;
                return Some(Continuity::of(follows || self.paddles_may_jump));
            }
            Event::Spawn { id, owner, traits } => {
                self.snapshot.balls.push(Ball { id, course: UNPLACED_BALL, owner, traits });
            }
            Event::Remove { id } => {
                self.ball(id)?;
                self.snapshot.balls.retain(|ball| ball.id != id);
            }
            Event::Owner { id, owner } => self.ball(id)?.owner = owner,
            Event::Traits { id, traits } => self.ball(id)?.traits = traits,
            Event::Hit { cell, life, .. } => {
                let kind = if life == 0 { 0 } else { *self.grid.kind.get(usize::from(cell))? };
                self.set_cell(cell, life, kind)?;
            }
            Event::Cell { cell, life, kind } => self.set_cell(cell, life, kind)?,
            Event::Join { seat, score, standing } => {
                self.snapshot.players[seat.index()] =
                    Some(Player { score, paddle: UNPLACED_PADDLE, standing });
            }
            Event::Leave { seat } => _ = self.snapshot.players[seat.index()].take()?,
            Event::Standing { seat, standing } => self.player(seat)?.standing = standing,
            Event::Target { index, count, goal, done } => {
                *self.snapshot.targets.get_mut(usize::from(index))? = Progress { count, goal, done };
            }
            Event::Meters { meters } => self.snapshot.meters = meters_after(meters, age as u32),
            Event::Level { index } => self.snapshot.meters.level = index,
            _ => {}
        }
        Some(Continuity::Kept)
    }

    fn ball(&mut self, id: BallId) -> Option<&mut Ball> {
        self.snapshot.balls.iter_mut().find(|ball| ball.id == id)
    }

    fn player(&mut self, seat: Seat) -> Option<&mut Player> {
        self.snapshot.players[seat.index()].as_mut()
    }

    fn set_cell(&mut self, cell: u16, life: u8, kind: u8) -> Option<()> {
        *self.grid.life.get_mut(usize::from(cell))? = life;
        *self.grid.kind.get_mut(usize::from(cell))? = kind;
        Some(())
    }
}

// Placeholders, from a `spawn` or a `join` until the `ball` or `paddle` update that follows it.
const UNPLACED_BALL: Course = Course { x: i32::MIN, y: i32::MIN, vx: 0, vy: 0 };
const UNPLACED_PADDLE: Paddle = Paddle { position: i32::MIN, velocity: 0 };

/// Whether an update starts a ball or a paddle from where its last one led.
enum Continuity {
    Kept,
    Broken,
}

impl Continuity {
    fn of(kept: bool) -> Continuity {
        if kept { Continuity::Kept } else { Continuity::Broken }
    }
}

// Wrapping, because the numbers come off the wire.
fn paddle_after(paddle: Paddle, ticks: i32) -> Paddle {
    Paddle { position: paddle.position.wrapping_add(paddle.velocity.wrapping_mul(ticks)), ..paddle }
}

fn meters_after(meters: Meters, ticks: u32) -> Meters {
    let time_left = meters.time_left.map(|left| left.saturating_sub(ticks));
    Meters { elapsed: meters.elapsed.saturating_add(ticks), time_left, ..meters }
}

fn advance(extras: &mut Extras, ticks: i32) {
    for pickup in &mut extras.pickups {
        pickup.course = pickup.course.after(ticks);
    }
}

/// `age` is the ticks from the update to the view. `None` if the update's subject is not there.
fn change(extras: &mut Extras, update: &Update, age: i32) -> Option<()> {
    match update.event {
        Event::Pickup { id, kind, seat, x, y, vx, vy } => {
            extras.pickups.push(Pickup { id, kind, seat, course: Course { x, y, vx, vy }.after(age) });
        }
        Event::PickupEnd { id, .. } => {
            let index = extras.pickups.iter().position(|pickup| pickup.id == id)?;
            extras.pickups.remove(index);
        }
        Event::Serve { id, at, vx, vy } => extras.serves.push(Serve { id, at, vx, vy }),
        Event::Ball { id, .. } | Event::Remove { id } => extras.serves.retain(|serve| serve.id != id),
        Event::Swing { seat } => extras.swings[seat.index()] = Some(update.tick + 1),
        Event::Leave { seat } => extras.swings[seat.index()] = None,
        Event::SuddenDeath => extras.sudden_death = true,
        Event::Offered { seat, offer } => extras.builds.get_mut(seat.index())?.offer = Some(offer),
        Event::Chosen { seat, upgrade, .. } => {
            let build = extras.builds.get_mut(seat.index())?;
            build.upgrades.push(upgrade);
            build.offer = None;
        }
        Event::Perks { seat, perks } => extras.builds.get_mut(seat.index())?.perks = perks,
        _ => {}
    }
    Some(())
}
