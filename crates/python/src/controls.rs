//! From a policy's actions to a client's inputs, and where those that are still on their way will take the paddle.

use crate::scene::{Court, Scene, turn};
use brickpong_protocol::{Input, OPTIONS, Seat, Tick};
use std::collections::VecDeque;

/// A step is one batch at a server's default rate.
pub(crate) const STEPS_A_SECOND: u32 = 30;

/// A server holds an input for a second at most.
pub(crate) const LONGEST_DELAY: u32 = STEPS_A_SECOND - 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    Stay,
    Left,
    Right,
    Smash,
    /// One of the options of an offer. The steering stays as it is.
    Choose(u8),
}

impl Action {
    /// By number.
    pub(crate) fn all_in(court: &Court) -> &'static [Action] {
        use Action::{Choose, Left, Right, Smash, Stay};
        const ALL: [Action; 4 + OPTIONS] = [Stay, Left, Right, Smash, Choose(0), Choose(1), Choose(2)];
        if court.rules.run.is_some() { &ALL } else { &ALL[..4] }
    }
}

/// One seat's inputs, in one match.
pub(crate) struct Controls {
    pub seat: Seat,
    /// The ticks that an input is asked to wait.
    delay: u32,
    /// The ticks that the newest inputs did wait, the newest last.
    lags: [u32; 5],
    /// Their median, which one late packet does not move.
    lag: u32,
    /// As the seat sees it.
    direction: Option<i32>,
    /// When the direction changed, and to what, for as long as that may be under way.
    turns: VecDeque<(Tick, i32)>,
}

impl Controls {
    /// `delay` is in steps.
    pub(crate) fn new(seat: Seat, delay: u32, court: &Court) -> Controls {
        let delay = delay * u32::from(court.physics_hz) / STEPS_A_SECOND;
        Controls { seat, delay, lags: [delay; 5], lag: delay, direction: None, turns: VecDeque::new() }
    }

    /// The input for a move that was made on seeing this tick, unless it changes nothing.
    pub(crate) fn input(&mut self, action: Action, seen: Tick, court: &Court) -> Option<Input> {
        let direction = i32::from(action == Action::Right) - i32::from(action == Action::Left);
        let smashes = action == Action::Smash && court.rules.smash.is_some();
        if self.direction.replace(direction) == Some(direction) && !smashes {
            return None;
        }
        if let Some(longest @ 1..) = self.lags.into_iter().max() {
            while self.turns.get(1).is_some_and(|&(at, _)| seen - at >= longest.into()) {
                self.turns.pop_front();
            }
            self.turns.push_back((seen, direction));
        }
        let (along_wall, _) = turn(self.seat, direction, direction, 0);
        // The tick serves as the number, so an `ack` tells how long its input took.
        let (seq, tick) = (seen.0, Some(seen + self.delay + 1));
        Some(Input { seq, direction: Some(along_wall as i8), target: None, tick, action: smashes })
    }

    pub(crate) fn acknowledge(&mut self, seq: u32, applied: Tick, court: &Court) {
        self.lags.rotate_left(1);
        self.lags[4] = (applied - Tick(seq) - 1).clamp(0, court.physics_hz.into()) as u32;
        let mut sorted = self.lags;
        sorted.sort_unstable();
        self.lag = sorted[2];
    }

    /// The ticks that the next input is likely to wait.
    pub(crate) fn lag(&self) -> u32 {
        self.lag
    }

    /// Where the paddle will be when the next input applies, as the seat sees it, if it keeps its length and speed.
    pub(crate) fn heading(&self, scene: Scene, court: &Court) -> Option<f32> {
        let player = scene.snapshot.players[self.seat.index()]?;
        let (size, position, lag) = (court.arena.size, player.paddle.position, self.lag);
        let mut place = turn(self.seat, position, position, size).0 as f32;
        let speed = match court.rules.smash.zip(scene.extras.swings[self.seat.index()]) {
            Some((smash, swing)) if smash.is_recovering(swing, scene.tick + 1) => smash.recovery_speed,
            _ => court.rules.motion.paddle_speed,
        };
        let half = player.standing.length.min(size) as f32 / 2.0;
        let ticks_under_way = |since: Tick| (scene.tick - since).min(lag.into());
        for (index, &(at, direction)) in self.turns.iter().enumerate() {
            let after = self.turns.get(index + 1).map_or(0, |&(next, _)| ticks_under_way(next));
            place += direction as f32 * speed as f32 * (ticks_under_way(at) - after) as f32;
            place = place.max(half).min(size as f32 - half);
        }
        Some(place)
    }
}
