//! The server's side of a WebSocket's opening handshake: RFC 6455, section 4.2.

use super::failure::Failure;
use axum::extract::Request;
use axum::http::header::{HOST, SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_VERSION, UPGRADE};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use brickpong_protocol::ErrorCode;
use headers::{Connection, HeaderMapExt, SecWebsocketAccept, SecWebsocketKey, SecWebsocketVersion, Upgrade};
use hyper::upgrade::OnUpgrade;

const NONCE_BYTES: usize = 16;

pub(super) enum BadHandshake {
    NotAnUpgrade,
    BadKey,
    WrongVersion,
}

/// The answer that accepts the request, and what gives the stream once that answer has been sent.
pub(super) fn accept(request: &mut Request) -> Result<(Response, OnUpgrade), BadHandshake> {
    // hyper offers this only for HTTP/1.1.
    let upgraded = request.extensions_mut().remove().ok_or(BadHandshake::NotAnUpgrade)?;
    let headers = request.headers();
    if request.method() != Method::GET || !asks_for_websocket(headers) {
        return Err(BadHandshake::NotAnUpgrade);
    }
    headers.typed_get::<SecWebsocketVersion>().ok_or(BadHandshake::WrongVersion)?;
    let nonce = headers.get(SEC_WEBSOCKET_KEY).and_then(|key| BASE64_STANDARD.decode(key).ok());
    let key = headers
        .typed_get::<SecWebsocketKey>()
        .filter(|_| nonce.is_some_and(|nonce| nonce.len() == NONCE_BYTES));

    let mut answer = upgrade_headers();
    answer.typed_insert(SecWebsocketAccept::from(key.ok_or(BadHandshake::BadKey)?));
    Ok(((StatusCode::SWITCHING_PROTOCOLS, answer).into_response(), upgraded))
}

fn asks_for_websocket(headers: &HeaderMap) -> bool {
    let offers =
        headers.get_all(UPGRADE).into_iter().flat_map(|list| list.to_str().unwrap_or_default().split(','));
    offers.map(str::trim).any(|protocol| protocol.eq_ignore_ascii_case("websocket"))
        && headers.typed_get::<Connection>().is_some_and(|options| options.contains(UPGRADE))
        && headers.contains_key(HOST)
        && headers.contains_key(SEC_WEBSOCKET_VERSION)
}

fn upgrade_headers() -> HeaderMap {
    let mut headers = HeaderMap::new();
    headers.typed_insert(Connection::upgrade());
    headers.typed_insert(Upgrade::websocket());
    headers
}

impl IntoResponse for BadHandshake {
    fn into_response(self) -> Response {
        let refusal = |cause| Failure::new(ErrorCode::BadMessage, cause);
        match self {
            BadHandshake::NotAnUpgrade => refusal(
                "This address takes only WebSockets. A proxy must pass the Upgrade and Connection headers on.",
            )
            .into_response(),
            BadHandshake::BadKey => refusal("Sec-WebSocket-Key must be 16 bytes in base64.").into_response(),
            BadHandshake::WrongVersion => {
                let mut headers = upgrade_headers();
                headers.typed_insert(SecWebsocketVersion::V13);
                (StatusCode::UPGRADE_REQUIRED, headers, refusal("The WebSocket version must be 13.")).into_response()
            }
        }
    }
}
