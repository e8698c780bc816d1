//! What every route that costs CPU or a query is held to. A route under `/api/` gets this without asking.

use super::api_thread::ApiThread;
use super::connection::ConnectionInfo;
use super::failure::Failure;
use crate::admission::{Address, AnswerBudget, Quota, RequestLimiter};
use crate::limits::{
    LARGE_BODIES, LARGE_BODIES_PER_ADDRESS, Limits, MODE_BYTES, MODE_JSON_BYTES, REQUESTS_IN_PROGRESS,
    REQUESTS_IN_PROGRESS_PER_ADDRESS,
};
use axum::Extension;
use axum::body::{Body, Bytes, HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use brickpong_protocol::ErrorCode;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::time::timeout;

enum Cost {
    /// The page's files, the probes, the WebSockets and the console.
    Free,
    /// As ordinary, but answered in place: metrics are most needed when the API is busy.
    Metrics,
    Ordinary,
    /// Far more than one query. These have a rate of their own, so a flood of them spares the rest.
    Heavy,
}

impl Cost {
    fn of(path: &str) -> Cost {
        match path.strip_prefix("/api/") {
            Some(route) if route == "qr" || route.starts_with("matches/") && route.ends_with("/replay") => {
                Cost::Heavy
            }
            Some(_) => Cost::Ordinary,
            None if path == "/rooms/" => Cost::Ordinary,
            None if path == "/metrics" => Cost::Metrics,
            None => Cost::Free,
        }
    }
}

pub(crate) struct ApiLimits {
    ordinary: RequestLimiter,
    heavy: RequestLimiter,
    /// The connections whose request is on the API's thread.
    in_progress: Quota,
    large_bodies: Quota,
    answers: AnswerBudget,
    body_timeout: Duration,
    max_body_bytes: u32,
    thread: ApiThread,
}

impl ApiLimits {
    pub(crate) fn start(limits: &Limits) -> ApiLimits {
        ApiLimits {
            ordinary: RequestLimiter::ordinary(limits.max_request_rate),
            heavy: RequestLimiter::heavy(limits.max_heavy_requests),
            in_progress: Quota::connections(REQUESTS_IN_PROGRESS, REQUESTS_IN_PROGRESS_PER_ADDRESS),
            large_bodies: Quota::requests(
                "large requests in progress",
                LARGE_BODIES,
                LARGE_BODIES_PER_ADDRESS,
            ),
            answers: AnswerBudget::new(limits.max_unsent_bytes as usize),
            body_timeout: limits.handshake_timeout,
            max_body_bytes: limits.max_message_bytes,
            thread: ApiThread::start(),
        }
    }

    /// A body that may hold a mode's text can be larger than any other.
    fn most_body_bytes(&self, path: &str) -> usize {
        let for_a_mode = match path {
            "/api/modes" | "/api/modes/check" | "/api/modes/simulate" => MODE_BYTES,
            "/api/modes/edit" | "/api/rooms" => MODE_JSON_BYTES,
            _ => 0,
        };
        for_a_mode.max(self.max_body_bytes as usize)
    }

    async fn read_body(&self, body: Body, most: usize) -> Result<Bytes, Failure> {
        let time = self.body_timeout;
        timeout(time, to_bytes(body, most))
            .await
            .map_err(|_| {
                Failure::new(ErrorCode::TimedOut, format!("The body did not come within {time:?}."))
            })?
            .map_err(|_| {
                Failure::new(ErrorCode::MessageTooLarge, format!("A body may be {most} bytes at most."))
            })
    }
}

/// Middleware. It counts the request against its address and reads its whole body. The route then runs on the API's
/// thread, and its answer counts against the budget until it has been sent.
pub(super) async fn enforce(
    State(limits): State<Arc<ApiLimits>>,
    Extension(address): Extension<Address>,
    Extension(connection): Extension<ConnectionInfo>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let cost = Cost::of(request.uri().path());
    match cost {
        Cost::Free => {}
        Cost::Metrics | Cost::Ordinary => limits.ordinary.allow(address, Instant::now())?,
        Cost::Heavy => limits.heavy.allow(address, Instant::now())?,
    }
    if matches!(cost, Cost::Free | Cost::Metrics) {
        return Ok(next.run(request).await);
    }
    without_rate(State(limits), Extension(address), Extension(connection), request, next).await
}

/// Middleware. It does the same for any path, at any rate.
pub(super) async fn without_rate(
    State(limits): State<Arc<ApiLimits>>,
    Extension(address): Extension<Address>,
    Extension(connection): Extension<ConnectionInfo>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let (head, body) = request.into_parts();
    let most = limits.most_body_bytes(head.uri.path());
    let is_large =
        body.size_hint().upper().unwrap_or(u64::MAX).min(most as u64) > limits.max_body_bytes.into();
    let _large = is_large.then(|| limits.large_bodies.acquire(address)).transpose()?;
    let request = Request::from_parts(head, limits.read_body(body, most).await?.into());
    let _permit = limits
        .in_progress
        .acquire(address)
        .map_err(|_| Failure::new(ErrorCode::Overloaded, "Too many requests are in progress."))?;
    let handle = async move {
        let (head, body) = next.run(request).await.into_parts();
        Some((head, to_bytes(body, usize::MAX).await.ok()?))
    };
    let fault = || Failure::new(ErrorCode::Unavailable, "The server met a fault of its own.");
    let (head, body) = limits.thread.run(handle).await.flatten().ok_or_else(fault)?;
    Ok(Response::from_parts(head, limits.answers.charge(address, body, connection.abort).into()))
}
