//! The folder of `--modes` is read again when it changes.

use crate::shared_modes::source;
use crate::support::{Expect, Server, until};
use serde_json::json;
use std::fs;
use std::io::Read;

#[tokio::test]
async fn changes_are_offered_and_a_bad_file_or_a_backup_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let write = |file: &str, text: &str| fs::write(folder.path().join(file), text).unwrap();
    let version = |seconds: u32| format!("name = 'mine'\ntimer.seconds = {seconds}");
    write("mine.toml", &version(2));
    let server = Server::start(&["--modes", folder.path().to_str().unwrap()]);
    let offers = async |name: &str, text: Option<&str>| {
        until(name, async || source(&server.endpoint, name).await.as_deref() == text).await
    };
    let logs = async |words: &str| until(words, async || server.log().contains(words)).await;

    let (_, mut players) = server.match_with("mine", ["Ada"]).await;
    write("mine.toml", &version(1));
    offers("mine", Some(&version(1))).await;
    let (_, mut later) = server.match_with("mine", ["Bo"]).await;
    assert_eq!(
        [players[0].game_over().await.outcome.ticks, later[0].game_over().await.outcome.ticks],
        [240, 120]
    );

    for leftover in
        [".mine.toml.swp", "mine.toml~", "#mine.toml#", ".#mine.toml", "mine.toml.bak", "~$mine.toml"]
    {
        write(leftover, "leftover = true");
    }
    write("mine.toml", "timer.secnds = 1");
    write("a copy.toml", &version(9));
    write("duel.toml", "");
    logs("did you mean `seconds`?").await;
    logs("has the name").await;
    offers("duel", Some("")).await;
    offers("mine", Some(&version(1))).await;
    assert!(!server.log().contains("leftover"));

    ["mine.toml", "duel.toml"].iter().for_each(|file| fs::remove_file(folder.path().join(file)).unwrap());
    offers("mine", Some(&version(9))).await;
    offers("duel", brickpong_sim::Mode::built_in_source("duel")).await;
}

#[tokio::test]
async fn nothing_that_is_served_has_the_comments_of_an_operators_file() {
    let folder = tempfile::tempdir().unwrap();
    let toml = "#:schema /home/secret/mode.json\r\n\r\nname = 'mine' # secret\r\n  # secret's \"\r\n\
                description =\u{a0}\"Number #1\"#secret\r\n[timer] # secret\r\nseconds = 1\r\n\
                [[levels]]\r\nmap = '''\r\n#1#\r\n''' # secret";
    let json = json!({ "name": "plain", "description": "Ada's \"#1\" # of all" }).to_string();
    fs::write(folder.path().join("mine.toml"), toml).unwrap();
    fs::write(folder.path().join("plain.json"), &json).unwrap();
    let server = Server::start(&["--modes", folder.path().to_str().unwrap()]);
    let bare =
        "name = 'mine'\ndescription = \"Number #1\"\n[timer]\nseconds = 1\n[[levels]]\nmap = '''\n#1#\n'''";
    assert_eq!(source(&server.endpoint, "mine").await.unwrap(), bare);
    assert_eq!(source(&server.endpoint, "plain").await.unwrap(), json);

    let (_, mut players) = server.match_with("mine", ["Ada"]).await;
    let over = players[0].game_over().await;
    let get = async |path: &str| server.endpoint.get(path).await.unwrap();
    let mut seen = format!("{:?} {:?} {over:?}", players[0].welcome(), players[0].room());
    seen += &get("/api/modes").await.text();
    seen += &get(&format!("/api/matches/{}", over.id)).await.text();
    let (file, mut replay) = (get(&format!("/api/matches/{}/replay", over.id)).await.body, Vec::new());
    flate2::read::GzDecoder::new(&file[5..]).read_to_end(&mut replay).unwrap();
    assert!(String::from_utf8_lossy(&replay).contains("Number #1"));
    seen += &String::from_utf8_lossy(&replay);
    assert!(!seen.contains("secret"), "{seen}");
}
