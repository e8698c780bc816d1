//! Asking the nodes. No question waits long for one that is dead or slow.

use super::agent::Agent;
use super::question::Question;
use crate::cluster::Relays;
use crate::link::PeerQuestion;
use brickpong_protocol::Refusal;
use brickpong_protocol::admin::{Node, NodeState, NodeStatus, Overview};
use brickpong_store::{Cluster, Member, now_ms};
use futures_util::future::join_all;
use serde::de::DeserializeOwned;
use std::sync::Arc;
use tokio::time::timeout;

/// Every node of the cluster, or the one server. Cheap to clone.
#[derive(Clone)]
pub(crate) struct Fleet {
    /// This node's address.
    pub(crate) own: Arc<str>,
    pub(crate) agent: Arc<Agent>,
    pub(crate) relays: Option<Arc<Relays>>,
}

pub(super) struct Membership {
    /// In order of address.
    pub(super) members: Vec<Member>,
    /// If false, `members` has only this node and a few that it last heard of.
    pub(super) is_from_database: bool,
}

impl Fleet {
    pub(super) fn cluster(&self) -> Option<&Cluster> {
        self.relays.as_ref().map(|relays| &relays.cluster)
    }

    pub(super) async fn membership(&self) -> Membership {
        let presumed = |address| Member { id: 0, address, rooms: 0, takes_rooms: true };
        let stored = match self.cluster() {
            Some(cluster) if cluster.is_connected() => cluster.members().await.ok(),
            Some(_) => None,
            None => Some(Vec::new()),
        };
        let is_from_database = stored.is_some();
        let mut members = stored
            .unwrap_or_else(|| self.cluster().into_iter().flat_map(Cluster::peers).map(presumed).collect());
        members.push(presumed(self.own.to_string()));
        members.sort_by(|one, other| one.address.cmp(&other.address));
        members.dedup_by(|one, other| one.address == other.address);
        Membership { members, is_from_database }
    }

    /// `None` if the node gives no answer in time.
    pub(super) async fn ask<T: DeserializeOwned>(
        &self,
        node: &str,
        question: &Question,
    ) -> Option<Result<T, Refusal>> {
        let json = serde_json::to_vec(question).expect("a question is plain data");
        match &self.relays {
            Some(relays) if node != &*self.own => {
                relays.links.ask(node, PeerQuestion::Console(json), question.timeout()).await
            }
            _ => serde_json::from_slice(&timeout(question.timeout(), self.agent.answer(&json)).await.ok()?)
                .ok(),
        }
    }

    /// Asks all the members at once. Each comes back with its answer, unless it is silent or refuses.
    pub(super) async fn ask_each<'a, T: DeserializeOwned>(
        &self,
        members: &'a [Member],
        question: &Question,
    ) -> Vec<(&'a Member, Option<T>)> {
        let mut answers = Vec::new();
        for member in members {
            answers.push(
                async move { (member, self.ask(&member.address, question).await.and_then(Result::ok)) },
            );
        }
        join_all(answers).await
    }

    /// Has every node act on the newest bans, name locks and announcement. A node that is missed finds them by polling.
    pub(crate) async fn refresh(&self) {
        self.ask_each::<()>(&self.membership().await.members, &Question::Refresh).await;
    }

    pub(crate) async fn overview(&self) -> Overview {
        let Membership { members, is_from_database } = self.membership().await;
        let nodes = self.ask_each(&members, &Question::Status).await.into_iter().map(node).collect();
        let (node, cluster) = (self.own.to_string(), self.relays.is_some());
        Overview { at_ms: now_ms(), node, cluster, database: is_from_database, nodes }
    }
}

fn node((member, status): (&Member, Option<NodeStatus>)) -> Node {
    let state = match &status {
        Some(status) if status.draining => NodeState::Draining,
        Some(_) => NodeState::Up,
        None => NodeState::Silent,
    };
    let rooms = status.as_ref().map_or(member.rooms, |status| status.rooms);
    Node { node: member.address.clone(), state, rooms, status }
}
