//! The live view: a WebSocket like `/ws`, on which an operator watches any room unseen.

use super::guard::protocols;
use crate::admission::Address;
use crate::cluster::{JoinRouter, Via};
use crate::http::upgrade::Upgrader;
use crate::session::error_frame;
use axum::extract::Request;
use axum::http::header::SEC_WEBSOCKET_PROTOCOL;
use axum::routing::get;
use axum::{Extension, Router};
use std::sync::Arc;

/// A browser drops a WebSocket on which none of its offers is taken, and the one with the token must not be echoed.
const PROTOCOL: &str = "brickpong-admin";

pub(super) fn routes(upgrader: Upgrader, joins: Arc<JoinRouter>) -> Router {
    let upgrader = Arc::new(upgrader);
    let serve = async move |Extension(address): Extension<Address>, request: Request| {
        let is_offered = protocols(request.headers()).any(|protocol| protocol == PROTOCOL);
        let session = move |socket| joins.serve(socket, address, Via::Operator);
        (
            is_offered.then_some([(SEC_WEBSOCKET_PROTOCOL, PROTOCOL)]),
            upgrader.upgrade(request, address, error_frame, session),
        )
    };
    Router::new().route("/watch", get(serve))
}
