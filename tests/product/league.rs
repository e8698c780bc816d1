//! `brickpong league`, as a teacher runs it.

use crate::support::until;
use serde_json::{Value, json};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use tempfile::TempDir;

/// Stands still. It finds its answer in its own folder.
const SOUND: &str = r#"read -r answer < answer.txt
while read -r line; do case $line in '{"type":"batch"'*) echo "$answer";; esac; done"#;
/// Starts a process that would stay for ever, and notes its id.
const LITTER: &str = "sleep 600 >/dev/null 2>&1 & echo $! >> litter";

/// Has the modes `short.toml` and `four.toml`, and these programs in a folder whose name needs quoting.
fn classroom(programs: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    std::fs::create_dir(folder.path().join("it's 5b")).unwrap();
    write("short.toml", "sides = [[3], [1]]\ntimer.seconds = 2");
    write("four.toml", "timer.seconds = 2");
    write("it's 5b/answer.txt", "{}\n");
    programs.iter().for_each(|(name, text)| write(&format!("it's 5b/{name}.sh"), text));
    folder
}

fn brickpong(folder: &Path, words: &str, pupils: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_brickpong"));
    command.args(words.split(' ')).args(pupils.iter().map(|name| format!("it's 5b/{name}.sh")));
    command.current_dir(folder);
    command
}

fn run(folder: &Path, words: &str, pupils: &[&str]) -> (Output, String) {
    let output = brickpong(folder, words, pupils).output().unwrap();
    let text = String::from_utf8([&output.stdout[..], &output.stderr[..]].concat()).unwrap();
    (output, text)
}

fn read(folder: &Path, file: &str) -> String {
    std::fs::read_to_string(folder.join(file)).unwrap_or_default()
}

fn report(folder: &Path) -> Value {
    serde_json::from_str(&read(folder, "league/league.json")).unwrap()
}

/// Whether every field that `old` has is in `new`, with a value of the same kind.
fn has_shape(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| has_shape(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            old.iter().all(|old| new.iter().any(|new| has_shape(new, old)))
        }
        _ => std::mem::discriminant(new) == std::mem::discriminant(old),
    }
}

async fn litter_is_gone(folder: &Path) {
    let litter = read(folder, "it's 5b/litter");
    assert!(!litter.is_empty());
    let states = || {
        Command::new("ps").args(["-o", "stat=", "-p", &litter.trim().replace('\n', ",")]).output().unwrap()
    };
    let is_gone = async || {
        String::from_utf8(states().stdout).unwrap().lines().all(|state| state.trim().starts_with('Z'))
    };
    until("no process is left", is_gone).await;
}

#[tokio::test]
async fn a_program_that_fails_forfeits_with_its_cause_and_the_league_goes_on() {
    let pupils = [
        (
            "crash",
            format!("{LITTER}\necho '<b>Oops' >&2; exit 3"),
            "exited before the match was over (exit status: 3)",
        ),
        ("flood", "yes {}".to_owned(), "far more lines"),
        ("rubbish", r"printf 'debug \033[2J\n'; sleep 600".to_owned(), r#"answered "debug \u{1b}[2J""#),
        ("sound", format!("{LITTER}\nhead -c 300000 /dev/zero >&2\n{SOUND}"), ""),
    ];
    let folder = classroom(&pupils.each_ref().map(|(name, text, _)| (*name, text.as_str())));
    let (folder, names) = (folder.path(), pupils.each_ref().map(|(name, ..)| *name));
    let (output, text) = run(folder, "league --mode short.toml --rounds 1 --answer-timeout 60s", &names);
    assert!(output.status.success() && !text.contains(['\x1b', '\0']), "{text}");
    assert!(text.contains("   1  100.0%  61.0% to 100.0%      6      0      0         0  sound\n"), "{text}");
    assert!(text.contains("crash forfeited") && text.contains("    <b>Oops\n"), "{text}");

    let report = report(folder);
    for row in report["matches"].as_array().unwrap() {
        let sides = row["sides"].as_array().unwrap();
        assert!(sides.iter().any(|side| !side["forfeit"].is_null()), "{row}");
        for side in sides.iter().filter(|side| !side["forfeit"].is_null()) {
            let (.., cause) = pupils.iter().find(|(name, ..)| side["name"] == *name).unwrap();
            assert!(
                side["forfeit"]["cause"].as_str().unwrap().contains(cause) && side["points"] == 0.0,
                "{side}"
            );
        }
        assert!(
            run(folder, &format!("replay league/{}", row["replay"].as_str().unwrap()), &[])
                .0
                .status
                .success()
        );
    }
    let page = read(folder, "league/index.html");
    assert!(page.contains("&lt;b&gt;Oops") && page.contains(r#"href="replays/00012.replay""#), "{page}");
    let first_version = serde_json::from_str(include_str!("../fixtures/league/1.json")).unwrap();
    assert!(report["version"] == 1 && has_shape(&report, &first_version), "{report}");
    litter_is_gone(folder).await;
}

#[test]
fn a_program_that_hangs_or_dawdles_forfeits_to_its_rival_and_not_to_a_bot() {
    let slow = SOUND.replace("echo", "sleep 0.2; echo");
    let folder = classroom(&[("hang", "sleep 600"), ("slow", &slow)]);
    let words = "league --mode four.toml --rounds 1 --answer-timeout 400ms easy";
    assert!(run(folder.path(), words, &["hang"]).1.contains("it did not answer a batch within 400ms"));
    let (_, text) = run(folder.path(), "replay league/replays/00001.replay", &[]);
    assert!(text.ends_with("  easy\n") && text.lines().count() == 2, "{text}");

    let (_, text) =
        run(folder.path(), "league --mode short.toml --rounds 1 --answer-timeout 1s easy", &["slow"]);
    assert!(
        text.contains("it fell 1s behind a live match") && text.contains("league-2/index.html"),
        "{text}"
    );
}

#[test]
fn the_same_entrants_give_the_same_league_on_any_number_of_threads() {
    let folder = classroom(&[("still", SOUND)]);
    let [one, many] = [1, 8].map(|threads| {
        let words = format!("league --mode four.toml --rounds 2 --json --threads {threads} hard Ada=casual");
        serde_json::from_slice::<Value>(&run(folder.path(), &words, &["still"]).0.stdout).unwrap()
    });
    assert!(one == many && one == report(folder.path()));
    let table = one["table"].as_array().unwrap();
    assert!(table.iter().all(|row| json!([row["matches"], row["forfeits"]]) == json!([16, 0])), "{table:?}");
    assert_eq!(table.iter().map(|row| row["share"].as_f64().unwrap()).sum::<f64>(), 1.5);
}

#[tokio::test]
async fn a_league_that_is_stopped_keeps_its_results_and_one_that_is_killed_leaves_no_process() {
    for (signal, patience) in [("INT", "500ms"), ("KILL", "60s")] {
        let folder = classroom(&[("hang", &format!("{LITTER}\nsleep 600"))]);
        let (folder, words) =
            (folder.path(), format!("league --mode short.toml --answer-timeout {patience} easy"));
        let mut league = brickpong(folder, &words, &["hang"]).stdout(Stdio::null()).spawn().unwrap();
        until("a program runs", async || read(folder, "it's 5b/litter").ends_with('\n')).await;
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", league.id())]).status().unwrap();
        assert!(!league.wait().unwrap().success());
        assert_eq!(read(folder, "league/index.html").contains(" of 50 matches"), signal == "INT");
        litter_is_gone(folder).await;
    }
}

#[test]
fn bad_input_is_refused_before_anything_is_written() {
    let folder = classroom(&[]);
    for (words, cause) in [
        ("hard", "from 2 to 100 entrants, not 1"),
        ("hard ada.py", "\"ada.py\": it is not a file, run:COMMAND or one of easy"),
        ("hard short.toml", "say how to run it with run:COMMAND"),
        ("hard HARD", "two entrants are called \"hard\""),
        ("hard =easy", "its name is empty"),
        ("hard easy --mode vault", "nobody plays against anybody"),
        ("hard easy --rounds 4000000000", "a league has 30000 at most"),
        ("hard easy --out .", ". is not empty"),
        ("hard easy --out short.toml", "cannot write to short.toml"),
    ] {
        let (output, text) = run(folder.path(), &format!("league {words}"), &[]);
        assert!(!output.status.success() && output.stdout.is_empty() && text.contains(cause), "{text}");
    }
    assert!(!folder.path().join("league").exists());
}

#[test]
fn the_guides_program_plays_beside_a_classmates_file_that_is_named_like_a_module() {
    let guide = include_str!("../../docs/league.md");
    let (program, _) = guide.split_once("```python\n").unwrap().1.split_once("```").unwrap();
    let folder = classroom(&[]);
    for name in ["ada.py", "json.py"] {
        std::fs::write(folder.path().join(name), program).unwrap();
    }
    let (output, text) =
        run(folder.path(), "league --mode short.toml --rounds 1 --answer-timeout 60s ada.py json.py", &[]);
    assert!(output.status.success() && !text.contains("forfeited"), "{text}");
}
