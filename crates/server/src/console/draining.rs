//! Draining a node, and undoing that. It lasts until the node's process ends.

use super::audit::Act;
use super::fleet::{Fleet, Membership};
use super::question::Question;
use crate::admission::Address;
use crate::room::RoomSetup;
use brickpong_protocol::admin::{Action, AuditEntry, Node, NodeState};
use brickpong_protocol::{ErrorCode, Refusal, RoomCode};
use brickpong_store::Cluster;
use std::time::Duration;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

const BETWEEN_LOOKS: Duration = Duration::from_secs(1);
const ASKED_TO_CREATE: usize = 2;

pub(crate) async fn drain(fleet: &Fleet, node: &str, act: Act) -> Result<AuditEntry, Refusal> {
    let nodes = nodes_with(fleet, node).await?;
    if fleet.cluster().is_none() {
        return Err(conflict("A server on SQLite is the only node, so no other can take its rooms."));
    }
    if !nodes.iter().any(|other| other.node != node && other.state == NodeState::Up) {
        return Err(conflict("No other node takes rooms, so this one cannot hand its own on."));
    }
    act.conclude(Action::Drain, node.to_owned(), set(fleet, node, true).await).await
}

pub(crate) async fn undrain(fleet: &Fleet, node: &str, act: Act) -> Result<AuditEntry, Refusal> {
    nodes_with(fleet, node).await?;
    act.conclude(Action::Undrain, node.to_owned(), set(fleet, node, false).await).await
}

/// Opens a room on this node, or on another if this one is drained.
pub(crate) async fn create_room(fleet: &Fleet, setup: RoomSetup, by: Address) -> Result<RoomCode, Refusal> {
    if let Some(cluster) = fleet.cluster().filter(|cluster| cluster.is_draining()) {
        let question = Question::Create { setup: setup.save(), by };
        for node in cluster.peers().iter().take(ASKED_TO_CREATE) {
            match fleet.ask(node, &question).await {
                Some(Err(refusal)) if refusal.code.is_passing() => {}
                Some(answer) => return answer,
                None => {}
            }
        }
    }
    fleet.agent.rooms.create(setup, by).await
}

/// A drained node takes rooms again when the last other node has gone or is draining, or nobody could play.
pub(crate) async fn undrain_when_alone(fleet: Fleet, stopping: CancellationToken) {
    loop {
        sleep(BETWEEN_LOOKS).await;
        if !fleet.cluster().is_some_and(Cluster::is_draining) {
            continue;
        }
        let Membership { members, is_from_database } = fleet.membership().await;
        let is_alone = members.iter().all(|member| !member.takes_rooms || member.address == *fleet.own);
        if is_from_database && is_alone && !stopping.is_cancelled() {
            fleet.agent.rooms.set_draining(false).await;
            let act = Act::new(fleet.agent.store.ledger(), None, Some("No other node takes rooms."));
            act.expect("the reason is short").log(Action::Undrain, &*fleet.own).await.ok();
        }
    }
}

/// Lists every node. It refuses if `node` is not among them, or the database is out of reach.
async fn nodes_with(fleet: &Fleet, node: &str) -> Result<Vec<Node>, Refusal> {
    let overview = fleet.overview().await;
    if !overview.database {
        return Err(Refusal::new(
            ErrorCode::Unavailable,
            "No room can move while the database is out of reach.",
        ));
    }
    if !overview.nodes.iter().any(|each| each.node == node) {
        return Err(Refusal::new(ErrorCode::NotFound, "No node has that address."));
    }
    Ok(overview.nodes)
}

async fn set(fleet: &Fleet, node: &str, is_draining: bool) -> Result<(), Refusal> {
    let silent = || Err(Refusal::new(ErrorCode::Unavailable, "That node does not answer."));
    fleet.ask(node, &Question::Drain(is_draining)).await.unwrap_or_else(silent)
}

fn conflict(cause: &str) -> Refusal {
    Refusal::new(ErrorCode::Conflict, cause)
}
