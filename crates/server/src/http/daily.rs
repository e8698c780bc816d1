//! The daily board's table.

use super::bearer::KeyHolder;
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
    holder: Option<KeyHolder>,
    paging: Paging,
    query: Result<Query<DayQuery>, QueryRejection>,
) -> Result<Json<Daily>, Failure> {
    let (day, player) = (query?.0.day, holder.map(|KeyHolder(player)| player));
    Ok(Json(challenge.report(day.as_deref(), player, paging.limit()).await?))
}
