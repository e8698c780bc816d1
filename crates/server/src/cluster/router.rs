//! Takes each join to the node that should have it. Outside a cluster that is always this one.

use super::host::Host;
use super::relays::{Placement, Relays};
use crate::admission::Address;
use crate::contest::ContestSessions;
use crate::link::Privilege;
use crate::manager::Destination;
use crate::refusals::no_such_room;
use crate::room::RoomKind;
use crate::session::JoinRequest;
use crate::socket::{Loan, Socket};
use crate::worker::Route;
use brickpong_protocol::modes::pool_name;
use brickpong_protocol::{ErrorCode, Refusal, RoomCode, SEATS};
use brickpong_sim::Mode;
use brickpong_store::{Location, UnreadableRooms};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::time::error::Elapsed;
use tokio::time::{sleep, timeout};
use tracing::debug;

/// How long a join waits for a room that is between nodes. A handoff takes a fraction of this; after a node's
/// death the client has to ask again.
const HANDOFF_WAIT: Duration = Duration::from_secs(2);
/// Looks start this far apart, and spread to a quarter of the time waited so far.
const SHORTEST_WAIT: Duration = Duration::from_millis(15);
/// How long quick play waits for its turn to search the other nodes, and for the search.
const SEARCH_WAIT: Duration = Duration::from_millis(1200);
/// How long it waits for the database in all.
const DATABASE_WAIT: Duration = Duration::from_millis(2700);

pub(crate) struct JoinRouter {
    host: Arc<Host>,
    /// Only in a cluster.
    relays: Option<Arc<Relays>>,
    contests: ContestSessions,
    unreadable: UnreadableRooms,
    arrivals: Mutex<ArrivalRate>,
    /// A search holds a database connection while it waits its turn, so this node makes one at a time.
    searching: tokio::sync::Mutex<()>,
}

/// Who is at the other end of a socket.
#[derive(Clone, Copy)]
pub(crate) enum Via {
    Client,
    /// The console's live view.
    Operator,
}

impl JoinRouter {
    pub(crate) fn new(
        host: Arc<Host>,
        relays: Option<Arc<Relays>>,
        contests: ContestSessions,
        unreadable: UnreadableRooms,
    ) -> JoinRouter {
        let (arrivals, searching) = Default::default();
        JoinRouter { host, relays, contests, unreadable, arrivals, searching }
    }

    /// Reads the socket's `join`, and lends the socket to whichever worker gets the client, until it closes.
    pub(crate) async fn serve(self: Arc<Self>, socket: Box<Socket>, address: Address, via: Via) {
        // Boxed, so that the task does not carry the join's state for life.
        if let Some((loan, _placement)) = Box::pin(self.admit(socket, address, via)).await {
            loan.finish().await;
        }
    }

    /// `None` if the socket has been served to its end here.
    async fn admit(&self, mut socket: Box<Socket>, address: Address, via: Via) -> Option<(Loan, Placement)> {
        let reader = &self.host.reader;
        let is_draining = || self.relays.as_ref().is_some_and(|relays| relays.cluster.is_draining());
        let read = match via {
            Via::Operator => reader.read(&mut socket).await,
            Via::Client => reader.read_moderated(&mut socket, address).await,
        };
        let privilege = match via {
            Via::Operator => Privilege::Operator,
            Via::Client if is_draining() => Privilege::OpenRoom,
            Via::Client => Privilege::None,
        };
        let message = match read {
            Ok(message) if privilege != Privilege::Operator && ContestSessions::is_wanted_by(&message) => {
                let reason = Box::pin(self.contests.serve(&mut socket, message, address)).await;
                socket.finish(reason).await;
                return None;
            }
            Ok(message) => message,
            Err(reason) => {
                socket.finish(reason).await;
                return None;
            }
        };
        let loan = Loan::new(socket);
        let placed = match reader.interpret(message, address, Route::Socket(loan.offer()), privilege).await {
            Ok(join) => match self.place(&join).await {
                Err(refusal) => Err(self.explain(refusal, &join).await),
                placed => placed,
            },
            Err(refusal) => Err(refusal),
        };
        // A try that was given up as too slow may have succeeded after all.
        let Some(mut socket) = loan.withdraw() else {
            return Some((loan, placed.unwrap_or(Placement::Here)));
        };
        let refusal = placed.err().expect("a worker has the socket of a client that was placed");
        let reason = socket.refuse(match via {
            Via::Client => reader.count_refusal(address, refusal),
            Via::Operator => refusal,
        });
        socket.finish(reason).await;
        None
    }

    /// Someone who comes back to a room that has been set aside is told so.
    async fn explain(&self, refusal: Refusal, join: &JoinRequest) -> Refusal {
        if let (Destination::Code(code), ErrorCode::RoomNotFound) = (&join.destination, refusal.code)
            && join.message.token.is_some()
            && self.unreadable.is_set_aside(*code).await.unwrap_or(false)
        {
            let cause = "The server could not restore this room, and has set it aside. Please start another.";
            return Refusal::new(ErrorCode::RoomCrashed, cause);
        }
        refusal
    }

    /// Looks on every node.
    async fn place(&self, join: &JoinRequest) -> Result<Placement, Refusal> {
        match (join.destination.clone(), &self.relays) {
            (Destination::Code(code), Some(relays)) => self.follow(relays, join, code).await,
            (Destination::Any(kind, mode, _), Some(relays)) => self.matchmake(relays, join, kind, mode).await,
            (destination, _) => self.join_here(join, destination).await,
        }
    }

    async fn follow(
        &self,
        relays: &Relays,
        join: &JoinRequest,
        code: RoomCode,
    ) -> Result<Placement, Refusal> {
        let began = Instant::now();
        loop {
            if let Some(answer) = self.try_here(join, Destination::Code(code)).await {
                return answer;
            }
            match relays.locate(code).await {
                Some(Location::Nowhere) => return Err(no_such_room(code)),
                Some(Location::Here | Location::Moving) => {}
                Some(Location::Node(node)) => match try_node(relays, join, &node).await {
                    Some(answer) => return answer,
                    None => debug!(room = %code, node, "a room's node did not take a join"),
                },
                None => {
                    let cause =
                        "That room cannot be looked up while the database is out of reach. Try again.";
                    return Err(Refusal::new(ErrorCode::Unavailable, cause));
                }
            }
            if began.elapsed() > HANDOFF_WAIT {
                return Err(Refusal::new(
                    ErrorCode::Unavailable,
                    "The room's server is not answering. Try again.",
                ));
            }
            sleep(SHORTEST_WAIT.max(began.elapsed() / 4)).await;
        }
    }

    /// A seat on this node, else one on another, else a new room.
    async fn matchmake(
        &self,
        relays: &Relays,
        join: &JoinRequest,
        kind: RoomKind,
        mode: Arc<Mode>,
    ) -> Result<Placement, Refusal> {
        let (vacancy, any) =
            (Destination::Vacancy(kind, mode.clone()), Destination::Any(kind, mode.clone(), join.address));
        let (began, pool) = (Instant::now(), pool_name(mode.name(), kind == RoomKind::BotPlay));
        let fills_own_rooms = self.arrivals.lock().arrive(&pool, began);
        if fills_own_rooms || !relays.cluster.is_connected() {
            return self.open_room(relays, join, any).await;
        }
        if let Some(answer) = self.try_vacancy(join, vacancy.clone(), began).await {
            return answer;
        }
        let turn = timeout(SEARCH_WAIT, self.searching.lock()).await;
        // The search before this one may have opened a room.
        if let Some(answer) = self.try_vacancy(join, vacancy, began).await {
            return answer;
        }
        // Held until the new room is open. If the search fails, a room of one's own beats a refusal.
        let mut search = None;
        if turn.is_ok() {
            let searching = relays.cluster.vacancies_elsewhere(&pool);
            search = timeout(SEARCH_WAIT.saturating_sub(began.elapsed()), searching)
                .await
                .ok()
                .and_then(Result::ok);
        }
        let time_to_open = DATABASE_WAIT.saturating_sub(began.elapsed());
        for node in search.iter().flat_map(|search| &search.nodes) {
            if began.elapsed() < HANDOFF_WAIT
                && let Some(Ok(place)) = try_node(relays, join, node).await
            {
                return Ok(place);
            }
        }
        timeout(time_to_open, self.open_room(relays, join, any)).await.map_err(database_is_silent)?
    }

    /// Here, unless this node is drained.
    async fn open_room(
        &self,
        relays: &Relays,
        join: &JoinRequest,
        any: Destination,
    ) -> Result<Placement, Refusal> {
        if join.privilege == Privilege::OpenRoom {
            for node in relays.cluster.peers() {
                match try_node(relays, join, &node).await {
                    Some(Err(refusal)) if refusal.code.is_passing() => {}
                    Some(answer) => return answer,
                    None => {}
                }
            }
        }
        self.join_here(join, any).await
    }

    /// A room that has a free seat may still be waiting for the database to grant its code.
    async fn try_vacancy(
        &self,
        join: &JoinRequest,
        vacancy: Destination,
        began: Instant,
    ) -> Option<Result<Placement, Refusal>> {
        let answer =
            timeout(DATABASE_WAIT.saturating_sub(began.elapsed()), self.try_here(join, vacancy)).await;
        answer.unwrap_or_else(|elapsed| Some(Err(database_is_silent(elapsed))))
    }

    async fn join_here(&self, join: &JoinRequest, destination: Destination) -> Result<Placement, Refusal> {
        join.enter(&self.host.rooms, destination).await.map(|()| Placement::Here)
    }

    /// `None` if this node has no such room.
    async fn try_here(
        &self,
        join: &JoinRequest,
        destination: Destination,
    ) -> Option<Result<Placement, Refusal>> {
        match self.join_here(join, destination).await {
            Err(refusal) if refusal.code == ErrorCode::RoomNotFound => None,
            answer => Some(answer),
        }
    }
}

/// `None` if that node has no such room, is stopping, or cannot be reached.
async fn try_node(relays: &Relays, join: &JoinRequest, node: &str) -> Option<Result<Placement, Refusal>> {
    match relays.join(node, join).await? {
        Err(refusal) if matches!(refusal.code, ErrorCode::RoomNotFound | ErrorCode::Restarting) => None,
        answer => Some(answer),
    }
}

fn database_is_silent(_: Elapsed) -> Refusal {
    Refusal::new(ErrorCode::Unavailable, "No room can be opened while the database is silent.")
}

/// A quick-play room waits this long before it starts.
const WINDOW: Duration = Duration::from_secs(10);

/// Tells whether quick play on this node needs the other nodes. If every node always filled the others' rooms first,
/// nearly every player of a large cluster would be relayed.
///
/// For each pool, it holds when the latest roomful of players arrived, oldest first.
#[derive(Default)]
struct ArrivalRate(HashMap<String, [Option<Instant>; SEATS]>);

impl ArrivalRate {
    /// Notes an arrival. Returns whether players are coming fast enough to fill this node's own rooms.
    pub(super) fn arrive(&mut self, mode: &str, now: Instant) -> bool {
        // Players can share any number of modes.
        if !self.0.contains_key(mode) {
            self.0.retain(|_, arrivals| arrivals[SEATS - 1].is_some_and(|latest| now - latest < WINDOW));
        }
        let arrivals = self.0.entry(mode.to_owned()).or_default();
        let oldest = arrivals[0].replace(now);
        arrivals.rotate_left(1);
        oldest.is_some_and(|oldest| now - oldest < WINDOW)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_keeps_to_itself_only_while_whole_rooms_arrive() {
        let (mut rate, start) = (ArrivalRate::default(), Instant::now());
        let mut arrive = |mode, second| rate.arrive(mode, start + Duration::from_secs(second));
        assert_eq!(
            [0, 1, 2, 3, 4, 5].map(|second| arrive("arena", second)),
            [false, false, false, false, true, true]
        );
        assert!(!arrive("classic", 5));
        assert!(!arrive("arena", 12));
    }
}
