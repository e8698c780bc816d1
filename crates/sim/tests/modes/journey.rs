//! With `journey = true`, each level is a match of its own, with stars.

use crate::files::load;
use brickpong_sim::{Ability, Checker, Command, MapCell, Mode, Outcome, PersonModel, Setup, Tick, World};
use std::sync::Arc;

const TRIP: &str = r#"team = true
journey = true
timer = { seconds = 90, shield_seconds = 5 }
scoring.jewel = 7
legend = { K.tag = "key", G.gate = "keys", J.event = "jewel" }
targets = [{ type = "break", tag = "key", id = "keys", level = "Gate", optional = true, text = "Turn the key" }]

[[levels]]
name = "Wait"
description = "Two seconds."
stars = [{ seconds = 1 }, { misses = 0 }]
rules.timer.seconds = 2
rules.targets = [{ type = "survive", seconds = 2 }]
map = "1"

[[levels]]
name = "Gate"
stars = [{ target = "keys" }, { points = 99999 }]
rules.balls.count = 4
rules.timer.seconds = 900
legend.">".exit = "Cellar"
rules.targets = [{ type = "break", level = "Cellar" }]
map = "K.G.>>>"

[[levels]]
name = "Cellar"
same_board = true
map = "JJJ"
"#;

fn play(board: &Arc<Mode>, ability: Ability, seed: u64, checks: bool) -> Outcome {
    let (mut world, mut updates) = (World::new(Setup::new(board.clone(), 120, seed, Tick(0))), Vec::new());
    let mut checker = checks.then(|| Checker::new(&world));
    let seat = board.seats()[0];
    let mut person = PersonModel::new(seat, ability, seed);
    world.apply(Command::Join { seat, bot: None }, &mut updates);
    while !world.is_over() {
        person.play(&mut world, &mut updates);
        world.step(&mut updates);
        checker.iter_mut().for_each(|checker| checker.check(&world, &updates).unwrap());
        updates.clear();
    }
    world.outcome().unwrap()
}

fn stars(board: &Arc<Mode>, ability: Ability, seed: u64) -> Vec<bool> {
    play(board, ability, seed, false).journey.unwrap().stars
}

fn campaign() -> Mode {
    load(Mode::built_in_source("campaign").unwrap())
}

#[test]
fn each_board_has_its_own_levels_targets_rules_and_feats() {
    let trip = load(TRIP);
    let [wait, gate] = [0, 1].map(|index| trip.boards()[index].rules_sheet(120));
    assert_eq!((&*wait.description, &*wait.name), ("Two seconds.", "test"));
    assert_eq!(wait.journey.unwrap().stars, ["Survive for 0:02", "Win within 0:01", "Miss no ball"]);
    assert_eq!(
        (gate.levels, gate.events),
        (vec!["Gate".to_owned(), "Cellar".to_owned()], vec!["jewel".to_owned()])
    );
    let sheet = gate.journey.unwrap();
    assert_eq!((sheet.number, sheet.boards), (2, 2));
    assert_eq!(sheet.stars, ["Clear Cellar", "Turn the key", "Score 99999 points"]);
    assert!(
        trip.boards()[0].contents().contains(r#""seconds":2,"shield_seconds":5"#),
        "tables are merged by key"
    );
    assert_eq!(trip.board_sheet(), trip.boards()[0].board_sheet());
    assert!(trip.numbered_board(0).is_err() && trip.numbered_board(3).is_err());
}

#[test]
fn a_feat_counts_only_if_it_is_done_in_a_win() {
    let trip = load(&TRIP.replace("misses = 0", "misses = 9"));
    assert_eq!(stars(&trip.boards()[0], Ability::GOOD, 1), [true, false, true]);
    let keyed: Vec<_> = (1..=12).map(|seed| stars(&trip.boards()[1], Ability::GOOD, seed)).collect();
    assert!(
        keyed.contains(&vec![true, true, false]) && keyed.contains(&vec![true, false, false]),
        "{keyed:?}"
    );
    let lost =
        load("team = true\njourney = true\ntimer.seconds = 1\nlevels = [{ stars = [{ seconds = 9 }] }]");
    assert_eq!(stars(&lost.boards()[0], Ability::GOOD, 1), [false, false]);
}

#[test]
fn a_boards_contents_give_it_back_without_the_others() {
    for journey in [load(TRIP), load(TRIP).shared_as("0123456789abcdef0123"), campaign()] {
        assert_eq!(Mode::from_contents(journey.contents()).as_ref(), Ok(&journey));
        for board in journey.boards() {
            assert_eq!(Mode::from_contents(board.contents()).as_ref(), Ok(&**board));
            assert!(board.name() == journey.name() && board.contents().len() < 4000);
        }
    }
}

/// Checkpoints and replays hold text like this. The file is never regenerated: every release must read it.
#[test]
fn a_stored_board_keeps_its_meaning() {
    let stored = Mode::from_contents(include_str!("files/board.v1.json").trim_end()).unwrap();
    assert_eq!(stored, *load(TRIP).boards()[1]);
}

#[test]
fn a_fault_is_named_once_at_its_own_line() {
    for (old, new, line, key, cause) in [
        ("team = true", "", 2, "journey", "add `team = true`"),
        ("journey = true", "journey = true\nballs.radius = 30", 3, "balls.radius", "is over"),
        ("balls.count = 4", "balls.speed_cap = 450", 19, "levels[1].rules.balls.speed_cap", "is over"),
        ("balls.count", "balls.cuont", 19, "levels[1].rules.balls.cuont", "did you mean `count`?"),
        ("timer.seconds = 2", "timer.seconds = 1", 13, "levels[0].rules.targets[0].seconds", "never be met"),
        ("{ seconds = 1 }", "{ seconds = 1, points = 1 }", 11, "levels[0].stars[0]", "one of"),
        ("target = \"keys\"", "target = \"key\"", 18, "levels[1].stars[0].target", "did you mean `keys`?"),
        ("\"Wait\"", "\"Cellar\"", 26, "levels[2].name", "already used"),
        ("same_board = true", "same_board = true\nstars = []", 28, "levels[2].stars", "first level"),
        ("\"Wait\"", "\"Wait\"\nsame_board = true", 10, "levels[0].same_board", "no board comes before"),
        (".exit = \"Cellar\"", ".exit = \"Wait\"", 21, "levels[1].legend.>.exit", "another board"),
        (
            "scoring.jewel = 7",
            "scoring = { jewel = 7, brik = 1 }",
            4,
            "scoring.brik",
            "did you mean `brick`?",
        ),
        ("JJJ", "J?J", 28, "levels[2].map[0]", "not in the legend"),
    ] {
        let faults = Mode::parse(TRIP.replacen(old, new, 1).as_bytes(), "m.toml").unwrap_err();
        let found: Vec<_> = faults.faults().iter().filter(|fault| fault.key == key).collect();
        assert!(
            found.len() == 1 && found[0].line == line && found[0].message().contains(cause),
            "{new}: {faults}"
        );
        if new == "J?J" {
            assert_eq!(found[0].cells, [MapCell { level: 2, row: 1, column: 2 }]);
        }
    }
    let faults = Mode::parse(b"[[levels]]\nstars = []", "m.toml").unwrap_err();
    assert!(faults.to_string().starts_with("m.toml:2: levels[0].stars: is only for a board of a journey"));
}

#[test]
fn only_a_journey_has_more_than_sixteen_levels() {
    let levels = "[[levels]]\n".repeat(40);
    assert_eq!(load(&format!("team = true\njourney = true\n{levels}")).boards().len(), 40);
    let one_board = levels.replace('\n', "\nsame_board = true\n");
    for text in [levels, format!("team = true\njourney = true\n[[levels]]\n{}", &one_board[..29 * 16])] {
        let faults = Mode::parse(format!("campaign = true\n{text}").as_bytes(), "m.toml").unwrap_err();
        assert!(faults.to_string().contains("16"), "{faults}");
    }
}

#[test]
fn each_of_the_campaigns_boards_has_three_stars_and_keeps_the_invariants() {
    let campaign = campaign();
    assert_eq!(campaign.boards().len(), 24);
    for board in campaign.boards() {
        let outcome = play(board, Ability::GOOD, 1, true);
        assert!(outcome.journey.unwrap().stars.len() == 3 && outcome.scores[3] >= 0);
    }
}

/// Alone, on seeds that the boards were not tuned on. With `--nocapture` these print what they measured.
mod measured {
    use super::*;

    fn percent(number: u8, ability: Ability, holds: fn(&[bool]) -> bool) -> f64 {
        let board = campaign().numbered_board(number).unwrap().clone();
        let count = (10_001..=11_000).filter(|&seed| holds(&stars(&board, ability, seed))).count();
        let percent = count as f64 / 10.0;
        println!("board {number}, {ability:?}: {percent:.1}%");
        percent
    }

    #[test]
    fn a_novice_wins_each_of_the_first_four_boards() {
        for number in 1..=4 {
            assert!(percent(number, Ability::NOVICE, |stars| stars[0]) >= 80.0, "board {number}");
        }
    }

    #[test]
    fn a_good_player_seldom_takes_three_stars_on_the_last_board() {
        assert!((2.0..=30.0).contains(&percent(24, Ability::GOOD, |stars| stars == [true; 3])));
    }

    #[test]
    fn every_star_can_be_earned() {
        for board in campaign().boards() {
            for star in 0..3 {
                let is_earned = (1..=100).any(|seed| stars(board, Ability::GOOD, seed)[star]);
                assert!(is_earned, "star {star} of {:?}", board.board_sheet());
            }
        }
    }
}
