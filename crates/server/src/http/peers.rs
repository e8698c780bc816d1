//! What a node that has the database does for one that has lost it.

use super::bearer::require_node;
use super::failure::Failure;
use crate::cluster::{HandoverReply, RoomReply};
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::middleware::map_request_with_state;
use axum::routing::{get, post};
use axum::{Json, Router};
use brickpong_protocol::RoomCode;
use brickpong_store::{Cluster, StoreError};

/// The store's queue of matches, and as much again for rooms.
const LARGEST_HANDOVER: usize = 128 << 20;

pub(crate) fn routes(cluster: Option<Cluster>) -> Router {
    let Some(cluster) = cluster else { return Router::new() };
    Router::new()
        .route("/peer/database", get(async || Json(())))
        .route("/peer/rooms/{code}", get(locate))
        .route("/peer/handover", post(accept_handover).layer(DefaultBodyLimit::max(LARGEST_HANDOVER)))
        .route_layer(map_request_with_state(cluster.clone(), admit))
        .with_state(cluster)
}

/// Passes a node's request, while this one has the database.
async fn admit(State(cluster): State<Cluster>, request: Request) -> Result<Request, Failure> {
    require_node(request.headers(), Some(cluster.peer_secret()))?;
    if cluster.is_connected() {
        Ok(request)
    } else {
        Err(StoreError::Unavailable("here too".to_owned()).into())
    }
}

async fn locate(
    State(cluster): State<Cluster>,
    Path(code): Path<RoomCode>,
) -> Result<Json<RoomReply>, Failure> {
    Ok(Json(cluster.locate(code).await?.into()))
}

async fn accept_handover(
    State(cluster): State<Cluster>,
    handover: Bytes,
) -> Result<Json<HandoverReply>, Failure> {
    Ok(Json(cluster.accept_handover(&handover).await?.into()))
}
