//! The players' side of the console: reports, the announcement, and bans on writing.

use super::caller::{Caller, KeyHolder};
use super::failure::Failure;
use super::{caller, failure, key_cookie};
use crate::admission::{Address, Moderation, Visitor};
use crate::console::Reporting;
use axum::body::Bytes;
use axum::extract::{Request, State};
use axum::routing::{MethodRouter, get, post};
use axum::{Extension, Json, Router};
use brickpong_protocol::PlayerKey;
use brickpong_protocol::admin::{Notices, Reported};
use std::sync::Arc;
use std::time::Instant;

pub(crate) fn routes(reporting: Reporting, moderation: Moderation) -> Router {
    Router::new()
        .route("/api/reports", post(report).with_state(Arc::new(reporting)))
        .route("/api/notices", notices(moderation))
}

pub(super) fn notices(moderation: Moderation) -> MethodRouter {
    get(async move || Json(Notices { announcement: moderation.announcement(Instant::now()) }))
}

async fn report(
    State(reporting): State<Arc<Reporting>>,
    Caller(address): Caller,
    KeyHolder(player): KeyHolder,
    body: Bytes,
) -> Result<Json<Reported>, Failure> {
    reporting.file(failure::read(&body)?, player, address).await?;
    Ok(Json(Reported {}))
}

/// Middleware. Whoever is banned may still read, and have themselves forgotten.
pub(super) async fn refuse_banned_writes(
    State(moderation): State<Moderation>,
    Extension(address): Extension<Address>,
    request: Request,
) -> Result<Request, Failure> {
    let path = request.uri().path();
    if !request.method().is_safe()
        && path.starts_with("/api/")
        && !["/api/me", key_cookie::PATH].contains(&path)
    {
        let key = caller::token(request.headers()).and_then(|key| key.parse::<PlayerKey>().ok());
        moderation.check(
            Visitor { address: Some(address), player: key.map(|key| key.player_id()) },
            Instant::now(),
        )?;
    }
    Ok(request)
}
