//! Bans, name locks and the announcement.

use super::requests::{Acting, Answer, ListQuery, Named};
use crate::console::Sanctions;
use axum::extract::State;
use axum::routing::{delete, get, post};
use axum::{Json, Router};
use brickpong_protocol::admin::{
    AuditEntry, Ban, BanPage, NameLock, NameLockPage, NewAnnouncement, NewBan, NewNameLock,
};
use brickpong_store::SanctionKind;

pub(super) fn routes(sanctions: Sanctions) -> Router {
    let lift = |kind| {
        delete(
            async move |State(sanctions): State<Sanctions>, Named(id): Named<i64>, Acting(act, _): Acting| {
                Answer::Ok(Json(sanctions.lift(kind, id, act).await?))
            },
        )
    };
    Router::new()
        .route("/bans", get(bans).post(ban))
        .route("/bans/{id}", lift(SanctionKind::Ban))
        .route("/names", get(name_locks).post(reset_name))
        .route("/names/{id}", lift(SanctionKind::NameLock))
        .route("/announcement", post(announce).delete(withdraw))
        .with_state(sanctions)
}

async fn bans(State(sanctions): State<Sanctions>, query: ListQuery) -> Answer<BanPage> {
    Ok(Json(sanctions.bans(query.slice()?).await?))
}

async fn ban(State(sanctions): State<Sanctions>, Acting(act, ban): Acting<NewBan>) -> Answer<Ban> {
    Ok(Json(sanctions.ban(ban, act).await?))
}

async fn name_locks(State(sanctions): State<Sanctions>, query: ListQuery) -> Answer<NameLockPage> {
    Ok(Json(sanctions.name_locks(query.slice()?).await?))
}

async fn reset_name(
    State(sanctions): State<Sanctions>,
    Acting(act, lock): Acting<NewNameLock>,
) -> Answer<NameLock> {
    Ok(Json(sanctions.reset_name(lock, act).await?))
}

async fn announce(
    State(sanctions): State<Sanctions>,
    Acting(act, new): Acting<NewAnnouncement>,
) -> Answer<AuditEntry> {
    Ok(Json(sanctions.announce(new, act).await?))
}

async fn withdraw(State(sanctions): State<Sanctions>, Acting(act, _): Acting) -> Answer<AuditEntry> {
    Ok(Json(sanctions.withdraw_announcement(act).await?))
}
