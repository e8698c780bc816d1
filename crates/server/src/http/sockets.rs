//! The routes that are WebSockets: `/ws` for clients, `/peer` for other nodes, and PonGo's `/subscribe`.

use super::caller::Caller;
use super::failure::Failure;
use super::upgrade::Upgrader;
use crate::admission::Address;
use crate::cluster::{CLIENT_HEADER, JoinRouter, Via};
use crate::session::error_frame;
use crate::session::pongo::{self, PongoSessions};
use axum::Router;
use axum::extract::Request;
use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;
use axum::routing::get;
use brickpong_protocol::ErrorCode;
use sha2::{Digest, Sha256};
use std::sync::Arc;

pub(crate) fn client_routes(upgrader: Arc<Upgrader>, router: Arc<JoinRouter>) -> Router {
    let serve = async move |Caller(address), request: Request| {
        upgrader
            .upgrade(request, address, error_frame, move |socket| router.serve(socket, address, Via::Client))
    };
    Router::new().route("/ws", get(serve))
}

/// `secret` is what the nodes of a cluster show each other. Without one, nobody is a node.
pub(crate) fn peer_routes(
    upgrader: Arc<Upgrader>,
    router: Arc<JoinRouter>,
    secret: Option<Arc<str>>,
) -> Router {
    let serve = async move |request: Request| {
        let address = secret.and_then(|secret| relayed_client(request.headers(), &secret));
        let address = address.ok_or_else(|| {
            Failure::new(ErrorCode::NotFound, "This address is for the nodes of a cluster.")
        })?;
        upgrader
            .upgrade(request, address, error_frame, move |socket| router.serve(socket, address, Via::Node))
    };
    Router::new().route("/peer", get(serve))
}

pub(crate) fn pongo_routes(upgrader: Arc<Upgrader>, sessions: Arc<PongoSessions>) -> Router {
    let serve = async move |Caller(address), request: Request| {
        upgrader.upgrade(request, address, pongo::error_frame, move |socket| sessions.serve(socket, address))
    };
    Router::new().route("/subscribe", get(serve))
}

/// The client for whom a node is asking. `None` if the request is not from a node.
fn relayed_client(headers: &HeaderMap, secret: &str) -> Option<Address> {
    let text = |name: &str| headers.get(name)?.to_str().ok();
    let shown = text(AUTHORIZATION.as_str())?.strip_prefix("Bearer ")?;
    // Digests are compared, so that the time taken tells nothing of the secret.
    let is_node = Sha256::digest(shown) == Sha256::digest(secret);
    text(CLIENT_HEADER)?.parse().ok().filter(|_| is_node).map(Address)
}
