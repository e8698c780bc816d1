//! The same causes give the same match: twice over, across a save, and from one version to the next. The files in
//! `saved/` are matches that earlier versions saved, and are never rewritten.

use crate::*;
use brickpong_sim::{BotLevel, SIM_VERSIONS};
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::PathBuf;

/// The hash at the end. With `reload`, the match goes through its saved bytes that often, in ticks.
fn final_hash(version: u32, mode: &Arc<Mode>, seed: u64, reload: Option<u32>) -> u64 {
    let (mut world, mut crowd) = (in_version(version, mode, 120, seed, [Strength::Normal; 4]), crowd(5));
    let mut updates = Vec::new();
    while !world.is_over() {
        crowd(&mut world, &mut updates);
        if reload.is_some_and(|every| world.tick().0 % every == 0) {
            let restored = World::restore(mode.clone(), &world.save()).unwrap();
            assert_eq!((restored.hash(), restored.snapshot()), (world.hash(), world.snapshot()));
            world = restored;
        }
        world.step(&mut updates);
        updates.clear();
    }
    assert_eq!(World::restore(mode.clone(), &world.save()).unwrap().outcome(), world.outcome());
    world.hash()
}

#[test]
fn the_same_seed_and_commands_give_the_same_hash_also_across_saves() {
    for mode in Mode::built_in().into_iter().map(Arc::new) {
        let hash = final_hash(SIM_VERSION, &mode, 1, None);
        assert_eq!(final_hash(SIM_VERSION, &mode, 1, None), hash, "{}", mode.name());
        assert_eq!(final_hash(SIM_VERSION, &mode, 1, Some(7)), hash, "{}", mode.name());
        assert_ne!(final_hash(SIM_VERSION, &mode, 2, None), hash, "{}", mode.name());
    }
}

/// A replay is verified by the version that made it, so a pinned hash never changes. If this fails, put the
/// change behind a new version and pin that too.
#[test]
fn each_version_plays_as_it_always_did() {
    let mode = Arc::new(Mode::parse(b"[power_ups]\nwide = {}\nshield = {}", "pinned.toml").unwrap());
    for reload in [None, Some(7)] {
        let hashes: Vec<_> = SIM_VERSIONS.map(|version| final_hash(version, &mode, 1, reload)).collect();
        assert_eq!(hashes, [11_401_817_142_048_644_692, 9_227_645_380_756_905_481]);
    }
}

fn at_levels(mode: &Arc<Mode>, levels: [i32; 4]) -> World {
    with_bots(mode, 120, 1, levels.map(|level| Strength::Level(BotLevel::clamped(level))))
}

fn pinned_for_levels() -> Arc<Mode> {
    Arc::new(
        Mode::parse(b"score_floor = 0\n[smash]\n[pickups]\n[power_ups]\nwide = {}", "levels.toml").unwrap(),
    )
}

/// Replays hold bots' levels, so how each plays is pinned too.
#[test]
fn each_level_plays_as_it_always_did_and_a_name_as_its_level() {
    let mode = pinned_for_levels();
    let ending = |world| play_out(world, "levels", |_, _| {});
    let named = with_bots(&mode, 120, 1, [Strength::Easy, Strength::Normal, Strength::Hard, Strength::Easy]);
    assert_eq!(ending(at_levels(&mode, [8, 13, 18, 8])), ending(named));
    let lengths =
        [1, 2, 3, 4, 5].map(|first| ending(at_levels(&mode, [0, 5, 10, 15].map(|more| first + more))).ticks);
    assert_eq!(lengths, [9843, 8266, 8182, 8971, 7519]);
}

/// Stands beside the saved bytes, in a `.json` file of the same name.
#[derive(Serialize, Deserialize)]
struct Description {
    mode: String,
    tick: Tick,
    snapshot: brickpong_sim::Snapshot,
}

/// Adds the current format's files, for each built-in mode that lacks them, and for bots of a level.
fn add_saves(folder: &std::path::Path) {
    let usual = Mode::built_in().into_iter().map(|mode| (Arc::new(mode), Strength::Normal));
    for (mode, strength) in usual.chain([(pinned_for_levels(), Strength::Level(BotLevel::clamped(5)))]) {
        let mut world = with_bots(&mode, 120, 1, [strength; 4]);
        (0..600).for_each(|_| world.step(&mut Vec::new()));
        let bytes = world.save();
        let path = folder.join(format!("{}-{}.bin", bytes[0], mode.name()));
        if !path.exists() {
            let described = Description {
                mode: mode.contents().to_owned(),
                tick: world.tick(),
                snapshot: world.snapshot(),
            };
            fs::write(path.with_extension("json"), serde_json::to_string(&described).unwrap() + "\n")
                .unwrap();
            fs::write(path, bytes).unwrap();
        }
    }
}

#[test]
fn every_saved_match_resumes_at_its_tick_and_plays_to_its_end() {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/matches/saved");
    if std::env::var_os("UPDATE_FIXTURES").is_some() {
        add_saves(&folder);
    }
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut formats = Vec::new();
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "bin")) {
        let label = path.display().to_string();
        let described: Description =
            serde_json::from_slice(&fs::read(path.with_extension("json")).unwrap()).unwrap();
        let (mode, bytes) = (Mode::from_contents(&described.mode).unwrap(), fs::read(&path).unwrap());
        let world = World::restore(Arc::new(mode), &bytes).expect(&label);
        let elapsed = described.snapshot.meters.elapsed;
        assert_eq!((world.tick(), world.snapshot()), (described.tick, described.snapshot), "{label}");
        assert_eq!(world.save(), bytes, "{label}");
        assert!(play_out(world, &label, |_, _| {}).ticks > elapsed, "{label}");
        formats.push(bytes[0]);
    }
    for mode in Mode::built_in().into_iter().map(Arc::new) {
        let current = with_bots(&mode, 120, 1, [Strength::Normal; 4]).save()[0];
        assert!(
            formats.contains(&current),
            "no match in format {current}: run this test with UPDATE_FIXTURES=1"
        );
    }
}
