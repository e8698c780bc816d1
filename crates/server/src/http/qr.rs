//! QR codes for links. Drawing them here keeps an encoder out of the browser's download.

use super::failure;
use super::failure::Failure;
use axum::Router;
use axum::body::Bytes;
use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use brickpong_protocol::ErrorCode;
use qrcode::render::svg;
use qrcode::{EcLevel, QrCode};
use serde::Deserialize;

/// In characters, as JSON Schema counts. The work grows fast with the length, and a link is short.
const LONGEST_TEXT: usize = 256;

#[derive(Deserialize)]
struct QrQuery {
    text: String,
}

pub(crate) fn routes() -> Router {
    Router::new().route("/api/qr", get(from_query).post(from_body))
}

async fn from_query(query: Result<Query<QrQuery>, QueryRejection>) -> Result<impl IntoResponse, Failure> {
    Ok(([(CACHE_CONTROL, "private, max-age=86400")], draw(query?.0)?))
}

/// For a link with a secret in it, which no log or cache may see.
async fn from_body(body: Bytes) -> Result<Response, Failure> {
    draw(failure::read(&body)?)
}

fn draw(QrQuery { text }: QrQuery) -> Result<Response, Failure> {
    let text = Some(text).filter(|text| text.chars().count() <= LONGEST_TEXT);
    let code = text.and_then(|text| QrCode::with_error_correction_level(text, EcLevel::M).ok());
    let too_long =
        || Failure::new(ErrorCode::BadMessage, format!("The text may be {LONGEST_TEXT} characters at most."));
    let picture = code.ok_or_else(too_long)?.render::<svg::Color>().module_dimensions(1, 1).build();
    Ok(([(CONTENT_TYPE, "image/svg+xml")], picture).into_response())
}
