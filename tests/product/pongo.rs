//! A client that knows only PonGo's wire format, and none of our types.

use crate::support::{Server, patiently, until};
use futures_util::future::join_all;
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Error, Message};
use tokio_tungstenite::{WebSocketStream, client_async};

/// What PonGo's page keeps. It insists on what that page relies on.
struct Page {
    socket: WebSocketStream<TcpStream>,
    index: i64,
    scores: BTreeMap<i64, i64>,
    paddles: BTreeMap<i64, Value>,
    balls: BTreeMap<i64, Value>,
    bricks: usize,
    direction: &'static str,
    bytes: usize,
    batches: usize,
    batches_without_grid: usize,
    flashes: usize,
}

fn number(record: &Value, field: &str) -> i64 {
    record[field].as_i64().unwrap_or_else(|| panic!("no whole {field} in {record}"))
}

fn assert_drawn_at(drawn: &Value, record: &Value) {
    let half = |field| record[field].as_f64().unwrap_or(0.0) / 2.0;
    let (x, y) = (number(record, "x") as f64 + half("width"), number(record, "y") as f64 + half("height"));
    assert!((0.0..=900.0).contains(&x) && (0.0..=900.0).contains(&y), "{record}");
    assert_eq!((drawn["r3fX"].as_f64(), drawn["r3fY"].as_f64()), (Some(x - 450.0), Some(450.0 - y)));
}

async fn subscribe(server: &Server, origin: &str) -> Result<WebSocketStream<TcpStream>, Error> {
    let request = ClientRequestBuilder::new(format!("ws://{}/subscribe", server.address).parse().unwrap());
    let stream = TcpStream::connect(server.address).await.unwrap();
    Ok(client_async(request.with_header("origin", origin), stream).await?.0)
}

impl Page {
    async fn open(server: &Server) -> Page {
        let socket = subscribe(server, &server.url()).await.unwrap();
        let (scores, paddles, balls) = Default::default();
        let mut page = Page {
            socket,
            index: 0,
            scores,
            paddles,
            balls,
            bricks: 0,
            direction: "Stop",
            bytes: 0,
            batches: 0,
            batches_without_grid: 0,
            flashes: 0,
        };
        page.index = number(&page.read("playerAssignment").await, "playerIndex");
        let state = page.read("initialPlayersAndBallsState").await;
        let list = |name| state[name].as_array().unwrap();
        list("players").iter().for_each(|player| page.add_player(player));
        list("paddles").iter().for_each(|paddle| page.put_paddle(paddle, paddle));
        list("balls").iter().for_each(|ball| page.add_ball(ball, ball));
        page
    }

    async fn next(&mut self) -> Result<Value, u16> {
        loop {
            match patiently(self.socket.next()).await.unwrap().unwrap() {
                Message::Text(text) => {
                    self.bytes += text.len() + 4;
                    return Ok(serde_json::from_str(&text).unwrap());
                }
                Message::Close(frame) => return Err(frame.unwrap().code.into()),
                Message::Ping(_) => {}
                other => panic!("{other:?}"),
            }
        }
    }

    async fn read(&mut self, kind: &str) -> Value {
        let message = self.next().await.unwrap();
        assert_eq!(message["messageType"], kind);
        message
    }

    fn add_player(&mut self, player: &Value) {
        assert_eq!(player["id"], format!("player{}", player["index"]));
        assert_eq!(player["color"].as_array().unwrap().len(), 3);
        self.scores.insert(number(player, "index"), number(player, "score"));
    }

    fn put_paddle(&mut self, drawn: &Value, paddle: &Value) {
        assert_drawn_at(drawn, paddle);
        let (index, speed) = (number(paddle, "index"), number(paddle, "vx") + number(paddle, "vy"));
        let (wall, size) =
            [(("x", 875), (25, 150)), (("y", 0), (150, 25)), (("x", 0), (25, 150)), (("y", 875), (150, 25))]
                [index as usize];
        assert_eq!(
            (number(paddle, wall.0), (number(paddle, "width"), number(paddle, "height"))),
            (wall.1, size)
        );
        assert!(speed.abs() <= 12 && paddle["isMoving"] == (speed != 0) && paddle["collided"].is_boolean());
        self.paddles.insert(index, paddle.clone());
    }

    fn add_ball(&mut self, drawn: &Value, ball: &Value) {
        assert_drawn_at(drawn, ball);
        // A heavy ball has its mass at once, and grows when it has room.
        let full_grown = (8 + 2 * (number(ball, "mass") - 1)).min(20);
        assert!((8..=full_grown).contains(&number(ball, "radius")), "{ball}");
        assert!(
            number(ball, "ownerIndex") >= -1
                && ball["isPermanent"].is_boolean()
                && ball["phasing"].is_boolean()
        );
        assert!(
            self.balls.insert(number(ball, "id"), ball.clone()).is_none(),
            "the page would ignore {ball}"
        );
    }

    fn apply(&mut self, item: &Value) {
        match item["messageType"].as_str().unwrap() {
            "playerJoined" => {
                self.add_player(&item["player"]);
                self.put_paddle(item, &item["paddle"]);
            }
            "playerLeft" => _ = self.scores.remove(&number(item, "index")).unwrap(),
            "scoreUpdate" => *self.scores.get_mut(&number(item, "index")).unwrap() = number(item, "score"),
            "paddlePositionUpdate" if self.scores.contains_key(&number(item, "index")) => {
                self.put_paddle(item, item)
            }
            "ballSpawned" => self.add_ball(item, &item["ball"]),
            "ballRemoved" => _ = self.balls.remove(&number(item, "id")).unwrap(),
            "ballOwnerChanged" => {
                assert!(self.balls.contains_key(&number(item, "id")) && number(item, "newOwnerIndex") < 4)
            }
            "ballPositionUpdate" => {
                assert_drawn_at(item, item);
                let old = self.balls.insert(number(item, "id"), item.clone()).unwrap();
                self.flashes += usize::from(old["collided"] == false && item["collided"] == true);
            }
            "fullGridUpdate" => {
                let cells = item["bricks"].as_array().unwrap();
                assert_eq!((number(item, "cellSize"), cells.len()), (50, 324));
                for (place, cell) in (0..).zip(cells) {
                    assert_eq!(
                        (number(cell, "x"), number(cell, "y")),
                        (place % 18 * 50 - 425, 425 - place / 18 * 50)
                    );
                    assert_eq!(number(cell, "type"), if number(cell, "life") > 0 { 0 } else { 2 });
                }
                self.bricks = cells.iter().filter(|cell| cell["type"] == 0).count();
                self.batches_without_grid = 0;
            }
            _ => panic!("the page would drop {item}"),
        }
    }

    /// Takes one message in. Gives it back if it is not a batch.
    async fn follow(&mut self) -> Option<Value> {
        let message = self.next().await.unwrap();
        let Some(items) = message["updates"].as_array() else { return Some(message) };
        self.batches += 1;
        self.batches_without_grid += 1;
        items.iter().for_each(|item| self.apply(item));
        assert!(self.bricks > 0 || self.batches > 1, "nothing is drawn until a grid arrives");
        assert!(self.batches_without_grid <= 31);
        let moved = items.iter().filter(|item| item["messageType"] == "ballPositionUpdate");
        assert_eq!(moved.count(), self.balls.len());
        None
    }

    async fn press(&mut self, direction: &'static str) {
        if std::mem::replace(&mut self.direction, direction) != direction {
            self.socket.send(Message::text(json!({ "direction": direction }).to_string())).await.unwrap();
        }
    }

    fn along(&self) -> &'static str {
        if self.index % 2 == 1 { "x" } else { "y" }
    }

    /// Chases the nearest ball, a little off centre so that it goes somewhere new.
    async fn play(&mut self) -> Value {
        loop {
            if let Some(message) = self.follow().await {
                return message;
            }
            let (paddle, across) = (&self.paddles[&self.index], if self.along() == "x" { "y" } else { "x" });
            let ball = self
                .balls
                .values()
                .min_by_key(|ball| (number(ball, across) - number(paddle, across)).abs())
                .unwrap();
            let aim = (self.batches / 40 * 37 % 91) as i64 - 45;
            let gap = number(ball, self.along()) + aim - number(paddle, self.along()) - 75;
            self.press(if gap < -20 {
                "ArrowLeft"
            } else if gap > 20 {
                "ArrowRight"
            } else {
                "Stop"
            })
            .await;
        }
    }
}

#[tokio::test]
async fn four_pages_play_a_classic_match_through_in_under_150_kb_a_second() {
    let server = Server::start(&[]);
    let mut pages = join_all((0..4).map(|_| Page::open(&server))).await;
    let rooms: Value = server.endpoint.get("/rooms/").await.unwrap().json().unwrap();
    let endings = join_all(pages.iter_mut().map(Page::play)).await;
    for (page, over) in pages.iter_mut().zip(&endings) {
        let scores: Vec<_> = page.scores.values().copied().collect();
        let best = scores.iter().max().unwrap();
        let winners: Vec<_> =
            (0..).zip(&scores).filter(|(_, score)| *score == best).map(|(index, _)| index).collect();
        assert_eq!((&over["messageType"], &over["finalScores"]), (&json!("gameOver"), &json!(scores)));
        assert_eq!(over["winnerIndex"], if let [winner] = winners[..] { winner } else { -1 });
        assert_eq!(rooms, json!({ "Rooms": { over["roomPID"].as_str().unwrap(): 4 } }));
        assert!(over["reason"].is_string() && page.bricks == 0 && page.flashes > 100);
        assert_eq!(page.next().await, Err(1000));
        // There are 30 batches to a second.
        let bytes_a_second = page.bytes * 30 / page.batches;
        println!("{bytes_a_second} bytes a second over {} batches", page.batches);
        assert!(bytes_a_second < 150_000);
    }
}

#[tokio::test]
async fn left_lowers_an_unknown_word_stops_and_a_leaver_frees_the_seat_at_once() {
    let server = Server::start(&[]);
    let (mut stayer, leaver) = (Page::open(&server).await, Page::open(&server).await);
    for (word, speed) in [("ArrowLeft", -12), ("Sideways", 0), ("ArrowRight", 12)] {
        stayer.press(word).await;
        while stayer.paddles[&0]["vy"] != speed {
            stayer.follow().await;
        }
    }
    drop(leaver);
    while stayer.scores.len() > 1 {
        stayer.follow().await;
    }
    assert_eq!(Page::open(&server).await.index, 1);
    drop(stayer);
    server.metric_becomes("rooms", 0.0).await;
    assert_eq!(server.endpoint.get("/health-check/").await.unwrap().text(), r#"{"status":"ok"}"#);
}

#[tokio::test]
async fn the_limits_the_origin_policy_and_slow_client_handling_are_those_of_ws() {
    let server = Server::start(&["--max-connections", "2", "--ping-timeout", "5s"]);
    assert!(
        matches!(subscribe(&server, "https://stranger.example").await, Err(Error::Http(answer)) if answer.status() == 403)
    );
    let (mut large, _stalled) = (Page::open(&server).await, Page::open(&server).await);
    let refused = subscribe(&server, &server.url()).await.unwrap().next().await.unwrap().unwrap();
    assert!(refused.to_text().unwrap().contains("too_many_connections"));

    large.socket.send(Message::text("x".repeat(5000))).await.unwrap();
    while large.follow().await.is_none() {}
    assert_eq!(large.next().await, Err(1009));
    until("the stalled one is dropped", async || {
        server.metric("connections").await <= 1.0 && server.metric("players").await == 0.0
    })
    .await;
}
