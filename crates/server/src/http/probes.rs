//! What load balancers and monitoring ask.

use super::failure::Failure;
use crate::manager::Rooms;
use crate::metrics::{Exporter, Sample};
use crate::refusals::{drained, restarting};
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use brickpong_store::Cluster;
use serde_json::json;
use std::sync::Arc;
use tokio_util::sync::CancellationToken;

pub(crate) fn routes(stopping: CancellationToken, cluster: Option<Cluster>) -> Router {
    Router::new()
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(readiness))
        // PonGo's.
        .route("/health-check/", get(async || Json(json!({ "status": "ok" }))))
        .with_state((stopping, cluster))
}

pub(crate) fn metrics_routes(exporter: Exporter, rooms: Rooms) -> Router {
    Router::new().route("/metrics", get(metrics)).with_state((Arc::new(exporter), rooms))
}

/// A node stays ready without its database. Otherwise all would drop out at once, and take running matches
/// out of their players' reach.
async fn readiness(
    State((stopping, cluster)): State<(CancellationToken, Option<Cluster>)>,
) -> Result<&'static str, Failure> {
    if stopping.is_cancelled() {
        Err(restarting().into())
    } else if cluster.as_ref().is_some_and(Cluster::is_draining) {
        Err(drained().into())
    } else {
        Ok("ok\n")
    }
}

async fn metrics(State((exporter, rooms)): State<(Arc<Exporter>, Rooms)>) -> impl IntoResponse {
    let population = rooms.population().await;
    let text = exporter.render([
        Sample::Gauge("rooms", "Open rooms", population.rooms),
        Sample::Gauge("playing_rooms", "Rooms whose match is running", population.playing_rooms),
        Sample::Gauge("players", "People with a seat, held seats included", population.players),
        Sample::Gauge("spectators", "Spectators", population.spectators),
    ]);
    ([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text)
}
