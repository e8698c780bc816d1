//! What load balancers and monitoring ask.

use super::caller;
use super::failure::{Failure, no_such_address};
use crate::admission::Address;
use crate::console::Gate;
use crate::manager::Rooms;
use crate::metrics::{Exporter, RequestCounter, Sample};
use crate::refusals::{drained, restarting};
use axum::extract::{Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use brickpong_store::{Cluster, Store};
use serde_json::json;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tower::util::MapResponseLayer;

/// A slow database must not hold up the metrics that tell of it.
const TIME_TO_COUNT_REPORTS: Duration = Duration::from_millis(250);

pub(crate) fn routes(stopping: CancellationToken, cluster: Option<Cluster>) -> Router {
    Router::new()
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(readiness))
        // PonGo's.
        .route("/health-check/", get(async || Json(json!({ "status": "ok" }))))
        .with_state((stopping, cluster))
}

pub(crate) fn metrics_routes(exporter: Exporter, rooms: Rooms, store: Store) -> Router {
    Router::new().route("/metrics", get(metrics)).with_state((Arc::new(exporter), rooms, store))
}

/// Counts every answer of `routes`.
pub(crate) fn counted(routes: Router, requests: RequestCounter) -> Router {
    routes.layer(MapResponseLayer::new(move |answer: Response| {
        requests.count(answer.status().as_u16());
        answer
    }))
}

/// The metrics at the public address. They are for the console's token, and if `for_local` for a local client.
pub(crate) fn private(metrics: Router, for_local: bool, gate: Option<Arc<Gate>>) -> Router {
    metrics.layer(from_fn(move |Extension(address): Extension<Address>, request: Request, next: Next| {
        let gate = gate.clone();
        async move {
            let token = caller::token(request.headers()).map(str::as_bytes);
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

async fn metrics(State((exporter, rooms, store)): State<(Arc<Exporter>, Rooms, Store)>) -> impl IntoResponse {
    let reports = waiting_reports(&store).await.map(|count| {
        let help = "Reported names and modes that wait for an operator. Absent while the database is slow";
        Sample::Gauge("waiting_reports", help, count)
    });
    let backup = store.backup_status().map(|backup| {
        let help = "When the newest backup was made, or 0 if there is none. Absent if this server makes none";
        Sample::Gauge("backup_timestamp_seconds", help, backup.newest_ms.unwrap_or(0) / 1000)
    });
    let population = rooms.population().await;
    let population = [
        Sample::Gauge("rooms", "Open rooms", population.rooms),
        Sample::Gauge("playing_rooms", "Rooms whose match is running", population.playing_rooms),
        Sample::Gauge("players", "People with a seat, held seats included", population.players),
        Sample::Gauge("spectators", "Spectators", population.spectators),
    ];
    let text = exporter.render(population.into_iter().chain(reports).chain(backup));
    ([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text)
}

async fn waiting_reports(store: &Store) -> Option<i64> {
    let ledger = store.health().reachable.then(|| store.ledger())?;
    // In a task of its own, since a query that is dropped halfway costs its connection.
    let counting = tokio::spawn(async move { ledger.waiting_reports().await });
    timeout(TIME_TO_COUNT_REPORTS, counting).await.ok()?.ok()?.ok()
}
