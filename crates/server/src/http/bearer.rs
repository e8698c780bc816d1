//! `Authorization: Bearer ...`, by which a player or an organiser says who it is.

use super::failure::Failure;
use crate::admission::Address;
use crate::secret::{Token, TokenHash};
use axum::extract::{FromRequestParts, OptionalFromRequestParts};
use axum::http::HeaderMap;
use axum::http::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use brickpong_protocol::{ErrorCode, PlayerId, PlayerKey};
use brickpong_store::Viewer;
use std::convert::Infallible;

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
