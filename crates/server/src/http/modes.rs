//! Listing, reading, sharing and withdrawing modes.

use super::caller::{Caller, KeyHolder};
use super::failure::Failure;
use crate::sharing::{ModeLibrary, Publisher};
use axum::body::Bytes;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::routing::{delete, get, post};
use axum::{Json, Router};
use brickpong_protocol::ErrorCode;
use brickpong_protocol::modes::{ModeDetails, OwnMode, SharedModeId};
use brickpong_store::SharedModes;
use std::sync::Arc;

/// `shared` is for authors, who can list and withdraw their own while sharing is off.
pub(crate) fn routes(library: ModeLibrary, publisher: Arc<Publisher>, shared: SharedModes) -> Router {
    let (listed, policy) = (library.clone(), publisher.policy());
    Router::new()
        .route(
            "/api/modes",
            get(async move || Json(listed.listings().await)).merge(post(share).with_state(publisher)),
        )
        .route("/api/modes/sharing", get(Json(policy)))
        .route("/api/modes/{id}", get(details).with_state(library).merge(delete(withdraw)))
        .route("/api/me/modes", get(own))
        .with_state(shared)
}

async fn share(
    State(publisher): State<Arc<Publisher>>,
    Caller(address): Caller,
    KeyHolder(author): KeyHolder,
    body: Bytes,
) -> Result<Json<SharedModeId>, Failure> {
    Ok(Json(SharedModeId { id: publisher.share(&body, author, address).await? }))
}

async fn details(
    State(library): State<ModeLibrary>,
    name: Result<Path<String>, PathRejection>,
) -> Result<Json<ModeDetails>, Failure> {
    match library.details(&name?).await {
        Err(unknown) if unknown.code == ErrorCode::UnknownMode => {
            Err(Failure::new(ErrorCode::NotFound, unknown.message))
        }
        found => Ok(Json(found?)),
    }
}

async fn own(
    State(shared): State<SharedModes>,
    KeyHolder(author): KeyHolder,
) -> Result<Json<Vec<OwnMode>>, Failure> {
    Ok(Json(shared.of_author(author).await?))
}

async fn withdraw(
    State(shared): State<SharedModes>,
    KeyHolder(author): KeyHolder,
    id: Result<Path<String>, PathRejection>,
) -> Result<Json<SharedModeId>, Failure> {
    let id = id?.trim().to_ascii_lowercase();
    if !shared.withdraw(&id, author).await? {
        return Err(Failure::new(ErrorCode::NotFound, "You have shared no mode with that id."));
    }
    Ok(Json(SharedModeId { id }))
}
