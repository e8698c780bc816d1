//! What every request passes through.

use super::api_limits::{self, ApiLimits};
use super::{assets, caller, failure, moderation};
use crate::admission::{Moderation, OriginPolicy, Proxies};
use crate::site::SiteInfo;
use axum::Router;
use axum::extract::Request;
use axum::http::header::{
    AUTHORIZATION, CACHE_CONTROL, CONNECTION, CONTENT_TYPE, RETRY_AFTER, STRICT_TRANSPORT_SECURITY,
    X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderValue, Method};
use axum::middleware::{from_fn_with_state, map_request_with_state};
use axum::response::Redirect;
use axum::routing::get;
use std::sync::Arc;
use tower::ServiceBuilder;
use tower_http::cors::{AllowOrigin, CorsLayer};
use tower_http::set_header::SetResponseHeaderLayer;

/// Serves the page at every address that `routes` leaves, and puts the middleware around it all.
pub(crate) fn finish(
    routes: Router,
    site: SiteInfo,
    proxies: Proxies,
    origins: OriginPolicy,
    limits: Arc<ApiLimits>,
    moderation: Moderation,
) -> Router {
    let (site, framers) = (Arc::new(site), origins.clone());
    let routes = routes
        .method_not_allowed_fallback(failure::wrong_method)
        .fallback(move |request: Request| assets::serve(site, framers, request))
        .layer(map_request_with_state(moderation, moderation::refuse_banned_writes))
        .layer(from_fn_with_state(limits.clone(), api_limits::enforce))
        .layer(from_fn_with_state(limits, api_limits::count_traffic));
    surround(routes, proxies, origins)
}

/// For the address that has the console alone.
pub(crate) fn finish_console(routes: Router, proxies: Proxies, origins: OriginPolicy) -> Router {
    let routes = routes
        .route("/", get(async || Redirect::temporary("admin")))
        .method_not_allowed_fallback(failure::wrong_method)
        .fallback(async || failure::no_such_address());
    surround(routes, proxies, origins)
}

/// For plain HTTP beside https. Each connection gets one answer, so that the limits on connections bound its cost.
pub(crate) fn finish_plain(routes: Router, proxies: Proxies, origins: OriginPolicy) -> Router {
    let close = SetResponseHeaderLayer::if_not_present(CONNECTION, HeaderValue::from_static("close"));
    surround(routes, proxies, origins).layer(close)
}

/// Has a browser use nothing but https under this name, for 180 days.
pub(crate) fn insist_on_https(routes: Router) -> Router {
    let period = HeaderValue::from_static("max-age=15552000");
    routes.layer(SetResponseHeaderLayer::overriding(STRICT_TRANSPORT_SECURITY, period))
}

fn surround(routes: Router, proxies: Proxies, origins: OriginPolicy) -> Router {
    let outermost_first = ServiceBuilder::new()
        .layer(SetResponseHeaderLayer::overriding(
            X_CONTENT_TYPE_OPTIONS,
            HeaderValue::from_static("nosniff"),
        ))
        .layer(SetResponseHeaderLayer::if_not_present(CACHE_CONTROL, HeaderValue::from_static("no-store")))
        .layer(cors(origins.clone()))
        .layer(map_request_with_state((proxies, origins), caller::identify));
    routes.layer(outermost_first)
}

/// It puts `Vary: origin` on every answer, whether or not the request had an `Origin`.
fn cors(origins: OriginPolicy) -> CorsLayer {
    let is_listed =
        move |origin: &HeaderValue, _: &_| origin.to_str().is_ok_and(|origin| origins.lists(origin));
    CorsLayer::new()
        .allow_origin(AllowOrigin::predicate(is_listed))
        .allow_methods([Method::GET, Method::POST, Method::DELETE])
        .allow_headers([AUTHORIZATION, CONTENT_TYPE])
        .expose_headers([RETRY_AFTER])
}
