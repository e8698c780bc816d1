//! PonGo's wire format, for its clients. To a room they are ordinary players in the `classic` mode.

mod translator;
mod wire;

use crate::game::{Link, Member, Outgoing};
use crate::gate::Address;
use crate::manager::Destination;
use crate::room::{Arrival, Claim, RoomKind};
use crate::socket::{Frame, Outbox, Upgrade};
use crate::{Shared, connection};
use axum::extract::State;
use axum::response::Response;
use axum::routing::get;
use axum::{Json, Router};
use brickpong_protocol::{ClientMessage, Input, Refusal, ServerMessage};
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;
use translator::Translator;

const MODE: &str = "classic";

pub(crate) fn routes() -> Router<Arc<Shared>> {
    Router::new()
        .route("/subscribe", get(subscribe))
        .route("/rooms/", get(rooms))
        .route("/health-check/", get(async || Json(json!({ "status": "ok" }))))
}

async fn rooms(State(shared): State<Arc<Shared>>) -> Json<Value> {
    let rooms = shared.rooms.list().await.into_iter().map(|room| (room.code, room.players));
    Json(json!({ "Rooms": rooms.collect::<BTreeMap<_, _>>() }))
}

async fn subscribe(mut upgrade: Upgrade) -> Response {
    upgrade.error_frame = |refusal| Frame::json(&wire::Message::Error(refusal));
    upgrade.serve(async |mut socket| {
        let entering = enter(socket.shared.clone(), socket.address, socket.outbox.clone());
        let ending = match Box::pin(entering).await {
            Ok(member) => connection::forward(&mut socket, member, decode).await,
            Err(refusal) => socket.refuse(refusal),
        };
        socket.finish(ending).await;
    })
}

/// Connecting is joining. The format has no tokens, so a seat lasts as long as its connection.
async fn enter(shared: Arc<Shared>, address: Address, outbox: Arc<Outbox>) -> Result<Member, Refusal> {
    let destination = Destination::Any(RoomKind::Instant, shared.modes.named(Some(MODE))?, address);
    let claim = Claim::NewSeat { name: String::new(), token: None };
    let arrival = Arrival { claim, broadcast_hz: shared.settings.broadcast_hz };
    shared
        .rooms
        .join(destination, arrival, Arc::new(PongoLink { outbox, translator: Mutex::default() }))
        .await
}

fn decode(message: &[u8]) -> Result<ClientMessage, Refusal> {
    let wish: wire::Wish = connection::decode(message)?;
    Ok(ClientMessage::Input(Input::new(0, wish.steering(), None)))
}

struct PongoLink {
    outbox: Arc<Outbox>,
    /// Set by the room's `welcome`.
    translator: Mutex<Option<Translator>>,
}

impl Link for PongoLink {
    fn is_behind(&self) -> bool {
        self.outbox.is_behind()
    }

    fn send(&self, outgoing: &mut Outgoing) -> usize {
        let mut translator = self.translator.lock();
        if let ServerMessage::Welcome(welcome) = outgoing.message {
            *translator = Some(Translator::new(welcome));
        }
        let mut bytes = 0;
        for message in translator.iter_mut().flat_map(|translator| translator.translate(outgoing.message)) {
            let frame = Frame::json(&message);
            self.outbox.send(frame.bytes());
            bytes += frame.bytes().len();
        }
        if matches!(outgoing.message, ServerMessage::GameOver(_)) {
            self.outbox.close(None);
        }
        bytes
    }

    fn close(&self, reason: Option<Refusal>) {
        self.outbox.close(reason);
    }
}
