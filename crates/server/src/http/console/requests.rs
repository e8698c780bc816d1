//! What the console's requests have in common: a list's query, an action's reason, and an id in the path.

use crate::admission::Address;
use crate::console::Act;
use crate::http::failure;
use crate::http::failure::Failure;
use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Path, Query, Request};
use axum::http::request::Parts;
use brickpong_protocol::admin::Reason;
use brickpong_protocol::{ErrorCode, PlayerId};
use brickpong_store::{Ledger, Slice};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::str::FromStr;

const USUAL_PAGE: u32 = 100;
const LONGEST_PAGE: u32 = 200;
/// Longer than any name, id or address.
const SEARCH_CHARS: usize = 100;

pub(super) type Answer<T> = Result<axum::Json<T>, Failure>;

/// A parameter that is empty counts as absent.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ListQuery {
    q: String,
    /// The public lists call it `before`.
    #[serde(alias = "before", alias = "cursor", alias = "next")]
    after: String,
    limit: Option<u32>,
    node: String,
    mode: String,
    table: String,
    player: String,
}

impl<S: Sync> FromRequestParts<S> for ListQuery {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<ListQuery, Failure> {
        let query: ListQuery = Query::try_from_uri(&request.uri)?.0;
        if query.q.chars().count() > SEARCH_CHARS {
            return Err(Failure::new(
                ErrorCode::BadMessage,
                format!("`q` may have {SEARCH_CHARS} characters at most."),
            ));
        }
        Ok(query)
    }
}

impl ListQuery {
    pub(super) fn term(&self) -> &str {
        self.q.trim()
    }

    pub(super) fn limit(&self) -> u32 {
        self.limit.unwrap_or(USUAL_PAGE).clamp(1, LONGEST_PAGE)
    }

    pub(super) fn after<T: FromStr>(&self) -> Result<Option<T>, Failure> {
        parsed(&self.after, "`after` must be the `next` of a page.")
    }

    pub(super) fn slice(&self) -> Result<Slice, Failure> {
        Ok(Slice { below: self.after()?.unwrap_or(i64::MAX), limit: self.limit() })
    }

    pub(super) fn node(&self) -> Option<&str> {
        given(&self.node)
    }

    pub(super) fn table(&self) -> Option<&str> {
        given(&self.table)
    }

    pub(super) fn mode(&self) -> Option<&str> {
        given(&self.mode)
    }

    pub(super) fn player(&self) -> Result<Option<PlayerId>, Failure> {
        parsed(&self.player, "A player's id is 24 hexadecimal digits.")
    }
}

fn given(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty())
}

fn parsed<T: FromStr>(text: &str, cause: &str) -> Result<Option<T>, Failure> {
    given(text).map(|text| text.parse().map_err(|_| Failure::new(ErrorCode::BadMessage, cause))).transpose()
}

/// An action with its body. Its reason may be there or in the query.
pub(super) struct Acting<T = Reason>(pub(super) Act, pub(super) T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Acting<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Acting<T>, Failure> {
        let in_query: Reason = Query::try_from_uri(request.uri())?.0;
        let operator = request.extensions().get::<Address>().copied();
        let ledger = request.extensions().get::<Ledger>().expect("the router has put it there").clone();
        let body = Bytes::from_request(request, state).await;
        let body = body.map_err(|cause| Failure::new(ErrorCode::BadMessage, cause.body_text()))?;
        let reason = failure::read::<Reason>(&body)?.reason.or(in_query.reason);
        Ok(Acting(Act::new(ledger, operator, reason.as_deref())?, failure::read(&body)?))
    }
}

/// What the path names. One that cannot be read names nothing, and is not found.
pub(super) struct Named<T>(pub(super) T);

impl<S: Send + Sync, T: DeserializeOwned + Send> FromRequestParts<S> for Named<T> {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, state: &S) -> Result<Named<T>, Failure> {
        let path = Path::from_request_parts(request, state).await;
        path.map(|Path(named)| Named(named))
            .map_err(|cause| Failure::new(ErrorCode::NotFound, cause.body_text()))
    }
}
