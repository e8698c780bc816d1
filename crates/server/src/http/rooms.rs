//! Listing modes and rooms, and opening a room.

use super::caller::Caller;
use super::failure::Failure;
use super::json_body;
use crate::limits::LISTED_ROOMS;
use crate::manager::Rooms;
use crate::modes::Modes;
use crate::room::{RoomKind, RoomSetup};
use crate::secret::Token;
use axum::body::Bytes;
use axum::extract::State;
use axum::routing::{get, post};
use axum::{Json, Router};
use brickpong_protocol::api::{CreatedRoom, NewRoom, RoomListing};
use brickpong_store::Cluster;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// What `POST /api/rooms` needs.
#[derive(Clone)]
pub(crate) struct RoomOpener {
    pub(crate) rooms: Rooms,
    pub(crate) modes: Modes,
    pub(crate) physics_hz: u16,
}

pub(crate) fn routes(opener: RoomOpener, cluster: Option<Cluster>) -> Router {
    let (rooms, modes) = (opener.rooms.clone(), opener.modes.clone());
    Router::new()
        .route("/api/modes", get(async move || Json(modes.listings())))
        .route(
            "/api/rooms",
            get(list).with_state((rooms.clone(), cluster)).merge(post(create).with_state(opener)),
        )
        .route("/rooms/", get(list_for_pongo).with_state(rooms))
}

/// Without the database, this node's own rooms are still worth listing.
async fn list(State((rooms, cluster)): State<(Rooms, Option<Cluster>)>) -> Json<Vec<RoomListing>> {
    let mut rooms = rooms.list().await;
    if let Some(cluster) = cluster {
        rooms.extend(cluster.rooms_elsewhere().await.unwrap_or_default());
    }
    rooms.sort_by_key(|room| room.free_seats() == 0);
    rooms.truncate(LISTED_ROOMS);
    Json(rooms)
}

async fn list_for_pongo(State(rooms): State<Rooms>) -> Json<Value> {
    let rooms = rooms.list().await.into_iter().map(|room| (room.code, room.players));
    Json(json!({ "Rooms": rooms.collect::<BTreeMap<_, _>>() }))
}

async fn create(
    State(opener): State<RoomOpener>,
    Caller(address): Caller,
    body: Bytes,
) -> Result<Json<CreatedRoom>, Failure> {
    let asked: NewRoom = json_body::read(&body)?;
    let usual =
        RoomSetup::new(RoomKind::Created, opener.modes.named(asked.mode.as_deref())?, opener.physics_hz);
    let host_key = Token::random();
    let setup = RoomSetup {
        host_key: Some(host_key.hash()),
        public: asked.public.unwrap_or(usual.public),
        seed: asked.seed.unwrap_or(usual.seed),
        fills_with_bots: asked.bots.unwrap_or(usual.fills_with_bots),
        strength: asked.strength.unwrap_or(usual.strength),
        ..usual
    };
    let code = opener.rooms.create(setup, address).await?;
    Ok(Json(CreatedRoom::builder().code(code).host_key(host_key.reveal()).build()))
}
