//! The modes that players have shared.

use super::requests::{Acting, Answer, ListQuery, Named};
use crate::console::Fleet;
use crate::http::failure::Failure;
use axum::extract::State;
use axum::routing::{delete, get, post};
use axum::{Json, Router};
use brickpong_protocol::ErrorCode;
use brickpong_protocol::admin::{Action, AuditEntry, SharedBoard, SharedModePage, SharedModeRow};
use brickpong_sim::{Mode, ModeText};
use brickpong_store::{Ledger, SharedMode, SharedModes};

/// More would crowd the front page.
const MOST_FEATURED: usize = 12;

pub(super) fn routes(modes: SharedModes, ledger: Ledger, fleet: Fleet, beside_game: bool) -> Router {
    Router::new()
        .route("/modes", get(list))
        .route("/modes/schema", get(async || Json(Mode::json_schema())))
        .route("/modes/{id}", get(board).with_state((modes.clone(), beside_game)))
        .route("/modes/{id}", delete(remove).with_state((modes.clone(), ledger, fleet)))
        .route("/modes/{id}/feature", post(feature).delete(unfeature))
        .with_state(modes)
}

async fn list(State(modes): State<SharedModes>, query: ListQuery) -> Answer<SharedModePage> {
    Ok(Json(modes.page(query.term(), query.after::<String>()?.as_deref(), query.limit()).await?))
}

async fn board(
    State((modes, beside_game)): State<(SharedModes, bool)>,
    Named(id): Named<String>,
) -> Answer<SharedBoard> {
    let SharedMode { id, title, description, source, authors, shared_at_ms, featured, .. } =
        find(&modes, &id).await?;
    let row = SharedModeRow { id, title, description, authors, shared_at_ms, featured };
    Ok(Json(SharedBoard { row, file: ModeText(source).outline(), beside_game }))
}

async fn remove(
    State((modes, ledger, fleet)): State<(SharedModes, Ledger, Fleet)>,
    Named(id): Named<String>,
    Acting(act, _): Acting,
) -> Answer<AuditEntry> {
    let mode = find(&modes, &id).await?;
    modes.remove(&mode.id).await?;
    fleet.refresh().await;
    let entry = act.log(Action::RemoveMode, describe(&mode)).await?;
    ledger.dismiss_mode(&mode.id).await?;
    Ok(Json(entry))
}

async fn feature(
    State(modes): State<SharedModes>,
    Named(id): Named<String>,
    Acting(act, _): Acting,
) -> Answer<AuditEntry> {
    let mode = find(&modes, &id).await?;
    if !mode.featured && modes.featured().await?.len() >= MOST_FEATURED {
        return Err(Failure::new(
            ErrorCode::Conflict,
            format!("{MOST_FEATURED} modes are featured, which is the limit."),
        ));
    }
    modes.set_featured(&mode.id, true).await?;
    Ok(Json(act.log(Action::FeatureMode, describe(&mode)).await?))
}

async fn unfeature(
    State(modes): State<SharedModes>,
    Named(id): Named<String>,
    Acting(act, _): Acting,
) -> Answer<AuditEntry> {
    let mode = find(&modes, &id).await?;
    modes.set_featured(&mode.id, false).await?;
    Ok(Json(act.log(Action::UnfeatureMode, describe(&mode)).await?))
}

async fn find(modes: &SharedModes, id: &str) -> Result<SharedMode, Failure> {
    let found = modes.find(&id.trim().to_lowercase()).await?;
    found.ok_or_else(|| Failure::new(ErrorCode::NotFound, "No shared mode has that id."))
}

fn describe(mode: &SharedMode) -> String {
    format!("{} ({})", mode.title, mode.id)
}
