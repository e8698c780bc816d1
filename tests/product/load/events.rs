//! Scenarios, shards and their merged report, the server's side, and results that are read back.

use super::tester::{Ended, Front, Tester};
use crate::contests::SHORT_MODES;
use crate::support::{Server, brickpong};
use serde_json::Value;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use tempfile::TempDir;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures");

async fn run_scenario(url: &str, text: &str, options: &str) -> Ended {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("event.toml");
    std::fs::write(&file, text).unwrap();
    Tester::start(url, &format!("--scenario {} {options}", file.display())).ended().await
}

const EVERY_KIND: &str = r#"
await_results = true
thresholds = ["all.errors==0"]
stages = [{ duration = 1 }, { duration = 6 }]
groups = [
  { name = "friends", clients = 8, stay = 4 },
  { name = "passers-by", quick_play = true, rate = 1, stay = 30 },
  { name = "cup", kind = "tournament", clients = 4, rounds = 1 },
  { kind = "ranked", clients = 4 },
  { kind = "daily", clients = 2 },
  { kind = "spectators", clients = 2 },
  { kind = "visitors", rate = 4, stay = 4 },
]
"#;

#[tokio::test]
async fn two_shards_run_every_kind_of_group_leave_nothing_on_the_tables_and_merge() {
    let server = Server::start(&SHORT_MODES);
    let url = server.url();
    let start = (SystemTime::now() + Duration::from_secs(4)).duration_since(UNIX_EPOCH).unwrap().as_secs();
    let options = [1, 2].map(|shard| format!("--shard {shard}/2 --start-at {start} --metrics {url}metrics"));
    let shards = tokio::join!(
        run_scenario(&url, EVERY_KIND, &options[0]),
        run_scenario(&url, EVERY_KIND, &options[1])
    );
    let (first, second) = (shards.0.with(0, "in shard 1/2"), shards.1.with(0, "in shard 2/2"));
    assert!(first.figure("/testers/0/started_at_ms") >= start as f64 * 1e3);

    let whole =
        Tester::merge(&[&second, &first], "").await.with(0, "Its standings are those that its matches give");
    let clients = ["friends", "passers-by", "cup", "ranked", "daily", "spectators", "visitors"]
        .map(|group| whole.figure(&format!("/groups/{group}/clients")));
    assert_eq!(clients, [16.0, 8.0, 4.0, 4.0, 2.0, 2.0, 26.0]);
    for figure in [
        "passers-by/matches_finished",
        "ranked/search/count",
        "daily/matches_finished",
        "spectators/gap/count",
        "visitors/api/count",
    ] {
        assert!(whole.figure(&format!("/groups/{figure}")) > 0.0, "{figure}");
    }
    let gaps = |run: &Ended| run.figure("/players/gap/count");
    assert_eq!(gaps(&whole), gaps(&first) + gaps(&second));
    assert_eq!(whole.figure("/matches/read_back"), whole.figure("/matches/finished"));
    for chart in ["CPU", "tick lateness", "store queue"] {
        assert!(whole.page.contains(&format!("Server: {chart}")), "{chart}");
    }

    for (path, rows) in [
        ("scores", ""),
        ("matches", "/matches"),
        ("daily", "/table"),
        ("leaderboard", "/players"),
        ("leaderboard?bots=true", "/players"),
    ] {
        let answer: Value = server.endpoint.get(&format!("/api/{path}")).await.unwrap().json().unwrap();
        assert_eq!(answer.pointer(rows), Some(&Value::Array(Vec::new())), "{path}");
    }

    Tester::merge(&[&first], "").await.with(1, "Shard 2/2 is missing.");
    Tester::merge(&[&first, &first], "").await.with(1, "shard 1/2 is in an earlier report too");
    Tester::merge(&[&first, &second], "--threshold daily.gap_p50<1us").await.with(99, "(daily)");
}

#[tokio::test]
async fn a_default_run_reads_results_back_and_fails_if_they_are_changed_or_lost() {
    /// In `/api/matches/{id}`, which alone has this field.
    const OF_A_RECORD: &[u8] = br#""ended_at_ms""#;
    fn replace(bytes: &mut [u8], old: &[u8], new: &[u8]) {
        let find = |part: &[u8]| bytes.windows(part.len()).position(|window| window == part);
        if let Some((_, at)) = find(OF_A_RECORD).zip(find(old)) {
            bytes[at..at + new.len()].copy_from_slice(new);
        }
    }
    fn damage_replays(bytes: &mut [u8]) {
        if let Some(at) = bytes.windows(5).position(|part| part == b"BPRP\x01") {
            bytes[at + 40] ^= 0xff;
        }
    }
    let server = Server::start(&[]);
    let through = async |tamper: fn(&mut [u8])| {
        let url = format!("http://{}", Front::start(server.address, None, tamper).await.address);
        // The stages are over long before the match is.
        let scenario = "await_results = true\nstages = [{duration = 0.1}]\ngroups = [{name = 'pair', mode = 'sprint', clients = 2}]";
        run_scenario(&url, scenario, "--timeout 6s").await
    };
    let (sound, changed, lost, damaged) = tokio::join!(
        through(|_| {}),
        through(|bytes| replace(bytes, br#""ticks":2"#, br#""ticks":3"#)),
        through(|bytes| replace(bytes, br#""scores""#, br#""erased""#)),
        through(damage_replays),
    );
    assert!(
        damaged.with(1, "Violations of the stored check (pair): 1.").said.contains("the replay of match")
    );
    sound.with(0, "Matches finished: 1. Read back: 1.");
    assert!(changed.with(1, "Violations of the stored check (pair): 1.").said.contains("is stored as"));
    assert!(lost.with(1, "Violations of the stored check (pair): 1.").said.contains("cannot be read back"));
}

#[tokio::test]
async fn players_choose_their_upgrades_in_a_run_and_the_checks_hold() {
    static CHOSE: AtomicBool = AtomicBool::new(false);
    fn note_choices(bytes: &mut [u8]) {
        CHOSE.fetch_or(String::from_utf8_lossy(bytes).contains(r#""by_lot":false"#), Relaxed);
    }
    let server = Server::start(&[]);
    let front = Front::start(server.address, None, note_choices).await;
    // With all four seats taken, no bot of the server's chooses.
    let scenario =
        "await_results = true\nstages = [{duration = 0.1}]\ngroups = [{mode = 'dash', clients = 4}]";
    run_scenario(&format!("http://{}", front.address), scenario, "").await.with(0, "Read back: 1.");
    assert!(CHOSE.load(Relaxed));
}

#[tokio::test]
async fn a_refusal_names_the_servers_flag() {
    async fn refused(server: &Server, flag: &str, group: &str) {
        let front = Front::as_a_stranger(server.address).await;
        let scenario =
            format!("timeout = 7\nstages = [{{duration = 0}}, {{duration = 2}}]\ngroups = [{group}]");
        let said = run_scenario(&format!("http://{}", front.address), &scenario, "").await.said;
        assert!(said.contains(&format!("Raise the server's {flag}.")), "{flag}: {said}");
    }
    let (rooms, cup) =
        ("{kind = 'idle', clients = 3, per_room = 1}", "{kind = 'tournament', clients = 3, stay = 2}");
    let cups = "{kind = 'tournament', clients = 2}, {name = 'second', kind = 'tournament', clients = 2}";
    let limits = [
        ("--max-connections-per-address", rooms),
        ("--max-seats-per-address", rooms),
        ("--max-rooms", rooms),
        ("--max-rooms-per-address", rooms),
        ("--max-new-rooms", rooms),
        ("--max-spectators", "{clients = 1}, {kind = 'spectators', clients = 2}"),
        ("--max-message-rate", "{clients = 1, controls = 'pointer'}"),
        ("--max-request-rate", "{kind = 'visitors', clients = 8}"),
        ("--max-entries", cup),
        ("--max-tournaments", cups),
        ("--max-tournaments-per-address", cups),
        ("--max-new-tournaments", cups),
    ];
    // Starting a server blocks this thread, which also runs the proxies.
    let servers = limits.map(|(flag, _)| Server::start(&[&format!("{flag}=1")]));
    let runs = servers.iter().zip(limits).map(|(server, (flag, group))| refused(server, flag, group));
    futures_util::future::join_all(runs).await;
}

#[tokio::test]
async fn what_cannot_be_run_says_why_before_anyone_connects() {
    let server = Server::start(&["--metrics-listen", "127.0.0.1:0"]);
    let url = server.url();
    let unranked = "stages = [{duration = 1}]\ngroups = [{kind = 'ranked', mode = 'sprint', clients = 2}]";
    run_scenario(&url, unranked, "").await.with(1, "sprint is not a ranked mode");
    run_scenario(&url, "\n[[gruops]]", "")
        .await
        .with(1, "event.toml:2: gruops: unknown key; did you mean `groups`?");
    for (options, code, cause) in [
        ("--scenario spike", 1, "one of launch-spike, tournament-evening, soak"),
        ("--scenario soak --players 8", 2, "cannot be used with"),
        ("--scenario soak --threshold nobody.errors==0", 1, "there is no group `nobody`"),
        ("--shard 0/2", 2, "with I from 1"),
        ("--players 4 --shard 1/2", 1, "only 1 of 2 shards"),
        ("--fail-on-worse", 2, "--compare"),
        (&format!("--metrics {url}metrics"), 1, "Start the server with --metrics-listen"),
    ] {
        assert!(Tester::start(&url, options).ended().await.with(code, cause).report.is_null());
    }
}

#[test]
fn stored_reports_still_merge_and_compare() {
    let report = |options: &str| {
        let output =
            brickpong().arg("report").args(options.split(' ')).current_dir(FIXTURES).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    let shards = "load-report-2-shard-1.json load-report-2-shard-2.json";
    for earlier in ["load-report-1.json", "load-report-1-of-0.1.1.json", "load-report-2-shard-1.json"] {
        let (code, said) = report(&format!("{shards} --compare {earlier}"));
        let row = said.lines().find(|line| line.contains("players") && line.contains("gap p99, ms")).unwrap();
        assert!(code == 0 && row.contains('±'), "{earlier}: {said}");
    }
    let (code, said) = report(&format!("{shards} --compare load-report-1.json --fail-on-worse"));
    assert!(code == 99 && said.contains("bytes a second, each (players)"), "{said}");
    assert!(report("load-report-1-of-0.1.1.json").1.contains("serves only for --compare"));
}
