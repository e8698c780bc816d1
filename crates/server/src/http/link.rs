//! `/peer/link`, at which another node asks for a link. It proves that it is one afterwards, in TLS.

use super::caller::Caller;
use super::failure::Failure;
use super::upgrade::take_stream;
use crate::admission::Quota;
use crate::cluster::{LINK_PATH, Relays};
use crate::link::{PROTOCOL_PREFIX, protocol};
use crate::refusals::restarting;
use crate::socket::Upgraded;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::{CONNECTION, UPGRADE};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use brickpong_protocol::{ErrorCode, Refusal};
use std::sync::Arc;
use tokio_util::sync::CancellationToken;

/// Handshakes that are under way count against `quota`.
pub(crate) fn routes(relays: Option<Arc<Relays>>, quota: Quota, stopping: CancellationToken) -> Router {
    let Some(relays) = relays else { return Router::new() };
    let upgrade = async move |Caller(address), mut request: Request| {
        let (ours, theirs) =
            (protocol(), request.headers().get(UPGRADE).and_then(|value| value.to_str().ok()));
        let Some(theirs) = theirs.filter(|theirs| theirs.starts_with(PROTOCOL_PREFIX)) else {
            return Err(Failure::new(ErrorCode::NotFound, "This address is for the nodes of a cluster."));
        };
        let headers = [(CONNECTION, "upgrade".to_owned()), (UPGRADE, ours.clone())];
        if theirs != ours {
            let refusal =
                Refusal::new(ErrorCode::UnsupportedProtocol, format!("This node speaks only {ours}."));
            return Ok((StatusCode::UPGRADE_REQUIRED, headers, Json(refusal)).into_response());
        }
        if stopping.is_cancelled() {
            return Err(Failure::from(restarting()));
        }
        let (permit, upgraded) = (quota.acquire(address)?, hyper::upgrade::on(&mut request));
        tokio::spawn(async move {
            if let Some(Upgraded { stream, tls: None, .. }) = take_stream(upgraded).await {
                relays.links.accept(stream).await;
            }
            drop(permit);
        });
        Ok((StatusCode::SWITCHING_PROTOCOLS, headers).into_response())
    };
    Router::new().route(LINK_PATH, get(upgrade))
}
