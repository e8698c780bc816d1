//! The browser client's files.

use super::failure::Failure;
use axum::http::header::{
    ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG,
    HeaderName, IF_NONE_MATCH, REFERRER_POLICY, VARY,
};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use brickpong_protocol::ErrorCode;

pub(super) async fn serve(method: Method, uri: Uri, request: HeaderMap) -> Result<Response, Failure> {
    let asset = uri.path().strip_prefix('/').and_then(brickpong_web::asset);
    let asset = asset.filter(|_| matches!(method, Method::GET | Method::HEAD));
    let asset =
        asset.ok_or_else(|| Failure::new(ErrorCode::NotFound, "There is nothing at this address."))?;
    let headers = [
        (CONTENT_TYPE, asset.content_type),
        (ETAG, asset.etag),
        (CACHE_CONTROL, if asset.immutable { "public, max-age=31536000, immutable" } else { "no-cache" }),
        (VARY, "accept-encoding"),
        (CONTENT_SECURITY_POLICY, brickpong_web::CONTENT_SECURITY_POLICY),
        // A page's address may hold a private room's code.
        (REFERRER_POLICY, "same-origin"),
    ];
    let opaque = |tag: &'static str| tag.trim_start_matches("W/");
    Ok(if items(&request, IF_NONE_MATCH).any(|tag| tag.trim_start_matches("W/") == opaque(asset.etag)) {
        (StatusCode::NOT_MODIFIED, headers).into_response()
    } else if items(&request, ACCEPT_ENCODING).any(accepts_gzip) {
        (headers, [(CONTENT_ENCODING, "gzip")], asset.gzipped).into_response()
    } else {
        (headers, asset.body).into_response()
    })
}

fn items(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    headers
        .get_all(name)
        .into_iter()
        .flat_map(|value| value.to_str().unwrap_or_default().split(','))
        .map(str::trim)
}

fn accepts_gzip(item: &str) -> bool {
    let (coding, weight) = item.split_once(';').unwrap_or((item, ""));
    coding.trim().eq_ignore_ascii_case("gzip")
        && weight.trim().strip_prefix("q=").and_then(|q| q.parse().ok()) != Some(0.0)
}
