//! Getting into a room, or back into it, for as long as trying again may help.

use super::requests::{count_error, no_answer};
use super::run_state::RunState;
use crate::Misbehaviour;
use crate::measurements::Cohort;
use crate::schedule::ClientPlan;
use brickpong_client::{Client, Endpoint, Error};
use brickpong_protocol::api::NewRoom;
use brickpong_protocol::{ClientMessage, ErrorCode, Format, Join, RoomCode, ServerMessage};
use std::time::Duration;
use tokio::sync::MutexGuard;
use tokio::time::{Instant, sleep, timeout_at};

/// Keeps a server that answers and then closes from being redialled without a pause.
pub(super) const SHORTEST_RECONNECT: Duration = Duration::from_millis(100);
/// Retries start this far apart, and spread to a quarter of the time waited so far.
const SHORTEST_RETRY: Duration = Duration::from_millis(20);
const LONGEST_RETRY: Duration = Duration::from_millis(500);
/// A balancer may have picked a frozen node. A join with no token is never cut short, as it may have taken a seat.
const LONGEST_REJOIN: Duration = Duration::from_secs(3);
/// Far longer than the tester's tasks run out of turn.
const WAIT_FOR_THE_HOST: Duration = Duration::from_secs(2);
/// Small, so that a client that stops reading is soon felt by the server.
const STALL_BUFFER_BYTES: u32 = 2048;
/// Each rematch adds one to its room's seed.
const SEEDS_PER_ROOM: u64 = 1 << 20;

/// Why a client stopped trying. `None` if the server never said.
pub(super) struct GaveUp(pub(super) Option<ErrorCode>);

/// A contest answers with a message of its own, and a room with a `welcome`, which the client keeps.
type Joined = (Client, Option<ServerMessage>);

/// Joins the client's room, or with `rejoin`, takes a place that is held for it or goes to a contest.
pub(super) async fn join_with_retries(
    run: &RunState,
    client: &ClientPlan,
    rejoin: Option<&Join>,
) -> Result<Joined, GaveUp> {
    let began = Instant::now();
    let deadline = began + run.timeout();
    while Instant::now() < deadline {
        // The answer to a daily request may take longer, while an earlier attempt is open.
        let is_brief = rejoin.is_some_and(|join| !join.daily);
        let limit = if is_brief { deadline.min(Instant::now() + LONGEST_REJOIN) } else { deadline };
        let error = match timeout_at(limit, try_once(run, client, rejoin)).await {
            Ok(Ok(joined)) => return Ok(joined),
            Ok(Err(error)) => error,
            Err(_) => no_answer(),
        };
        count_error(run, client, &error);
        let code = error.refusal().map(|refusal| refusal.code);
        // A newcomer may open another room, or wait for a held seat to lapse.
        let may_change =
            rejoin.is_none() && matches!(code, Some(ErrorCode::RoomNotFound | ErrorCode::RoomFull));
        if !error.is_passing() && !may_change {
            return Err(GaveUp(code));
        }
        sleep((began.elapsed() / 4).clamp(SHORTEST_RETRY, LONGEST_RETRY)).await;
    }
    Err(GaveUp(None))
}

/// A bot is kept apart from people, and off their tables.
pub(super) fn bot_join(name: impl Into<String>) -> Join {
    Join { bot: true, ..Join::new(name) }
}

/// For a contest. The key is a new one, and the run has the server forget it at the end.
pub(super) fn keyed_join(run: &RunState, client: &ClientPlan) -> Join {
    let key = format!("{:032x}", rand::random::<u128>());
    run.keys.lock().push(key.clone());
    Join { key: Some(key), ..bot_join(client.name()) }
}

/// It names no room yet.
pub(super) fn first_join(run: &RunState, client: &ClientPlan) -> Join {
    let (group, mut join) = (run.settings(client), bot_join(client.name()));
    join.format = group.format;
    join.spectate = client.cohort == Cohort::Spectators;
    join.compact = group.compact && join.format == Format::Binary && !join.spectate;
    join.datagrams = group.transport.has_datagrams(client.id);
    join
}

async fn try_once(run: &RunState, client: &ClientPlan, rejoin: Option<&Join>) -> Result<Joined, Error> {
    let mut server = run.next_node().clone();
    if client.misbehaviour == Some(Misbehaviour::Stall) {
        server = server.with_receive_buffer(STALL_BUFFER_BYTES);
    }
    match rejoin {
        Some(join) if join.room.is_none() => enter(&server, join).await,
        Some(join) => Ok((server.join(join.clone()).await?, None)),
        None => Ok((join_own_room(run, client, &server).await?, None)),
    }
}

async fn join_own_room(run: &RunState, client: &ClientPlan, server: &Endpoint) -> Result<Client, Error> {
    let (group, mut join) = (run.settings(client), first_join(run, client));
    if group.quick_play {
        join.mode.clone_from(&group.mode);
        return server.join(join).await;
    }
    let (code, known) = room_of(run, client).await?;
    // A client that toggles must be the host, so the others wait until it is in.
    let held = (client.misbehaviour == Some(Misbehaviour::Toggle)).then_some(known);
    join.room = Some(code.to_string());
    let joined = server.join(join).await;
    drop(held);
    if matches!(&joined, Err(Error::Refused(refusal)) if refusal.code == ErrorCode::RoomNotFound) {
        run.rooms[client.party].lock().await.take_if(|known| *known == code);
    }
    joined
}

async fn enter(server: &Endpoint, entry: &Join) -> Result<Joined, Error> {
    let mut client = server.connect().await?;
    client.send(&ClientMessage::Join(entry.clone())).await?;
    match client.next().await? {
        ServerMessage::Error(refusal) => Err(Error::Refused(refusal)),
        first => Ok((client, Some(first))),
    }
}

/// The room's code, and the lock on it. A party's first member opens the room, or failing that another.
async fn room_of<'a>(
    run: &'a RunState,
    client: &ClientPlan,
) -> Result<(RoomCode, MutexGuard<'a, Option<RoomCode>>), Error> {
    let (group, room) = (run.settings(client), &run.rooms[client.party]);
    let mut known = room.lock().await;
    while known.is_none() && client.place > 0 && run.now() < client.due + WAIT_FOR_THE_HOST {
        drop(known);
        sleep(SHORTEST_RETRY).await;
        known = room.lock().await;
    }
    let code = match *known {
        Some(code) => code,
        None => {
            let seed = Some(run.scenario.seed.wrapping_add(client.party as u64 * SEEDS_PER_ROOM));
            let room =
                NewRoom { mode: group.mode.clone(), public: Some(group.public), seed, ..NewRoom::default() };
            run.next_node().create_room(&room).await?
        }
    };
    *known = Some(code);
    Ok((code, known))
}
