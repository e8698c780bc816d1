//! Modes and rooms.

use super::{Caller, Failure};
use crate::Shared;
use crate::limits::LISTED_ROOMS;
use crate::room::{RoomKind, RoomSetup};
use axum::Json;
use axum::body::{Body, to_bytes};
use axum::extract::State;
use brickpong_protocol::api::{CreatedRoom, ModeListing, NewRoom, RoomListing};
use brickpong_protocol::{ErrorCode, SEATS};
use std::sync::Arc;

pub(super) async fn modes(State(shared): State<Arc<Shared>>) -> Json<Vec<ModeListing>> {
    Json(shared.modes.listings())
}

/// Without the database, this node's own rooms are still worth listing.
pub(super) async fn rooms(State(shared): State<Arc<Shared>>) -> Json<Vec<RoomListing>> {
    let mut rooms = shared.rooms.list().await;
    rooms.extend(shared.store.rooms_elsewhere().await.unwrap_or_default());
    rooms.sort_by_key(|room| usize::from(room.players) >= SEATS);
    rooms.truncate(LISTED_ROOMS);
    Json(rooms)
}

pub(super) async fn create_room(
    State(shared): State<Arc<Shared>>,
    Caller(address): Caller,
    body: Body,
) -> Result<Json<CreatedRoom>, Failure> {
    let wish = read_wish(body, &shared).await?;
    let usual = RoomSetup::new(
        RoomKind::Created,
        shared.modes.named(wish.mode.as_deref())?,
        shared.settings.physics_hz,
    );
    let setup = RoomSetup {
        public: wish.public.unwrap_or(usual.public),
        seed: wish.seed.unwrap_or(usual.seed),
        fills_with_bots: wish.bots.unwrap_or(usual.fills_with_bots),
        strength: wish.strength.unwrap_or(usual.strength),
        ..usual
    };
    Ok(Json(CreatedRoom::builder().code(shared.rooms.create(setup, address).await?).build()))
}

/// The content type is not checked, and no body at all asks for the defaults, so that plain `curl` works.
async fn read_wish(body: Body, shared: &Shared) -> Result<NewRoom, Failure> {
    let (patience, most) =
        (shared.settings.limits.handshake_timeout, shared.settings.limits.max_message_bytes);
    let body = tokio::time::timeout(patience, to_bytes(body, most as usize))
        .await
        .map_err(|_| {
            Failure::new(ErrorCode::TimedOut, format!("The body did not come within {patience:?}."))
        })?
        .map_err(|_| {
            Failure::new(ErrorCode::MessageTooLarge, format!("A body may be {most} bytes at most."))
        })?;
    match body.trim_ascii() {
        [] => Ok(NewRoom::default()),
        json => serde_json::from_slice(json).map_err(|cause| {
            Failure::new(ErrorCode::BadMessage, format!("The body cannot be read: {cause}."))
        }),
    }
}
