//! Puts the console's routes together, behind the token.

use super::{guard, modes, nodes, records, reports, rooms, sanctions, tournaments, watch};
use crate::admission::Moderation;
use crate::cluster::JoinRouter;
use crate::console::{Gate, RoomControl, Sanctions};
use crate::http::api_limits::{self, ApiLimits};
use crate::http::failure::{no_such_address, wrong_method};
use crate::http::upgrade::Upgrader;
use crate::http::{assets, moderation};
use crate::limits::Limits;
use crate::modes::Modes;
use axum::extract::Request;
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::Response;
use axum::routing::{any, get};
use axum::{Extension, Router};
use brickpong_store::Store;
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
            .merge(watch::routes(self.upgrader, self.joins))
            .route("/{*unknown}", any(async || no_such_address()))
            .method_not_allowed_fallback(wrong_method)
            .layer(from_fn_with_state(gate, guard::require_token));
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
