//! `/peer/link`, at which another node asks for a link. It proves that it is one afterwards, in TLS.

use super::bearer::not_a_node;
use super::caller::Caller;
use super::failure::Failure;
use super::upgrade::take_stream;
use crate::admission::Quota;
use crate::cluster::{LINK_PATH, Relays};
use crate::link::PROTOCOL;
use crate::refusals::restarting;
use axum::Router;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::{CONNECTION, UPGRADE};
use axum::routing::get;
use std::sync::Arc;
use tokio_util::sync::CancellationToken;

/// Handshakes that are under way count against `quota`.
pub(crate) fn routes(relays: Option<Arc<Relays>>, quota: Quota, stopping: CancellationToken) -> Router {
    let Some(relays) = relays else { return Router::new() };
    let upgrade = async move |Caller(address), mut request: Request| {
        if request.headers().get(UPGRADE).is_none_or(|protocol| protocol != PROTOCOL) {
            return Err(not_a_node());
        }
        if stopping.is_cancelled() {
            return Err(Failure::from(restarting()));
        }
        let (permit, upgraded) = (quota.acquire(address)?, hyper::upgrade::on(&mut request));
        tokio::spawn(async move {
            if let Some((stream, _)) = take_stream(upgraded).await {
                relays.links.accept(stream).await;
            }
            drop(permit);
        });
        Ok((StatusCode::SWITCHING_PROTOCOLS, [(CONNECTION, "upgrade"), (UPGRADE, PROTOCOL)]))
    };
    Router::new().route(LINK_PATH, get(upgrade))
}
