//! `brickpong check` and `brickpong simulate`, as the author of a mode or of a program runs them.

use brickpong_protocol::{Event, Seat, ServerMessage, Tick, View};
use serde_json::{Value, json};
use std::path::Path;
use std::process::{Command, Output};

const QUICK: &str = "name = 'quick'\nteam = true\nscoring = { brick = 0, concede = 0, target_complete = 7 }\n\
                     targets = [{ type = 'survive', seconds = 2 }]";

struct Run {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

/// Runs a command line in a folder that holds `quick.toml`, `maze.toml` and `bad.toml`.
fn run(line: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("quick.toml"), QUICK).unwrap();
    std::fs::write(folder.path().join("bad.toml"), "teem = true\n[timer]\nseconds = -1\n").unwrap();
    std::fs::write(folder.path().join("maze.toml"), crate::shared_modes::MAZE).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_brickpong"));
    let output = command.args(line.split(' ')).current_dir(&folder).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

fn json_of(line: &str) -> Value {
    let run = run(line);
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    serde_json::from_str(&run.stdout).unwrap()
}

const BAD_FAULTS: &str = "bad.toml:1: teem: unknown key; did you mean `team`?\n\
                          bad.toml:3: timer.seconds: -1 is out of range: it must be from 1 to 1800\n";

#[test]
fn check_goes_through_every_file_and_fails_if_one_is_bad() {
    let good = run("check quick.toml");
    assert_eq!(
        (good.code, &*good.stdout, &*good.stderr),
        (Some(0), "quick.toml: `quick` is a valid mode\n", "")
    );
    let mixed = run("check bad.toml quick.toml");
    assert_eq!((mixed.code, mixed.stdout, &*mixed.stderr), (Some(1), good.stdout, BAD_FAULTS));
}

#[test]
fn check_warns_of_a_mode_whose_matches_do_not_end() {
    let run = run("check maze.toml");
    assert_eq!((run.code, &*run.stdout), (Some(0), "maze.toml: `maze` is a valid mode\n"));
    assert!(
        run.stderr.starts_with("maze.toml:1: warning: ") && run.stderr.contains("30 minutes"),
        "{}",
        run.stderr
    );
}

#[test]
fn check_names_what_it_cannot_read() {
    for path in ["missing.toml", "."] {
        let run = run(&format!("check {path}"));
        assert_eq!((run.code, run.stderr.lines().count()), (Some(1), 1));
        assert!(run.stderr.starts_with(&format!("error: cannot read {path}: ")), "{}", run.stderr);
    }
}

#[test]
fn check_prints_the_defaults_and_the_schema() {
    assert_eq!(json_of("check --print quick.toml")["arena"]["cells"], 18);
    assert_eq!(json_of("check --print duel")["name"], "duel");
    assert_eq!(json_of("check --schema")["title"], "brickpong mode");
}

#[test]
fn simulate_reports_each_match_of_a_file() {
    let output =
        json_of("simulate --mode quick.toml --matches 2 --seed 41 --players 2 --strength Hard --json");
    let last = &output["matches"][1];
    let told = ["seed", "seconds", "reason", "scores"].map(|key| &last[key]);
    assert_eq!(json!(told), json!([42, 2.0, "Every target has been met.", [7, 0, 7, 0]]));
    assert_eq!(last["hash"].as_str().unwrap().len(), 16);
    let summary = ["matches", "strength", "team_win_rate"].map(|key| &output["summary"][key]);
    assert_eq!(json!(summary), json!([2, "hard", 1.0]));
}

#[test]
fn simulate_gives_a_seed_the_same_match_in_any_run() {
    let three = json_of("simulate --mode arena --matches 3 --seed 5 --json");
    let one = json_of("simulate --mode ARENA --matches 1 --seed 7 --threads 1 --json");
    assert_eq!(three["matches"][2], one["matches"][0]);
    assert_ne!(three["matches"][1]["hash"], one["matches"][0]["hash"]);
    let rates =
        three["summary"]["seat_win_rates"].as_array().unwrap().iter().map(|rate| rate.as_f64().unwrap());
    assert!((rates.sum::<f64>() - 1.0).abs() < 1e-9);
}

#[test]
fn simulate_seats_whoever_is_named_and_follows_them_round_the_table() {
    let output = json_of(
        "simulate --mode doubles --matches 2 --seat 3=Good --seat 1=none --seat 2=easy --rotate --json",
    );
    let tables = [0, 1].map(|index| &output["matches"][index]["players"]);
    assert_eq!(json!(tables), json!([["easy", "good", "normal", null], ["normal", null, "easy", "good"]]));
    let seats = output["summary"]["seats"].as_array().unwrap();
    let told: Vec<_> = seats.iter().map(|seat| json!([seat["seat"], seat["who"]])).collect();
    assert_eq!(json!(told), json!([[0, "normal"], [2, "easy"], [3, "good"]]));
    let wins = [0, 1, 2].map(|index| seats[index]["wins"].as_f64().unwrap());
    assert_eq!((wins[0], wins[1] + wins[2]), (wins[2], 2.0));
}

#[test]
fn simulate_counts_named_seats_among_its_players() {
    for (flags, table) in [
        ("--mode arena --players 1 --seat 0=casual", json!(["casual", null, null, null])),
        ("--mode quick.toml --players 1 --seat 3=casual", json!([null, null, null, "casual"])),
        (
            "--mode quick.toml --players 2 --seat 3=casual --seat 0=none",
            json!([null, null, "normal", "casual"]),
        ),
    ] {
        assert_eq!(json_of(&format!("simulate --matches 1 --json {flags}"))["matches"][0]["players"], table);
    }
}

#[test]
fn simulate_names_walls_only_in_figures_that_are_of_walls() {
    let text = run("simulate --mode duel --matches 2 --seat 3=hard --seat 1=easy --rotate").stdout;
    let of_walls = Vec::from_iter(text.lines().filter(|line| line.contains("bottom")));
    assert!(of_walls.len() == 1 && of_walls[0].starts_with("wins       by wall"), "{text}");
}

#[test]
fn simulate_shows_a_summary_and_no_progress_bar_off_a_terminal() {
    let run = run("simulate --mode quick.toml --matches 3 --players 1");
    let expected = "quick: 3 matches, 1 normal bot, 120 Hz\n\n\
                    length     median 2 s, 80% from 2 to 2 s, all from 2 to 2 s\n\
                    score      median 7, 80% from 7 to 7, all from 7 to 7\n\
                    wins       team 100.0%\n\
                    endings    targets met 100.0%\n\n\
                    seat      wins    95% interval      ahead   misses  player\n\
                    0 right   100.0%  43.8% to 100.0%   -       0.0%    normal\n\n   \
                    2 to    3 s  ########################################  3\n";
    assert_eq!((run.code, &*run.stdout, &*run.stderr), (Some(0), expected, ""));
}

#[test]
fn simulate_refuses_bad_input_and_prints_nothing_else() {
    let refusals = [
        (
            "--mode arnea",
            "neither a file nor a built-in mode (classic, arena, duel, doubles, survival, rush, vault, campaign, run)",
        ),
        ("--mode bad.toml", BAD_FAULTS),
        ("--matches 0", "--matches"),
        ("--players 5", "--players"),
        ("--mode duel --players 3", "`duel` is for 2 at most"),
        ("--mode duel --seat 0=hard", "seat 0 is not in play in `duel`, which has the seats 3, 1"),
        ("--seat 4=hard", "a seat is 0 (right)"),
        ("--seat hard", "write it as N=WHO"),
        ("--seat 0=expert", "WHO is easy, normal, hard, good, casual, novice, perfect, none or run:COMMAND"),
        ("--seat 0=run:", "needs a command"),
        ("--seat 0=easy --seat 0=hard", "names seat 0 twice"),
        ("--mode duel --seat 1=none --seat 3=none", "every seat empty"),
        ("--players 1 --seat 0=easy --seat 1=hard", "--players is 1, and --seat names 2 players"),
        ("--players 4 --seat 0=none", "--players is 4, and --seat leaves room for 3"),
        ("--physics-hz 29", "--physics-hz"),
    ];
    for (flags, cause) in refusals {
        let run = run(&format!("simulate --json {flags}"));
        assert!(run.code != Some(0) && run.stdout.is_empty() && run.stderr.contains(cause), "{}", run.stderr);
    }
}

/// Writes what it reads to a file, and answers the first batch with a press and the rest with nothing.
const RECORDER: &str = r#"answer='{"type":"input","seq":9,"direction":1,"action":true,"tick":10}'
tee heard | while read -r line; do case $line in '{"type":"batch"'*) echo "$answer"; answer={};; esac; done"#;

/// Plays one duel of three seconds, with this program at the bottom.
fn simulate(folder: &Path, program: &str, answer_timeout: &str) -> Output {
    std::fs::write(folder.join("short.toml"), "sides = [[3], [1]]\ntimer.seconds = 3\nsmash = {}").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_brickpong"));
    command.args(["simulate", "--mode", "short.toml", "--matches", "1", "--json"]);
    command.args(["--answer-timeout", answer_timeout, "--seat", &format!("3=run:{program}")]);
    command.current_dir(folder).output().unwrap()
}

#[test]
fn a_program_is_sent_what_a_server_would_send_and_its_inputs_apply() {
    let folder = tempfile::tempdir().unwrap();
    let output = simulate(folder.path(), RECORDER, "60s");
    assert!(output.status.success(), "{output:?}");
    let heard = std::fs::read_to_string(folder.path().join("heard")).unwrap();
    let heard: Vec<ServerMessage> = heard.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let [
        ServerMessage::Welcome(welcome),
        ServerMessage::Room(_),
        batches @ ..,
        ServerMessage::GameOver(result),
    ] = &heard[..]
    else {
        panic!("{heard:?}")
    };

    let (seat, mut view, mut keyframes, mut updates) =
        (Seat::BOTTOM, View::new(welcome), Vec::new(), Vec::new());
    for message in batches {
        let ServerMessage::Batch(batch) = message else { panic!("{message:?}") };
        view.apply(batch).unwrap();
        keyframes.extend(batch.snapshot.as_ref().map(|_| batch.tick.0));
        updates.extend(batch.updates.iter().map(|update| (update.tick, update.event)));
    }
    assert_eq!((welcome.seat, batches.len(), keyframes), (Some(seat), 90, vec![4, 124, 244, 360]));
    assert!(updates.contains(&(Tick(10), Event::Ack { seat, seq: 9 })));
    assert_eq!(view.extras().swings[3], Some(Tick(10)));
    assert!(view.snapshot().players[3].unwrap().paddle.position > welcome.arena.size / 2);

    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["matches"][0]["scores"], serde_json::json!(result.outcome.scores));
}

#[test]
fn a_program_that_dies_hangs_or_babbles_ends_the_run_with_the_cause() {
    for (program, answer_timeout, cause) in [
        ("exit 3", "60s", "exited before the match was over (exit status: 3)"),
        ("sleep 600; true", "200ms", "did not answer a batch within 200ms"),
        ("echo hello; sleep 600", "60s", "answered \"hello\", which is neither an `input` nor `{}`"),
        (r#"echo '{"type":"input"}'; sleep 600"#, "60s", "needs either a direction or a target"),
        ("cat /dev/zero", "60s", "a line of over 4096 bytes"),
    ] {
        let output = simulate(tempfile::tempdir().unwrap().path(), program, answer_timeout);
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), &*output.stdout), (Some(1), &[][..]), "{stderr}");
        assert!(stderr.starts_with("error: in the match with seed 1: seat 3 (run:"), "{stderr}");
        assert!(stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn the_example_plays_a_seat() {
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/../client/examples/seat.mjs");
    let mut command = Command::new(env!("CARGO_BIN_EXE_brickpong"));
    command.args(["simulate", "--mode", "duel", "--matches", "1", "--json", "--seat", "1=easy"]);
    let output = command.args(["--seat", &format!("3=run:node '{example}'")]).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    assert_eq!(report["matches"][0]["winners"], serde_json::json!([3]));
}

#[test]
fn simulate_measures_one_board_of_a_journey_and_its_stars() {
    let output = json_of("simulate --mode campaign --board 3 --matches 2 --players 1 --json");
    let stars = output["summary"]["stars"].as_array().unwrap();
    assert_eq!((stars.len(), &stars[0]), (4, &json!({ "feat": "Break the four gems", "rate": 1.0 })));
    assert_eq!(output["matches"][0]["stars"][0], true);
    let refused = run("simulate --mode campaign --board 25");
    assert!(refused.code == Some(1) && refused.stderr.contains("has boards 1 to 24"), "{}", refused.stderr);
}

#[test]
fn simulate_chooses_by_a_preference_and_a_program_by_itself() {
    let dash = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/modes/dash.toml");
    let chooser = r#"2=run:while read -r line; do case "$line" in '{"type":"batch"'*) echo '{"type":"choose","option":1}';; esac; done"#;
    let output = Command::new(env!("CARGO_BIN_EXE_brickpong"))
        .args([
            "simulate",
            "--json",
            "--matches",
            "2",
            "--prefer",
            "hammer,Twin",
            "--seat",
            "0=good",
            "--seat",
            chooser,
        ])
        .arg("--mode")
        .arg(dash)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    for played in report["matches"].as_array().unwrap() {
        let builds = &played["run"]["builds"];
        assert_eq!([&builds[0], &builds[1]], [&json!(["Hammer"]); 2]);
        // Waiting for the lot would take three.
        assert!(played["seconds"].as_f64().unwrap() < 3.0 && builds[2][0].is_string(), "{played}");
    }
    assert_eq!(
        report["summary"]["run"]["upgrades"][1],
        json!({ "name": "Hammer", "in_matches": 1.0, "in_wins": 1.0 })
    );
    assert!(run("simulate --mode run --prefer Wand").stderr.contains("no upgrade called `Wand`"));
}
