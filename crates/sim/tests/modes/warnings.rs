//! Modes that can be played, but not as their authors meant.

use crate::files::load;
use brickpong_sim::{Mode, ModeReview, Playtest};
use std::sync::Arc;

const MAZE: &str = include_str!("files/maze.toml");

#[test]
fn a_maze_that_outlasts_the_limit_is_warned_of_unless_a_timer_ends_it() {
    let warning = |text: &str| Playtest::short(&Arc::new(load(text))).warning();
    assert!(warning(MAZE).unwrap().cause.contains("30 minutes"));
    assert!(
        warning(&format!("campaign = true\n{}", MAZE.repeat(16))).unwrap().cause.contains("had not ended")
    );
    assert_eq!(warning(&format!("timer = {{}}\n{MAZE}")), None);
    assert_eq!(warning("targets = [{ type = 'survive', seconds = 1800 }]"), None);
}

#[test]
fn keys_that_have_no_effect_are_warned_of() {
    let review = ModeReview::of(b"smash.speed = 800\npickups = {}\npower_ups.chance = 0", "m.toml");
    assert!(review.mode.is_ok());
    let warned: Vec<_> = review.warnings.iter().map(|warning| (warning.line, &*warning.key)).collect();
    assert_eq!(warned, [(1, "smash.speed"), (2, "pickups")]);
}

#[test]
fn no_built_in_mode_has_a_warning() {
    for mode in Mode::built_in().into_iter().map(Arc::new) {
        let source = Mode::built_in_source(mode.name()).unwrap();
        assert_eq!(ModeReview::of(source.as_bytes(), "m.toml").warnings, []);
        assert_eq!(Playtest::short(&mode).warning(), None, "{}", mode.name());
    }
}

#[test]
fn a_costly_mode_is_played_for_fewer_ticks() {
    let seconds = |keys: &str| {
        let mode = Arc::new(load(&format!("targets = [{{ type = 'survive', seconds = 1800 }}]\n{keys}")));
        (mode.cost(), Playtest::short(&mode).lengths().iter().sum::<f64>().round() as u32)
    };
    assert_eq!(seconds(""), (1, 64 * 60));
    let (cost, played) = seconds("balls = { count_cap = 32, speed_cap = 900 }\narena.cells = 32");
    assert!(cost > 4 && played.abs_diff(64 * 60 / cost) <= 1, "{cost}, {played}");
    let exits = "levels = [{ name = 'a', map = 'bbb', legend.b.exit = 'b' }, { name = 'b', map = 'aaa', legend.a.exit = 'a' }]";
    let (cost, played) = seconds(exits);
    assert!(cost > 1 && played < 64 * 60 / cost - 1, "{cost}, {played}");
}
