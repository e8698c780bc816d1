//! What every request passes through, and what every route that costs CPU or a query is held to. A route under `/api/`
//! gets that without asking.

use super::connection::ConnectionInfo;
use super::failure::Failure;
use super::side_thread::SideThread;
use super::{assets, caller, failure, moderation};
use crate::admission::{Address, AnswerBudget, Budget, Moderation, OriginPolicy, Proxies, Quota, Traffic};
use crate::limits::{
    LARGE_BODIES, LARGE_BODIES_PER_ADDRESS, Limits, MODE_BYTES, MODE_JSON_BYTES, REQUESTS_IN_PROGRESS,
    REQUESTS_IN_PROGRESS_PER_ADDRESS,
};
use crate::rate_limiter::Rate;
use crate::site::SiteInfo;
use axum::body::{Body, Bytes, HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::http::header::{
    AUTHORIZATION, CACHE_CONTROL, CONNECTION, CONTENT_TYPE, RETRY_AFTER, STRICT_TRANSPORT_SECURITY,
    X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderValue, Method};
use axum::middleware::{Next, from_fn_with_state, map_request_with_state};
use axum::response::{Redirect, Response};
use axum::routing::get;
use axum::{Extension, Router};
use brickpong_protocol::ErrorCode;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::time::{sleep, timeout};
use tower::ServiceBuilder;
use tower_http::cors::{AllowOrigin, CorsLayer};
use tower_http::set_header::SetResponseHeaderLayer;

/// Everyone at a LAN party may open the page in the same moment.
const BURST_SECONDS: u64 = 10;
/// What a request counts as beside the bodies, for its heads and for handling it.
const REQUEST_BYTES: usize = 4 << 10;
/// A refusal is traffic too. So past the limit, each connection gets only one answer in this time.
const PAUSE_PAST_TRAFFIC: Duration = Duration::from_millis(500);

enum Cost {
    /// The page's files, the probes, the metrics, the WebSockets and the console.
    Free,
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
            None => Cost::Free,
        }
    }
}

pub(crate) struct ApiLimits {
    ordinary: Budget,
    heavy: Budget,
    traffic: Traffic,
    /// The connections whose request is on the API's thread.
    in_progress: Quota,
    large_bodies: Quota,
    answers: AnswerBudget,
    body_timeout: Duration,
    max_body_bytes: u32,
    thread: SideThread,
}

impl ApiLimits {
    pub(crate) fn start(limits: &Limits) -> ApiLimits {
        let cause = format!("One address may make {} requests a second at most.", limits.max_request_rate);
        ApiLimits {
            ordinary: Budget::new(Rate::per_second(limits.max_request_rate, BURST_SECONDS), cause),
            heavy: Budget::per_minute(limits.max_heavy_requests, "ask for", "replays and QR codes"),
            traffic: Traffic::new(limits.max_traffic_per_address, "over HTTP"),
            in_progress: Quota::connections(REQUESTS_IN_PROGRESS, REQUESTS_IN_PROGRESS_PER_ADDRESS),
            large_bodies: Quota::requests(
                "large requests in progress",
                LARGE_BODIES,
                LARGE_BODIES_PER_ADDRESS,
            ),
            answers: AnswerBudget::new(limits.max_unsent_bytes as usize),
            body_timeout: limits.handshake_timeout,
            max_body_bytes: limits.max_message_bytes,
            thread: SideThread::start("api"),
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

/// Middleware. It counts a request and its answer against the address's traffic, whatever the route.
async fn count_traffic(
    State(limits): State<Arc<ApiLimits>>,
    Extension(address): Extension<Address>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let (path, traffic) = (request.uri().path(), &limits.traffic);
    // Strangers can share a balancer's or an operator's address, and must not be able to shut those out.
    let is_vital = matches!(path, "/healthz" | "/readyz") || path.starts_with("/admin/api/");
    let body_bytes =
        request.body().size_hint().upper().unwrap_or(u64::MAX).min(limits.most_body_bytes(path) as u64);
    if let Err(refusal) = traffic.spend(address, REQUEST_BYTES + body_bytes as usize, Instant::now()) {
        sleep(PAUSE_PAST_TRAFFIC).await;
        return if is_vital { Ok(next.run(request).await) } else { Err(refusal.into()) };
    }
    let may_be_withheld = request.method().is_safe() && !is_vital;
    let answer = next.run(request).await;
    let bytes = answer.body().size_hint().lower() as usize;
    // Asked again, or many large answers that were begun together would all pass.
    if may_be_withheld && bytes > REQUEST_BYTES {
        traffic.spend(address, bytes, Instant::now())?;
    } else {
        traffic.charge(address, bytes, Instant::now());
    }
    Ok(answer)
}

/// Middleware. It counts the request against its address and reads its whole body. The route then runs on the API's
/// thread, and its answer counts against the budget until it has been sent.
async fn enforce(
    State(limits): State<Arc<ApiLimits>>,
    Extension(address): Extension<Address>,
    Extension(connection): Extension<ConnectionInfo>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    match Cost::of(request.uri().path()) {
        Cost::Free => return Ok(next.run(request).await),
        Cost::Ordinary => limits.ordinary.allow(address, Instant::now())?,
        Cost::Heavy => limits.heavy.allow(address, Instant::now())?,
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

/// Serves the page at every address that `routes` leaves, and puts the middleware around it all.
pub(crate) fn finish(
    routes: Router,
    site: SiteInfo,
    proxies: Proxies,
    origins: OriginPolicy,
    limits: Arc<ApiLimits>,
    moderation: Moderation,
) -> Router {
    let (site, framers) = (Arc::new(site), origins.clone());
    let routes = routes
        .method_not_allowed_fallback(failure::wrong_method)
        .fallback(move |request: Request| assets::serve(site, framers, request))
        .layer(map_request_with_state(moderation, moderation::refuse_banned_writes))
        .layer(from_fn_with_state(limits.clone(), enforce))
        .layer(from_fn_with_state(limits, count_traffic));
    surround(routes, proxies, origins)
}

/// For the address that has the console alone.
pub(crate) fn finish_console(routes: Router, proxies: Proxies, origins: OriginPolicy) -> Router {
    let routes = routes
        .route("/", get(async || Redirect::temporary("admin")))
        .method_not_allowed_fallback(failure::wrong_method)
        .fallback(async || failure::no_such_address());
    surround(routes, proxies, origins)
}

/// For plain HTTP beside https. Each connection gets one answer, so that the limits on connections bound its cost.
pub(crate) fn finish_plain(routes: Router, proxies: Proxies, origins: OriginPolicy) -> Router {
    let close = SetResponseHeaderLayer::if_not_present(CONNECTION, HeaderValue::from_static("close"));
    surround(routes, proxies, origins).layer(close)
}

/// Has a browser use nothing but https under this name, for 180 days.
pub(crate) fn insist_on_https(routes: Router) -> Router {
    let period = HeaderValue::from_static("max-age=15552000");
    routes.layer(SetResponseHeaderLayer::overriding(STRICT_TRANSPORT_SECURITY, period))
}

fn surround(routes: Router, proxies: Proxies, origins: OriginPolicy) -> Router {
    let outermost_first = ServiceBuilder::new()
        .layer(SetResponseHeaderLayer::overriding(
            X_CONTENT_TYPE_OPTIONS,
            HeaderValue::from_static("nosniff"),
        ))
        .layer(SetResponseHeaderLayer::if_not_present(CACHE_CONTROL, HeaderValue::from_static("no-store")))
        .layer(cors(origins.clone()))
        .layer(map_request_with_state((proxies, origins), caller::identify));
    routes.layer(outermost_first)
}

/// It puts `Vary: origin` on every answer, whether or not the request had an `Origin`.
fn cors(origins: OriginPolicy) -> CorsLayer {
    let is_listed =
        move |origin: &HeaderValue, _: &_| origin.to_str().is_ok_and(|origin| origins.lists(origin));
    CorsLayer::new()
        .allow_origin(AllowOrigin::predicate(is_listed))
        .allow_methods([Method::GET, Method::POST, Method::DELETE])
        .allow_headers([AUTHORIZATION, CONTENT_TYPE])
        .expose_headers([RETRY_AFTER])
}
