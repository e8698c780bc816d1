//! Players' reports, and the audit log.

use super::requests::{Acting, Answer, ListQuery, Named};
use crate::http::failure::Failure;
use axum::extract::State;
use axum::routing::{delete, get};
use axum::{Json, Router};
use brickpong_protocol::ErrorCode;
use brickpong_protocol::admin::{Action, AuditEntry, AuditPage, ReportPage};
use brickpong_store::Ledger;

pub(super) fn routes(ledger: Ledger) -> Router {
    Router::new()
        .route("/reports", get(reports))
        .route("/reports/{id}", delete(dismiss))
        .route("/audit", get(audit_log))
        .with_state(ledger)
}

async fn reports(State(ledger): State<Ledger>, query: ListQuery) -> Answer<ReportPage> {
    let (reports, next) = ledger.reports(query.slice()?).await?;
    Ok(Json(ReportPage { reports, next }))
}

async fn dismiss(
    State(ledger): State<Ledger>,
    Named(id): Named<i64>,
    Acting(act, _): Acting,
) -> Answer<AuditEntry> {
    let shown = ledger
        .dismiss(id)
        .await?
        .ok_or_else(|| Failure::new(ErrorCode::NotFound, "No report has that id."))?;
    Ok(Json(act.log(Action::DismissReport, shown).await?))
}

async fn audit_log(State(ledger): State<Ledger>, query: ListQuery) -> Answer<AuditPage> {
    let (entries, next) = ledger.audit_log(query.slice()?).await?;
    Ok(Json(AuditPage { entries, next }))
}
