//! Checking, editing and simulating a text.

use super::{MAZE, refused};
use crate::support::Server;
use brickpong_protocol::ErrorCode;
use brickpong_protocol::modes::ModeSimulation;
use serde_json::{Value, json};

async fn post(server: &Server, route: &str, body: impl Into<Vec<u8>>) -> Value {
    server.endpoint.post(&format!("/api/modes/{route}"), body).await.unwrap().json().unwrap()
}

#[tokio::test]
async fn a_check_gives_faults_with_their_cells_and_warnings_from_play() {
    let server = Server::start(&[]);
    let sealed = post(&server, "check", "[[levels]]\nmap = ['1#', '#2#', ' #']").await;
    let fault = &sealed["faults"][0];
    assert_eq!((&fault["line"], &fault["key"]), (&json!(2), &json!("levels[0].map")));
    assert_eq!(fault["cells"], json!([{ "level": 0, "row": 2, "column": 2 }]));
    assert_eq!(sealed["file"], json!({ "levels": [{ "map": ["1#.", "#2#", ".#."] }] }));

    let maze = post(&server, "check", MAZE).await;
    assert_eq!((&maze["faults"], &maze["simulated"]), (&json!([]), &json!(true)));
    assert!(maze["warnings"][0]["message"].as_str().unwrap().contains("30 minutes"));
    assert_eq!(post(&server, "check?simulate=false", MAZE).await["warnings"], json!([]));
    for unreadable in [&b"name = "[..], b"name = '\xff'"] {
        let check = post(&server, "check", unreadable).await;
        assert_eq!((&check["faults"][0]["line"], &check["file"]), (&json!(1), &Value::Null));
    }
}

#[tokio::test]
async fn an_edit_keeps_comments_and_never_loses_a_text_that_does_not_parse() {
    let server = Server::start(&[]);
    let edit = async |source| {
        post(&server, "edit", json!({ "source": source, "file": { "timer": { "seconds": 0 } } }).to_string())
            .await
    };
    let edited = edit("[timer]\nseconds = 9 # short\n").await;
    assert_eq!(edited["source"], "[timer]\nseconds = 0 # short\n");
    assert_eq!(edited["faults"][0]["key"], "timer.seconds");
    assert_eq!(edit("[timer").await["source"], "[timer");
}

#[tokio::test]
async fn a_simulation_gives_lengths_wins_and_where_the_balls_went() {
    let server = Server::start(&[]);
    let text = "timer.seconds = 20\nlevels = [{ map = ['#.9', '...'] }]\nlegend.9.life = 99";
    let played: ModeSimulation =
        serde_json::from_value(post(&server, "simulate?players=2", text).await).unwrap();
    assert_eq!((played.matches, played.seconds.median, played.seats.len()), (40, 20.0, 2));
    assert!(played.seats.iter().map(|seat| seat.wins).sum::<usize>() >= 40);
    let heat = &played.heat[0];
    let wall = heat.top * 18 + heat.left;
    assert!(heat.counts[wall] == 0 && heat.counts[wall + 1] > 0, "{heat:?}");
    for (route, body) in [("simulate", "teem = true"), ("simulate?players=0", "")] {
        let answer = server.endpoint.post(&format!("/api/modes/{route}"), body).await.unwrap();
        assert_eq!(refused(answer), (400, ErrorCode::BadMessage));
    }
}
