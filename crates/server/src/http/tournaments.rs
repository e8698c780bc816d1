//! Creating a tournament, reading it, and the organiser's orders.

use super::bearer::HostKey;
use super::caller::Caller;
use super::failure::Failure;
use super::{json_body, standings_csv};
use crate::admission::{Address, GuessLimiter};
use crate::contest::{Command, Founder, Order, Registrar, TournamentView, parse_code};
use crate::manager::Rooms;
use axum::body::Bytes;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::{MethodRouter, get, post};
use axum::{Extension, Json, Router};
use brickpong_protocol::contest::{CreatedTournament, Hold, Removal, Tournament};
use brickpong_protocol::{Refusal, RoomCode};
use brickpong_store::Tournaments;
use std::sync::Arc;
use std::time::Instant;

type Code = Result<Path<String>, PathRejection>;
type Reader = State<(Tournaments, GuessLimiter)>;
type Organiser = (Registrar, Rooms, GuessLimiter);

pub(crate) fn routes(
    founder: Founder,
    tournaments: Tournaments,
    registrar: Registrar,
    rooms: Rooms,
    guesses: GuessLimiter,
) -> Router {
    let public = Router::new()
        .route("/api/tournaments", post(create).with_state(Arc::new(founder)))
        .route("/api/tournaments/{code}", get(whole))
        .route("/api/tournaments/{code}/standings.csv", get(csv))
        .with_state((tournaments, guesses.clone()));
    Router::new()
        .route("/api/tournaments/{code}/start", order(|_| Ok(Order::Start)))
        .route(
            "/api/tournaments/{code}/hold",
            order(|body| json_body::read(body).map(|Hold { held, .. }| Order::Hold(held))),
        )
        .route(
            "/api/tournaments/{code}/remove",
            order(|body| json_body::read(body).map(|Removal { player, .. }| Order::Remove(player))),
        )
        .route("/api/tournaments/{code}/replay", order(|body| json_body::read(body).map(Order::Replay)))
        .route("/api/tournaments/{code}/correct", order(|body| json_body::read(body).map(Order::Correct)))
        .route("/api/tournaments/{code}/finish", order(|_| Ok(Order::Finish)))
        .with_state((registrar, rooms, guesses))
        .merge(public)
}

async fn create(
    State(founder): State<Arc<Founder>>,
    Caller(address): Caller,
    body: Bytes,
) -> Result<Json<CreatedTournament>, Failure> {
    Ok(Json(founder.create(json_body::read(&body)?, address).await?))
}

async fn whole(
    reader: Reader,
    Extension(address): Extension<Address>,
    code: Code,
) -> Result<Json<Tournament>, Failure> {
    Ok(Json(read(reader, address, parse_code(&code?.0)?).await?.whole()))
}

async fn csv(
    reader: Reader,
    Extension(address): Extension<Address>,
    code: Code,
) -> Result<impl IntoResponse, Failure> {
    let code = parse_code(&code?.0)?;
    let headers = [
        (CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"standings-{code}.csv\"")),
    ];
    Ok((headers, standings_csv::write(read(reader, address, code).await?.standings())))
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

/// The route of one order, which `read` makes from the request's body.
fn order(read: fn(&[u8]) -> Result<Order, Failure>) -> MethodRouter<Organiser> {
    post(
        async move |State((registrar, rooms, guesses)): State<Organiser>,
                    Caller(address),
                    HostKey(key),
                    code: Code,
                    body: Bytes| {
            let (code, order) = (parse_code(&code?.0)?, read(&body)?);
            if matches!(order, Order::Start) {
                rooms.admit(address).await?;
            }
            let feed = registrar.ask(code, Some(Command::Organise(key, order))).await;
            let view =
                feed.map_err(|refusal| guesses.count(address, refusal, Instant::now()))?.borrow().clone();
            Ok::<_, Failure>(Json(view.whole()))
        },
    )
}
