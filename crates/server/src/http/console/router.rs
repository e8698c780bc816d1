//! Puts the console's routes together, behind the token.

use super::{guard, nodes, records, reports, rooms, sanctions, watch};
use crate::admission::Moderation;
use crate::cluster::JoinRouter;
use crate::console::{AdminToken, Gate, RoomControl, Sanctions};
use crate::http::api_limits::{self, ApiLimits};
use crate::http::failure::{no_such_address, wrong_method};
use crate::http::upgrade::Upgrader;
use crate::http::{assets, moderation};
use crate::limits::Limits;
use crate::modes::Modes;
use axum::middleware::from_fn_with_state;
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
    pub(crate) fn open(self, token: AdminToken) -> Router {
        let (ledger, history) = (self.store.ledger(), self.store.history().clone());
        let api = nodes::routes(self.rooms.fleet.clone())
            .merge(rooms::routes(self.rooms))
            .merge(sanctions::routes(self.sanctions))
            .merge(records::routes(history, self.modes))
            .merge(reports::routes(ledger.clone()))
            .route("/notices", moderation::notices(self.moderation))
            .layer(Extension(ledger))
            .layer(from_fn_with_state(Arc::new(ApiLimits::start(&self.limits)), api_limits::without_rate))
            .merge(watch::routes(self.upgrader, self.joins))
            .route("/{*unknown}", any(async || no_such_address()))
            .method_not_allowed_fallback(wrong_method)
            .layer(from_fn_with_state(
                Arc::new(Gate::new(token, self.limits.max_wrong_admin_tokens)),
                guard::require_token,
            ));
        Router::new()
            .route("/admin", get(assets::console))
            .route("/admin/", get(assets::console))
            .nest("/admin/api", api)
    }
}
