//! Refuses a target that needs more than the mode has.

use crate::mode::fault::Diagnostics;
use crate::mode::file::Count;
use crate::mode::{BrickFilter, Goal, Mode, OnExpire, Reward};
use crate::{CellRole, PickupKind, PowerUp, SEATS};

/// Whether a faulty value was left out of the boards or targets, so that routes through them would mislead.
pub(super) fn has_structural_fault(report: &Diagnostics) -> bool {
    ["levels", "legend", "targets", "board", "arena", "arrivals"].iter().any(|key| report.has_fault_in(key))
}

pub(super) fn check(mode: &Mode, report: &mut Diagnostics) {
    if has_structural_fault(report) {
        return;
    }
    for (index, target) in mode.targets.iter().enumerate() {
        let key = format!("targets[{index}]");
        match &target.goal {
            Goal::Break { bricks, count } => {
                check_supply(mode, bricks, count.map(Count::highest), &key, report)
            }
            Goal::Visit { levels, count } if *count > levels.len() => {
                let cause = format!("can never be met: it needs {count} levels, of {}", levels.len());
                report.fault(&format!("{key}.count"), cause);
            }
            Goal::Visit { levels, count: 1 } if levels.contains(0) => {
                let cause = format!("is met before play begins, which is on `{}`", mode.levels[0].name);
                report.fault(&key, cause);
            }
            Goal::Survive { seconds } => check_time(mode, *seconds, &key, report),
            Goal::Visit { .. } | Goal::Score { .. } => {}
        }
    }
    for (index, level) in (0..).zip(&mode.levels) {
        let kinds = level.drawn.iter().flat_map(|grid| &grid.kind).map(|&kind| mode.kind(kind));
        let mut exits = kinds.map(|kind| kind.becomes.map_or(kind, |exit| mode.kind(exit)));
        if exits.any(|exit| exit.leads_to == Some(index)) {
            report.fault(&format!("levels[{index}].map"), "an exit leads to the level that it is in");
        }
    }
}

fn check_supply(mode: &Mode, bricks: &BrickFilter, count: Option<u32>, key: &str, report: &mut Diagnostics) {
    let supply = mode.count_at_start(bricks);
    let endless = count.is_some() && bricks.tag.is_none() && mode.has_arrivals();
    if endless || supply >= count.unwrap_or(1) {
        return;
    }
    match (&bricks.tag, count) {
        (Some(tag), _) if supply == 0 => {
            let others = mode.kinds.iter().filter(|kind| kind.role == CellRole::Brick);
            let others = others.filter_map(|kind| kind.label.as_deref()).filter(|other| other != tag);
            let place = if bricks.level.is_some() { "in that level" } else { "in a map" };
            let cause = format!("can never be met: no brick {place} has the tag `{tag}`");
            report.fault(&format!("{key}.tag"), cause).suggest_among(tag, others);
        }
        (_, Some(count)) => {
            let cause = format!("can never be met: it needs {count} bricks, and there are only {supply}");
            report.fault(&format!("{key}.count"), cause);
        }
        (_, None) => {
            let written = [key, "levels[0].map", "board.fill"].into_iter().find(|key| report.is_written(key));
            let fault = report
                .fault(written.unwrap_or(key), "the target is to clear the board, and it has no bricks");
            fault.suggest("add bricks, or set another target");
        }
    }
}

fn check_time(mode: &Mode, seconds: u32, key: &str, report: &mut Diagnostics) {
    let Some(timer) = mode.timer.filter(|_| !report.has_fault_in("timer")) else { return };
    let power_ups = &mode.power_ups;
    let shields = [Reward::Instant(PowerUp::Shield), Reward::Dropped(PickupKind::Shield)];
    let has_shields =
        power_ups.chance > 0 && power_ups.weights.iter().any(|(kind, _)| shields.contains(kind));
    if has_shields && timer.shield_seconds != Some(0) {
        return;
    }
    let refills = if timer.per_level { mode.levels.len() as u32 - 1 } else { 0 };
    let longest = (1..=SEATS).map(|players| {
        let lives = mode.lives.filter(|_| timer.on_expire == OnExpire::LoseLife);
        timer.seconds.with(players) * (refills + lives.map_or(1, |lives| lives.count.with(players)))
    });
    if let Some(longest) = longest.min().filter(|&longest| longest < seconds) {
        let cause = format!("can never be met: the timer ends the match after {longest} seconds");
        report.fault(&format!("{key}.seconds"), cause);
    }
}
