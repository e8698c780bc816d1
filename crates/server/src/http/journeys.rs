//! A journey's boards, and a player's stars on them.

use super::caller::KeyHolder;
use super::failure::Failure;
use crate::journey;
use crate::sharing::ModeLibrary;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::routing::get;
use axum::{Json, Router};
use brickpong_protocol::ErrorCode;
use brickpong_protocol::journey::{JourneyMap, JourneyProgress};
use brickpong_sim::Mode;
use brickpong_store::History;
use std::sync::Arc;

type Journeys = State<(ModeLibrary, History)>;

pub(crate) fn routes(library: ModeLibrary, history: History) -> Router {
    Router::new()
        .route("/api/modes/{id}/boards", get(boards))
        .route("/api/modes/{id}/stars", get(stars))
        .with_state((library, history))
}

async fn boards(
    State((library, _)): Journeys,
    name: Result<Path<String>, PathRejection>,
) -> Result<Json<JourneyMap>, Failure> {
    let found = find(&library, &name?).await?;
    Ok(Json(journey::map(&found)))
}

async fn stars(
    State((library, history)): Journeys,
    KeyHolder(player): KeyHolder,
    name: Result<Path<String>, PathRejection>,
) -> Result<Json<JourneyProgress>, Failure> {
    let found = find(&library, &name?).await?;
    Ok(Json(journey::progress(&found, &[player], &history).await?))
}

async fn find(library: &ModeLibrary, name: &str) -> Result<Arc<Mode>, Failure> {
    match library.find(Some(name)).await {
        Ok(mode) if mode.boards().is_empty() => {
            Err(Failure::new(ErrorCode::NotFound, format!("The mode {:?} is no journey.", mode.title())))
        }
        Err(unknown) if unknown.code == ErrorCode::UnknownMode => {
            Err(Failure::new(ErrorCode::NotFound, unknown.message))
        }
        found => Ok(found?),
    }
}
