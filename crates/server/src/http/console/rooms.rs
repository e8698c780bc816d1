//! Every room of the cluster.

use super::requests::{Acting, Answer, ListQuery, Named};
use crate::console::{RoomControl, RoomQuery};
use axum::extract::State;
use axum::routing::{get, post};
use axum::{Json, Router};
use brickpong_protocol::RoomCode;
use brickpong_protocol::admin::{AuditEntry, Kick, RoomDetail, RoomPage, SetAsideRooms};

type Rooms = State<RoomControl>;

pub(super) fn routes(rooms: RoomControl) -> Router {
    Router::new()
        .route("/rooms", get(list))
        .route("/rooms/{code}", get(detail).delete(close))
        .route("/rooms/{code}/kick", post(kick))
        .route("/set-aside-rooms", get(set_aside))
        .with_state(rooms)
}

async fn list(State(rooms): Rooms, asked: ListQuery) -> Answer<RoomPage> {
    let query = RoomQuery { term: asked.term().to_owned(), after: asked.after()?, limit: asked.limit() };
    Ok(Json(rooms.list(query, asked.node()).await?))
}

async fn set_aside(State(rooms): Rooms) -> Answer<SetAsideRooms> {
    Ok(Json(rooms.set_aside().await?))
}

async fn detail(State(rooms): Rooms, Named(code): Named<RoomCode>) -> Answer<RoomDetail> {
    Ok(Json(rooms.detail(code).await?))
}

async fn close(
    State(rooms): Rooms,
    Named(code): Named<RoomCode>,
    Acting(act, _): Acting,
) -> Answer<AuditEntry> {
    Ok(Json(rooms.close(code, act).await?))
}

async fn kick(
    State(rooms): Rooms,
    Named(code): Named<RoomCode>,
    Acting(act, kick): Acting<Kick>,
) -> Answer<AuditEntry> {
    Ok(Json(rooms.kick(code, kick.id, act).await?))
}
