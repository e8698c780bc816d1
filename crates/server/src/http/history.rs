//! Finished matches, their replays, and best scores.

use super::Failure;
use crate::Shared;
use axum::Json;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use brickpong_protocol::ErrorCode;
use brickpong_protocol::api::{BestScore, MatchPage, MatchRecord};
use brickpong_sim::Mode;
use serde::Deserialize;
use std::sync::Arc;
use std::time::Duration;

const USUAL_PAGE: u32 = 20;
const LONGEST_PAGE: u32 = 100;
const LOOKS_FOR_NEW_MATCH: u32 = 4;
const BETWEEN_LOOKS: Duration = Duration::from_millis(250);

#[derive(Deserialize)]
pub(super) struct Filter {
    mode: Option<String>,
    before: Option<String>,
    limit: Option<u32>,
}

impl Filter {
    fn limit(&self) -> u32 {
        self.limit.unwrap_or(USUAL_PAGE).clamp(1, LONGEST_PAGE)
    }

    /// A mode that is no longer offered still has its history.
    fn mode(&self, shared: &Shared) -> Option<String> {
        let typed = self.mode.as_deref().filter(|mode| !mode.is_empty())?;
        Some(
            shared
                .modes
                .named(Some(typed))
                .map_or_else(|_| typed.replace('\0', ""), |mode| mode.name().to_owned()),
        )
    }
}

pub(super) async fn matches(
    State(shared): State<Arc<Shared>>,
    filter: Result<Query<Filter>, QueryRejection>,
) -> Result<Json<MatchPage>, Failure> {
    let filter = filter?;
    shared.archive.wait_for_all().await;
    let before = filter.before.as_deref().filter(|cursor| !cursor.is_empty());
    Ok(Json(shared.store.matches(filter.mode(&shared).as_deref(), before, filter.limit()).await?))
}

pub(super) async fn best_scores(
    State(shared): State<Arc<Shared>>,
    filter: Result<Query<Filter>, QueryRejection>,
) -> Result<Json<Vec<BestScore>>, Failure> {
    let filter = filter?;
    shared.archive.wait_for_all().await;
    let mode = filter.mode(&shared);
    Ok(Json(shared.store.best_scores(mode.as_deref().unwrap_or(Mode::DEFAULT), filter.limit()).await?))
}

pub(super) async fn one_match(
    State(shared): State<Arc<Shared>>,
    id: Result<Path<String>, PathRejection>,
) -> Result<Json<MatchRecord>, Failure> {
    let id = stored_id(&shared, id?).await?;
    shared.store.match_record(&id).await?.map(Json).ok_or_else(no_such_match)
}

pub(super) async fn replay(
    State(shared): State<Arc<Shared>>,
    id: Result<Path<String>, PathRejection>,
) -> Result<impl IntoResponse, Failure> {
    let id = stored_id(&shared, id?).await?;
    let replay = shared.store.replay(&id).await?.filter(|file| !file.is_empty()).ok_or_else(no_such_match)?;
    let headers = [
        (CONTENT_TYPE, "application/octet-stream".to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{id}.replay\"")),
        (CACHE_CONTROL, "private, max-age=86400".to_owned()),
    ];
    Ok((headers, replay))
}

async fn stored_id(shared: &Shared, Path(id): Path<String>) -> Result<String, Failure> {
    if !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Err(no_such_match());
    }
    shared.archive.wait_for(&id).await;
    // A match that has just ended on another node may be on its way to the database.
    for _ in 0..LOOKS_FOR_NEW_MATCH {
        if !shared.store.is_cluster() || shared.store.match_record(&id).await?.is_some() {
            break;
        }
        tokio::time::sleep(BETWEEN_LOOKS).await;
    }
    Ok(id)
}

fn no_such_match() -> Failure {
    Failure::new(ErrorCode::NotFound, "No match has that id. It may be too old to be kept.")
}
