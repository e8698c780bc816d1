//! What an author asks of a mode that is not shared yet. A mode's text is the body, whatever its content type.

use super::caller::Caller;
use super::failure;
use super::failure::Failure;
use crate::sharing::ModeChecker;
use axum::body::Bytes;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::routing::{get, post};
use axum::{Json, Router};
use brickpong_protocol::modes::{ModeCheck, ModeSimulation};
use brickpong_protocol::{ErrorCode, SEATS};
use brickpong_sim::Mode;
use serde::Deserialize;
use std::sync::Arc;

#[derive(Deserialize)]
struct CheckQuery {
    simulate: Option<bool>,
}

#[derive(Deserialize)]
struct SimulateQuery {
    players: Option<usize>,
}

pub(crate) fn routes(checker: Arc<ModeChecker>) -> Router {
    Router::new()
        .route("/api/modes/schema", get(async || Json(Mode::json_schema())))
        .route("/api/modes/check", post(check))
        .route("/api/modes/edit", post(edit))
        .route("/api/modes/simulate", post(simulate))
        .with_state(checker)
}

async fn check(
    State(checker): State<Arc<ModeChecker>>,
    Caller(address): Caller,
    query: Result<Query<CheckQuery>, QueryRejection>,
    body: Bytes,
) -> Result<Json<ModeCheck>, Failure> {
    Ok(Json(checker.check(body.into(), query?.simulate.unwrap_or(true), address).await?))
}

async fn edit(
    State(checker): State<Arc<ModeChecker>>,
    Caller(address): Caller,
    body: Bytes,
) -> Result<Json<ModeCheck>, Failure> {
    Ok(Json(checker.edit(failure::read(&body)?, address).await?))
}

async fn simulate(
    State(checker): State<Arc<ModeChecker>>,
    Caller(address): Caller,
    query: Result<Query<SimulateQuery>, QueryRejection>,
    body: Bytes,
) -> Result<Json<ModeSimulation>, Failure> {
    let players = query?.players.unwrap_or(SEATS);
    if !(1..=SEATS).contains(&players) {
        return Err(Failure::new(ErrorCode::BadMessage, format!("`players` must be from 1 to {SEATS}.")));
    }
    Ok(Json(checker.simulate(body.into(), players, address).await?))
}
