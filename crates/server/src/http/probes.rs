//! What load balancers and monitoring ask.

use super::Failure;
use crate::manager::restarting;
use crate::{Shared, metrics};
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use std::sync::Arc;

pub(super) async fn health() -> &'static str {
    "ok\n"
}

/// A node stays ready without its database. Otherwise all would drop out at once, and take running matches
/// out of their players' reach.
pub(super) async fn readiness(State(shared): State<Arc<Shared>>) -> Result<&'static str, Failure> {
    if shared.stopping.is_cancelled() { Err(restarting().into()) } else { Ok("ok\n") }
}

pub(super) async fn metrics(State(shared): State<Arc<Shared>>) -> impl IntoResponse {
    (
        [(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")],
        metrics::render(&shared).await,
    )
}
