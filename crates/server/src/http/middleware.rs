//! What every request passes through.

use super::{assets, caller, failure, old_assets};
use crate::admission::{OriginPolicy, TrustedProxies};
use axum::Router;
use axum::extract::{Request, State};
use axum::http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL, ORIGIN, VARY,
    X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::{Next, from_fn_with_state, map_request_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::get;

/// Serves the page at every address that `routes` leaves, and puts the middleware around it all.
pub(crate) fn finish(routes: Router, proxies: TrustedProxies, origins: OriginPolicy) -> Router {
    routes
        .route("/app/{*file}", get(old_assets::redirect))
        .method_not_allowed_fallback(failure::wrong_method)
        .fallback(assets::serve)
        .layer(map_request_with_state((proxies, origins.clone()), caller::identify))
        .layer(from_fn_with_state(origins, add_headers))
}

async fn add_headers(State(origins): State<OriginPolicy>, request: Request, next: Next) -> Response {
    let origin = request.headers().get(ORIGIN);
    let listed = origin.filter(|origin| origin.to_str().is_ok_and(|origin| origins.lists(origin))).cloned();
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
