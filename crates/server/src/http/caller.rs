//! Who is asking: their address, and the `Authorization: Bearer ...` by which a player or an organiser says who it is.

use super::connection::ConnectionInfo;
use super::failure::Failure;
use crate::admission::{Address, OriginPolicy, Proxies, Trail};
use crate::secret::{Token, TokenHash};
use axum::Extension;
use axum::extract::{FromRequestParts, OptionalFromRequestParts, Request, State};
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN, WWW_AUTHENTICATE};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Version};
use axum::response::{IntoResponse, Response};
use brickpong_protocol::{ErrorCode, PlayerId, PlayerKey, Refusal};
use brickpong_store::Viewer;
use std::convert::Infallible;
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

/// The player whose key a request bears.
pub(super) struct KeyHolder(pub(super) PlayerId);

impl<S: Sync> FromRequestParts<S> for KeyHolder {
    type Rejection = Response;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<KeyHolder, Response> {
        let (challenge, cause) = match token(&request.headers).map(str::parse::<PlayerKey>) {
            Some(Ok(key)) => return Ok(KeyHolder(key.player_id())),
            Some(Err(_)) => ("Bearer error=\"invalid_token\"", "A player's key is 32 hexadecimal digits."),
            None => ("Bearer", "This needs a player's key, as the header `Authorization: Bearer KEY`."),
        };
        Err(([(WWW_AUTHENTICATE, challenge)], Failure::new(ErrorCode::Unauthorized, cause)).into_response())
    }
}

/// A request that bears nothing is nobody's, but one with a malformed key is still refused.
impl<S: Sync> OptionalFromRequestParts<S> for KeyHolder {
    type Rejection = Response;

    async fn from_request_parts(request: &mut Parts, state: &S) -> Result<Option<KeyHolder>, Response> {
        if token(&request.headers).is_none() {
            return Ok(None);
        }
        <KeyHolder as FromRequestParts<S>>::from_request_parts(request, state).await.map(Some)
    }
}

/// Who looks at a public table, by their address and their key, if they bear one. Any other token is passed over.
pub(super) struct Looking(pub(super) Viewer);

impl<S: Sync> FromRequestParts<S> for Looking {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Looking, Infallible> {
        let key = token(&request.headers).and_then(|token| token.parse::<PlayerKey>().ok());
        let source = request.extensions.get::<Address>().and_then(|address| address.short_hash());
        Ok(Looking(Viewer { player: key.map(|key| key.player_id()), source }))
    }
}

/// The hash of the host key that a request bears, right or wrong.
pub(super) struct HostKey(pub(super) TokenHash);

impl<S: Sync> FromRequestParts<S> for HostKey {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<HostKey, Failure> {
        let cause = "This needs the tournament's host key, as the header `Authorization: Bearer KEY`.";
        let key = token(&request.headers).ok_or_else(|| Failure::new(ErrorCode::Unauthorized, cause))?;
        Ok(HostKey(Token::from(key.to_owned()).hash()))
    }
}

pub(super) fn token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}
