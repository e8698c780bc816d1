//! The routes that are WebSockets: `/ws` for clients, and PonGo's `/subscribe`.

use super::caller::Caller;
use super::upgrade::Upgrader;
use crate::cluster::{JoinRouter, Via};
use crate::session::error_frame;
use crate::session::pongo::{self, PongoSessions};
use axum::Router;
use axum::extract::Request;
use axum::routing::get;
use std::sync::Arc;

pub(crate) fn client_routes(upgrader: Arc<Upgrader>, router: Arc<JoinRouter>) -> Router {
    let serve = async move |Caller(address), request: Request| {
        upgrader
            .upgrade(request, address, error_frame, move |socket| router.serve(socket, address, Via::Client))
    };
    Router::new().route("/ws", get(serve))
}

pub(crate) fn pongo_routes(upgrader: Arc<Upgrader>, sessions: Arc<PongoSessions>) -> Router {
    let serve = async move |Caller(address), request: Request| {
        upgrader.upgrade(request, address, pongo::error_frame, move |socket| sessions.serve(socket, address))
    };
    Router::new().route("/subscribe", get(serve))
}
