//! Who is asking.

use super::connection::ConnectionInfo;
use super::failure::Failure;
use crate::admission::{Address, OriginPolicy, Proxies, Trail};
use axum::Extension;
use axum::extract::{FromRequestParts, Request, State};
use axum::http::Version;
use axum::http::header::{HOST, ORIGIN};
use axum::http::request::Parts;
use brickpong_protocol::Refusal;
use std::time::Instant;

/// A request with one of these has come through a proxy.
const FORWARDING_HEADERS: [&str; 7] = [
    "forwarded",
    "via",
    "x-forwarded-for",
    "x-forwarded-host",
    "x-forwarded-proto",
    "x-forwarded-server",
    "x-real-ip",
];

/// The client's address. Extracting it refuses a request from another site's page.
pub(super) struct Caller(pub(super) Address);

#[derive(Clone)]
struct ForbiddenOrigin(Refusal);

/// Middleware that [`Caller`] depends on. It adds the client's [`Address`] to the request's extensions.
pub(super) async fn identify(
    State((proxies, origins)): State<(Proxies, OriginPolicy)>,
    Extension(ConnectionInfo { remote, .. }): Extension<ConnectionInfo>,
    mut request: Request,
) -> Request {
    let headers = request.headers();
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let hops = headers.get_all("x-forwarded-for").iter().map(|value| value.to_str().unwrap_or_default());
    let trail = Trail {
        forwarded_for: hops.flat_map(|list| list.split(',')).collect(),
        is_forwarded: FORWARDING_HEADERS.into_iter().any(|name| headers.contains_key(name)),
        is_http_10: request.version() == Version::HTTP_10,
        host: text(HOST.as_str()),
    };
    let address = proxies.identify(remote, &trail);
    // A balancer's own probes name no client, and neither do monitoring or other nodes.
    if request.uri().path() == "/ws" || request.uri().path().starts_with("/api/") {
        proxies.observe(remote, address, &trail, Instant::now());
    }
    let host = text("x-forwarded-host").filter(|_| proxies.trusts(remote)).or(trail.host);
    // Programs send no `Origin`, and are let in.
    if let Some(Err(refusal)) = text(ORIGIN.as_str()).map(|origin| origins.check(origin, host)) {
        request.extensions_mut().insert(ForbiddenOrigin(refusal));
    }
    request.extensions_mut().insert(address);
    request
}

impl<S: Sync> FromRequestParts<S> for Caller {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Caller, Failure> {
        match request.extensions.get().cloned() {
            Some(ForbiddenOrigin(refusal)) => Err(refusal.into()),
            None => Ok(Caller(*request.extensions.get().expect("`identify` has run"))),
        }
    }
}
