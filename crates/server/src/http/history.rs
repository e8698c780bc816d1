//! Finished matches, their replays, and best scores.

use super::failure::Failure;
use crate::modes::Modes;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use brickpong_protocol::ErrorCode;
use brickpong_protocol::api::{BestScore, MatchPage, MatchRecord};
use brickpong_sim::Mode;
use brickpong_store::Store;
use serde::Deserialize;
use std::time::Duration;

const USUAL_PAGE: u32 = 20;
const LONGEST_PAGE: u32 = 100;
const LOOKS_FOR_NEW_MATCH: u32 = 4;
const BETWEEN_LOOKS: Duration = Duration::from_millis(250);

/// Past this, a list is given without the matches that have only just ended.
const LIST_WAIT: Duration = Duration::from_secs(2);

pub(crate) fn routes(store: Store, modes: Modes) -> Router {
    Router::new()
        .route("/api/matches", get(matches))
        .route("/api/matches/{id}", get(one_match))
        .route("/api/matches/{id}/replay", get(replay))
        .route("/api/scores", get(best_scores))
        .with_state((store, modes))
}

#[derive(Deserialize)]
struct Filter {
    mode: Option<String>,
    before: Option<String>,
    limit: Option<u32>,
}

impl Filter {
    fn limit(&self) -> u32 {
        self.limit.unwrap_or(USUAL_PAGE).clamp(1, LONGEST_PAGE)
    }

    /// A mode that is no longer offered still has its history.
    fn mode(&self, modes: &Modes) -> Option<String> {
        let typed = self.mode.as_deref().filter(|mode| !mode.is_empty())?;
        Some(modes.named(Some(typed)).map_or_else(|_| typed.replace('\0', ""), |mode| mode.name().to_owned()))
    }
}

async fn matches(
    State((store, modes)): State<(Store, Modes)>,
    filter: Result<Query<Filter>, QueryRejection>,
) -> Result<Json<MatchPage>, Failure> {
    let filter = filter?;
    _ = tokio::time::timeout(LIST_WAIT, store.wait_for_matches()).await;
    let before = filter.before.as_deref().filter(|cursor| !cursor.is_empty());
    Ok(Json(store.matches(filter.mode(&modes).as_deref(), before, filter.limit()).await?))
}

async fn best_scores(
    State((store, modes)): State<(Store, Modes)>,
    filter: Result<Query<Filter>, QueryRejection>,
) -> Result<Json<Vec<BestScore>>, Failure> {
    let filter = filter?;
    _ = tokio::time::timeout(LIST_WAIT, store.wait_for_matches()).await;
    let mode = filter.mode(&modes);
    Ok(Json(store.best_scores(mode.as_deref().unwrap_or(Mode::DEFAULT), filter.limit()).await?))
}

async fn one_match(
    State((store, _)): State<(Store, Modes)>,
    id: Result<Path<String>, PathRejection>,
) -> Result<Json<MatchRecord>, Failure> {
    let id = stored_id(&store, id?).await?;
    store.match_record(&id).await?.map(Json).ok_or_else(no_such_match)
}

async fn replay(
    State((store, _)): State<(Store, Modes)>,
    id: Result<Path<String>, PathRejection>,
) -> Result<impl IntoResponse, Failure> {
    let id = stored_id(&store, id?).await?;
    let replay = store.replay(&id).await?.filter(|file| !file.is_empty()).ok_or_else(no_such_match)?;
    let headers = [
        (CONTENT_TYPE, "application/octet-stream".to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{id}.replay\"")),
        (CACHE_CONTROL, "private, max-age=86400".to_owned()),
    ];
    Ok((headers, replay))
}

async fn stored_id(store: &Store, Path(id): Path<String>) -> Result<String, Failure> {
    if !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Err(no_such_match());
    }
    // A match that has just ended on another node may be on its way to the database.
    for _ in 0..LOOKS_FOR_NEW_MATCH {
        if !store.is_cluster() || store.match_record(&id).await?.is_some() {
            break;
        }
        tokio::time::sleep(BETWEEN_LOOKS).await;
    }
    Ok(id)
}

fn no_such_match() -> Failure {
    Failure::new(ErrorCode::NotFound, "No match has that id. It may be too old to be kept.")
}
