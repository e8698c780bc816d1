//! Runs each step of the build, and puts the mode together.

use super::legend::Legends;
use super::names::Names;
use super::{map, measures, rules, sides, tactics, targets, winnable};
use crate::mode::fault::{Diagnostics, is_control};
use crate::mode::file::{LONGEST_NAME, ModeFile};
use crate::mode::read::one_line;
use crate::mode::{Level, Mode};

/// The mode may be played only if the report has no faults.
pub(in crate::mode) fn build(mut file: ModeFile, file_name: &str, report: &mut Diagnostics) -> Mode {
    let name = file.name.get_or_insert_with(|| name_from(file_name)).clone();
    if file.levels.is_empty() {
        file.levels.push(Default::default());
    }
    rules::fill_in(&mut file);
    measures::check(&file, report);
    let names = Names::new(&file, report);
    let mut legends = Legends::new(&file, &names, report);
    let level = |(index, name): (usize, &String)| Level {
        name: name.clone(),
        drawn: map::draw(&file, index, &mut legends, report),
    };
    let levels = names.levels.iter().enumerate().map(level).collect();
    let kinds = legends.into_kinds(report);
    let mode = Mode {
        name,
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
        smash: tactics::smash(&file),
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
    rules::check(&mode, report);
    winnable::check(&mode, report);
    mode
}

/// The file's name without its folder and ending, made fit to be a mode's name.
fn name_from(file_name: &str) -> String {
    let base = file_name.rsplit(['/', '\\']).next().unwrap_or_default();
    let stem = base.rsplit_once('.').map_or(base, |(stem, _)| stem);
    let visible = stem.chars().filter(|&symbol| !is_control(symbol));
    let name = one_line(&visible.take(LONGEST_NAME).collect::<String>());
    if name.is_empty() { "mode".to_owned() } else { name }
}
