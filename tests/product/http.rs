//! The page, the probes and the API.

use crate::contests::organiser::Organiser;
use crate::contests::player::Player;
use crate::shared_modes::share;
use crate::support::{Expect, RawConnection, Server, join, start_match, until};
use brickpong_client::Response;
use brickpong_protocol::api::CreatedRoom;
use futures_util::future::join_all;
use serde_json::{Value, json};
use std::collections::HashMap;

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
    let cached = asking("if-none-match", page.header("etag").unwrap());
    assert_eq!(cached.get("/?room=BCDFGH").await.unwrap().status, 304);

    let text = page.text();
    let script = text.split('"').find(|part| part.starts_with("chunks/") && part.ends_with(".js")).unwrap();
    for (accepted, encoding) in [("br, gzip;q=0.5", Some("gzip")), ("gzip;q=0", None)] {
        let script = asking("accept-encoding", accepted).get(script).await.unwrap();
        assert_eq!(script.header("content-encoding"), encoding);
        assert!(script.header("cache-control").unwrap().contains("immutable"));
    }
}

#[tokio::test]
async fn each_encoding_of_a_file_has_a_tag_of_its_own() {
    let server = Server::start(&[]);
    let get = async |encoding: &str, cached: &str| {
        let asking = server.endpoint.clone().with_header("accept-encoding", encoding);
        let answer = asking.with_header("if-none-match", cached).get("/").await.unwrap();
        (answer.status, answer.header("etag").unwrap().to_owned())
    };
    let ((_, plain), (_, gzipped)) = (get("identity", r#""x""#).await, get("GZip", r#""x""#).await);
    assert_ne!(plain, gzipped);
    assert_eq!(get("gzip", &plain).await, (200, gzipped.clone()));
    assert_eq!(get("gzip;q=0.1, identity", &gzipped).await, (200, plain.clone()));
    assert_eq!(get("gzip", &format!("{plain}, W/{gzipped}")).await, (304, gzipped));
    assert_eq!(get("identity", "*").await, (304, plain));
}

#[tokio::test]
async fn every_answer_says_that_it_depends_on_the_origin() {
    let server = Server::start(&["--allow-origin", "https://friend.example"]);
    let mut connection = RawConnection::open(&server).await;
    for origin in ["", "\nOrigin: https://friend.example", "\nOrigin: https://stranger.example"] {
        for line in ["GET /", "GET /api/qr?text=a", "GET /nothing", "POST /api/rooms", "OPTIONS /api/rooms"] {
            let answer = connection.ask(&format!("{line} HTTP/1.1\nHost: game{origin}")).await;
            assert!(answer.contains("vary: origin"), "{line}{origin}\n{answer}");
            assert_eq!(answer.contains("access-control-allow-origin"), origin.contains("friend"));
            assert_eq!(
                answer.contains("allow-headers: authorization,content-type"),
                line.starts_with("OPTIONS")
            );
        }
    }
}

#[tokio::test]
async fn a_qr_code_of_a_secret_is_posted_and_is_not_cached() {
    let server = Server::start(&[]);
    let posted = server.endpoint.post("/api/qr", r#"{"text":"a#b"}"#).await.unwrap();
    assert_eq!(posted.body, server.endpoint.get("/api/qr?text=a%23b").await.unwrap().body);
    assert_eq!((posted.status, posted.header("cache-control")), (200, Some("no-store")));
}

#[tokio::test]
async fn the_key_cookie_gives_the_key_back_to_the_page_and_authorises_nothing() {
    let server = Server::start(&["--allow-origin", "https://friend.example"]);
    let mut connection = RawConnection::open(&server).await;
    let (path, key) = ("/api/key/cookie", "0123456789abcdef0123456789abcdef");
    let set = format!("set-cookie: brickpong_key={key}; max-age=34560000; httponly; samesite=strict");
    for (scheme, is_secure) in [("http", false), ("https", true)] {
        let head = format!("Host: game\nOrigin: {scheme}://game\nAuthorization: Bearer {key}");
        let answer = connection.ask(&format!("POST {path} HTTP/1.1\n{head}")).await.to_lowercase();
        assert!(answer.contains(&set) && answer.contains("; secure") == is_secure, "{answer}");
    }

    let with_cookie = |cookie: &str| server.endpoint.clone().with_header("cookie", cookie);
    let browser = with_cookie(&format!("other=1; brickpong_key={key}"));
    let given = browser.get(path).await.unwrap();
    assert_eq!(given.json::<Value>().unwrap(), json!({ "key": key }));
    assert_eq!(given.header("cache-control"), Some("no-store"));
    for stranger in [server.endpoint.clone(), with_cookie("brickpong_key=<b>")] {
        assert_eq!(stranger.get(path).await.unwrap().json::<Value>().unwrap(), json!({ "key": null }));
    }
    assert_eq!(browser.get("/api/me").await.unwrap().status, 401);
    assert_eq!(browser.delete("/api/me").await.unwrap().status, 401);
    assert_eq!(browser.post(path, "").await.unwrap().status, 401);

    let from = async |origin: &str| browser.clone().with_header("origin", origin).get(path).await.unwrap();
    assert_eq!(from("https://stranger.example").await.status, 403);
    assert_eq!(from("https://friend.example").await.header("access-control-allow-credentials"), None);
    let cleared = browser.delete(path).await.unwrap();
    assert!(cleared.header("set-cookie").unwrap().starts_with("brickpong_key=; Max-Age=0;"));
}

#[tokio::test]
async fn the_hosts_modes_are_offered_beside_the_built_in_ones() {
    let server = Server::start(&[]);
    let modes = server.endpoint.modes().await.unwrap();
    for name in ["classic", "arena", "duel", "doubles", "survival", "rush", "vault", "sprint"] {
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
    let (random, one, again) = tokio::join!(
        first_grid(""),
        first_grid(r#"{"seed":5}"#),
        first_grid(r#"{"mode":"Arena","seed":5.0}"#)
    );
    assert!(one == again && one != random);
    assert_eq!(server.endpoint.rooms().await.unwrap(), []);
}

#[tokio::test]
async fn metrics_follow_a_match() {
    let server = Server::start(&[]);
    let (_, mut players) = server.match_with("sprint", ["Ada", "Bo"]).await;
    players[0].game_over().await;
    assert_eq!([server.metric("rooms").await, server.metric("players").await], [1.0, 2.0]);
    until("every tick is counted", async || server.metric("ticks_total").await >= 240.0).await;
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

/// The answer to each of the organiser's routes, in an order in which they all succeed.
async fn give_every_order(organiser: &Organiser) -> HashMap<&'static str, Response> {
    let entrants = [Player(0), Player(1)];
    join_all(entrants.map(|player| player.enter(&organiser.endpoint, organiser.code))).await;
    let [one, other] = entrants.map(|player| player.id().to_string());
    let body =
        json!({ "held": true, "player": one, "round": 1, "table": 1, "places": { &one: 1, &other: 2 } });
    let mut answers = HashMap::new();
    for action in ["start", "hold", "replay", "correct", "remove", "finish"] {
        answers.insert(action, organiser.send(action, &body).await);
    }
    answers
}

#[tokio::test]
async fn every_route_in_the_openapi_document_answers_as_it_says() {
    let server = Server::start(&[]);
    let key = "0123456789abcdef0123456789abcdef";
    let endpoint = server.endpoint.clone().with_header("authorization", format!("Bearer {key}"));
    let mut ada = join(endpoint.create_room(&crate::support::new_room("sprint", true)).await.unwrap(), "Ada");
    ada.key = Some(key.to_owned());
    let mut players = [endpoint.join(ada).await.unwrap()];
    start_match(&mut players).await;
    let id = players[0].game_over().await.id;
    let player = key.parse::<brickpong_protocol::PlayerKey>().unwrap().player_id().to_string();
    let stranger = server.endpoint.clone().with_header("authorization", format!("Bearer {:032x}", 1));
    let organiser = Organiser::create(&server.endpoint, json!({})).await.unwrap();
    let mut ordered = give_every_order(&organiser).await;
    let journey = "team = true\njourney = true";
    let shared = share(&endpoint, journey).await;
    let document: Value = serde_json::from_str(include_str!("../../docs/schemas/openapi.json")).unwrap();
    // The server's own tests hold the console's routes to the document.
    for (path, methods) in
        document["paths"].as_object().unwrap().iter().filter(|(path, _)| !path.starts_with("/admin"))
    {
        for (method, operation) in methods.as_object().unwrap() {
            let id = match path.split('/').nth(2) {
                Some("players") => &player,
                Some("modes") => &shared,
                _ => &id,
            };
            let (route, path) = (path, path.replace("{id}", id).replace("{code}", organiser.code.as_str()));
            let path = format!("{path}?text=hello");
            let answer = match method.as_str() {
                "get" => endpoint.get(&path).await.unwrap(),
                "delete" if route.starts_with("/api/modes") => {
                    share(&stranger, journey).await;
                    stranger.delete(&path).await.unwrap()
                }
                "delete" => stranger.delete(&path).await.unwrap(),
                _ if route == "/api/key/cookie" => endpoint.post(&path, "").await.unwrap(),
                _ if route == "/api/reports" => {
                    endpoint.post(&path, json!({ "player": player }).to_string()).await.unwrap()
                }
                _ if route.contains("{code}") => ordered.remove(route.rsplit('/').next().unwrap()).unwrap(),
                _ if route.ends_with("/edit") => {
                    endpoint.post(&path, r#"{"source":"","file":{}}"#).await.unwrap()
                }
                _ if route.starts_with("/api/modes") => {
                    endpoint.post(&path, "timer.seconds = 1").await.unwrap()
                }
                _ => server.endpoint.post(&path, r#"{"text":"hello"}"#).await.unwrap(),
            };
            let kind = answer.header("content-type").unwrap().split(';').next().unwrap();
            let described = &operation["responses"][answer.status.to_string()]["content"][kind];
            assert!(described.is_object(), "{method} {path} gave {} {kind}", answer.status);
        }
    }
}
