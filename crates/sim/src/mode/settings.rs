//! A mode's measures as the simulation uses them: integers only.
//!
//! Lengths are in position units, speeds in position units a second, and shares in thousandths.

use super::file::{BoardTable, ByPlayers};
use crate::units::THOUSAND;
use crate::{PickupKind, PowerUp, Smash};

/// A span of time in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Millis(pub u32);

impl Millis {
    /// The nearest whole number of ticks, and at least one.
    pub(crate) fn ticks(self, physics_hz: u16) -> u32 {
        ((u64::from(self.0) * u64::from(physics_hz) + 500) / 1000).max(1) as u32
    }
}

/// Position units a second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Speed(pub i32);

impl Speed {
    /// The nearest whole number of position units a tick.
    pub(crate) fn per_tick(self, physics_hz: u16) -> i32 {
        let hz = i32::from(physics_hz.max(1));
        (self.0 + hz / 2) / hz
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PaddleSettings {
    pub length: i32,
    pub speed: Speed,
    /// The share of the paddle's speed that is added to the ball's.
    pub push: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BallSettings {
    pub radius: i32,
    pub mass: u16,
    pub serve_speed_min: Speed,
    pub serve_speed_max: Speed,
    pub return_speed_min: Speed,
    pub return_speed_max: Speed,
    pub speed_cap: Speed,
    pub radius_cap: i32,
    /// The most balls in play at once. Never fewer than there are seats.
    pub count_cap: usize,
    /// The permanent balls in play. `None` if each player brings one.
    pub count: Option<ByPlayers<4>>,
    pub return_gain: Speed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ServeSettings {
    /// How long a new ball stands still, if it does.
    pub warning: Option<Millis>,
    pub after_goal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SmashSettings {
    pub speed: Speed,
    pub window: Millis,
    pub reach: i32,
    pub recovery: Millis,
    pub recovery_speed: Speed,
}

impl SmashSettings {
    pub(crate) fn per_tick(self, physics_hz: u16) -> Smash {
        Smash {
            speed: self.speed.per_tick(physics_hz),
            window: self.window.ticks(physics_hz),
            reach: self.reach,
            recovery: self.recovery.ticks(physics_hz),
            recovery_speed: self.recovery_speed.per_tick(physics_hz),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PickupSettings {
    pub speed: Speed,
    pub radius: i32,
}

/// How a power-up reaches a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reward {
    /// At once, to the ball that broke the brick.
    Instant(PowerUp),
    Dropped(PickupKind),
}

impl BoardTable {
    /// Whether a generated or arriving brick may lie in this cell.
    pub(crate) fn holds(&self, cell: u16, cells: u16) -> bool {
        let lines = [cell % cells, cell / cells];
        lines.iter().all(|&line| line >= self.margin && line + self.margin < cells)
            && !lines.iter().all(|&line| (2 * line + 1).abs_diff(cells) < self.clear_middle)
    }

    /// The bricks on a generated board: the same number in each quarter.
    pub(crate) fn bricks(&self, cells: u16) -> u32 {
        let side = u32::from(cells.saturating_sub(2 * self.margin));
        let middle = u32::from(self.clear_middle.saturating_sub((cells + self.clear_middle) % 2));
        let quarter = (side * side).saturating_sub(middle * middle) / 4;
        4 * ((quarter * self.fill.0 + THOUSAND / 2) / THOUSAND).max(u32::from(self.fill.0 > 0))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PowerUpSettings {
    /// The chance that a broken brick gives one.
    pub chance: u32,
    /// Only those with a weight above 0, so it may be empty.
    pub weights: Vec<(Reward, u32)>,
    pub extra_ball_time: Millis,
    pub heavy_mass: u16,
    pub heavy_radius: i32,
    pub fast_factor: u32,
    pub phasing_time: Millis,
    /// The whole length of a wide paddle.
    pub wide_length: i32,
    pub wide_time: Millis,
    pub narrow_length: i32,
    pub narrow_time: Millis,
}

/// The time of day in the game's story, in minutes since midnight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GameClock {
    pub start: u32,
    /// Thousandths of a minute gained each second.
    pub rate: u32,
    /// When the peak hour for arrivals starts.
    pub peak_start: Option<u32>,
}

impl GameClock {
    const DAY: u32 = 24 * 60;

    pub(crate) fn minutes_after(self, seconds: u32) -> u32 {
        (self.start + seconds * self.rate / THOUSAND) % GameClock::DAY
    }

    pub(crate) fn is_peak_after(self, seconds: u32) -> bool {
        let since = |start| (self.minutes_after(seconds) + GameClock::DAY - start) % GameClock::DAY;
        self.peak_start.is_some_and(|start| since(start) < 60)
    }
}
