//! What one address may ask for.

use super::{MAZE, author, refused, share};
use crate::support::{Expect, Server, join, new_room, refusal};
use brickpong_protocol::modes::ModeCheck;
use brickpong_protocol::{ClientMessage, ErrorCode, ServerMessage};
use brickpong_sim::Mode;
use serde_json::json;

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
