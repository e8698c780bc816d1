//! A tick never allocates.

use super::*;

#[test]
fn whole_matches_of_every_mode_allocate_nothing() {
    for mode in Mode::built_in().into_iter().map(Arc::new) {
        for seed in 0..5 {
            let mut world = with_bots(&mode, 120, seed, [Strength::Normal; 4]);
            let (mut crowd, mut updates) = (crowd(seed), Vec::with_capacity(1000));
            let allocations = allocation_counter::measure(|| {
                while !world.is_over() {
                    crowd(&mut world, &mut updates);
                    world.step(&mut updates);
                    updates.clear();
                }
            });
            assert_eq!(allocations.count_total, 0, "{}, seed {seed}", mode.name());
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
