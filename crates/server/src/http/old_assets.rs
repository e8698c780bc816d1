//! Requests for the files of version 0.1.0's page, during a rolling upgrade from it.
//!
//! That page loads each module from `app/HASH/`, which only nodes of its version serve, and it never retries.
//! A redirect to the same path makes the browser ask the balancer again, and so reach another node.

use super::failure::Failure;
use axum::extract::RawQuery;
use axum::response::Redirect;
use brickpong_protocol::ErrorCode;

/// Browsers follow 20 at most.
const MOST_REDIRECTS: u8 = 19;

pub(super) async fn redirect(RawQuery(query): RawQuery) -> Result<Redirect, Failure> {
    let so_far: u8 = query.and_then(|query| query.strip_prefix("redirects=")?.parse().ok()).unwrap_or(0);
    if so_far >= MOST_REDIRECTS {
        return Err(Failure::new(
            ErrorCode::NotFound,
            "That file belongs to an older version. Reload the page.",
        ));
    }
    // Only the query is given, because a proxy may have taken a prefix off the path.
    Ok(Redirect::temporary(&format!("?redirects={}", so_far + 1)))
}
