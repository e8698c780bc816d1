//! QR codes for invite links. Drawing them here keeps an encoder out of the browser's download.

use super::failure::Failure;
use axum::Router;
use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::get;
use brickpong_protocol::ErrorCode;
use qrcode::render::svg;
use qrcode::{EcLevel, QrCode};
use serde::Deserialize;

/// The work grows fast with the length, and a link is short.
const LONGEST_TEXT: usize = 256;

#[derive(Deserialize)]
struct QrQuery {
    text: String,
}

pub(crate) fn routes() -> Router {
    Router::new().route("/api/qr", get(svg))
}

async fn svg(query: Result<Query<QrQuery>, QueryRejection>) -> Result<impl IntoResponse, Failure> {
    let text = Some(query?.0.text).filter(|text| text.len() <= LONGEST_TEXT);
    let code = text.and_then(|text| QrCode::with_error_correction_level(text, EcLevel::M).ok());
    let too_long =
        || Failure::new(ErrorCode::BadMessage, format!("The text may be {LONGEST_TEXT} bytes at most."));
    let picture = code.ok_or_else(too_long)?.render::<svg::Color>().module_dimensions(1, 1).build();
    Ok(([(CONTENT_TYPE, "image/svg+xml"), (CACHE_CONTROL, "private, max-age=86400")], picture))
}
