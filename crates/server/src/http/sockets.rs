//! The routes that are WebSockets: `/ws` for clients, `/peer` for nodes of version 0.1.0, and PonGo's `/subscribe`.

use super::bearer::{not_a_node, require_node};
use super::caller::Caller;
use super::upgrade::Upgrader;
use crate::admission::Address;
use crate::cluster::{CLIENT_HEADER, JoinRouter, Via};
use crate::session::error_frame;
use crate::session::pongo::{self, PongoSessions};
use axum::Router;
use axum::extract::Request;
use axum::http::HeaderMap;
use axum::routing::get;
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
        require_node(request.headers(), secret.as_deref())?;
        let address = relayed_client(request.headers()).ok_or_else(not_a_node)?;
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

/// The client for whom a node is asking.
fn relayed_client(headers: &HeaderMap) -> Option<Address> {
    headers.get(CLIENT_HEADER)?.to_str().ok()?.parse().ok().map(Address)
}
