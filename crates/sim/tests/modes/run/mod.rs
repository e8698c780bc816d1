//! `[run]`: boards from a seed, offers between them, and what authors are told of their upgrades.

mod loadouts;
mod measured;

use crate::files::load;
use crate::invent;
use crate::maps::only_fault;
use crate::play_properties::play;
use brickpong_sim::{
    Command, Event, Grid, Mode, Offer, Preference, Seat, Setup, Strength, Tick, Update, World,
};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};
use std::sync::Arc;

const SEAT: Seat = Seat::BOTTOM;
const HZ: u16 = 30;

#[track_caller]
fn assert_keeps_invariants(mode: Mode, seed: u64) {
    let (mode, mut random) = (Arc::new(mode), Xoshiro256PlusPlus::seed_from_u64(seed));
    let physics_hz = *[30, 47, 120].choose(&mut random).unwrap();
    if let Err(failure) = play(&mode, physics_hz, &mut random) {
        panic!("seed {seed} at {physics_hz} Hz: {failure}\n{}", mode.contents());
    }
}

#[test]
fn every_upgrade_keeps_every_invariant_alone() {
    for (seed, (_, mode)) in (0..).zip(loadouts::each_alone()) {
        assert_keeps_invariants(mode, seed);
    }
}

#[test]
fn random_builds_keep_every_invariant() {
    let modes = [3, 6, 11].map(loadouts::combined);
    for seed in 0..invent::cases(30) {
        assert_keeps_invariants(modes[seed as usize % 3].clone(), seed.into());
    }
}

#[test]
fn upgrades_that_an_author_might_invent_keep_every_invariant() {
    let schema = Mode::json_schema();
    let keys =
        &schema["properties"]["run"]["properties"]["upgrades"]["items"]["properties"]["effects"]["items"];
    let choices = |key: &str| keys["properties"][key]["enum"].as_array().unwrap();
    let named = |effects: &Value| {
        (0..3).map(|name| json!({ "name": format!("U{name}"), "most": 9, "effects": effects })).collect()
    };
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for seed in 0..invent::cases(20) {
        let mut effects = Vec::new();
        while effects.len() < 4 {
            let amount = [-60, -9, 1, 1, 2, 4, 9, 16, 50, 100, 400][random.random_range(0..11)];
            let (kind, on) = (choices("type").choose(&mut random), choices("on").choose(&mut random));
            let effect = json!({ "type": kind, "on": on.filter(|_| random.random()), "amount": amount });
            let file = json!({ "team": true, "run": { "boards": 2, "upgrades": named(&json!([effect])) } });
            effects.extend(Mode::parse(file.to_string().as_bytes(), "m.json").is_ok().then_some(effect));
        }
        assert_keeps_invariants(loadouts::with_upgrades(&named(&effects.into()), 4).unwrap(), seed.into());
    }
}

/// A run that a person has joined, whose paddle a bot minds while a board is played.
struct Played {
    world: World,
    updates: Vec<Update>,
}

impl Played {
    fn new(mode: &Arc<Mode>, seed: u64) -> Played {
        let mut played =
            Played { world: World::new(Setup::new(mode.clone(), HZ, seed, Tick(0))), updates: Vec::new() };
        played.apply(Command::Join { seat: SEAT, bot: None });
        played
    }

    fn apply(&mut self, command: Command) {
        self.world.apply(command, &mut self.updates);
    }

    fn step(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.world.step(&mut self.updates));
    }

    fn until_offer(&mut self, strength: Strength) -> Offer {
        self.apply(Command::Mind { seat: SEAT, bot: Some(strength) });
        while self.world.offer(SEAT).is_none() {
            assert!(!self.world.is_over());
            self.step(1);
        }
        self.apply(Command::Mind { seat: SEAT, bot: None });
        self.world.offer(SEAT).unwrap()
    }

    fn build(&self, seat: Seat) -> Vec<u8> {
        self.world.extras().builds[seat.index()].upgrades.clone()
    }

    fn is_choosing(&self) -> bool {
        self.world.snapshot().meters.time_left.is_none()
    }

    fn lots(&self) -> usize {
        self.updates
            .iter()
            .filter(|update| matches!(update.event, Event::Chosen { by_lot: true, .. }))
            .count()
    }
}

#[test]
fn a_seed_gives_the_same_boards_and_offers_however_they_are_played() {
    let mode = Arc::new(loadouts::combined(5));
    let seen = |seed, strength| -> Vec<(Grid, [u8; 3])> {
        let mut played = Played::new(&mode, seed);
        let turn = |_| {
            let options = played.until_offer(strength).options;
            played.apply(Command::Choose { seat: SEAT, option: 1 });
            (played.world.grid().clone(), options)
        };
        (0..5).map(turn).collect()
    };
    assert_eq!(seen(9, Strength::Hard), seen(9, Strength::Easy));
    assert_eq!(seen(9, Strength::Hard), seen(9 + (5 << 32), Strength::Hard), "a link has only the low half");
    assert_ne!(seen(9, Strength::Hard), seen(10, Strength::Hard));
}

#[test]
fn play_waits_even_for_a_player_who_is_away_and_goes_on_as_soon_as_they_choose() {
    let mut played = Played::new(&Arc::new(loadouts::combined(3)), 1);
    let offer = played.until_offer(Strength::Hard);
    played.apply(Command::Choose { seat: SEAT, option: 3 });
    played.apply(Command::Mind { seat: SEAT, bot: Some(Strength::Hard) });
    played.step(10);
    assert!(played.is_choosing() && played.build(SEAT).is_empty());
    for option in [2, 0] {
        played.apply(Command::Choose { seat: SEAT, option });
    }
    played.step(1);
    assert_eq!((played.is_choosing(), played.build(SEAT), played.lots()), (false, vec![offer.options[2]], 0));
}

#[test]
fn whoever_does_not_answer_gets_one_by_lot_also_after_a_save() {
    let mode = Arc::new(loadouts::combined(3));
    let mut played = Played::new(&mode, 1);
    let offer = played.until_offer(Strength::Hard);
    played.step(u32::from(HZ) - 1);
    played.world = World::restore(mode, &played.world.save()).unwrap();
    assert_eq!(played.world.offer(SEAT), Some(offer));
    played.step(1);
    assert_eq!((played.world.tick(), played.is_choosing(), played.lots()), (offer.until, false, 1));
    assert!(offer.options.contains(&played.build(SEAT)[0]));
}

#[test]
fn a_latecomer_catches_up_by_lot_and_gains_nothing_by_coming_again() {
    let mut played = Played::new(&Arc::new(loadouts::combined(5)), 1);
    for _ in 0..2 {
        played.until_offer(Strength::Hard);
        played.apply(Command::Choose { seat: SEAT, option: 0 });
    }
    played.until_offer(Strength::Hard);
    let (seat, lives) = (Seat::TOP, played.world.snapshot().meters.lives);
    for command in
        [Command::Join { seat, bot: None }, Command::Leave { seat }, Command::Join { seat, bot: None }]
    {
        played.apply(command);
    }
    assert_eq!((played.build(seat).len(), played.world.snapshot().meters.lives), (2, lives));
    assert!(played.world.offer(seat).is_some());
}

#[test]
fn the_result_has_the_seed_the_depth_and_each_build() {
    let mode = Arc::new(loadouts::combined(3));
    let mut played = Played::new(&mode, 77);
    let offer = played.until_offer(Strength::Hard);
    let name = &mode.upgrades()[usize::from(offer.options[1])].name;
    let option = Preference::new(&mode, &[name.to_uppercase()]).unwrap().option(offer);
    played.apply(Command::Choose { seat: SEAT, option });
    played.apply(Command::Forfeit);
    let result = json!(played.world.outcome().unwrap().run);
    assert_eq!(result, json!({ "seed": 77, "depth": 1, "boards": 4, "builds": [[], [], [], [name]] }));
}

#[test]
fn the_built_in_run_has_a_boss_on_every_fourth_board_and_upgrades_with_prices() {
    let run = load(Mode::built_in_source("run").unwrap()).rules_sheet(120).run.unwrap();
    assert_eq!(run.bosses, [3, 7, 11]);
    assert!(run.upgrades.len() >= 16 && run.upgrades.iter().filter(|it| it.price.is_some()).count() >= 4);
}

#[test]
fn the_guides_example_loads() {
    let page = include_str!("../../../../../docs/upgrades.md");
    let example = page.split("```").nth(1).unwrap().strip_prefix("toml").unwrap();
    assert_eq!(load(example).upgrades().len(), 3);
}

#[test]
fn an_author_is_told_what_is_wrong_with_a_run() {
    let with_effect = |effect: &str| {
        let others = "{ name = 'B', effects = [{ type = 'damage' }] }, { name = 'C', effects = [{ type = 'damage' }] }";
        format!(
            "team = true\nrun = {{ boards = 2, upgrades = [{{ name = 'A', effects = [{{ {effect} }}] }}, {others}] }}"
        )
    };
    let effect = "run.upgrades[0].effects[0]";
    let sound = with_effect("type = 'damage'");
    for (text, key, words) in [
        ("[run]".to_owned(), "run".to_owned(), "team = true"),
        (
            "team = true\njourney = true\nlevels = [{}]\n[run]".to_owned(),
            "journey".to_owned(),
            "its own boards",
        ),
        ("team = true\n[run]\n[finale]".to_owned(), "finale".to_owned(), "its own boards"),
        (
            "team = true\nboard.margin = 7\nrun.bosses = [{ size = 5 }]".to_owned(),
            "run.bosses[0].size".to_owned(),
            "4 cells",
        ),
        (sound.replace("boards = 2", "boards = 3"), "run.upgrades".to_owned(), "only 1 offers"),
        (sound.replace("'C'", "'a'"), "run.upgrades[2].name".to_owned(), "another upgrade"),
        (sound.replace("name = 'A', ", ""), "run.upgrades[0]".to_owned(), "needs a `name`"),
        (with_effect("amount = 2"), effect.to_owned(), "needs a `type`"),
        (with_effect("type = 'bursts'"), format!("{effect}.type"), "did you mean `burst`"),
        (with_effect("type = 'burst', on = 'save'"), format!("{effect}.on"), "one of: `break`"),
        (with_effect("type = 'twin', amount = 50, on = 'save'"), effect.to_owned(), "always holds"),
        (with_effect("type = 'split', on = 'save', amount = 5"), format!("{effect}.amount"), "1 to 4 balls"),
    ] {
        let fault = only_fault(&text);
        assert!(fault.key == key && fault.message().contains(words), "{text}\n{fault:?}");
    }
}
