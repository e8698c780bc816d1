//! Sizes and speeds in the simulation's units, and the limits that they set on each other.

use crate::geometry::scale;
use crate::mode::fault::Diagnostics;
use crate::mode::file::{Decimal, ModeFile};
use crate::mode::{
    BallSettings, Millis, PaddleSettings, PickupSettings, PowerUpSettings, Reward, ServeSettings,
    SmashSettings, Speed,
};
use crate::units::THOUSAND;
use crate::{Arena, PickupKind, PowerUp, UNIT};

/// Even, so that a half of any length is exact.
pub(super) fn length(units: Decimal) -> i32 {
    ((i64::from(units.0) * i64::from(UNIT / 2) + 500) / 1000 * 2) as i32
}

pub(super) fn speed(units: Decimal) -> Speed {
    Speed(length(units))
}

pub(super) fn arena(file: &ModeFile) -> Arena {
    let (cell, cells) = (length(file.arena.cell_size), file.arena.cells);
    let (paddle_depth, corner) = (length(file.paddle.depth), file.arena.corner.map_or(0, length));
    Arena { size: cell * i32::from(cells), unit: UNIT, cell, cells, paddle_depth, corner }
}

pub(super) fn paddle(file: &ModeFile) -> PaddleSettings {
    let paddle = file.paddle;
    PaddleSettings { length: length(paddle.length), speed: speed(paddle.speed), push: paddle.push.0 as i32 }
}

pub(super) fn ball(file: &ModeFile) -> BallSettings {
    let balls = file.balls;
    BallSettings {
        radius: length(balls.radius),
        mass: balls.mass,
        serve_speed_min: speed(balls.serve_speed_min),
        serve_speed_max: speed(balls.serve_speed_max),
        return_speed_min: speed(balls.return_speed_min),
        return_speed_max: speed(balls.return_speed_max),
        speed_cap: speed(balls.speed_cap),
        radius_cap: length(balls.radius_cap),
        count_cap: balls.count_cap.into(),
        count: balls.count,
        return_gain: Speed(balls.return_gain.map_or(0, length)),
    }
}

pub(super) fn power_ups(file: &ModeFile) -> PowerUpSettings {
    let table = file.power_ups;
    let either = |instant, dropped| match file.pickups {
        Some(_) => Reward::Dropped(dropped),
        None => Reward::Instant(instant),
    };
    let weights = [
        (either(PowerUp::ExtraBall, PickupKind::ExtraBall), table.extra_ball.weight),
        (Reward::Instant(PowerUp::Heavy), table.heavy.weight),
        (Reward::Instant(PowerUp::Fast), table.fast.weight),
        (Reward::Instant(PowerUp::Phasing), table.phasing.weight),
        (either(PowerUp::Wide, PickupKind::Wide), table.wide.map_or(0, |wide| wide.weight)),
        (either(PowerUp::Shield, PickupKind::Shield), table.shield.map_or(0, |shield| shield.weight)),
        (Reward::Dropped(PickupKind::Narrow), table.narrow.map_or(0, |narrow| narrow.weight)),
    ];
    let narrow_factor = table.narrow.map_or(THOUSAND, |narrow| narrow.factor.0);
    PowerUpSettings {
        chance: table.chance.0,
        weights: weights.into_iter().filter(|&(_, weight)| weight > 0).collect(),
        extra_ball_time: Millis(table.extra_ball.seconds.0),
        heavy_mass: table.heavy.mass,
        heavy_radius: length(table.heavy.radius),
        fast_factor: table.fast.factor.0,
        phasing_time: Millis(table.phasing.seconds.0),
        wide_length: length(wide_length(file)),
        wide_time: Millis(table.wide.unwrap_or_default().seconds.0),
        narrow_length: length(Decimal(file.paddle.length.0 * narrow_factor / THOUSAND)),
        narrow_time: Millis(table.narrow.unwrap_or_default().seconds.0),
    }
}

fn wide_length(file: &ModeFile) -> Decimal {
    let factor = file.power_ups.wide.map_or(THOUSAND, |wide| wide.factor.0);
    Decimal(file.paddle.length.0 * factor / THOUSAND)
}

/// The cells at each wall that must stay clear, so that the largest ball fits between a paddle and a brick.
fn clearance(file: &ModeFile) -> u16 {
    ((file.paddle.depth.0 + 2 * file.balls.radius_cap.0) / file.arena.cell_size.0 + 1) as u16
}

/// The most cells that a map may have, each way.
pub(super) fn widest_map(file: &ModeFile) -> usize {
    file.arena.cells.saturating_sub(2 * clearance(file)).into()
}

pub(super) fn check(file: &ModeFile, report: &mut Diagnostics) {
    let ModeFile { arena, balls, board, .. } = file;
    let whole = |number: u8| Decimal::whole(number.into());
    let arrival_life =
        file.arrivals.as_ref().map_or((1, 1), |arrivals| (arrivals.life_min, arrivals.life_max));
    let ordered = [
        ("balls.serve_speed_min", balls.serve_speed_min, "balls.serve_speed_max", balls.serve_speed_max),
        ("balls.serve_speed_max", balls.serve_speed_max, "balls.speed_cap", balls.speed_cap),
        ("balls.return_speed_min", balls.return_speed_min, "balls.return_speed_max", balls.return_speed_max),
        ("balls.return_speed_max", balls.return_speed_max, "balls.speed_cap", balls.speed_cap),
        ("balls.radius", balls.radius, "balls.radius_cap", balls.radius_cap),
        ("board.life_min", whole(board.life_min), "board.life_max", whole(board.life_max)),
        ("arrivals.life_min", whole(arrival_life.0), "arrivals.life_max", whole(arrival_life.1)),
    ];
    for (low_key, low, high_key, high) in ordered.into_iter().filter(|(_, low, _, high)| low > high) {
        report.conflict(&[low_key, high_key], format!("`{low_key}` ({low}) is over `{high_key}` ({high})"));
    }

    let largest = Decimal(arena.cell_size.0 * 2 / 5);
    if balls.radius_cap > largest {
        let cause = format!(
            "a ball must pass through a gap of one cell: with cells of {}, `balls.radius_cap` is at most {largest}",
            arena.cell_size
        );
        report.conflict(&["balls.radius_cap", "arena.cell_size"], cause);
    }

    let longest = Decimal(arena.cell_size.0 * u32::from(arena.cells) / 2);
    if wide_length(file) > longest {
        let keys = ["paddle.length", "power_ups.wide.factor", "arena.cells", "arena.cell_size"];
        let cause =
            format!("a paddle can be {} long, and the most is half a wall: {longest}", wide_length(file));
        report.conflict(&keys, cause);
    }

    let widest = Decimal(longest.0 * 2 / 3);
    if arena.corner.is_some_and(|corner| corner > widest) {
        let cause = format!("a goal is at least a third of its wall: `arena.corner` is at most {widest}");
        report.conflict(&["arena.corner", "arena.cells", "arena.cell_size"], cause);
    }

    if file.arrivals.is_some() || file.levels.iter().any(|level| level.map.is_none()) {
        check_board(file, report);
    }
}

fn check_board(file: &ModeFile, report: &mut Diagnostics) {
    let (board, clearance) = (file.board, clearance(file));
    if board.margin < clearance {
        let keys = ["board.margin", "balls.radius_cap", "paddle.depth", "arena.cell_size"];
        let cause = format!(
            "a ball must fit between a paddle and the bricks: `board.margin` is at least {clearance}"
        );
        report.conflict(&keys, cause);
    }
    if 2 * board.margin + board.clear_middle + 2 > file.arena.cells {
        let cause = "`board.margin` and `board.clear_middle` leave no cells for bricks";
        report.conflict(&["board.margin", "board.clear_middle", "arena.cells"], cause);
    }
}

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
