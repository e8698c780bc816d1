//! What holds of every match, at any tick rate and whoever plays: no invariant breaks, it ends, no tick allocates, and
//! seats are equal.

use crate::*;
use brickpong_sim::EndCause;

#[test]
fn every_mode_at_every_tick_rate_with_joins_and_leaves() {
    for mode in Mode::built_in().into_iter().map(Arc::new) {
        for (physics_hz, matches) in [(30, 20), (77, 5), (120, 10), (480, 5)] {
            for seed in 0..matches {
                let label = format!("{} at {physics_hz} Hz, seed {seed}", mode.name());
                let world = with_bots(&mode, physics_hz, seed, [STRENGTHS[seed as usize % 3]; 4]);
                assert_ne!(play_out(world, &label, crowd(seed)).cause, EndCause::TimeLimit, "{label}");
            }
        }
    }
}

#[test]
fn measures_at_the_ends_of_their_ranges() {
    let fast = "speed_cap = 900\nserve_speed_max = 900\nreturn_speed_max = 900\ncount_cap = 32";
    let power_ups = "[power_ups]\nchance = 1\nfast = { factor = 2 }\nheavy = { radius = 20 }\nshield = {}";
    let extremes = [
        format!("[arena]\ncell_size = 30\n[paddle]\ndepth = 10\nspeed = 1500\n[balls]\nradius = 4\nradius_cap = 12\n{fast}"),
        format!("[arena]\ncell_size = 100\n[paddle]\nlength = 900\ndepth = 50\n[balls]\nradius_cap = 40\n{fast}"),
        "[paddle]\nlength = 40\n[balls]\nserve_speed_min = 100\nreturn_speed_min = 100\nreturn_speed_max = 100".to_owned(),
    ];
    for (index, text) in extremes.iter().enumerate() {
        let mode = Arc::new(Mode::parse(format!("{text}\n{power_ups}").as_bytes(), "extreme.toml").unwrap());
        for (physics_hz, matches) in [(30, 30), (480, 2)] {
            for seed in 0..matches {
                let label = format!("mode {index} at {physics_hz} Hz, seed {seed}");
                let world = with_bots(&mode, physics_hz, seed, [Strength::Normal; 4]);
                assert_eq!(play_out(world, &label, crowd(seed)).cause, EndCause::BoardCleared, "{label}");
            }
        }
    }
}

#[test]
fn a_full_board_that_begins_just_beyond_a_served_ball() {
    let text = "[board]\nmargin = 1\nfill = 1\n[balls]\nradius = 12\nradius_cap = 12";
    let mode = Arc::new(Mode::parse(text.as_bytes(), "tight-board.toml").unwrap());
    for (physics_hz, matches) in [(30, 20), (120, 5), (480, 1)] {
        for seed in 0..matches {
            let label = format!("{physics_hz} Hz, seed {seed}");
            let world = with_bots(&mode, physics_hz, seed, [Strength::Normal; 4]);
            assert_eq!(play_out(world, &label, |_, _| {}).cause, EndCause::BoardCleared, "{label}");
        }
    }
}

#[test]
fn a_board_is_cleared_even_if_nobody_moves() {
    for seed in 0..12 {
        let mut world = World::new(Setup::new(built_in("classic"), 60, seed, Tick(0)));
        for &seat in &Seat::ALL[..=seed as usize % 4] {
            world.apply(Command::Join { seat, bot: None }, &mut Vec::new());
        }
        assert_eq!(play_out(world, &format!("seed {seed}"), |_, _| {}).cause, EndCause::BoardCleared);
    }
}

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
    let mode = built_in(Mode::DEFAULT);
    let mut world = None;
    let held = allocation_counter::measure(|| {
        world = Some(Box::new(with_bots(&mode, 120, 1, [Strength::Normal; 4])))
    });
    println!("a match holds {} bytes and saves as {}", held.bytes_current, world.unwrap().save().len());
    assert!((1..3072).contains(&held.bytes_current));
}

/// Plays 300 matches, or as many as `MATCHES` says. The margin is 3 points at 2,000, and wider for fewer.
#[test]
fn four_equal_bots_each_win_a_quarter() {
    let matches: u32 = std::env::var("MATCHES").map_or(300, |count| count.parse().unwrap());
    let (mode, mut shares) = (built_in("classic"), [0.0; 4]);
    for seed in 0..matches {
        let world = with_bots(&mode, 120, seed.into(), [Strength::Normal; 4]);
        let outcome = play_out(world, &format!("seed {seed}"), |_, _| {});
        assert_eq!(outcome.cause, EndCause::BoardCleared);
        for winner in &outcome.winners {
            shares[winner.index()] += 100.0 / f64::from(matches) / outcome.winners.len() as f64;
        }
    }
    println!("wins by seat over {matches} matches, in percent: {shares:.1?}");
    let margin = 3.0 * (2000.0 / f64::from(matches)).sqrt();
    assert!(shares.iter().all(|share| (share - 25.0).abs() <= margin));
}

#[test]
fn a_stronger_bot_saves_more_and_wins_more() {
    let (mode, mut wins, mut saves, mut misses) = (built_in("classic"), [0; 3], [0; 3], [0; 3]);
    for seed in 0..200 {
        let levels = [0, 1, 2, 3].map(|seat| [0, 1, 2, 1][(seat + seed) % 4]);
        let world = with_bots(&mode, 120, seed as u64, levels.map(|level| STRENGTHS[level]));
        let outcome = play_out(world, &format!("seed {seed}"), |_, _| {});
        for (level, stats) in levels.into_iter().zip(outcome.stats.into_iter().flatten()) {
            wins[level] += u32::from(stats.rank == 1);
            saves[level] += stats.saves;
            misses[level] += stats.misses;
        }
    }
    let saved = [0, 1, 2].map(|level| 100 * saves[level] / (saves[level] + misses[level]));
    let won = [wins[0] / 2, wins[1] / 4, wins[2] / 2];
    println!("easy, normal and hard, in percent: saved {saved:?}, won {won:?}");
    assert!(saved.is_sorted_by(|weaker, stronger| weaker + 4 < *stronger));
    assert!(won.is_sorted_by(|weaker, stronger| weaker + 4 < *stronger));
}
