//! Taking a client to a room on another node.

use super::links::Links;
use crate::session::JoinRequest;
use brickpong_protocol::Refusal;
use brickpong_store::Cluster;
use parking_lot::Mutex;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tracing::warn;

/// When a node dies, each of its players fails to reach it several times a second.
const BETWEEN_WARNINGS: Duration = Duration::from_secs(10);

pub(crate) struct Relays {
    pub(crate) cluster: Cluster,
    pub(crate) links: Links,
    /// Each relayed client holds a clone.
    count: Arc<()>,
    last_warning: Mutex<Option<Instant>>,
}

/// A client of this node whose room is on another.
pub(super) struct Relayed {
    _counted: Arc<()>,
}

impl Relays {
    pub(crate) fn new(cluster: Cluster, links: Links) -> Relays {
        Relays { cluster, links, count: Arc::default(), last_warning: Mutex::default() }
    }

    pub(crate) fn count(&self) -> usize {
        Arc::strong_count(&self.count) - 1
    }

    /// `None` if that node is stopping, cannot be reached or gives no answer.
    pub(super) async fn join(&self, node: &str, join: &JoinRequest) -> Option<Result<Relayed, Refusal>> {
        let _counted = self.count.clone();
        let socket = join.socket().expect("only a client of this node is relayed");
        let answer = self.links.join(node, join, socket).await;
        Some(answer.inspect_err(|cause| self.warn_of(node, cause)).ok()??.map(|()| Relayed { _counted }))
    }

    fn warn_of(&self, node: &str, cause: &io::Error) {
        let mut last = self.last_warning.lock();
        if last.is_none_or(|last| last.elapsed() > BETWEEN_WARNINGS) {
            *last = Some(Instant::now());
            warn!(node, %cause, "another node cannot be reached at the address that it advertises");
        }
    }
}
