//! Runs each step of the build, and puts the mode together.

use super::legend::Legends;
use super::names::Names;
use super::{map, measures, rules, sides, tactics, targets, winnable};
use crate::mode::fault::{Diagnostics, is_control};
use crate::mode::file::{LONGEST_NAME, MapText, ModeFile};
use crate::mode::read::one_line;
use crate::mode::{Level, Mode};

/// The mode may be played only if the report has no faults. Its routes are yet to be checked.
pub(in crate::mode) fn build(mut file: ModeFile, file_name: &str, report: &mut Diagnostics) -> Mode {
    let name = file.name.get_or_insert_with(|| name_from(file_name)).clone();
    if file.levels.is_empty() {
        file.levels.push(Default::default());
    }
    rules::fill_in(&mut file);
    measures::check(&file, report);
    let names = Names::new(&file, report);
    let mut legends = Legends::new(&file, &names, report);
    let (mut levels, mut maps) = (Vec::new(), Vec::new());
    for (index, (entry, name)) in file.levels.iter().zip(&names.levels).enumerate() {
        let drawing = entry.map.as_ref().map(|map| map::read(map, index, report));
        let laid_out = drawing.as_ref().and_then(|it| map::draw(&file, index, it, &mut legends, report));
        let (drawn, origin) = laid_out.unzip();
        levels.push(Level { name: name.clone(), drawn, origin: origin.unwrap_or_default(), next: None });
        maps.push(drawing.map(|drawing| MapText::Rows(drawing.into_rectangle())));
    }
    let kinds = legends.into_kinds(report);
    // Stored maps have no spaces, so they mean the same however spaces are read.
    file.levels.iter_mut().zip(maps).for_each(|(entry, map)| entry.map = map);
    let mut mode = Mode {
        name,
        shared_id: None,
        campaign: file.campaign == Some(true),
        description: file.description.clone(),
        team: file.team,
        sides: sides::resolve(&file, report),
        names_sides: file.sides.is_some(),
        sudden_death: file.sudden_death == Some(true),
        fills_with_bots: file.bots.fill,
        bot_strength: file.bots.strength,
        arena: measures::arena(&file),
        paddle: measures::paddle(&file),
        ball: measures::ball(&file),
        board: measures::board(&file),
        power_ups: measures::power_ups(&file),
        pickups: tactics::pickups(&file, report),
        serves: tactics::serves(&file),
        smash: tactics::smash(&file, report),
        targets: targets::resolve(&file, &names, report),
        timer: file.timer,
        lives: file.lives,
        scoring: file.scoring.clone(),
        finale: file.finale,
        arrivals: file.arrivals.clone(),
        game_clock: rules::game_clock(&file, report),
        levels,
        kinds,
        contents: file.into_contents(),
    };
    if mode.campaign {
        link_levels(&mut mode);
    }
    rules::check(&mode, report);
    winnable::check(&mode, report);
    mode
}

/// A level without bricks cannot be cleared, so only its exits lead on.
fn link_levels(mode: &mut Mode) {
    for next in 1..mode.levels.len() as u8 {
        let has_bricks = mode.bricks_at_start(next - 1).any(|(.., count)| count > 0);
        mode.levels[usize::from(next - 1)].next = has_bricks.then_some(next);
    }
}

/// The file's name without its folder and ending, made fit to be a mode's name.
fn name_from(file_name: &str) -> String {
    let base = file_name.rsplit(['/', '\\']).next().unwrap_or_default();
    let stem = base.rsplit_once('.').map_or(base, |(stem, _)| stem);
    let visible = stem.chars().filter(|&symbol| !is_control(symbol));
    let name = one_line(&visible.take(LONGEST_NAME).collect::<String>());
    if name.is_empty() { "mode".to_owned() } else { name }
}
