//! Joins on a cluster: finding the node that has a room, and relaying a player to it.
//!
//! Which node owns a room is the store's business. `docs/scaling.md` describes the whole.

mod demand;
mod peer;
mod relay;

pub(crate) use peer::serve_peer;

use crate::Shared;
use crate::game::{Link, Member};
use crate::gate::Address;
use crate::manager::{Destination, no_such_room};
use crate::room::{Arrival, Claim, RoomKind};
use brickpong_protocol::{ErrorCode, Join, Refusal, RoomCode};
use brickpong_sim::Mode;
use brickpong_store::Location;
use demand::Demand;
use parking_lot::Mutex;
use relay::Relay;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::time::sleep;
use tracing::{debug, warn};

/// How long a join waits for a room that is between nodes. A handoff takes a fraction of this; after a node's
/// death the client has to ask again.
const PATIENCE: Duration = Duration::from_secs(2);
/// Looks start this far apart, and spread to a quarter of the time waited so far.
const SHORTEST_WAIT: Duration = Duration::from_millis(15);
const BETWEEN_WARNINGS: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(crate) struct Cluster {
    demand: Mutex<Demand>,
    /// A search holds a database connection while it waits its turn, so this node makes one at a time.
    searching: tokio::sync::Mutex<()>,
    /// Each relay holds a clone.
    relays: Arc<()>,
    last_warning: Mutex<Option<Instant>>,
}

impl Cluster {
    /// Clients of this node whose room is on another.
    pub(crate) fn relays(&self) -> usize {
        Arc::strong_count(&self.relays) - 1
    }

    /// When a node dies, every one of its players causes this several times a second.
    fn warn_of(&self, node: &str, cause: &str) {
        let mut last = self.last_warning.lock();
        if last.is_none_or(|last| last.elapsed() > BETWEEN_WARNINGS) {
            *last = Some(Instant::now());
            warn!(node, cause, "another node cannot be reached at the address that it advertises");
        }
    }
}

/// Where a join has ended up.
pub(crate) enum Place {
    Here(Member),
    Elsewhere(Box<Relay>),
}

/// A client that has asked to join.
pub(crate) struct Applicant<'a> {
    pub(crate) shared: &'a Shared,
    pub(crate) join: &'a Join,
    pub(crate) address: Address,
    pub(crate) arrival: Arrival,
    pub(crate) link: Arc<dyn Link>,
}

impl Applicant<'_> {
    /// Finds a place on whichever node has one.
    pub(crate) async fn place(&self, destination: Destination) -> Result<Place, Refusal> {
        match destination {
            Destination::Code(code) if self.shared.store.is_cluster() => self.follow(code).await,
            Destination::Any(kind, mode, _) if self.shared.store.is_cluster() => {
                self.matchmake(kind, mode).await
            }
            destination => self.join_here(destination).await,
        }
    }

    /// For a client that another node relays. It is never relayed on, and opens no room.
    pub(crate) async fn place_here(&self, destination: Destination) -> Result<Place, Refusal> {
        match destination {
            Destination::Any(kind, mode, _) => self.join_here(Destination::Vacancy(kind, mode)).await,
            destination => self.join_here(destination).await,
        }
    }

    async fn follow(&self, code: RoomCode) -> Result<Place, Refusal> {
        let began = Instant::now();
        loop {
            if let Some(answer) = self.try_here(Destination::Code(code)).await {
                return answer;
            }
            match self.shared.store.locate(code).await {
                Ok(Location::Nowhere) => return Err(no_such_room(code)),
                Ok(Location::Here | Location::Moving) => {}
                Ok(Location::Node(node)) => match self.try_node(&node).await {
                    Some(answer) => return answer,
                    None => debug!(room = %code, node, "a room's node did not take a join"),
                },
                Err(_) => {
                    let cause =
                        "That room cannot be looked up while the database is out of reach. Try again.";
                    return Err(Refusal::new(ErrorCode::Unavailable, cause));
                }
            }
            if began.elapsed() > PATIENCE {
                return Err(Refusal::new(
                    ErrorCode::Unavailable,
                    "The room's server is not answering. Try again.",
                ));
            }
            sleep(SHORTEST_WAIT.max(began.elapsed() / 4)).await;
        }
    }

    /// A seat on this node, else one on another, else a new room here.
    async fn matchmake(&self, kind: RoomKind, mode: Arc<Mode>) -> Result<Place, Refusal> {
        let Shared { cluster, store, .. } = self.shared;
        let (vacancy, any) =
            (Destination::Vacancy(kind, mode.clone()), Destination::Any(kind, mode.clone(), self.address));
        let began = Instant::now();
        let fills_own_rooms = cluster.demand.lock().arrive(mode.name(), began);
        if fills_own_rooms || !store.health().reachable {
            return self.join_here(any).await;
        }
        if let Some(answer) = self.try_here(vacancy.clone()).await {
            return answer;
        }
        let _turn = cluster.searching.lock().await;
        // The search before this one may have opened a room.
        if let Some(answer) = self.try_here(vacancy).await {
            return answer;
        }
        // Held until the new room is open. If the search fails, a room of one's own beats a refusal.
        let search = store.vacancies_elsewhere(mode.name()).await.unwrap_or_default();
        for node in search.iter().flat_map(|search| &search.nodes) {
            if began.elapsed() < PATIENCE
                && let Some(Ok(place)) = self.try_node(node).await
            {
                return Ok(place);
            }
        }
        self.join_here(any).await
    }

    async fn join_here(&self, destination: Destination) -> Result<Place, Refusal> {
        self.shared.rooms.join(destination, self.arrival.clone(), self.link.clone()).await.map(Place::Here)
    }

    /// `None` if this node has no such room.
    async fn try_here(&self, destination: Destination) -> Option<Result<Place, Refusal>> {
        match self.join_here(destination).await {
            Err(refusal) if refusal.code == ErrorCode::RoomNotFound => None,
            answer => Some(answer),
        }
    }

    /// `None` if that node has no such room, is stopping, or cannot be reached.
    async fn try_node(&self, node: &str) -> Option<Result<Place, Refusal>> {
        let wants_new_seat = matches!(self.arrival.claim, Claim::NewSeat { .. });
        let link = match peer::dial(self.shared, node, self.address).await {
            Ok(Some(link)) => link,
            Ok(None) => return None,
            Err(cause) => {
                self.shared.cluster.warn_of(node, &cause);
                return None;
            }
        };
        match Relay::join(link, self.join, wants_new_seat, self.shared.cluster.relays.clone()).await? {
            Err(refusal) if matches!(refusal.code, ErrorCode::RoomNotFound | ErrorCode::Restarting) => None,
            answer => Some(answer.map(|relay| Place::Elsewhere(Box::new(relay)))),
        }
    }
}
