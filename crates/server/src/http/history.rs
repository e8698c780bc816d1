//! Finished matches, their replays, and best scores.

use super::caller::Looking;
use super::failure::Failure;
use super::lookup::look_again;
use super::paging::Paging;
use crate::admission::Moderation;
use crate::archive::{NoReplayYet, ReplayMaker};
use crate::modes::Modes;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use brickpong_protocol::ErrorCode;
use brickpong_protocol::api::{BestScore, BestScoreTable, MatchPage, MatchRecord};
use brickpong_sim::Mode;
use brickpong_store::History;

pub(crate) fn routes(history: History, replays: ReplayMaker, modes: Modes, moderation: Moderation) -> Router {
    Router::new()
        .route("/api/matches", get(matches))
        .route("/api/matches/{id}", get(one_match).with_state(history.clone()))
        .route("/api/matches/{id}/replay", get(replay).with_state((history.clone(), replays, moderation)))
        .route("/api/scores", get(best_scores))
        .route("/api/scores/tables", get(score_tables))
        .with_state((history, modes))
}

async fn matches(
    State((history, modes)): State<(History, Modes)>,
    paging: Paging,
) -> Result<Json<MatchPage>, Failure> {
    paging.page(&history, &modes, None).await
}

async fn best_scores(
    State((history, modes)): State<(History, Modes)>,
    Looking(viewer): Looking,
    paging: Paging,
) -> Result<Json<Vec<BestScore>>, Failure> {
    let mode = paging.mode(&modes).unwrap_or_else(|| Mode::DEFAULT.to_owned());
    let table = match paging.table() {
        None => history
            .score_tables(&mode, modes.rules_id(&mode).as_deref(), viewer)
            .await?
            .into_iter()
            .next()
            .map(|first| first.id),
        asked => asked,
    };
    let Some(table) = table else { return Ok(Json(Vec::new())) };
    Ok(Json(history.best_scores(&mode, &table, viewer, paging.limit()).await?))
}

async fn score_tables(
    State((history, modes)): State<(History, Modes)>,
    Looking(viewer): Looking,
    paging: Paging,
) -> Result<Json<Vec<BestScoreTable>>, Failure> {
    let mode = paging.mode(&modes).unwrap_or_else(|| Mode::DEFAULT.to_owned());
    Ok(Json(history.score_tables(&mode, modes.rules_id(&mode).as_deref(), viewer).await?))
}

async fn one_match(
    State(history): State<History>,
    id: Result<Path<String>, PathRejection>,
) -> Result<Json<MatchRecord>, Failure> {
    let id = match_id(id?)?;
    look_again(&history, || history.match_record(&id)).await?.map(Json).ok_or_else(no_such_match)
}

/// It is not to be cached, since a player may yet be forgotten.
async fn replay(
    State((history, replays, moderation)): State<(History, ReplayMaker, Moderation)>,
    id: Result<Path<String>, PathRejection>,
) -> Result<impl IntoResponse, Failure> {
    let id = match_id(id?)?;
    let replay = look_again(&history, || replays.replay(&id)).await?.ok_or_else(no_such_match)?;
    if history.match_record(&id).await?.is_some_and(|record| moderation.has_removed(&record.mode)) {
        let cause = "An operator has removed this match's mode, so its replay is no longer shown.";
        return Err(Failure::new(ErrorCode::NotFound, cause));
    }
    let headers = [
        (CONTENT_TYPE, "application/octet-stream".to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{id}.replay\"")),
    ];
    Ok((headers, replay))
}

impl From<NoReplayYet> for Failure {
    fn from(cause: NoReplayYet) -> Failure {
        match cause {
            NoReplayYet::Store(error) => error.into(),
            cause => Failure::new(ErrorCode::Unavailable, cause.to_string()),
        }
    }
}

fn match_id(Path(id): Path<String>) -> Result<String, Failure> {
    if id.bytes().all(|byte| byte.is_ascii_hexdigit()) { Ok(id) } else { Err(no_such_match()) }
}

fn no_such_match() -> Failure {
    Failure::new(ErrorCode::NotFound, "No match has that id. It may be too old to be kept.")
}
