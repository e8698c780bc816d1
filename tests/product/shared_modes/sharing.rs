//! Checking a mode, sharing it and withdrawing it, within the limits.

use super::{MAZE, QUICK, author, refused, share, source};
use crate::support::{Expect, Server, join, new_room, refusal};
use brickpong_client::Endpoint;
use brickpong_protocol::modes::{ModeCheck, ModeSimulation, OwnMode};
use brickpong_protocol::{ClientMessage, ErrorCode, ServerMessage};
use brickpong_sim::Mode;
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

async fn own(author: &Endpoint) -> Vec<String> {
    let modes: Vec<OwnMode> = author.get("/api/me/modes").await.unwrap().json().unwrap();
    modes.into_iter().map(|mode| mode.title).collect()
}

pub(crate) async fn a_mode_goes_with_its_last_author([one, two, three]: [&Server; 3]) {
    let (ada, bo, anyone) = (author(&one.endpoint, 11), author(&two.endpoint, 12), &three.endpoint);
    let (text, retyped) = ("name = '<b>\"Ünï\"; --'\n", "\u{feff}# Bo's\r\nNAME = '<b>\"Ünï\"; --'");
    let id = share(&ada, text).await;
    assert_eq!([share(&ada, text).await, share(&bo, retyped).await], [id.clone(), id.clone()]);
    // Links that players hold, and an operator's removals, rest on a file keeping its id in every release.
    assert_eq!(id, "ada97a20c114c0b3807f");
    assert_eq!(own(&ada).await, ["<b>\"Ünï\"; --"]);
    assert_eq!(source(anyone, &id.to_uppercase()).await.as_deref(), Some(text));
    anyone.create_room(&new_room(&id, false)).await.unwrap();

    let path = format!("/api/modes/{id}");
    assert_eq!(author(anyone, 13).delete(&path).await.unwrap().status, 404);
    assert_eq!(anyone.delete(&path).await.unwrap().status, 401);
    assert_eq!(ada.delete(&path).await.unwrap().status, 200);
    assert!(own(&ada).await.is_empty() && source(anyone, &id).await.unwrap().starts_with("# Bo's"));

    assert_eq!(bo.delete("/api/me").await.unwrap().status, 200);
    assert!(own(&bo).await.is_empty() && source(anyone, &id).await.is_none());
    assert_eq!(refusal(anyone.create_room(&new_room(&id, false)).await), ErrorCode::UnknownMode);
    assert_eq!(share(&ada, text).await, id);
}

#[tokio::test]
async fn the_same_contents_have_one_id_until_their_last_author_withdraws_them() {
    a_mode_goes_with_its_last_author([&Server::start(&[]); 3]).await;
}

#[tokio::test]
async fn only_a_valid_mode_with_a_key_is_shared_and_any_mode_can_be_read() {
    let server = Server::start(&[]);
    assert_eq!(server.endpoint.post("/api/modes", QUICK).await.unwrap().status, 401);
    let answer = author(&server.endpoint, 1).post("/api/modes", "teem = true").await.unwrap();
    assert!(answer.status == 400 && answer.text().contains("did you mean `team`?"));
    assert_eq!(
        source(&server.endpoint, "Sprint").await.as_deref(),
        Some(include_str!("../../modes/sprint.toml"))
    );
    assert!(source(&server.endpoint, "vault").await.unwrap().contains("[[levels]]"));
    assert_eq!(source(&server.endpoint, "nothing").await, None);
}

#[tokio::test]
async fn with_sharing_off_no_players_mode_runs_and_none_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let database = format!("--database=sqlite:{}", folder.path().join("kept.db").display());
    let id = share(&author(&Server::start(&[&database]).endpoint, 1), QUICK).await;

    let server = Server::start(&[&database, "--no-sharing"]);
    let ada = author(&server.endpoint, 1);
    for (path, body) in
        [("/api/modes", QUICK.to_owned()), ("/api/rooms", json!({ "source": QUICK }).to_string())]
    {
        assert_eq!(refused(ada.post(path, body).await.unwrap()), (403, ErrorCode::SharingOff));
    }
    assert_eq!(refusal(ada.create_room(&new_room(&id, false)).await), ErrorCode::UnknownMode);
    assert_eq!(own(&ada).await, ["duel"]);
    assert!(ada.get("/api/modes/sharing").await.unwrap().text().contains(r#""enabled":false"#));
    drop(server);
    assert_eq!(source(&Server::start(&[&database]).endpoint, &id).await.as_deref(), Some(QUICK));
}

const COSTLY: &str = "balls = { count_cap = 32, speed_cap = 900 }\narena.cells = 32";

#[tokio::test]
async fn a_text_has_64_kib_at_most_on_every_route() {
    let ada = &Server::start(&[]);
    let (ada, most) = (author(&ada.endpoint, 1), format!("timer.seconds = 1\n{}", "#".repeat(65_536 - 18)));
    for (text, status) in [(most.clone(), 200), (most + "#", 413)] {
        let as_json = json!({ "source": text, "file": { "timer": { "seconds": 1 } } }).to_string();
        for path in ["modes", "modes/check", "modes/simulate", "modes/edit", "rooms"] {
            let body = if ["modes/edit", "rooms"].contains(&path) { &as_json } else { &text };
            assert_eq!(
                ada.post(&format!("/api/{path}"), body.clone()).await.unwrap().status,
                status,
                "{path}"
            );
        }
    }
}

#[tokio::test]
async fn shared_modes_are_counted_by_author_by_address_and_in_all() {
    let server =
        Server::start(&["--max-shared-modes=103", "--max-shared-modes-per-address=2", "--max-new-modes=4"]);
    let named = |number: u32| format!("name = '{number}'");
    let cause = async |endpoint, number| {
        let answer = author(endpoint, number).post("/api/modes", named(999)).await.unwrap();
        (answer.status, answer.text())
    };
    for number in 0..100 {
        share(&author(&server.endpoint, 1), &named(number)).await;
    }
    assert!(matches!(cause(&server.endpoint, 1).await, (409, text) if text.contains("Withdraw one")));

    let (school, home) = (server.via_proxy("192.0.2.1"), server.via_proxy("192.0.2.2"));
    for number in [2, 3, 3] {
        share(&author(&school, number), &named(number)).await;
    }
    assert!(matches!(cause(&school, 4).await, (409, text) if text.contains("Your address")));
    assert_eq!(cause(&school, 4).await.0, 429);
    share(&author(&home, 5), &named(5)).await;
    assert!(matches!(cause(&home, 5).await, (409, text) if text.contains("The server")));
}

#[tokio::test]
async fn an_address_that_has_had_its_time_of_simulation_is_refused_and_others_are_not() {
    let server = Server::start(&["--max-mode-work=100"]);
    let (eager, other) = (server.via_proxy("192.0.2.1"), server.via_proxy("192.0.2.2"));
    let mut answer = eager.post("/api/modes/simulate", MAZE).await.unwrap();
    for _ in 0..50 {
        if answer.status == 200 {
            answer = eager.post("/api/modes/simulate", MAZE).await.unwrap();
        }
    }
    assert_eq!(refused(answer), (429, ErrorCode::RateLimited));
    assert!(other.post("/api/modes/check", "").await.unwrap().json::<ModeCheck>().unwrap().simulated);
}

#[tokio::test]
async fn a_room_of_a_costly_mode_counts_as_several_however_it_gets_the_mode() {
    let mode = Mode::parse(COSTLY.as_bytes(), "m").unwrap();
    let cost = mode.traffic();
    assert!(cost > mode.cost());
    let (own, all) =
        (format!("--max-rooms-per-address={}", cost + 1), format!("--max-rooms={}", 2 * cost + 2));
    let server = Server::start(&[&own, &all]);
    let id = share(&author(&server.endpoint, 1), COSTLY).await;
    let (ada, costly, plain) =
        (server.via_proxy("192.0.2.1"), new_room(&id, false), new_room("classic", false));
    ada.create_room(&costly).await.unwrap();
    assert_eq!(refusal(ada.create_room(&costly).await), ErrorCode::TooManyRooms);
    let draft = ada.post("/api/rooms", json!({ "source": COSTLY }).to_string()).await.unwrap();
    assert_eq!(refused(draft).1, ErrorCode::TooManyRooms);

    let mut host = ada.join(join(ada.create_room(&plain).await.unwrap(), "Ada")).await.unwrap();
    host.send(&ClientMessage::SetMode { mode: id.clone() }).await.unwrap();
    let ignored = |message| if let ServerMessage::Ignored { reason } = message { Some(reason) } else { None };
    assert!(host.until(ignored).await.ends_with(&format!("counts as {cost}.")));

    let (_, [mut other]) = server.room_with("classic", ["Bo"]).await;
    other.send(&ClientMessage::SetMode { mode: id.clone() }).await.unwrap();
    other.room_where(|room| room.mode == id).await;
    server.endpoint.create_room(&plain).await.unwrap();
    assert_eq!(refusal(server.endpoint.create_room(&plain).await), ErrorCode::TooManyRooms);
}

#[tokio::test]
async fn an_address_gets_fewer_tournaments_of_a_costly_mode() {
    let server = Server::start(&["--max-tournaments-per-address=3"]);
    let (ada, id) = (server.via_proxy("192.0.2.1"), share(&author(&server.endpoint, 1), COSTLY).await);
    let create =
        async |mode: &str| ada.post("/api/tournaments", json!({ "mode": mode }).to_string()).await.unwrap();
    assert_eq!(create(&id).await.status, 200);
    assert_eq!(refused(create(&id).await).1, ErrorCode::TooManyTournaments);
    assert_eq!(create("duel").await.status, 200);
}
