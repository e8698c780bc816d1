//! Taking a client to a room on another node, and finding that room.

use super::links::Links;
use crate::link::PeerQuestion;
use crate::session::JoinRequest;
use brickpong_protocol::{Refusal, RoomCode};
use brickpong_store::{Cluster, Location};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use serde::de::DeserializeOwned;
use std::sync::Arc;
use std::time::Duration;

/// A frozen node's kernel still accepts connections, so dialling needs a timeout of its own.
const DIAL_TIMEOUT: Duration = Duration::from_secs(1);
const LOCATE_TIMEOUT: Duration = Duration::from_millis(900);
/// Each join that is looked up without the database asks this many nodes at once.
const ASKED_FOR_A_ROOM: usize = 3;

pub(crate) struct Relays {
    pub(crate) cluster: Cluster,
    pub(crate) links: Links,
    /// Counts the relayed clients, each of which holds a clone.
    count: Arc<()>,
}

/// Where a join has ended up.
pub(super) enum Placement {
    Here,
    Relayed { _counted: Arc<()> },
}

impl Relays {
    pub(crate) fn new(cluster: Cluster, links: Links) -> Relays {
        Relays { cluster, links, count: Arc::default() }
    }

    pub(crate) fn count(&self) -> usize {
        Arc::strong_count(&self.count) - 1
    }

    /// `None` if that node is stopping, cannot be reached or gives no answer.
    pub(super) async fn join(&self, node: &str, join: &JoinRequest) -> Option<Result<Placement, Refusal>> {
        let placement = Placement::Relayed { _counted: self.count.clone() };
        let link = self.links.link_to(node, DIAL_TIMEOUT).await?;
        Some(link.join(join).await?.map(|()| placement))
    }

    /// Asks the database, or without it the other nodes. `None` if neither can tell.
    pub(super) async fn locate(&self, code: RoomCode) -> Option<Location> {
        if let Some(location) = self.cluster.locate_here(code) {
            return Some(location);
        }
        if self.cluster.is_connected() {
            return self.cluster.locate(code).await.ok();
        }
        Some(match self.ask_any(ASKED_FOR_A_ROOM, &PeerQuestion::Locate(code), LOCATE_TIMEOUT).await? {
            (node, Location::Here) => Location::Node(node),
            (_, location) => location,
        })
    }

    /// Asks up to `most` other nodes at once. Gives the first that answers, and its answer.
    pub(super) async fn ask_any<T: DeserializeOwned>(
        &self,
        most: usize,
        question: &PeerQuestion,
        patience: Duration,
    ) -> Option<(String, T)> {
        let mut answers = FuturesUnordered::new();
        for node in self.cluster.peers().into_iter().take(most) {
            answers.push(async move {
                let answer = self.links.ask(&node, question.clone(), patience).await?;
                Some((node, answer))
            });
        }
        loop {
            if let Some(answer) = answers.next().await? {
                return Some(answer);
            }
        }
    }
}
