//! With `campaign = true`, clearing a level leads to the next.

use crate::files::load;
use crate::maps::{cells, only_fault};
use brickpong_sim::{Checker, Command, EndCause, Event, Setup, Strength, Tick, World};
use std::sync::Arc;

const TWO_LEVELS: &str = include_str!("files/two-levels.toml");

/// The levels that play entered after the first, and how it ended. The match is saved and restored as it goes.
fn play(text: &str) -> (Vec<u8>, EndCause) {
    let mode = Arc::new(load(text));
    let mut world = World::new(Setup::new(mode.clone(), 120, 1, Tick(0)));
    let (mut checker, mut updates, mut levels) = (Checker::new(&world), Vec::new(), Vec::new());
    for &seat in mode.seats() {
        world.apply(Command::Join { seat, bot: Some(Strength::Hard) }, &mut updates);
    }
    while !world.is_over() {
        world.step(&mut updates);
        checker.check(&world, &updates).unwrap();
        for update in updates.drain(..) {
            if let Event::Level { index } = update.event {
                levels.push(index);
                world = World::restore(mode.clone(), &world.save()).unwrap();
            }
        }
    }
    (levels, world.outcome().unwrap().cause)
}

#[test]
fn levels_without_exits_are_refused_with_the_key_that_links_them() {
    assert!(only_fault(TWO_LEVELS).message().contains("`campaign = true`"));
}

#[test]
fn drawn_and_generated_levels_are_played_in_order() {
    let text = format!("campaign = true\n{TWO_LEVELS}[[levels]]\n[[levels]]\nmap = '3'");
    assert_eq!(play(&text), (vec![1, 2, 3], EndCause::BoardCleared));
}

#[test]
fn an_exit_back_to_a_cleared_level_leads_on_again() {
    let text = "campaign = true\n[[levels]]\nname = 'a'\nmap = '1'\n\
                [[levels]]\nmap = '<.9.<'\nlegend.'<'.exit = 'a'";
    let (levels, cause) = play(text);
    assert!(levels.len() > 2 && levels.iter().step_by(2).all(|&level| level == 1), "{levels:?}");
    assert_eq!(cause, EndCause::BoardCleared);
}

#[test]
fn a_level_that_cannot_be_cleared_is_the_one_at_fault() {
    let with_second =
        |map| format!("campaign = true\nlevels = [{{ map = '1' }}, {{ map = {map} }}, {{}}, {{}}]");
    let sealed = only_fault(&with_second("['1#.', '#2#', '.#.']"));
    assert_eq!((&*sealed.key, cells(&sealed)), ("levels[1].map", vec![(1, 2, 2)]));
    assert!(only_fault(&with_second("'#'")).cause.ends_with("it has no bricks"));
}

#[test]
fn the_rules_sheet_gives_each_targets_level_and_calls_no_key_a_bonus() {
    let text = "campaign = true
        targets = [
          { type = 'clear_all', text = 'All' },
          { type = 'break', tag = 'key', level = 'two', optional = true, id = 'k', text = 'Key' },
          { type = 'score', points = 9, optional = true, text = 'Nine' },
        ]
        legend = { K.tag = 'key', G.gate = 'k' }
        levels = [{ name = 'one', map = '1' }, { name = 'two', map = 'K.G' }]";
    let sheet = load(text).rules_sheet(120);
    assert_eq!(sheet.targets, ["All", "Key", "Bonus: Nine"]);
    assert_eq!(sheet.target_levels, [None, Some(1), None]);
    assert_eq!(load("").rules_sheet(120).target_levels, []);
}
