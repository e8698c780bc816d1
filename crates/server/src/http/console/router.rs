//! Puts the console's routes together behind the token, whose check comes before all else. One is the live view: a
//! WebSocket like `/ws`, on which an operator watches any room unseen.

use super::{modes, nodes, records, reports, rooms, sanctions, tournaments};
use crate::admission::{Address, Moderation};
use crate::cluster::{JoinRouter, Via};
use crate::console::{Denial, Gate, RoomControl, Sanctions};
use crate::http::api_limits::ApiLimits;
use crate::http::failure::{Failure, no_such_address, wrong_method};
use crate::http::upgrade::Upgrader;
use crate::http::{api_limits, assets, caller, moderation};
use crate::limits::Limits;
use crate::modes::Modes;
use crate::session::error_frame;
use axum::extract::{Request, State};
use axum::http::HeaderMap;
use axum::http::header::{RETRY_AFTER, SEC_WEBSOCKET_PROTOCOL, SET_COOKIE};
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use axum::{Extension, Router};
use brickpong_protocol::ErrorCode;
use brickpong_store::Store;
use headers::{Cookie, HeaderMapExt};
use std::sync::Arc;

/// All that the console's routes use, but for the token.
pub(crate) struct ConsoleRoutes {
    pub(crate) rooms: RoomControl,
    pub(crate) sanctions: Sanctions,
    pub(crate) moderation: Moderation,
    pub(crate) store: Store,
    pub(crate) modes: Modes,
    pub(crate) upgrader: Upgrader,
    pub(crate) joins: Arc<JoinRouter>,
    pub(crate) limits: Limits,
}

impl ConsoleRoutes {
    /// The page holds no data, and needs no token. The API has a thread of its own, so that it answers when the
    /// public one is flooded.
    pub(crate) fn open(self, gate: Arc<Gate>, beside_game: bool) -> Router {
        let (ledger, history) = (self.store.ledger(), self.store.history().clone());
        let api = nodes::routes(self.rooms.fleet.clone())
            .merge(modes::routes(
                self.store.shared_modes(),
                ledger.clone(),
                self.rooms.fleet.clone(),
                beside_game,
            ))
            .merge(rooms::routes(self.rooms))
            .merge(sanctions::routes(self.sanctions))
            .merge(records::routes(history, self.store.ladder(), self.modes))
            .merge(tournaments::routes(self.store.tournaments()))
            .merge(reports::routes(ledger.clone()))
            .route("/notices", moderation::notices(self.moderation))
            .layer(Extension(ledger))
            .layer(from_fn_with_state(Arc::new(ApiLimits::start(&self.limits)), api_limits::without_rate))
            .layer(from_fn(to_the_end))
            .merge(routes(self.upgrader, self.joins))
            .route("/{*unknown}", any(async || no_such_address()))
            .method_not_allowed_fallback(wrong_method)
            .layer(from_fn_with_state(gate, require_token));
        Router::new()
            .route("/admin", get(assets::console))
            .route("/admin/", get(assets::console))
            .nest("/admin/api", api)
    }
}

/// Middleware. An action goes on when its caller hangs up, so that none is left half done or out of the audit log.
async fn to_the_end(request: Request, next: Next) -> Response {
    if request.method().is_safe() {
        return next.run(request).await;
    }
    tokio::spawn(next.run(request)).await.expect("the API's thread catches a route's panic")
}

const DEVICE_COOKIE: &str = "brickpong_console_device";

/// Middleware.
async fn require_token(
    State(gate): State<Arc<Gate>>,
    Extension(address): Extension<Address>,
    request: Request,
    next: Next,
) -> Response {
    let cookies = request.headers().typed_get::<Cookie>();
    let is_known =
        cookies.is_some_and(|cookies| cookies.get(DEVICE_COOKIE).is_some_and(|mark| gate.knows_device(mark)));
    let shown = shown_token(request.headers());
    if let Err(denial) = gate.admit(shown.as_deref(), address, is_known).await {
        return refuse(&denial);
    }
    let answer = next.run(request).await;
    // With no `Path` it holds under whatever prefix a proxy serves the console.
    let cookie =
        || format!("{DEVICE_COOKIE}={}; Max-Age=31536000; HttpOnly; SameSite=Strict", gate.device_mark());
    ((!is_known).then(|| [(SET_COOKIE, cookie())]), answer).into_response()
}

/// The protocols that a WebSocket offers.
fn protocols(headers: &HeaderMap) -> impl Iterator<Item = &str> {
    let lists = headers.get_all(SEC_WEBSOCKET_PROTOCOL).into_iter();
    lists.flat_map(|list| list.to_str().unwrap_or_default().split(',')).map(str::trim)
}

/// A page cannot give a WebSocket a header, so it offers the protocol `bearer.` and the token in hexadecimal.
fn shown_token(headers: &HeaderMap) -> Option<Vec<u8>> {
    let offered =
        || protocols(headers).find_map(|protocol| hex::decode(protocol.strip_prefix("bearer.")?).ok());
    caller::token(headers).map(Vec::from).or_else(offered)
}

fn refuse(denial: &Denial) -> Response {
    let cause = match denial {
        Denial::Missing => "This needs the console's token, as the header `Authorization: Bearer TOKEN`.",
        Denial::Wrong => "That is not the console's token.",
        Denial::TooManyTries => "Too many wrong tokens have come from your address. Wait a minute.",
    };
    let retry = (*denial == Denial::TooManyTries).then_some([(RETRY_AFTER, "60")]);
    (retry, Failure::new(ErrorCode::Unauthorized, cause)).into_response()
}

/// A browser drops a WebSocket on which none of its offers is taken, and the one with the token must not be echoed.
const PROTOCOL: &str = "brickpong-admin";

pub(super) fn routes(upgrader: Upgrader, joins: Arc<JoinRouter>) -> Router {
    let upgrader = Arc::new(upgrader);
    let serve = async move |Extension(address): Extension<Address>, request: Request| {
        let is_offered = protocols(request.headers()).any(|protocol| protocol == PROTOCOL);
        let session = move |socket| joins.serve(socket, address, Via::Operator);
        (
            is_offered.then_some([(SEC_WEBSOCKET_PROTOCOL, PROTOCOL)]),
            upgrader.upgrade(request, address, error_frame, session),
        )
    };
    Router::new().route("/watch", get(serve))
}
