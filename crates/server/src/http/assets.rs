//! The browser client's files. The page gets the site's own tags, and says who may frame it.

use super::failure::{Failure, no_such_address, wrong_method};
use crate::admission::OriginPolicy;
use crate::site::SiteInfo;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::Request;
use axum::http::header::{
    ALLOW, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG, REFERRER_POLICY,
    VARY,
};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use brickpong_web::Asset;
use flate2::write::GzEncoder;
use flate2::{Compression, Crc};
use headers::{ETag, HeaderMapExt, IfNoneMatch};
use http_encoding_headers::{AcceptEncoding, Encoding};
use hyper::body::{Frame, SizeHint};
use sha2::{Digest, Sha256};
use std::borrow::Cow;
use std::collections::VecDeque;
use std::convert::Infallible;
use std::io::Write;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use url::Url;

/// What a gzip file with no name has before its deflate blocks, and after them.
const GZIP_HEADER_BYTES: usize = 10;
const GZIP_TRAILER_BYTES: usize = 8;

pub(super) async fn serve(
    site: Arc<SiteInfo>,
    origins: OriginPolicy,
    request: Request,
) -> Result<Response, Failure> {
    let (request, _) = request.into_parts();
    let asset = request.uri.path().strip_prefix('/').and_then(brickpong_web::asset);
    let mut asset = asset.ok_or_else(no_such_address)?;
    if !matches!(request.method, Method::GET | Method::HEAD) {
        return Ok(([(ALLOW, "GET,HEAD")], wrong_method(request.method).await).into_response());
    }
    if let Some(opening) = &mut asset.opening {
        let root = root(&request.headers, site.is_https);
        *opening += &site.tags(request.uri.query().unwrap_or_default(), root.as_ref());
        let framers = format!("frame-ancestors {}", origins.frame_ancestors());
        asset.policy = asset.policy.replace("frame-ancestors 'none'", &framers);
    }
    Ok(answer(asset, &request.headers))
}

pub(super) async fn console(request: HeaderMap) -> Result<Response, Failure> {
    Ok(answer(brickpong_web::console().ok_or_else(no_such_address)?, &request))
}

/// The page's address as the client knows it. Anyone's headers are believed, since they change only their own answer.
fn root(request: &HeaderMap, is_https: bool) -> Option<Url> {
    let first = |name: &str| request.get(name)?.to_str().ok()?.split(',').next().map(str::trim);
    let scheme = if is_https || first("x-forwarded-proto") == Some("https") { "https" } else { "http" };
    let host = first("x-forwarded-host").or(first("host"))?;
    let prefix = first("x-forwarded-prefix").unwrap_or_default().trim_end_matches('/');
    Url::parse(&format!("{scheme}://{host}{prefix}/")).ok()
}

fn answer(asset: Asset, request: &HeaderMap) -> Response {
    let accepted = request.typed_get::<AcceptEncoding>();
    let offers = [(&Encoding::Gzip, 1.0), (&Encoding::Identity, 0.5)];
    let takes_gzip = accepted.is_some_and(|accepted| {
        accepted.preferred_allowed_weighted(offers.into_iter()) == Some(&Encoding::Gzip)
    });
    let gzipped = asset.gzipped.filter(|_| takes_gzip);
    // A strong tag names one sequence of bytes, so each opening and each encoding has its own.
    let opening_tag = asset.opening.as_ref().map(|opening| hex::encode(&Sha256::digest(opening)[..6]));
    let encoding_tag = if gzipped.is_some() { "-gzip" } else { "" };
    let etag = format!("\"{}{}{encoding_tag}\"", asset.tag, opening_tag.unwrap_or_default());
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
        return (StatusCode::NOT_MODIFIED, headers).into_response();
    }
    let body = match asset.body {
        Cow::Borrowed(body) => Bytes::from_static(body),
        Cow::Owned(body) => body.into(),
    };
    let body = match (asset.opening, gzipped) {
        (None, None) => Body::from(body),
        (None, Some(gzipped)) => Body::from(gzipped),
        (Some(opening), None) => Body::new(Pieces([opening.into(), body].into())),
        (Some(opening), Some(gzipped)) => Body::new(gzip_before(&opening, &body, gzipped)),
    };
    (headers, gzipped.map(|_| [(CONTENT_ENCODING, "gzip")]), body).into_response()
}

/// One gzip file of `opening` and then `body`, without compressing `body` again. A flush ends the opening's
/// deflate blocks on a whole byte, so the body's own can follow.
fn gzip_before(opening: &str, body: &[u8], gzipped_body: &'static [u8]) -> Pieces {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    gzip.write_all(opening.as_bytes()).and_then(|()| gzip.flush()).expect("it writes to memory");
    let blocks = &gzipped_body[GZIP_HEADER_BYTES..gzipped_body.len() - GZIP_TRAILER_BYTES];
    let mut whole = Crc::new();
    whole.update(opening.as_bytes());
    whole.update(body);
    let trailer = [whole.sum().to_le_bytes(), whole.amount().to_le_bytes()].concat();
    Pieces([gzip.get_ref().clone().into(), blocks.into(), trailer.into()].into())
}

/// A body of a known length. Joining its pieces would cost a copy of the page for each slow reader.
struct Pieces(VecDeque<Bytes>);

impl HttpBody for Pieces {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        _: &mut Context,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        Poll::Ready(self.0.pop_front().map(|piece| Ok(Frame::data(piece))))
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.0.iter().map(|piece| piece.len() as u64).sum())
    }
}
