//! `brickpong simulate --seat N=run:COMMAND`.

use brickpong_protocol::{Event, Seat, ServerMessage, Tick, View};
use serde_json::Value;
use std::path::Path;
use std::process::{Command, Output};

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
