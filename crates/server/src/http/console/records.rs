//! Players, ratings, matches and scores, private ones too.

use super::requests::{Acting, Answer, ListQuery, Named};
use crate::http::caller::Looking;
use crate::http::failure::Failure;
use crate::modes::Modes;
use axum::extract::State;
use axum::routing::{delete, get};
use axum::{Json, Router};
use brickpong_protocol::admin::{Action, AuditEntry, FoundPlayers, ScoreTable};
use brickpong_protocol::api::{MatchPage, MatchRecord, Profile};
use brickpong_protocol::contest::PlayerRatings;
use brickpong_protocol::{ErrorCode, PlayerId, Seat};
use brickpong_sim::Mode;
use brickpong_store::{Audience, History, Ladder, MatchFilter, Viewer};
use std::sync::Arc;
use tokio::sync::Mutex;

pub(super) fn routes(history: History, ladder: Ladder, modes: Modes) -> Router {
    Router::new()
        .route("/scores", get(scores).with_state((history.clone(), modes)))
        .route("/scores/{id}/{seat}", delete(remove_score))
        .route("/players", get(players).with_state((history.clone(), Arc::default())))
        .route("/players/{id}", get(profile))
        .route("/players/{id}/ratings", get(ratings).with_state(ladder.clone()))
        .route("/players/{id}/ratings/{mode}", delete(reset_rating).with_state(ladder))
        .route("/matches", get(matches))
        .route("/matches/{id}", get(one_match).delete(remove_match))
        .with_state(history)
}

/// A search by name reads every player's row, so one runs at a time and leaves the other connections free.
async fn players(
    State((history, searching)): State<(History, Arc<Mutex<()>>)>,
    query: ListQuery,
) -> Answer<FoundPlayers> {
    let _turn = searching.lock().await;
    Ok(Json(FoundPlayers { players: history.find_players(query.term(), query.limit()).await? }))
}

async fn profile(State(history): State<History>, Named(player): Named<PlayerId>) -> Answer<Profile> {
    Ok(Json(history.profile(player, Audience::Owner).await?))
}

async fn ratings(State(ladder): State<Ladder>, Named(player): Named<PlayerId>) -> Answer<PlayerRatings> {
    Ok(Json(PlayerRatings { ratings: ladder.ratings_of(player).await? }))
}

async fn reset_rating(
    State(ladder): State<Ladder>,
    Named((player, mode)): Named<(PlayerId, String)>,
    Acting(act, _): Acting,
) -> Answer<AuditEntry> {
    let no_rating = || Failure::new(ErrorCode::NotFound, "That player has no rating in that mode.");
    let refunded = ladder.reset(player, &mode).await?.ok_or_else(no_rating)?;
    let target = format!("{player} in {mode}; opponents refunded: {refunded}");
    Ok(Json(act.log(Action::ResetRating, target).await?))
}

async fn matches(State(history): State<History>, query: ListQuery) -> Answer<MatchPage> {
    let (player, before) =
        (query.player()?.map(|player| (player, Audience::Owner)), query.after::<String>()?);
    let filter = MatchFilter { player, mode: query.mode(), before: before.as_deref(), limit: query.limit() };
    Ok(Json(history.all_matches(filter).await?))
}

async fn one_match(State(history): State<History>, Named(id): Named<String>) -> Answer<MatchRecord> {
    history.match_record(&id).await?.map(Json).ok_or_else(no_such_match)
}

async fn remove_match(
    State(history): State<History>,
    Named(id): Named<String>,
    Acting(act, _): Acting,
) -> Answer<AuditEntry> {
    history.remove_match(&id).await?.then_some(()).ok_or_else(no_such_match)?;
    Ok(Json(act.log(Action::RemoveMatch, id).await?))
}

async fn scores(
    State((history, modes)): State<(History, Modes)>,
    Looking(operator): Looking,
    query: ListQuery,
) -> Answer<ScoreTable> {
    let viewer = Viewer { player: None, ..operator };
    let mode = query.mode().unwrap_or(Mode::DEFAULT).to_owned();
    let tables = history.score_tables(&mode, modes.rules_id(&mode).as_deref(), viewer).await?;
    let modes = modes.listings().into_iter().map(|listing| listing.name).collect();
    let scores = history.seat_scores(&mode, query.table(), viewer, query.limit()).await?;
    Ok(Json(ScoreTable { mode, modes, tables, scores }))
}

async fn remove_score(
    State(history): State<History>,
    Named((id, seat)): Named<(String, Seat)>,
    Acting(act, _): Acting,
) -> Answer<AuditEntry> {
    if !history.remove_score(&id, seat).await? {
        return Err(Failure::new(ErrorCode::NotFound, "That seat of that match has no best score."));
    }
    Ok(Json(act.log(Action::RemoveScore, format!("seat {} of {id}", seat.index())).await?))
}

fn no_such_match() -> Failure {
    Failure::new(ErrorCode::NotFound, "No match has that id.")
}
