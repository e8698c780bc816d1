//! The leaderboard, a player's ratings, and what a match did to them.

use super::caller::Looking;
use super::failure::Failure;
use super::paging::Paging;
use crate::modes::Modes;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::routing::get;
use axum::{Json, Router};
use brickpong_protocol::contest::{Leaderboard, MatchRatings, PlayerRatings};
use brickpong_protocol::modes::pool_name;
use brickpong_protocol::{BadPlayerId, ErrorCode};
use brickpong_store::{Ladder, Tickets};
use serde::Deserialize;

type Id = Result<Path<String>, PathRejection>;

#[derive(Deserialize)]
struct Whose {
    #[serde(default)]
    bots: bool,
}

pub(crate) fn routes(ladder: Ladder, tickets: Tickets, modes: Modes) -> Router {
    Router::new()
        .route("/api/leaderboard", get(leaderboard).with_state((ladder.clone(), tickets, modes)))
        .route("/api/players/{id}/ratings", get(of_player))
        .route("/api/matches/{id}/ratings", get(of_match))
        .with_state(ladder)
}

async fn leaderboard(
    State((ladder, tickets, modes)): State<(Ladder, Tickets, Modes)>,
    Looking(viewer): Looking,
    paging: Paging,
    whose: Result<Query<Whose>, QueryRejection>,
) -> Result<Json<Leaderboard>, Failure> {
    let mode = modes.ranked(paging.mode(&modes).as_deref())?.name().to_owned();
    let Query(Whose { bots }) = whose?;
    let pool = pool_name(&mode, bots);
    let players = ladder.leaderboard(&pool, viewer, paging.limit()).await?;
    let waiting = if bots { tickets.waiting_in(&pool, paging.limit()).await? } else { Vec::new() };
    Ok(Json(Leaderboard { mode, players, waiting }))
}

async fn of_player(State(ladder): State<Ladder>, id: Id) -> Result<Json<PlayerRatings>, Failure> {
    let player =
        id?.parse().map_err(|bad: BadPlayerId| Failure::new(ErrorCode::NotFound, bad.to_string()))?;
    Ok(Json(PlayerRatings { ratings: ladder.ratings_of(player).await? }))
}

async fn of_match(State(ladder): State<Ladder>, id: Id) -> Result<Json<MatchRatings>, Failure> {
    Ok(Json(ladder.changes_in(&id?).await?))
}
