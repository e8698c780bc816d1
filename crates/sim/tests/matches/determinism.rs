//! The same causes give the same match: twice over, across a save, and from one version to the next.

use super::*;
use brickpong_sim::SIM_VERSIONS;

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
