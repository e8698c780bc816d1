//! The same causes give the same match: twice over, across a save, and from one version to the next.

use super::*;
use brickpong_sim::SIM_VERSION;

/// The hash at the end. With `reload`, the match goes through its saved bytes that often, in ticks.
fn final_hash(mode: &Arc<Mode>, seed: u64, reload: Option<u32>) -> u64 {
    let (mut world, mut crowd) = (with_bots(mode, 120, seed, [Strength::Normal; 4]), crowd(5));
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
        let hash = final_hash(&mode, 1, None);
        assert_eq!(final_hash(&mode, 1, None), hash, "{}", mode.name());
        assert_eq!(final_hash(&mode, 1, Some(7)), hash, "{}", mode.name());
        assert_ne!(final_hash(&mode, 2, None), hash, "{}", mode.name());
    }
}

/// Replays are verified by the version that made them. If this fails, raise `SIM_VERSION` and pin both anew.
#[test]
fn behaviour_changes_only_with_the_version() {
    let mode = Mode::parse(b"[power_ups]\nwide = {}\nshield = {}", "pinned.toml").unwrap();
    assert_eq!((SIM_VERSION, final_hash(&Arc::new(mode), 1, None)), (1, 11_401_817_142_048_644_692));
}
