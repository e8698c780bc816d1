//! Finding and deleting tournaments.

use super::requests::{Acting, Answer, ListQuery, Named};
use crate::refusals::no_such_tournament;
use axum::extract::State;
use axum::routing::{delete, get};
use axum::{Json, Router};
use brickpong_protocol::RoomCode;
use brickpong_protocol::admin::{Action, AuditEntry, TournamentPage};
use brickpong_store::Tournaments;

pub(super) fn routes(tournaments: Tournaments) -> Router {
    Router::new()
        .route("/tournaments", get(list))
        .route("/tournaments/{code}", delete(remove))
        .with_state(tournaments)
}

async fn list(State(tournaments): State<Tournaments>, query: ListQuery) -> Answer<TournamentPage> {
    Ok(Json(tournaments.page(query.term(), query.after::<String>()?.as_deref(), query.limit()).await?))
}

async fn remove(
    State(tournaments): State<Tournaments>,
    Named(code): Named<RoomCode>,
    Acting(act, _): Acting,
) -> Answer<AuditEntry> {
    let name = tournaments.delete(code).await?.ok_or_else(|| no_such_tournament(code))?;
    let target = name.map_or_else(|| code.to_string(), |name| format!("{name} ({code})"));
    Ok(Json(act.log(Action::DeleteTournament, target).await?))
}
