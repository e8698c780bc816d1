//! The browser client's files.

use super::failure::{Failure, no_such_address, wrong_method};
use axum::http::header::{
    ALLOW, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG, REFERRER_POLICY,
    VARY,
};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use brickpong_web::Asset;
use headers::{ETag, HeaderMapExt, IfNoneMatch};
use http_encoding_headers::{AcceptEncoding, Encoding};

pub(super) async fn serve(method: Method, uri: Uri, request: HeaderMap) -> Result<Response, Failure> {
    let asset = uri.path().strip_prefix('/').and_then(brickpong_web::asset);
    let asset = asset.ok_or_else(no_such_address)?;
    if !matches!(method, Method::GET | Method::HEAD) {
        return Ok(([(ALLOW, "GET,HEAD")], wrong_method(method).await).into_response());
    }
    Ok(answer(asset, &request))
}

pub(super) async fn console(request: HeaderMap) -> Result<Response, Failure> {
    Ok(answer(brickpong_web::console().ok_or_else(no_such_address)?, &request))
}

fn answer(asset: Asset, request: &HeaderMap) -> Response {
    let accepted = request.typed_get::<AcceptEncoding>();
    let offers = [(&Encoding::Gzip, 1.0), (&Encoding::Identity, 0.5)];
    let takes_gzip = accepted.is_some_and(|accepted| {
        accepted.preferred_allowed_weighted(offers.into_iter()) == Some(&Encoding::Gzip)
    });
    let gzipped = asset.gzipped.filter(|_| takes_gzip);
    // A strong tag names one sequence of bytes, so each encoding has its own.
    let etag = format!("\"{}{}\"", asset.tag, if gzipped.is_some() { "-gzip" } else { "" });
    let is_cached = request.typed_get::<IfNoneMatch>().is_some_and(|cached| {
        !cached.precondition_passes(&etag.parse::<ETag>().expect("a tag is a quoted digest"))
    });
    let headers = [
        (CONTENT_TYPE, asset.content_type),
        (ETAG, etag.as_str()),
        (CACHE_CONTROL, if asset.immutable { "public, max-age=31536000, immutable" } else { "no-cache" }),
        (VARY, "accept-encoding"),
        (CONTENT_SECURITY_POLICY, asset.policy.as_str()),
        // A page's address may hold a private room's code.
        (REFERRER_POLICY, "same-origin"),
    ];
    if is_cached {
        (StatusCode::NOT_MODIFIED, headers).into_response()
    } else if let Some(gzipped) = gzipped {
        (headers, [(CONTENT_ENCODING, "gzip")], gzipped).into_response()
    } else {
        (headers, asset.body).into_response()
    }
}
