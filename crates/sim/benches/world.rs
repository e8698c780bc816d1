//! `cargo bench -p brickpong-sim`: ticks a second over whole bot matches, and the cost of a checkpoint.

use brickpong_sim::{Command, Mode, Seat, Setup, Strength, Tick, World};
use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use std::sync::Arc;

fn four_bots(mode: &Arc<Mode>) -> World {
    let mut world = World::new(Setup::new(mode.clone(), 120, 1, Tick(0)));
    for seat in Seat::ALL {
        world.apply(Command::Join { seat, bot: Some(Strength::Normal) }, &mut Vec::new());
    }
    world
}

/// Plays up to this many ticks, and says how many there were.
fn play(world: &mut World, most: u64) -> u64 {
    let (mut updates, mut ticks) = (Vec::new(), 0);
    while ticks < most && !world.is_over() {
        world.step(&mut updates);
        updates.clear();
        ticks += 1;
    }
    ticks
}

fn ticks(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ticks");
    for mode in Mode::built_in().into_iter().map(Arc::new) {
        group.throughput(Throughput::Elements(play(&mut four_bots(&mode), u64::MAX)));
        group.bench_function(mode.name(), |bencher| {
            bencher.iter_batched_ref(
                || four_bots(&mode),
                |world| play(world, u64::MAX),
                BatchSize::SmallInput,
            );
        });
    }
}

fn checkpoints(criterion: &mut Criterion) {
    let mode = Arc::new(Mode::built_in().swap_remove(0));
    let mut world = four_bots(&mode);
    play(&mut world, 2000);
    let bytes = world.save();
    criterion.bench_function("save", |bencher| bencher.iter(|| world.save()));
    criterion.bench_function("restore", |bencher| bencher.iter(|| World::restore(mode.clone(), &bytes)));
}

criterion_group!(benches, ticks, checkpoints);
criterion_main!(benches);
