//! Listing rooms, and opening one.

use super::caller::{Caller, Looking};
use super::failure;
use super::failure::Failure;
use crate::console::{Fleet, create_room};
use crate::journey::{self, BoardChoice};
use crate::limits::LISTED_ROOMS;
use crate::manager::Rooms;
use crate::refusals::NAMED_STRENGTHS;
use crate::room::{RoomKind, RoomSetup, Seeding};
use crate::secret::Token;
use crate::sharing::{ModeLibrary, Publisher};
use axum::body::Bytes;
use axum::extract::State;
use axum::routing::{get, post};
use axum::{Json, Router};
use brickpong_protocol::ErrorCode;
use brickpong_protocol::api::{CreatedRoom, NewRoom, RoomListing};
use brickpong_store::Cluster;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What `POST /api/rooms` needs.
#[derive(Clone)]
pub(crate) struct RoomOpener {
    pub(crate) fleet: Fleet,
    pub(crate) modes: ModeLibrary,
    pub(crate) drafts: Arc<Publisher>,
    /// Of a body without a draft.
    pub(crate) max_body_bytes: u32,
    pub(crate) physics_hz: u16,
}

pub(crate) fn routes(opener: RoomOpener, rooms: Rooms, cluster: Option<Cluster>) -> Router {
    Router::new()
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
    Looking(viewer): Looking,
    body: Bytes,
) -> Result<Json<CreatedRoom>, Failure> {
    let (asked, most) = (failure::read::<NewRoom>(&body), opener.max_body_bytes);
    if body.len() > most as usize && !asked.as_ref().is_ok_and(|asked| asked.source.is_some()) {
        let cause = format!("A body without a `source` may be {most} bytes at most.");
        return Err(Failure::new(ErrorCode::MessageTooLarge, cause));
    }
    let asked = asked?;
    if asked.strength.is_some_and(|strength| strength.unnamed_level().is_some()) {
        return Err(Failure::new(ErrorCode::BadMessage, NAMED_STRENGTHS));
    }
    let choice =
        asked.board.map(|number| BoardChoice { number, reached: 1, players: Vec::from_iter(viewer.player) });
    let mode = match (asked.mode, asked.source) {
        (name, None) => opener.modes.find_board(name.as_deref(), choice.as_ref()).await?,
        (None, Some(source)) => {
            // An author may try any board.
            let draft = opener.drafts.draft(source, address).await?;
            asked
                .board
                .map(|number| journey::numbered_board(&draft, number))
                .unwrap_or(Ok(journey::first_board(draft)))?
        }
        _ => return Err(Failure::new(ErrorCode::BadMessage, "Give `mode` or `source`, and not both.")),
    };
    let usual = RoomSetup::new(RoomKind::Created, mode, opener.physics_hz);
    let host_key = Token::random();
    let setup = RoomSetup {
        host_key: Some(host_key.hash()),
        public: asked.public.unwrap_or(usual.public),
        seed: asked.seed.unwrap_or(usual.seed),
        seeding: if asked.seed.is_some() { Seeding::Chosen } else { usual.seeding },
        fills_with_bots: asked.bots.unwrap_or(usual.fills_with_bots),
        strength: asked.strength.unwrap_or(usual.strength),
        ..usual
    };
    let code = create_room(&opener.fleet, setup, address).await?;
    Ok(Json(CreatedRoom { code, host_key: Some(host_key.reveal()) }))
}
