//! Serves, the smash and pickups in the simulation's units.

use super::measures::{length, speed};
use crate::geometry::scale;
use crate::mode::fault::Diagnostics;
use crate::mode::file::ModeFile;
use crate::mode::{Millis, PickupSettings, ServeSettings, SmashSettings, Speed};
use crate::units::THOUSAND;

pub(super) fn serves(file: &ModeFile) -> ServeSettings {
    file.serves.map_or_else(ServeSettings::default, |serves| ServeSettings {
        warning: (serves.warning.0 > 0).then_some(Millis(serves.warning.0)),
        after_goal: serves.after_goal,
    })
}

pub(super) fn smash(file: &ModeFile, report: &mut Diagnostics) -> Option<SmashSettings> {
    let cap = file.balls.speed_cap;
    if let Some(smash) = file.smash.filter(|smash| smash.speed > cap && report.is_written("smash.speed")) {
        report
            .warn("smash.speed", format!("{} is over `balls.speed_cap`, so a smash has {cap}", smash.speed))
            .suggest("raise the cap");
    }
    file.smash.map(|smash| SmashSettings {
        speed: speed(smash.speed.min(file.balls.speed_cap)),
        window: Millis(smash.window.0),
        reach: length(smash.reach),
        recovery: Millis(smash.recovery.0),
        recovery_speed: Speed(scale(
            length(file.paddle.speed),
            smash.recovery_speed.0 as i32,
            THOUSAND as i32,
        )),
    })
}

pub(super) fn pickups(file: &ModeFile, report: &mut Diagnostics) -> Option<PickupSettings> {
    if file.pickups.is_none() && file.power_ups.narrow.is_some_and(|narrow| narrow.weight > 0) {
        report
            .fault("power_ups.narrow", "comes only as a pickup, which can be dodged")
            .suggest("add `[pickups]`");
    }
    if file.pickups.is_some() && file.power_ups.chance.0 == 0 {
        report
            .warn("pickups", "no pickup will drop, since `power_ups.chance` is 0")
            .suggest("raise the chance");
    }
    file.pickups.map(|pickups| PickupSettings { speed: speed(pickups.speed), radius: length(pickups.radius) })
}
