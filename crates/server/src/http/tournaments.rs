//! Creating a tournament, reading it, and the organiser's commands.

use super::caller::{Caller, HostKey};
use super::failure;
use super::failure::Failure;
use crate::admission::{Address, GuessLimiter};
use crate::contest::{
    Command, OrganiserCommand, Separator, TournamentCreator, TournamentFeeds, TournamentView, parse_code,
};
use crate::manager::Rooms;
use axum::body::Bytes;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::{MethodRouter, get, post};
use axum::{Extension, Json, Router};
use brickpong_protocol::contest::{CreatedTournament, Hold, Removal, Tournament};
use brickpong_protocol::{Refusal, RoomCode};
use brickpong_store::Tournaments;
use serde::Deserialize;
use std::sync::Arc;
use std::time::Instant;

type Code = Result<Path<String>, PathRejection>;
type Reader = State<(Tournaments, GuessLimiter)>;
type Organiser = (TournamentFeeds, Rooms, GuessLimiter);

pub(crate) fn routes(
    creator: TournamentCreator,
    tournaments: Tournaments,
    feeds: TournamentFeeds,
    rooms: Rooms,
    guesses: GuessLimiter,
) -> Router {
    let public = Router::new()
        .route("/api/tournaments", post(create).with_state(Arc::new(creator)))
        .route("/api/tournaments/{code}", get(whole))
        .route("/api/tournaments/{code}/standings.csv", get(csv))
        .with_state((tournaments, guesses.clone()));
    Router::new()
        .route("/api/tournaments/{code}/start", command(|_| Ok(OrganiserCommand::Start)))
        .route(
            "/api/tournaments/{code}/hold",
            command(|body| failure::read(body).map(|Hold { held, .. }| OrganiserCommand::Hold(held))),
        )
        .route(
            "/api/tournaments/{code}/remove",
            command(|body| {
                failure::read(body).map(|Removal { player, .. }| OrganiserCommand::Remove(player))
            }),
        )
        .route(
            "/api/tournaments/{code}/replay",
            command(|body| failure::read(body).map(OrganiserCommand::Replay)),
        )
        .route(
            "/api/tournaments/{code}/correct",
            command(|body| failure::read(body).map(OrganiserCommand::Correct)),
        )
        .route("/api/tournaments/{code}/finish", command(|_| Ok(OrganiserCommand::Finish)))
        .with_state((feeds, rooms, guesses))
        .merge(public)
}

async fn create(
    State(creator): State<Arc<TournamentCreator>>,
    Caller(address): Caller,
    body: Bytes,
) -> Result<Json<CreatedTournament>, Failure> {
    Ok(Json(creator.create(failure::read(&body)?, address).await?))
}

async fn whole(
    reader: Reader,
    Extension(address): Extension<Address>,
    code: Code,
) -> Result<Json<Tournament>, Failure> {
    Ok(Json(read(reader, address, parse_code(&code?.0)?).await?.whole()))
}

#[derive(Deserialize)]
struct CsvQuery {
    #[serde(default)]
    separator: Separator,
}

async fn csv(
    reader: Reader,
    Extension(address): Extension<Address>,
    code: Code,
    query: Result<Query<CsvQuery>, QueryRejection>,
) -> Result<impl IntoResponse, Failure> {
    let (code, separator) = (parse_code(&code?.0)?, query?.separator);
    let headers = [
        (CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"standings-{code}.csv\"")),
    ];
    Ok((headers, read(reader, address, code).await?.csv(separator)))
}

/// A wrong code counts against the address, as a room's does.
async fn read(
    State((tournaments, guesses)): Reader,
    address: Address,
    code: RoomCode,
) -> Result<TournamentView, Refusal> {
    guesses.allow(address, Instant::now())?;
    TournamentView::read(&tournaments, code)
        .await
        .map_err(|refusal| guesses.count(address, refusal, Instant::now()))
}

/// The route of one command, which `read` makes from the request's body.
fn command(read: fn(&[u8]) -> Result<OrganiserCommand, Failure>) -> MethodRouter<Organiser> {
    post(
        async move |State((feeds, rooms, guesses)): State<Organiser>,
                    Caller(address),
                    HostKey(key),
                    code: Code,
                    body: Bytes| {
            let (code, command) = (parse_code(&code?.0)?, read(&body)?);
            if matches!(command, OrganiserCommand::Start) {
                rooms.admit(address).await?;
            }
            let feed = feeds.ask(code, Some(Command::Organise(key, command))).await;
            let view =
                feed.map_err(|refusal| guesses.count(address, refusal, Instant::now()))?.borrow().clone();
            Ok::<_, Failure>(Json(view.whole()))
        },
    )
}
