//! A spare copy of the player's key, in a cookie. Safari deletes what a script has stored after a week without a
//! visit, but not a cookie that the server set.
//!
//! The cookie authorises nothing: no other route reads it, and this one only gives it back. Another origin's script
//! cannot read that answer, because the server never allows credentials across origins.

use super::caller;
use super::caller::{Caller, KeyHolder};
use axum::http::HeaderMap;
use axum::http::header::{ORIGIN, SET_COOKIE};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use brickpong_protocol::PlayerKey;
use headers::{Cookie, HeaderMapExt};
use serde_json::{Value, json};

/// The cookie names no path, so a browser sends it only below `/api/key`, under whatever prefix a proxy adds.
pub(super) const PATH: &str = "/api/key/cookie";
const NAME: &str = "brickpong_key";
/// The longest that browsers allow. The page sets the cookie again on each day that it is opened.
const LIFE_SECONDS: u32 = 400 * 24 * 60 * 60;

pub(crate) fn routes() -> Router {
    Router::new().route(PATH, get(give_back).post(keep).delete(clear))
}

async fn give_back(_: Caller, request: HeaderMap) -> Json<Value> {
    let cookies = request.typed_get::<Cookie>();
    let key = cookies.as_ref().and_then(|cookies| cookies.get(NAME));
    Json(json!({ "key": key.filter(|key| key.parse::<PlayerKey>().is_ok()) }))
}

/// [`KeyHolder`] has checked that the token is 32 hexadecimal digits.
async fn keep(_: Caller, _: KeyHolder, request: HeaderMap) -> impl IntoResponse {
    set(caller::token(&request).unwrap_or_default(), LIFE_SECONDS, &request)
}

async fn clear(_: Caller, request: HeaderMap) -> impl IntoResponse {
    set("", 0, &request)
}

fn set(value: &str, seconds: u32, request: &HeaderMap) -> impl IntoResponse + use<> {
    // Behind a proxy only the page knows its scheme, and a page on plain http is refused a secure cookie.
    let is_https = request.get(ORIGIN).is_some_and(|origin| origin.as_bytes().starts_with(b"https://"));
    let secure = if is_https { "; Secure" } else { "" };
    let cookie = format!("{NAME}={value}; Max-Age={seconds}; HttpOnly; SameSite=Strict{secure}");
    ([(SET_COOKIE, cookie)], Json(json!({})))
}
