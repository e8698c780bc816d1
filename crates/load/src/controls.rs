//! How players steer: the inputs that keys and pointers send, and when.

use crate::aim::aim;
use brickpong_protocol::{Snapshot, Steering, Welcome};
use rand::{Rng, RngExt};
use schemars::JsonSchema;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use std::f64::consts::TAU;
use std::str::FromStr;
use std::time::Duration;

/// A pointer moves at this many times its distance from its aim, each second.
const POINTER_PULL_PER_S: f64 = 10.0;
/// How long a pointer takes to wander to both ends of the paddle and back.
const POINTER_SWAY_S: f64 = 1.5;

/// What the players of a run steer with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Controls {
    Keys,
    // A finger or a mouse that never rests.
    Pointer,
    // Every other player has a pointer.
    Mixed,
}

impl Controls {
    pub(crate) fn device(self, player: usize) -> Device {
        match (self, player % 2) {
            (Controls::Keys, _) | (Controls::Mixed, 0) => Device::Keys,
            _ => Device::Pointer,
        }
    }
}

impl FromStr for Controls {
    type Err = serde::de::value::Error;

    fn from_str(typed: &str) -> Result<Controls, Self::Err> {
        Controls::deserialize(typed.trim().to_ascii_lowercase().into_deserializer())
    }
}

/// What one player steers with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Device {
    Keys,
    Pointer,
}

impl Device {
    /// Inputs a second.
    pub(crate) fn usual_rate(self) -> f64 {
        match self {
            Device::Keys => 5.0,
            Device::Pointer => 60.0,
        }
    }
}

/// Makes one player's inputs. They average one in each `period`, and each differs from the one before.
pub(crate) struct Controller {
    device: Device,
    pub(crate) period: Duration,
    /// For how long the key that is down is held.
    held: Option<Duration>,
    /// Where the pointer is.
    pointed_at: Option<i32>,
    /// Where in its sway the pointer is, as an angle.
    sway: f64,
}

impl Controller {
    pub(crate) fn new(device: Device, period: Duration, rng: &mut impl Rng) -> Controller {
        Controller { device, period, held: None, pointed_at: None, sway: rng.random_range(0.0..TAU) }
    }

    /// The input to send now, and the time until the next. `None` if the player has no paddle.
    pub(crate) fn next_input(
        &mut self,
        snapshot: &Snapshot,
        welcome: &Welcome,
        rng: &mut impl Rng,
    ) -> Option<(Steering, Duration)> {
        let (seat, arena) = (welcome.seat?, &welcome.arena);
        let paddle = snapshot.players[seat.index()]?.paddle.position;
        Some(match self.device {
            Device::Keys => {
                let distance = aim(snapshot, arena, seat, rng.random_range(-1.0..1.0))? - paddle;
                let speed = f64::from(welcome.rules.motion.paddle_speed) * f64::from(welcome.physics_hz);
                self.press_or_release(distance, speed)
            }
            Device::Pointer => {
                self.sway += TAU * self.period.as_secs_f64() / POINTER_SWAY_S;
                let wanted = aim(snapshot, arena, seat, self.sway.sin())?;
                (Steering::Target(self.point(paddle, wanted, arena.unit.max(1))), self.period)
            }
        })
    }

    /// A press and its release take two periods. The key is down for as long as the paddle needs.
    fn press_or_release(&mut self, distance: i32, units_per_s: f64) -> (Steering, Duration) {
        if let Some(held) = self.held.take() {
            return (Steering::Stop, 2 * self.period - held);
        }
        let periods = f64::from(distance).abs() / units_per_s.max(1.0) / self.period.as_secs_f64();
        let held = *self.held.insert(self.period.mul_f64(periods.clamp(0.1, 1.9)));
        (if distance < 0 { Steering::Lower } else { Steering::Raise }, held)
    }

    /// Moves by whole pixels, as the page's pointer does, and by at least one.
    fn point(&mut self, paddle: i32, wanted: i32, pixel: i32) -> i32 {
        let from = self.pointed_at.unwrap_or(paddle / pixel * pixel);
        let pull = (POINTER_PULL_PER_S * self.period.as_secs_f64()).min(1.0);
        let pixels = f64::from(wanted - from) * pull / f64::from(pixel);
        *self.pointed_at.insert(from + pixel * pixels.abs().max(1.0).copysign(pixels) as i32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{ball, ms, rng, snapshot, welcome};
    use brickpong_protocol::Seat;

    /// Of a paddle at 0 that moves 1,000 a second, while a ball is bound for 300. A pixel is 2.
    fn inputs(device: Device, period: Duration, count: usize) -> Vec<(Steering, Duration)> {
        let mut welcome = welcome(Seat::LEFT);
        (welcome.rules.motion.paddle_speed, welcome.arena.unit) = (10, 2);
        let snapshot = Snapshot { balls: vec![ball([500, 300, -10, 0])], ..snapshot() };
        let (mut controller, mut rng) = (Controller::new(device, period, &mut rng(1)), rng(2));
        (0..count).map(|_| controller.next_input(&snapshot, &welcome, &mut rng).unwrap()).collect()
    }

    #[test]
    fn a_key_is_held_for_as_long_as_the_paddle_needs_and_keeps_the_rate() {
        let stroke = |period| inputs(Device::Keys, ms(period), 2);
        assert_eq!(stroke(200), [(Steering::Raise, ms(300)), (Steering::Stop, ms(100))]);
        assert_eq!(stroke(100), [(Steering::Raise, ms(190)), (Steering::Stop, ms(10))]);
    }

    #[test]
    fn a_pointer_glides_to_the_ball_in_whole_pixels_and_never_repeats_itself() {
        let target = |(steering, _)| if let Steering::Target(at) = steering { at } else { panic!() };
        let targets: Vec<_> = inputs(Device::Pointer, ms(16), 120).into_iter().map(target).collect();
        assert!(targets.windows(2).all(|pair| (2..=48).contains(&pair[0].abs_diff(pair[1]))));
        assert!(targets.iter().all(|at| at % 2 == 0) && targets[119].abs_diff(300) <= 2);
    }
}
