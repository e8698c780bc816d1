//! The page, the probes and the API.

use crate::support::{Expect, Server, eventually, join, start_match};
use brickpong_protocol::api::CreatedRoom;
use serde_json::Value;

#[tokio::test]
async fn the_page_is_compressed_cacheable_and_under_a_strict_policy() {
    let server = Server::start(&[]);
    let asking = |name, value: &str| server.endpoint.clone().with_header(name, value);
    let page = server.endpoint.get("/?room=BCDFGH").await.unwrap();
    let policy = page.header("content-security-policy").unwrap();
    assert!(
        policy.starts_with("default-src 'none'; script-src 'self' 'sha256-") && !policy.contains("unsafe")
    );
    assert_eq!((page.header("cache-control"), page.header("content-encoding")), (Some("no-cache"), None));
    assert_eq!(asking("if-none-match", page.header("etag").unwrap()).get("/").await.unwrap().status, 304);

    let text = page.text();
    let script = text.split('"').find(|part| part.starts_with("chunks/")).unwrap();
    for (accepted, encoding) in [("br, gzip;q=0.5", Some("gzip")), ("gzip;q=0", None)] {
        let script = asking("accept-encoding", accepted).get(script).await.unwrap();
        assert_eq!(script.header("content-encoding"), encoding);
        assert!(script.header("cache-control").unwrap().contains("immutable"));
    }
}

#[tokio::test]
async fn the_hosts_modes_are_offered_beside_the_built_in_ones() {
    let server = Server::start(&[]);
    let modes = server.endpoint.modes().await.unwrap();
    for name in ["classic", "arena", "survival", "rush", "vault", "sprint"] {
        assert_eq!(modes.iter().find(|mode| mode.name == name).unwrap().default, name == "arena");
    }
}

#[tokio::test]
async fn a_room_needs_no_body_and_a_seed_fixes_its_board() {
    let server = Server::start(&[]);
    let first_grid = async |body: &str| {
        let CreatedRoom { code, .. } =
            server.endpoint.post("/api/rooms", body).await.unwrap().json().unwrap();
        let mut players = [server.endpoint.join(join(code, "Ada")).await.unwrap()];
        start_match(&mut players).await;
        players[0].batch().await.grid.unwrap()
    };
    let (random, one, again) =
        tokio::join!(first_grid(""), first_grid(r#"{"seed":5}"#), first_grid(r#"{"mode":"Arena","seed":5}"#));
    assert!(one == again && one != random);
    assert_eq!(server.endpoint.rooms().await.unwrap(), []);
}

#[tokio::test]
async fn metrics_follow_a_match() {
    let server = Server::start(&[]);
    let (_, mut players) = server.room_with("sprint", ["Ada", "Bo"]).await;
    start_match(&mut players).await;
    players[0].game_over().await;
    assert_eq!([server.metric("rooms").await, server.metric("players").await], [1.0, 2.0]);
    eventually("every tick is counted", async || (server.metric("ticks_total").await >= 240.0).then_some(()))
        .await;
    for name in ["sent_bytes_total", "tick_duration_seconds_sum", "tick_lateness_seconds_sum", "store_up"] {
        assert!(server.metric(name).await > 0.0, "{name}");
    }
}

#[tokio::test]
async fn metrics_can_move_to_an_address_of_their_own() {
    let mut server = Server::start(&["--metrics-listen", "127.0.0.1:0"]);
    let line = server.next_line();
    let own: brickpong_client::Endpoint =
        line.trim_start_matches("Metrics are at ").trim_end_matches("metrics").parse().unwrap();
    assert!(own.get("/metrics").await.unwrap().text().contains("brickpong_rooms 0"));
    assert_eq!(
        [own.get("/").await.unwrap().status, server.endpoint.get("/metrics").await.unwrap().status],
        [404; 2]
    );
}

#[tokio::test]
async fn every_route_in_the_openapi_document_answers_as_it_says() {
    let server = Server::start(&[]);
    let (_, mut players) = server.room_with("sprint", ["Ada"]).await;
    start_match(&mut players).await;
    let id = players[0].game_over().await.id;
    let document: Value = serde_json::from_str(include_str!("../../docs/schemas/openapi.json")).unwrap();
    for (path, methods) in document["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            let path = format!("{}?text=hello", path.replace("{id}", &id));
            let answer = match method.as_str() {
                "get" => server.endpoint.get(&path).await.unwrap(),
                _ => server.endpoint.post(&path, "{}").await.unwrap(),
            };
            let kind = answer.header("content-type").unwrap().split(';').next().unwrap();
            let described = &operation["responses"][answer.status.to_string()]["content"][kind];
            assert!(described.is_object(), "{method} {path} gave {} {kind}", answer.status);
        }
    }
}
