//! The check of the token, which comes before all else on every route of the console's API.

use crate::admission::Address;
use crate::console::{Denial, Gate};
use crate::http::bearer;
use crate::http::failure::Failure;
use axum::Extension;
use axum::extract::{Request, State};
use axum::http::HeaderMap;
use axum::http::header::{RETRY_AFTER, SEC_WEBSOCKET_PROTOCOL, SET_COOKIE};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use brickpong_protocol::ErrorCode;
use headers::{Cookie, HeaderMapExt};
use std::sync::Arc;

const DEVICE_COOKIE: &str = "brickpong_console_device";

/// Middleware.
pub(super) async fn require_token(
    State(gate): State<Arc<Gate>>,
    Extension(address): Extension<Address>,
    request: Request,
    next: Next,
) -> Response {
    let cookies = request.headers().typed_get::<Cookie>();
    let is_known =
        cookies.is_some_and(|cookies| cookies.get(DEVICE_COOKIE).is_some_and(|mark| gate.knows_device(mark)));
    let shown = shown_token(request.headers());
    if let Err(denial) = gate.admit(shown.as_deref(), address, is_known).await {
        return refuse(&denial);
    }
    let answer = next.run(request).await;
    // With no `Path` it holds under whatever prefix a proxy serves the console.
    let cookie =
        || format!("{DEVICE_COOKIE}={}; Max-Age=31536000; HttpOnly; SameSite=Strict", gate.device_mark());
    ((!is_known).then(|| [(SET_COOKIE, cookie())]), answer).into_response()
}

/// The protocols that a WebSocket offers.
pub(super) fn protocols(headers: &HeaderMap) -> impl Iterator<Item = &str> {
    let lists = headers.get_all(SEC_WEBSOCKET_PROTOCOL).into_iter();
    lists.flat_map(|list| list.to_str().unwrap_or_default().split(',')).map(str::trim)
}

/// A page cannot give a WebSocket a header, so it offers the protocol `bearer.` and the token in hexadecimal.
fn shown_token(headers: &HeaderMap) -> Option<Vec<u8>> {
    let offered =
        || protocols(headers).find_map(|protocol| hex::decode(protocol.strip_prefix("bearer.")?).ok());
    bearer::token(headers).map(Vec::from).or_else(offered)
}

fn refuse(denial: &Denial) -> Response {
    let cause = match denial {
        Denial::Missing => "This needs the console's token, as the header `Authorization: Bearer TOKEN`.",
        Denial::Wrong => "That is not the console's token.",
        Denial::TooManyTries => "Too many wrong tokens have come from your address. Wait a minute.",
    };
    let retry = (*denial == Denial::TooManyTries).then_some([(RETRY_AFTER, "60")]);
    (retry, Failure::new(ErrorCode::Unauthorized, cause)).into_response()
}
