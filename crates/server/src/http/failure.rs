//! A refusal as an HTTP answer, and the reading of a JSON body, which may end in one.

use crate::refusals::no_database;
use axum::Json;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::http::header::{RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use brickpong_protocol::{ErrorCode, Refusal};
use brickpong_store::StoreError;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub(super) struct Failure(Refusal);

impl Failure {
    pub(super) fn new(code: ErrorCode, cause: impl Into<String>) -> Failure {
        Failure(Refusal::new(code, cause))
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Failure {
        Failure(refusal)
    }
}

impl From<QueryRejection> for Failure {
    fn from(rejection: QueryRejection) -> Failure {
        Failure::new(ErrorCode::BadMessage, rejection.body_text())
    }
}

impl From<PathRejection> for Failure {
    fn from(rejection: PathRejection) -> Failure {
        Failure::new(ErrorCode::BadMessage, rejection.body_text())
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Failure {
        match error {
            StoreError::BadCursor => {
                Failure::new(ErrorCode::BadMessage, "`before` must be the `next` of a page.")
            }
            error => no_database(error).into(),
        }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let status = match self.0.code {
            ErrorCode::NotFound | ErrorCode::RoomNotFound => StatusCode::NOT_FOUND,
            ErrorCode::Unauthorized => StatusCode::UNAUTHORIZED,
            ErrorCode::ForbiddenOrigin | ErrorCode::Banned | ErrorCode::SharingOff => StatusCode::FORBIDDEN,
            ErrorCode::Conflict => StatusCode::CONFLICT,
            ErrorCode::MessageTooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            ErrorCode::RateLimited => StatusCode::TOO_MANY_REQUESTS,
            ErrorCode::TimedOut => StatusCode::REQUEST_TIMEOUT,
            ErrorCode::Damaged => StatusCode::INTERNAL_SERVER_ERROR,
            code if code.is_passing() => StatusCode::SERVICE_UNAVAILABLE,
            ErrorCode::BadMessage
            | ErrorCode::UnsupportedProtocol
            | ErrorCode::JoinTimeout
            | ErrorCode::RoomFull
            | ErrorCode::SpectatorsFull
            | ErrorCode::UnknownMode
            | ErrorCode::BadToken
            | ErrorCode::NotHost
            | ErrorCode::NotSeated
            | ErrorCode::Kicked
            | ErrorCode::Replaced
            | ErrorCode::TooSlow
            | ErrorCode::TooManyConnections
            | ErrorCode::TooManyRooms
            | ErrorCode::Overloaded
            | ErrorCode::Unavailable
            | ErrorCode::Restarting
            | ErrorCode::RoomClosed
            | ErrorCode::RoomCrashed
            | ErrorCode::RoomLocked
            | ErrorCode::EntryClosed
            | ErrorCode::TournamentFull
            | ErrorCode::TooManyTournaments
            | ErrorCode::Unknown => StatusCode::BAD_REQUEST,
        };
        let retry = (status == StatusCode::TOO_MANY_REQUESTS).then_some([(RETRY_AFTER, "1")]);
        let challenge = (status == StatusCode::UNAUTHORIZED).then_some([(WWW_AUTHENTICATE, "Bearer")]);
        (status, retry, challenge, Json(self.0)).into_response()
    }
}

pub(super) async fn wrong_method(method: Method) -> Response {
    let refusal = Refusal::new(ErrorCode::BadMessage, format!("This address does not take {method}."));
    (StatusCode::METHOD_NOT_ALLOWED, Json(refusal)).into_response()
}

pub(super) fn no_such_address() -> Failure {
    Failure::new(ErrorCode::NotFound, "There is nothing at this address.")
}

/// The body must be an object. The content type is not checked, and no body at all counts as `{}`, so that plain
/// `curl` works.
pub(super) fn read<T: DeserializeOwned>(body: &[u8]) -> Result<T, Failure> {
    let unreadable = |cause: serde_json::Error| {
        let cause = cause.to_string();
        Failure::new(
            ErrorCode::BadMessage,
            format!("The body cannot be read: {}.", cause.trim_end_matches('.')),
        )
    };
    let mut fields = match body.trim_ascii() {
        [] => Map::new(),
        json => serde_json::from_slice(json).map_err(unreadable)?,
    };
    // To JSON Schema `5.0` is an integer, and to serde it is not.
    for value in fields.values_mut().filter(|value| value.is_f64()) {
        if let Some(whole) =
            value.as_f64().filter(|number| number.fract() == 0.0 && (0.0..u64::MAX as f64).contains(number))
        {
            *value = (whole as u64).into();
        }
    }
    serde_json::from_value(Value::Object(fields)).map_err(unreadable)
}
