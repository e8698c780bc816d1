//! `Authorization: Bearer ...`, by which a player or another node says who it is.

use super::failure::Failure;
use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use brickpong_protocol::{ErrorCode, PlayerId, PlayerKey};
use sha2::{Digest, Sha256};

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

/// Passes a request that bears the cluster's secret. Without a secret, nobody is a node.
pub(super) fn require_node(headers: &HeaderMap, secret: Option<&str>) -> Result<(), Failure> {
    // Digests are compared, so that the time taken tells nothing of the secret.
    match token(headers).zip(secret) {
        Some((shown, secret)) if Sha256::digest(shown) == Sha256::digest(secret) => Ok(()),
        _ => Err(not_a_node()),
    }
}

pub(super) fn not_a_node() -> Failure {
    Failure::new(ErrorCode::NotFound, "This address is for the nodes of a cluster.")
}

fn token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}
