//! A run's table, checked, and the levels, kinds and targets that it stands for.

use crate::mode::fault::Diagnostics;
use crate::mode::file::{EffectEntry, ModeFile, RunTable, UpgradeEntry};
use crate::mode::{Goal, Kind, Level, Mode, Run, Target};
use crate::{Effect, EffectKind, OPTIONS, Trigger, Upgrade};
use std::ops::RangeInclusive;

pub(super) fn resolve(file: &ModeFile, report: &mut Diagnostics) -> Option<Run> {
    let table = file.run.clone()?;
    if !file.team {
        report.fault("run", "a run is played together").suggest("put `team = true` at the top");
    }
    let rivals = [
        ("levels", file.levels.len() > 1 || file.levels.iter().any(|level| level.map.is_some())),
        ("legend", !file.legend.is_empty()),
        ("targets", !file.targets.is_empty()),
        ("campaign", file.campaign == Some(true)),
        ("journey", file.journey == Some(true)),
        ("arrivals", file.arrivals.is_some()),
        ("finale", file.finale.is_some()),
    ];
    for (key, _) in rivals.into_iter().filter(|(_, is_given)| *is_given) {
        report
            .conflict(&[key, "run"], format!("a run makes its own boards and targets, so it has no `{key}`"));
    }
    let room = file.arena.cells.saturating_sub(2 * file.board.margin);
    for (index, _) in table.bosses.iter().enumerate().filter(|(_, boss)| u16::from(boss.size) > room) {
        let cause = format!("a boss stays inside `board.margin`, where there are {room} cells across");
        report.conflict(&[&format!("run.bosses[{index}].size"), "board.margin", "arena.cells"], cause);
    }
    check_supply(&table, report);
    let upgrades = (0..table.upgrades.len()).map(|index| upgrade(&table.upgrades, index, report)).collect();
    Some(Run { table, upgrades })
}

/// The last offer must be full even for a player who has used up the upgrades that run out soonest.
fn check_supply(table: &RunTable, report: &mut Diagnostics) {
    let mut picks: Vec<u32> = table.upgrades.iter().map(|upgrade| upgrade.most.into()).collect();
    picks.sort_unstable();
    let full_offers: u32 = picks.iter().rev().skip(OPTIONS - 1).sum();
    let needed = u32::from(table.boards) - 1;
    if !picks.is_empty() && full_offers < needed && !report.has_fault_in("run") {
        let cause = format!("these may fill only {full_offers} offers of three, and a run has {needed}");
        report
            .fault("run.upgrades", cause)
            .suggest("add upgrades, raise their `most`, or lower `run.boards`");
    }
}

fn upgrade(entries: &[UpgradeEntry], index: usize, report: &mut Diagnostics) -> Upgrade {
    let (entry, key) = (&entries[index], format!("run.upgrades[{index}]"));
    let name = entry.name.clone().unwrap_or_default();
    let is_namesake = |other: &UpgradeEntry| {
        other.name.as_ref().is_some_and(|other| other.to_lowercase() == name.to_lowercase())
    };
    if (name.is_empty() || entry.effects.is_empty()) && !report.has_fault_in(&key) {
        report.fault(&key, "an upgrade needs a `name` and `effects`");
    } else if entries[..index].iter().any(is_namesake) {
        report.fault(&format!("{key}.name"), format!("another upgrade is called `{name}`"));
    }
    let effects = entry.effects.iter().enumerate();
    let effects = effects.filter_map(|(index, it)| effect(it, &format!("{key}.effects[{index}]"), report));
    let effects = effects.collect();
    Upgrade { name, text: entry.text.clone(), price: entry.price.clone(), most: entry.most, effects }
}

/// The range of an effect's `amount`, what it counts, and what may fire it. Nothing fires a lasting effect.
fn terms(kind: EffectKind) -> (RangeInclusive<i32>, &'static str, &'static [Trigger]) {
    use Trigger::{Board, Break, Catch, Miss, Pick, Save, Smash};
    const IN_PLAY: &[Trigger] = &[Board, Save, Smash, Break, Catch, Miss];
    match kind {
        EffectKind::Damage => (-9..=9, "more lives for each hit", &[]),
        EffectKind::Speed => (-50..=100, "percent", &[]),
        EffectKind::Length => (-60..=100, "percent", &[]),
        EffectKind::Twin => (10..=100, "percent of the paddle", &[]),
        EffectKind::Magnet => (10..=400, "units of reach", &[]),
        EffectKind::Burst => (1..=2, "cells each way", &[Break]),
        EffectKind::Beam | EffectKind::Spark => (1..=16, "bricks", IN_PLAY),
        EffectKind::Split => (1..=4, "balls", IN_PLAY),
        EffectKind::Phase => (1..=50, "tenths of a second", &[Save, Break]),
        EffectKind::Drop => (1..=1, "pickup", &[Break]),
        EffectKind::Shield | EffectKind::Unknown => (1..=1, "shield", IN_PLAY),
        EffectKind::Lives => (-9..=9, "lives", &[Pick, Board, Save, Smash, Break, Catch, Miss]),
        EffectKind::Time => (-60..=60, "seconds", IN_PLAY),
    }
}

fn effect(entry: &EffectEntry, key: &str, report: &mut Diagnostics) -> Option<Effect> {
    // A key that was refused has its default here, which would mislead.
    if report.has_fault_in(key) {
        return None;
    }
    let &EffectEntry { r#type: Some(kind), on, chance, amount } = entry else {
        report.fault(key, "an effect needs a `type`");
        return None;
    };
    let (range, unit, triggers) = terms(kind);
    let name = format!("{kind:?}").to_lowercase();
    if !range.contains(&amount) {
        let cause =
            format!("{amount} is out of range: `{name}` takes {} to {} {unit}", range.start(), range.end());
        report.fault(&format!("{key}.amount"), cause);
    }
    if triggers.is_empty() && (on.is_some() || chance != EffectEntry::default().chance) {
        report.fault(key, format!("`{name}` always holds, so it has no `on` or `chance`"));
    } else if !triggers.is_empty() && !on.is_some_and(|on| triggers.contains(&on)) {
        let listed: Vec<_> = triggers.iter().map(|trigger| format!("`{trigger:?}`").to_lowercase()).collect();
        report.fault(&format!("{key}.on"), format!("`{name}` must fire on one of: {}", listed.join(", ")));
    }
    Some(Effect { kind, on, chance: chance.0, amount })
}

/// Puts the run's own levels, kinds and targets in place of the usual ones.
pub(super) fn take_over(mode: &mut Mode) {
    let Some(run) = &mode.run else { return };
    let level = |board: u8| Level {
        name: run.boss(board).map_or_else(|| format!("Board {}", board + 1), |boss| boss.name.clone()),
        drawn: None,
        origin: (0, 0),
        next: None,
    };
    let target = |count, text| Target { goal: Goal::Run { count }, text, optional: false };
    let boards = run.table.boards;
    mode.levels = (0..boards).map(level).collect();
    mode.kinds = vec![Kind::default(), Kind { label: Some("boss".to_owned()), ..Kind::default() }];
    mode.targets = vec![
        target(boards.into(), format!("Clear {boards} boards")),
        target(1, "Clear this board".to_owned()),
    ];
}
