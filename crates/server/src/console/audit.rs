//! An operator's action, on its way to the audit log.

use super::text::{REMARK_CHARS, line};
use crate::admission::Address;
use brickpong_protocol::admin::{Action, AuditEntry};
use brickpong_protocol::{ErrorCode, Refusal};
use brickpong_store::{Ledger, now_ms};
use tracing::{info, warn};

/// Who acts, and why. Make one before acting, and [`log`](Act::log) it once the action is done.
pub(crate) struct Act {
    ledger: Ledger,
    /// `None` for a node that acts by itself.
    operator: Option<Address>,
    pub(super) reason: String,
}

impl Act {
    pub(crate) fn new(
        ledger: Ledger,
        operator: Option<Address>,
        reason: Option<&str>,
    ) -> Result<Act, Refusal> {
        Ok(Act { ledger, operator, reason: line("reason", reason, REMARK_CHARS)? })
    }

    /// Logs an action that another node was asked to take. If the answer was `unavailable`, the node may still have
    /// taken it.
    pub(super) async fn conclude(
        self,
        action: Action,
        target: String,
        outcome: Result<(), Refusal>,
    ) -> Result<AuditEntry, Refusal> {
        let Err(refusal) = outcome else { return self.log(action, target).await };
        if refusal.code == ErrorCode::Unavailable {
            self.log(action, format!("{target} (not confirmed)")).await.ok();
        }
        Err(refusal)
    }

    /// Adds the action to the audit log. The server's own log gets it too, even if the database fails.
    pub(crate) async fn log(self, action: Action, target: impl Into<String>) -> Result<AuditEntry, Refusal> {
        let Act { ledger, operator, reason } = self;
        let (target, address) = (target.into(), operator.map(|address| address.to_string()));
        info!(?action, on = target, reason, operator = address, "an operator's action");
        ledger.log(AuditEntry { id: 0, at_ms: now_ms(), action, target, reason, address }).await.map_err(
            |cause| {
                warn!(%cause, "that action is missing from the audit log");
                Refusal::new(
                    ErrorCode::Unavailable,
                    "It is done, but the database did not take its entry in the audit log.",
                )
            },
        )
    }
}
