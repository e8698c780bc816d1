//! What only a test inside the crate can do to a whole server.

use super::*;
use crate::admission::{Address, Quota};
use crate::link::LinkSender;
use crate::manager::Destination;
use crate::room::{ClientKind, SeatRequest};
use crate::secret::Token;
use crate::worker::{Arrival, Dialect, RemoteClient, Route, Translator};
use brickpong_client::Endpoint;
use brickpong_protocol::{ClientMessage, ErrorCode, Join, Refusal, ServerMessage};

/// Panics inside the game task of whichever room it joins.
struct Bomb;

impl Translator for Bomb {
    fn decode(&self, _: &[u8]) -> Result<ClientMessage, Refusal> {
        unreachable!("it sends nothing")
    }

    fn encode(&mut self, _: &ServerMessage) -> Vec<Vec<u8>> {
        panic!("the test's own fault")
    }

    fn is_last(&self, _: &ServerMessage) -> bool {
        false
    }
}

#[tokio::test]
async fn a_panic_ends_one_room_and_its_players_are_told() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    let server =
        Server::open(Settings::from_flags(&["--workers", "1"]), Vec::new(), "sqlite::memory:", address)
            .await
            .unwrap();
    let rooms = server.games.rooms.clone();
    tokio::spawn(server.run(listener, None, std::future::pending()));
    let endpoint: Endpoint = format!("http://{address}").parse().unwrap();
    let mut doomed = endpoint.join(Join::new("Ada")).await.unwrap();
    let mut elsewhere = Join::new("Bo");
    elsewhere.mode = Some("classic".to_owned());
    let mut spared = endpoint.join(elsewhere).await.unwrap();

    let (room, token) = (doomed.welcome().unwrap().room, Token::random());
    let request = SeatRequest::new(String::new(), &token, ClientKind::Seated, Duration::from_mins(1));
    rooms.reserve(Destination::Code(room), request).await.unwrap();
    let ((link, _queue), permit) = (LinkSender::channel(), Quota::seats(1).acquire(Address::Local).unwrap());
    let arrival = Arrival {
        route: Route::Remote(RemoteClient { link, stream: 0, expires: None, permit: Arc::new(permit) }),
        dialect: Dialect::Foreign(|| Box::new(Bomb)),
    };
    rooms.connect(room, token.into(), arrival).await.unwrap();

    let closed = doomed.closed().await;
    assert_eq!((closed.refusal.unwrap().code, closed.code), (ErrorCode::RoomCrashed, Some(1011)));
    spared.send(&ClientMessage::Ping { id: 7 }).await.unwrap();
    while !matches!(spared.next().await.unwrap(), ServerMessage::Pong { id: 7, .. }) {}
    assert_eq!(endpoint.rooms().await.unwrap().len(), 1);
    endpoint.join(Join::new("Ada")).await.unwrap();
}
