//! What is checked before the first client connects.

use super::flood::HELD_DOWNLOADS;
use crate::client_plan::client_plans;
use crate::{Misbehaviour, Plan};
use brickpong_client::Endpoint;
use brickpong_protocol::api::ModeListing;
use brickpong_protocol::modes::is_mode_id;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

/// Open files beyond one for each client: requests for new rooms, the reports and the runtime's own.
const SPARE_FILES: usize = 100;

/// Why a run could not begin.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Plan(String),
    #[error("no brickpong server answers at {server}: {cause}")]
    NoServer { server: String, cause: String },
    #[error(
        "{clients} clients need {needed} open files, and this process may have only {limit}. Raise the hard limit \
         (`ulimit -Hn`, or LimitNOFILE under systemd), or share the clients among several testers"
    )]
    OpenFiles { clients: usize, needed: usize, limit: usize },
}

/// Sees that the plan can be run, and gives the most clients that there are open files for.
pub(super) async fn preflight(
    nodes: &[Endpoint],
    plan: &Plan,
    stop: &CancellationToken,
) -> Result<usize, Error> {
    if let Some(fault) = plan.fault().or(nodes.is_empty().then_some("no server is given")) {
        return Err(Error::Plan(fault.into()));
    }
    let limit = rlimit::increase_nofile_limit(u64::MAX).ok().and_then(|limit| usize::try_from(limit).ok());
    let limit = limit.unwrap_or(usize::MAX);
    let other_files = |way| match way {
        Misbehaviour::Download => HELD_DOWNLOADS,
        way => usize::from(way.flood().is_some()),
    };
    let ways = client_plans(plan).into_iter().filter_map(|client| client.misbehaviour);
    // An entrant has a socket for news, and one for the room that it is just leaving.
    let for_tournament = if plan.tournament.is_some() { 2 * plan.players } else { 0 };
    let spare = SPARE_FILES + for_tournament + ways.map(other_files).sum::<usize>();
    let needed = plan.clients() + spare;
    if needed > limit {
        return Err(Error::OpenFiles { clients: plan.clients(), needed, limit });
    }
    stop.run_until_cancelled(check_nodes(nodes, plan)).await.transpose()?;
    Ok(limit - spare)
}

pub(super) async fn check_nodes(nodes: &[Endpoint], plan: &Plan) -> Result<(), Error> {
    for node in nodes {
        check_server(node, plan).await?;
    }
    Ok(())
}

async fn check_server(server: &Endpoint, plan: &Plan) -> Result<(), Error> {
    let no_server = |cause: String| Error::NoServer { server: server.to_string(), cause };
    let modes = timeout(plan.timeout, known_modes(server, plan.mode.as_deref()))
        .await
        .map_err(|_| no_server(format!("it was silent for {:?}", plan.timeout)))?
        .map_err(|error| no_server(error.to_string()))?;
    let Some(wanted) = &plan.mode else { return Ok(()) };
    let Some(mode) = modes.iter().find(|mode| mode.name.eq_ignore_ascii_case(wanted)) else {
        let names: Vec<_> = modes.iter().map(|mode| &mode.name).collect();
        return Err(Error::Plan(format!("the server has no mode {wanted:?}, only {names:?}")));
    };
    let fills_own_rooms = !plan.quick_play && plan.tournament.is_none();
    let seats = usize::from(mode.seats);
    if fills_own_rooms && plan.per_room.min(plan.players.max(plan.idle)) > seats {
        return Err(Error::Plan(format!("{wanted} has {seats} seats, so give --per-room {seats}")));
    }
    Ok(())
}

/// Those that the server lists, and the wanted one if it is shared there.
async fn known_modes(
    server: &Endpoint,
    wanted: Option<&str>,
) -> Result<Vec<ModeListing>, brickpong_client::Error> {
    let mut modes = server.modes().await?;
    if let Some(id) = wanted.map(str::to_ascii_lowercase).filter(|id| is_mode_id(id)) {
        modes.extend(server.get(&format!("/api/modes/{id}")).await?.json::<ModeListing>().ok());
    }
    Ok(modes)
}
