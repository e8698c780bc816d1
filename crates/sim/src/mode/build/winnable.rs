//! Refuses a mode that cannot be won.

use super::routes;
use super::routes::Findings;
use crate::mode::fault::{Diagnostics, MapCell};
use crate::mode::file::Count;
use crate::mode::{BrickFilter, Goal, Mode, OnExpire, Reward};
use crate::{CellRole, PickupKind, PowerUp, SEATS};

/// Whether a faulty value was left out of the boards or targets, so that routes through them would mislead.
fn has_structural_fault(report: &Diagnostics) -> bool {
    ["levels", "legend", "targets", "board", "arena", "arrivals"].iter().any(|key| report.has_fault_in(key))
}

/// Refuses a target that needs more than the mode has.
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
            Goal::Visit { .. } | Goal::Score { .. } | Goal::Run { .. } => {}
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

/// In a message. The fault's `cells` has them all.
const MOST_NAMED: usize = 8;

/// Refuses a mode whose levels, or the bricks that it needs, no route reaches.
pub(in crate::mode) fn check_routes(mode: &Mode, report: &mut Diagnostics) {
    // A target that is never met keeps its gates shut, and all beyond them would be blamed too.
    if has_structural_fault(report) || mode.run.is_some() {
        return;
    }
    let Some(findings) = routes::explore(mode) else { return };
    check_levels(mode, &findings, report);
    check_targets(mode, &findings, report);
    if !findings.winnable && !has_structural_fault(report) {
        let fault = report.fault("targets", "each target can be met, but no one route meets them all");
        fault.suggest("add an exit that leads back");
    }
}

fn check_levels(mode: &Mode, findings: &Findings, report: &mut Diagnostics) {
    for (index, level) in (0..).zip(&mode.levels).filter(|(index, _)| !findings.levels.contains(*index)) {
        let (name, key, before) = (&level.name, format!("levels[{index}]"), index - 1);
        if !mode.campaign {
            let has_exit = mode.kinds.iter().any(|kind| kind.leads_to == Some(index));
            report.fault(&key, format!("no exit reaches the level `{name}`")).suggest(match has_exit {
                true => "its exit is in no map, is walled in, or lies beyond a gate that never opens".to_owned(),
                false => format!(
                    "draw a symbol with `{{ exit = \"{name}\" }}` in another level, or put `campaign = true` at \
                     the top, so that clearing a level leads to the next"
                ),
            });
        } else if findings.levels.contains(before) {
            let sealed = sealed_bricks(mode, findings, &BrickFilter { tag: None, level: Some(before) });
            let obstacle = match sealed.is_empty() {
                true => "it has no bricks".to_owned(),
                false => in_words(mode, &sealed),
            };
            let stuck = &mode.levels[usize::from(before)].name;
            let cause = format!("`{stuck}` can never be cleared, so play never reaches `{name}`: {obstacle}");
            report.fault(&format!("levels[{before}].map"), cause).at(sealed);
        }
    }
}

fn check_targets(mode: &Mode, findings: &Findings, report: &mut Diagnostics) {
    let all_reached = !report.has_fault_in("levels");
    for (index, (target, &(best, needed))) in mode.targets.iter().zip(&findings.counts).enumerate() {
        let key = format!("targets[{index}]");
        let is_written = report.is_written(&key);
        if best >= needed || !(all_reached || is_written && !mode.campaign) {
            continue;
        }
        let never = |cause| format!("\"{}\" can never be met: {cause}", target.text);
        match &target.goal {
            Goal::Break { bricks, .. } => {
                let sealed = sealed_bricks(mode, findings, bricks);
                let mut cause = format!("a ball can reach only {best} of the {needed} bricks that it needs");
                let mut place = "levels".to_owned();
                if let Some(first) = sealed.first() {
                    cause += &format!("; {}", in_words(mode, &sealed));
                    place = format!("levels[{}].map", first.level);
                }
                let fault = report.fault(if is_written { &key } else { &place }, never(cause)).at(sealed);
                fault.suggest("look for walls around them, and for a key behind its own gate");
            }
            Goal::Score { .. } => {
                _ = report.fault(&key, never(format!("at most {best} points can be scored")))
            }
            _ if all_reached => {
                let cause = format!("one route takes in only {best} of the {needed} levels that it needs");
                report.fault(&key, never(cause));
            }
            Goal::Visit { .. } | Goal::Survive { .. } | Goal::Run { .. } => {}
        }
    }
}

/// Those of these bricks that no ball gets to, in the levels that play does get to.
fn sealed_bricks(mode: &Mode, findings: &Findings, bricks: &BrickFilter) -> Vec<MapCell> {
    let (side, mut sealed) = (usize::from(mode.arena.cells), Vec::new());
    for index in findings.levels.iter() {
        let level = &mode.levels[usize::from(index)];
        let (Some(grid), (left, top)) = (&level.drawn, level.origin) else { continue };
        let mut life = grid.life.clone();
        for (cell, _) in mode.within_reach(grid, findings.done_in[usize::from(index)]) {
            life[usize::from(cell)] = 0;
        }
        let cells = (0..life.len())
            .filter(|&cell| life[cell] > 0 && bricks.admits(mode.kind(grid.kind[cell]), index));
        sealed.extend(cells.map(|cell| MapCell {
            level: index.into(),
            row: cell / side - top + 1,
            column: cell % side - left + 1,
        }));
    }
    sealed
}

fn in_words(mode: &Mode, sealed: &[MapCell]) -> String {
    let place = |&MapCell { level, row, column }: &MapCell| match mode.levels.len() {
        1 => format!("row {row}, column {column}"),
        _ => format!("row {row}, column {column} of `{}`", mode.levels[level].name),
    };
    let mut places: Vec<_> = sealed.iter().take(MOST_NAMED).map(place).collect();
    if sealed.len() > MOST_NAMED {
        places.push(format!("{} more", sealed.len() - MOST_NAMED));
    }
    format!("no ball can reach {}", places.join(", or "))
}
