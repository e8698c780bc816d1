//! Someone who has the console's token.

use crate::contests::player::Player;
use crate::support::{Server, brickpong, eventually, join, patiently};
use brickpong_client::{Client, Endpoint, Error};
use brickpong_protocol::admin::{Action, AuditEntry, AuditPage, RoomPage};
use brickpong_protocol::{Refusal, RoomCode, ServerMessage};
use futures_util::{SinkExt, StreamExt};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::net::SocketAddr;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Message};
use tokio_tungstenite::{WebSocketStream, client_async};

pub(crate) const TOKEN: &str = "c0rrect/horse+battery=";

pub(crate) fn token_in_hex() -> String {
    TOKEN.bytes().map(|byte| format!("{byte:02x}")).collect()
}

/// A server with the token.
pub(crate) fn with_console(flags: &[&str]) -> Server {
    Server::launch(brickpong().env("BRICKPONG_ADMIN_TOKEN", TOKEN).arg("serve").args(flags))
}

/// Paths are those under `/admin/api`.
pub(crate) struct Operator {
    address: SocketAddr,
    endpoint: Endpoint,
}

impl Operator {
    pub(crate) fn at(address: SocketAddr) -> Operator {
        let endpoint: Endpoint = format!("{address}/admin/api").parse().unwrap();
        Operator { address, endpoint: endpoint.with_header("authorization", format!("Bearer {TOKEN}")) }
    }

    pub(crate) fn via_proxy(self, client: &str) -> Operator {
        Operator { endpoint: self.endpoint.with_header("x-forwarded-for", client), ..self }
    }

    pub(crate) async fn get<T: DeserializeOwned>(&self, path: &str) -> T {
        self.endpoint.get(path).await.unwrap().json().unwrap()
    }

    pub(crate) async fn post(&self, path: &str, body: Value) -> Result<Value, Error> {
        self.endpoint.post(path, body.to_string()).await?.json()
    }

    pub(crate) async fn delete(&self, path: &str) -> Result<AuditEntry, Error> {
        self.endpoint.delete(path).await?.json()
    }

    /// Asks again while a node is too busy to answer in time, as the console does.
    pub(crate) async fn search(&self, term: &str) -> Vec<RoomCode> {
        let path = format!("rooms?q={term}");
        let whole = async || Some(self.get::<RoomPage>(&path).await).filter(|page| page.missing.is_empty());
        eventually("every node answers", whole).await.rooms.iter().map(|room| room.code).collect()
    }

    /// Oldest first.
    pub(crate) async fn actions(&self) -> Vec<Action> {
        self.get::<AuditPage>("audit").await.entries.iter().rev().map(|entry| entry.action).collect()
    }

    /// As a page does it.
    pub(crate) async fn watch(&self, room: RoomCode) -> LiveView {
        let request =
            ClientRequestBuilder::new(format!("ws://{}/admin/api/watch", self.address).parse().unwrap())
                .with_sub_protocol("brickpong-admin")
                .with_sub_protocol(format!("bearer.{}", token_in_hex()));
        let (mut socket, answer) =
            client_async(request, TcpStream::connect(self.address).await.unwrap()).await.unwrap();
        assert_eq!(answer.headers()["sec-websocket-protocol"], "brickpong-admin");
        let join = json!({ "type": "join", "protocol": 1, "room": room, "spectate": true });
        socket.send(Message::text(join.to_string())).await.unwrap();
        LiveView(socket)
    }
}

pub(crate) struct LiveView(WebSocketStream<TcpStream>);

impl LiveView {
    pub(crate) async fn sees(&mut self, is_awaited: impl Fn(&ServerMessage) -> bool) {
        loop {
            let message = patiently(self.0.next()).await.unwrap().unwrap();
            if message.is_text() && is_awaited(&serde_json::from_slice(&message.into_data()).unwrap()) {
                return;
            }
        }
    }
}

pub(crate) async fn enter(
    player: Player,
    at: &Endpoint,
    room: RoomCode,
    name: &str,
) -> Result<Client, Error> {
    let mut message = join(room, name);
    message.key = Some(player.key());
    at.join(message).await
}

/// The error with which the connection ends.
pub(crate) async fn last_words(client: &mut Client) -> Refusal {
    patiently(client.closed()).await.refusal.unwrap()
}
