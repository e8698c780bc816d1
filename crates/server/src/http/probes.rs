//! What load balancers and monitoring ask.

use super::bearer;
use super::failure::{Failure, no_such_address};
use crate::admission::Address;
use crate::console::Gate;
use crate::manager::Rooms;
use crate::metrics::{Exporter, Sample};
use crate::refusals::{drained, restarting};
use axum::extract::{Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::middleware::{Next, from_fn};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Extension, Json, Router};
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

/// The metrics at the public address. They are for the console's token, and if `for_local` for a local client.
pub(crate) fn private(metrics: Router, for_local: bool, gate: Option<Arc<Gate>>) -> Router {
    metrics.layer(from_fn(move |Extension(address): Extension<Address>, request: Request, next: Next| {
        let gate = gate.clone();
        async move {
            let token = bearer::token(request.headers()).map(str::as_bytes);
            let is_allowed = match gate {
                _ if for_local && address == Address::Local => true,
                Some(gate) => gate.admit(token, address, false).await.is_ok(),
                None => false,
            };
            if is_allowed { Ok(next.run(request).await) } else { Err(no_such_address()) }
        }
    }))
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
