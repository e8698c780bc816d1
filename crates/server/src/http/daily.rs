//! The daily board's table.

use super::caller::{KeyHolder, Looking};
use super::failure::Failure;
use super::paging::Paging;
use crate::contest::DailyChallenge;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::routing::get;
use axum::{Json, Router};
use brickpong_protocol::contest::Daily;
use serde::Deserialize;

#[derive(Deserialize)]
struct DayQuery {
    day: Option<String>,
}

pub(crate) fn routes(challenge: DailyChallenge) -> Router {
    Router::new().route("/api/daily", get(table)).with_state(challenge)
}

async fn table(
    State(challenge): State<DailyChallenge>,
    // Refuses a malformed key.
    _: Option<KeyHolder>,
    Looking(viewer): Looking,
    paging: Paging,
    query: Result<Query<DayQuery>, QueryRejection>,
) -> Result<Json<Daily>, Failure> {
    Ok(Json(challenge.report(query?.0.day.as_deref(), viewer, paging.limit()).await?))
}
