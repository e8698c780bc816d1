//! What authors are told of files that are refused, and of modes that can be played but not as they meant.

use crate::files::{HEIST, load};
use brickpong_sim::{Mode, ModeReview, Playtest};
use std::sync::Arc;

fn faults(text: &str) -> Vec<String> {
    let faults = Mode::parse(text.as_bytes(), "m.toml").expect_err("the file should be refused");
    faults.to_string().lines().map(str::to_owned).collect()
}

#[track_caller]
fn assert_fault(text: &str, expected: &str) {
    assert_eq!(faults(text), [expected]);
}

#[test]
fn all_faults_are_told_at_once_in_order_of_line() {
    let text = HEIST
        .replace("seconds = 90", "secnds = 90")
        .replace("\"lose_life\"", "\"lose_lives\"")
        .replace("brick = 100", "brik = 100")
        .replace("..G$G..", "..G$G.")
        .replace("gate = \"keys\"", "gate = \"key\"");
    assert_eq!(
        faults(&text),
        [
            "m.toml:5: timer.secnds: unknown key; did you mean `seconds`?",
            "m.toml:7: timer.on_expire: `lose_lives` is not one of the choices; did you mean `lose_life`?",
            "m.toml:10: scoring.brik: unknown key: it is no built-in event, and no legend entry names it; \
             did you mean `brick`?",
            "m.toml:29: levels[0].map[1]: the map is ragged: row 2 is 6 wide, not 7; an empty cell is `.`",
            "m.toml:35: levels[0].legend.G.gate: no target has the id `key`; did you mean `keys`?",
        ]
    );
}

#[test]
fn a_value_of_the_wrong_type_or_range() {
    assert_fault(
        "[timer]\nseconds = 0",
        "m.toml:2: timer.seconds: 0 is out of range: it must be from 1 to 1800",
    );
    assert_fault("timer.seconds = 1.5", "m.toml:1: timer.seconds: must be a whole number, not 1.5");
    assert_fault("timer.seconds = [1, 2]", "m.toml:1: timer.seconds: has 2 items, and must have 4");
    assert_fault("team = 'yes'", "m.toml:1: team: must be true or false, not text");
    assert_fault("paddle.push = nan", "m.toml:1: paddle.push: NaN is out of range: it must be from 0 to 1");
    assert_fault(
        "board.fill = 55",
        "m.toml:1: board.fill: 55 is out of range: it must be from 0 to 1; for 55% write 0.55",
    );
    assert_fault(
        "[targets]\ntype = 'clear_all'",
        "m.toml:1: targets: must be a list, not a table; head each one with `[[targets]]`",
    );
    assert_fault(
        "game_clock.start = '25:00'",
        "m.toml:1: game_clock.start: `25:00` is not a time of day; write it like \"7:00\" or \"18:30\"",
    );
}

#[test]
fn a_key_in_the_wrong_table_is_shown_its_own() {
    assert_fault(
        "[timer]\nteam = true",
        "m.toml:2: timer.team: unknown key; `team` belongs at the top, before the first table",
    );
    assert_fault("on_expire = 'end'", "m.toml:1: on_expire: unknown key; `on_expire` belongs in `[timer]`");
}

#[test]
fn keys_that_contradict_each_other_are_told_at_the_one_that_is_written() {
    assert_fault(
        "\n[board]\nlife_min = 9",
        "m.toml:3: board.life_min: `board.life_min` (9) is over `board.life_max` (7)",
    );
    assert_fault(
        "\n[balls]\nradius_cap = 6",
        "m.toml:3: balls.radius_cap: `balls.radius` (8) is over `balls.radius_cap` (6)",
    );
    assert_fault(
        "[arrivals]\ncap = 20",
        "m.toml:2: arrivals.cap: the match would be lost at once: it starts with 76 bricks, and the cap is 20; \
         raise the cap, or lower `board.fill`",
    );
}

#[test]
fn a_later_format_is_refused_with_no_other_complaint() {
    assert_fault(
        "version = 2\nweather = 'rain'",
        "m.toml:1: version: 2 is out of range: it must be 1; this file needs a later brickpong",
    );
}

#[test]
fn json_faults_have_lines_too() {
    assert_eq!(
        faults("{\n \"team\": true,\n \"team\": false,\n \"levels\": [{\"map\": [\n\"11\",\n\"1x\"]}]\n}"),
        [
            "m.toml:3: team: is given twice",
            "m.toml:6: levels[0].map[1]: `x` in row 2, column 2 is not in the legend; \
             add `\"x\" = { life = 1 }` to `[levels.legend]`",
        ]
    );
    assert_fault(
        "{\n \"team\": true,\n}",
        "m.toml:3: not valid JSON: key must be a string; remove the comma after the last item",
    );
}

#[test]
fn text_that_cannot_be_parsed() {
    let told = faults("team = true\nname = “heist”");
    assert!(told[0].starts_with("m.toml:2: name: not valid TOML: "), "{told:?}");
    assert!(told[0].ends_with("use straight quotes (\") in place of curly ones"), "{told:?}");
    let latin1 = Mode::parse(b"team = true\nname = 'caf\xe9'", "m.toml").unwrap_err();
    assert_eq!(latin1.to_string(), "m.toml:2: this is not UTF-8 text; save the file as UTF-8");
    assert_fault(&"#".repeat(Mode::MOST_BYTES + 1), "m.toml:1: a mode file is at most 256 KiB");
    for deep in ["a = ".to_owned() + &"[".repeat(50_000), "{\"a\":".repeat(9000) + "1" + &"}".repeat(9000)] {
        assert_eq!(faults(&deep).len(), 1);
    }
}

#[test]
fn an_authors_text_cannot_drive_the_terminal() {
    assert_fault("name = \"a\\u001b[2J\"", "m.toml:1: name: must not hold control characters");
    assert!(faults("\"\\u001b[2J\\n\" = 1")[0].starts_with("m.toml:1: \\u{1b}[2J\\n: unknown key"));
}

#[test]
fn bad_maps() {
    assert_fault(
        &format!("[[levels]]\nmap = '{}'", "1".repeat(15)),
        "m.toml:2: levels[0].map: the map is 15 wide and 1 high, and at most 14 by 14 leaves room for the \
         paddles; make it smaller, or raise `arena.cells`",
    );
    assert_fault(
        "[[levels]]\nmap = '''\n111\n\n1\t1\n'''",
        "m.toml:5: levels[0].map[2]: row 2 has a tab in it, which has no one width; an empty cell is `.` or a space",
    );
    assert_fault(
        &HEIST.replace("..G$G..", "..g$G.."),
        "m.toml:29: levels[0].map[1]: `g` in row 2, column 3 is not in the legend; did you mean `G`?",
    );
}

#[test]
fn targets_that_can_never_be_met() {
    assert_fault(
        &HEIST.replace("count = 3", "count = 5"),
        "m.toml:18: targets[0].count: can never be met: it needs 5 bricks, and there are only 4",
    );
    assert_fault(
        &HEIST.replace("tag = \"gold\"\n", "tag = \"gld\"\n"),
        "m.toml:23: targets[1].tag: can never be met: no brick in a map has the tag `gld`; did you mean `gold`?",
    );
    assert_fault(
        "timer.seconds = 60\n[[targets]]\ntype = 'survive'\nseconds = 61",
        "m.toml:4: targets[0].seconds: can never be met: the timer ends the match after 60 seconds",
    );
    assert_fault(
        "team = true\nlevels = [{ map = '123' }]\n[[targets]]\ntype = 'score'\npoints = 7",
        "m.toml:3: targets[0]: \"Score 7 points\" can never be met: at most 6 points can be scored",
    );
    assert_fault(
        "\nboard.fill = 0",
        "m.toml:2: board.fill: the target is to clear the board, and it has no bricks; \
         add bricks, or set another target",
    );
    assert_fault("[[targets]]\ntype = 'reach'", "m.toml:1: targets[0]: a `reach` target needs `level`");
}

#[test]
fn a_key_behind_its_own_gate() {
    let text = "[[targets]]\nid = 'k'\ntype = 'break'\ntag = 'key'\n\
                [[levels]]\nmap = ['.G.', 'GKG', '.G.']\nlegend = { K.tag = 'key', G.gate = 'k' }";
    assert_fault(
        text,
        "m.toml:1: targets[0]: \"Break every key brick\" can never be met: a ball can reach only 0 of the 1 \
         bricks that it needs; no ball can reach row 2, column 2; look for walls around them, and for a key behind its own gate",
    );
    load(&text.replace("GKG", "GK9"));
}

#[test]
fn a_level_that_no_exit_reaches() {
    assert_fault(
        "targets = [{ type = 'reach', level = 'b' }]\n[[levels]]\nmap = '1'\n[[levels]]\nname = 'b'",
        "m.toml:4: levels[1]: no exit reaches the level `b`; \
         draw a symbol with `{ exit = \"b\" }` in another level, or put `campaign = true` at the top, \
         so that clearing a level leads to the next",
    );
}

#[test]
fn a_fork_with_no_way_back() {
    let fork = |left_room: &str| {
        format!(
            "targets = [{{ type = 'reach', level = 'l' }}, {{ type = 'reach', level = 'r' }}]\n\
             legend = {{ L.exit = 'l', R.exit = 'r', B.exit = 'a' }}\n\
             levels = [{{ name = 'a', map = 'L.R' }}, {{ name = 'l', map = '{left_room}' }}, {{ name = 'r' }}]"
        )
    };
    assert_fault(
        &fork("1"),
        "m.toml:1: targets: each target can be met, but no one route meets them all; add an exit that leads back",
    );
    load(&fork("B"));
}

#[test]
fn a_target_that_is_met_from_the_start() {
    assert_fault(
        "levels = [{ name = 'hall' }]\ntargets = [{ type = 'reach', level = 'hall' }]",
        "m.toml:2: targets[0]: is met before play begins, which is on `hall`",
    );
}

#[test]
fn a_null_legend_entry_defines_no_symbol() {
    let told = faults(r#"{"legend": {"K": null}, "levels": [{"map": "1K"}]}"#);
    assert!(told[0].contains("`K` in row 1, column 2 is not in the legend"), "{told:?}");
}

#[test]
fn sides_corners_and_traps_that_make_no_sense() {
    assert_fault("sides = [[3], [1, 3]]", "m.toml:1: sides: seat 3 is named more than once");
    assert_fault("sides = [[4]]", "m.toml:1: sides[0][0]: 4 is out of range: it must be from 0 to 3");
    assert_fault("sides = [[3], []]", "m.toml:1: sides[1]: has 0 items, and must have from 1 to 4");
    assert_fault("sides = [3]", "m.toml:1: sides[0]: must be a list, not a number");
    assert_fault("team = true\nsides = [[3], [1]]", "m.toml:2: sides: a team is one side, and `sides` has 2");
    assert_fault(
        "team = true\nsudden_death = true",
        "m.toml:2: sudden_death: a team has one score, so it cannot be level with a rival",
    );
    assert_fault(
        "arena.corner = 301",
        "m.toml:1: arena.corner: a goal is at least a third of its wall: `arena.corner` is at most 300",
    );
    assert_fault(
        "power_ups.narrow = {}",
        "m.toml:1: power_ups.narrow: comes only as a pickup, which can be dodged; add `[pickups]`",
    );
}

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
