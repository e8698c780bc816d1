//! A tick never allocates, but for a change of level, which keeps a copy of the board that it leaves.

use super::*;
use brickpong_sim::Event;

#[test]
fn no_tick_within_a_level_allocates() {
    for mode in Mode::built_in().into_iter().map(Arc::new) {
        for seed in 0..5 {
            let mut world = with_bots(&mode, 120, seed, [Strength::Normal; 4]);
            let (mut crowd, mut updates) = (crowd(seed), Vec::with_capacity(1000));
            while !world.is_over() {
                let allocations = allocation_counter::measure(|| {
                    crowd(&mut world, &mut updates);
                    world.step(&mut updates);
                });
                let new_level = updates.drain(..).any(|update| matches!(update.event, Event::Level { .. }));
                assert!(allocations.count_total == 0 || new_level, "{}, seed {seed}", mode.name());
            }
        }
    }
}

#[test]
fn a_match_of_the_default_mode_holds_under_3_kib() {
    let mode = Arc::new(Mode::built_in().into_iter().find(|mode| mode.name() == Mode::DEFAULT).unwrap());
    let mut world = None;
    let held = allocation_counter::measure(|| {
        world = Some(Box::new(with_bots(&mode, 120, 1, [Strength::Normal; 4])))
    });
    println!("a match holds {} bytes and saves as {}", held.bytes_current, world.unwrap().save().len());
    assert!((1..3072).contains(&held.bytes_current));
}
