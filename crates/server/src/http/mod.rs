//! The HTTP side: routes, and the headers that every answer gets.

mod accept;
mod api;
mod assets;
mod caller;
mod failure;
mod history;
mod probes;
mod qr;

pub(crate) use accept::accept;
pub(crate) use caller::Caller;
pub(crate) use failure::Failure;

use crate::socket::Upgrade;
use crate::{Shared, cluster, connection, pongo};
use axum::Router;
use axum::extract::{Request, State};
use axum::http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL, ORIGIN, VARY,
    X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use std::sync::Arc;

pub(crate) fn routes(shared: &Arc<Shared>, with_metrics: bool) -> Router {
    let mut routes = Router::new()
        .route("/ws", get(|upgrade: Upgrade| async { upgrade.serve(connection::serve) }))
        .route("/peer", get(cluster::serve_peer))
        .route("/api/modes", get(api::modes))
        .route("/api/rooms", get(api::rooms).post(api::create_room))
        .route("/api/matches", get(history::matches))
        .route("/api/matches/{id}", get(history::one_match))
        .route("/api/matches/{id}/replay", get(history::replay))
        .route("/api/scores", get(history::best_scores))
        .route("/api/qr", get(qr::svg))
        .merge(pongo::routes())
        .route("/healthz", get(probes::health))
        .route("/readyz", get(probes::readiness));
    if with_metrics {
        routes = routes.route("/metrics", get(probes::metrics));
    }
    routes
        .method_not_allowed_fallback(failure::wrong_method)
        .fallback(assets::serve)
        .layer(from_fn_with_state(shared.clone(), add_headers))
        .with_state(shared.clone())
}

/// For an address that only the operator can reach.
pub(crate) fn metrics_routes(shared: &Arc<Shared>) -> Router {
    Router::new().route("/metrics", get(probes::metrics)).with_state(shared.clone())
}

async fn add_headers(State(shared): State<Arc<Shared>>, request: Request, next: Next) -> Response {
    let origin = request.headers().get(ORIGIN);
    let listed =
        origin.filter(|origin| origin.to_str().is_ok_and(|origin| shared.gate.lists_origin(origin))).cloned();
    let mut response = match request.method() {
        &Method::OPTIONS if listed.is_some() => {
            (StatusCode::NO_CONTENT, [(ACCESS_CONTROL_ALLOW_HEADERS, "content-type")]).into_response()
        }
        _ => next.run(request).await,
    };
    let headers = response.headers_mut();
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.entry(CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    if let Some(origin) = listed {
        headers.insert(ACCESS_CONTROL_ALLOW_ORIGIN, origin);
        headers.append(VARY, HeaderValue::from_static("origin"));
    }
    response
}
