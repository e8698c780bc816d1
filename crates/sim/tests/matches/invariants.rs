//! No invariant breaks and every match ends, at any tick rate and whoever plays.

use super::*;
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
        let mut world = World::new(Setup::new(classic(), 60, seed, Tick(0)));
        for &seat in &Seat::ALL[..=seed as usize % 4] {
            world.apply(Command::Join { seat, bot: None }, &mut Vec::new());
        }
        assert_eq!(play_out(world, &format!("seed {seed}"), |_, _| {}).cause, EndCause::BoardCleared);
    }
}
