//! A player's own records, and the public side of anyone's.

use super::caller::KeyHolder;
use super::failure::Failure;
use super::lookup::look_again;
use super::paging::Paging;
use crate::modes::Modes;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::routing::get;
use axum::{Json, Router};
use brickpong_protocol::api::{ForgottenPlayer, MatchPage, Profile};
use brickpong_protocol::{ErrorCode, PlayerId};
use brickpong_store::{Audience, History};

type Records = State<(History, Modes)>;

pub(crate) fn routes(history: History, modes: Modes) -> Router {
    Router::new()
        .route("/api/me", get(own_profile).delete(forget))
        .route("/api/me/matches", get(own_matches))
        .route("/api/players/{id}", get(public_profile))
        .route("/api/players/{id}/matches", get(public_matches))
        .with_state((history, modes))
}

async fn own_profile(
    State((history, _)): Records,
    KeyHolder(player): KeyHolder,
) -> Result<Json<Profile>, Failure> {
    Ok(Json(history.profile(player, Audience::Owner).await?))
}

async fn own_matches(
    State((history, modes)): Records,
    KeyHolder(player): KeyHolder,
    paging: Paging,
) -> Result<Json<MatchPage>, Failure> {
    paging.page(&history, &modes, Some((player, Audience::Owner))).await
}

/// A key of which nothing is stored gets the same answer.
async fn forget(
    State((history, _)): Records,
    KeyHolder(player): KeyHolder,
) -> Result<Json<ForgottenPlayer>, Failure> {
    history.forget(player).await?;
    Ok(Json(ForgottenPlayer { player }))
}

async fn public_profile(
    State((history, _)): Records,
    id: Result<Path<String>, PathRejection>,
) -> Result<Json<Profile>, Failure> {
    let player = player_id(id?)?;
    let known = || async {
        history.profile(player, Audience::Public).await.map(|found| found.name.is_some().then_some(found))
    };
    look_again(&history, known).await?.map(Json).ok_or_else(no_such_player)
}

async fn public_matches(
    State((history, modes)): Records,
    id: Result<Path<String>, PathRejection>,
    paging: Paging,
) -> Result<Json<MatchPage>, Failure> {
    paging.page(&history, &modes, Some((player_id(id?)?, Audience::Public))).await
}

fn player_id(Path(id): Path<String>) -> Result<PlayerId, Failure> {
    id.parse().map_err(|_| no_such_player())
}

fn no_such_player() -> Failure {
    Failure::new(ErrorCode::NotFound, "No player with that id has played in public.")
}
