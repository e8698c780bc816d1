//! The nodes' figures, and draining.

use super::requests::{Acting, Answer, Named};
use crate::console::{self, Fleet};
use axum::extract::State;
use axum::routing::{get, post};
use axum::{Json, Router};
use brickpong_protocol::admin::{AuditEntry, NodeList, Overview};

pub(super) fn routes(fleet: Fleet) -> Router {
    Router::new()
        .route("/overview", get(overview))
        .route("/nodes", get(list))
        .route("/nodes/{node}/drain", post(drain).delete(undrain))
        .with_state(fleet)
}

async fn overview(State(fleet): State<Fleet>) -> Json<Overview> {
    Json(fleet.overview().await)
}

async fn list(State(fleet): State<Fleet>) -> Json<NodeList> {
    Json(NodeList { nodes: fleet.overview().await.nodes })
}

async fn drain(
    State(fleet): State<Fleet>,
    Named(node): Named<String>,
    Acting(act, _): Acting,
) -> Answer<AuditEntry> {
    Ok(Json(console::drain(&fleet, &node, act).await?))
}

async fn undrain(
    State(fleet): State<Fleet>,
    Named(node): Named<String>,
    Acting(act, _): Acting,
) -> Answer<AuditEntry> {
    Ok(Json(console::undrain(&fleet, &node, act).await?))
}
