//! Getting into a room, or back into it, for as long as trying again may help.

use super::run_state::RunState;
use crate::Misbehaviour;
use crate::measurements::{Cohort, TESTER_LIMIT};
use crate::plan::ClientPlan;
use brickpong_client::{Client, Endpoint, Error};
use brickpong_protocol::api::NewRoom;
use brickpong_protocol::{ClientMessage, ErrorCode, Format, Join, RoomCode, ServerMessage};
use std::io::ErrorKind;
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
/// Small, so that a client that stops reading is soon felt by the server.
const STALL_BUFFER_BYTES: u32 = 2048;
/// Each rematch adds one to its room's seed.
const SEEDS_PER_ROOM: u64 = 1 << 20;

/// Why a client stopped trying. `None` if the server never said.
pub(super) struct GaveUp(pub(super) Option<ErrorCode>);

/// Joins the client's room, or with `rejoin`, takes a place that is held for it.
pub(super) async fn join_with_retries(
    run: &RunState,
    client: &ClientPlan,
    rejoin: Option<&Join>,
) -> Result<Client, GaveUp> {
    let began = Instant::now();
    let deadline = began + run.plan.timeout;
    while Instant::now() < deadline {
        let limit = if rejoin.is_some() { deadline.min(Instant::now() + LONGEST_REJOIN) } else { deadline };
        let error = match timeout_at(limit, try_once(run, client, rejoin)).await {
            Ok(Ok(joined)) => return Ok(joined),
            Ok(Err(error)) => error,
            Err(_) => Error::Unreachable(ErrorKind::TimedOut.into()),
        };
        run.record(client, |measured| measured.error(cause(&error)));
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

/// The name under which reports count this error.
pub(super) fn cause(error: &Error) -> String {
    const TOO_MANY_OPEN_FILES: [Option<i32>; 2] = [Some(23), Some(24)];
    if let Some(refusal) = error.refusal() {
        return refusal.code.to_string();
    }
    match error {
        Error::Unreachable(io) => match io.kind() {
            ErrorKind::AddrNotAvailable => TESTER_LIMIT.into(),
            _ if TOO_MANY_OPEN_FILES.contains(&io.raw_os_error()) => TESTER_LIMIT.into(),
            ErrorKind::TimedOut => "no_answer".into(),
            _ => "unreachable".into(),
        },
        Error::Tls(_) => "tls".into(),
        Error::Status(status) => format!("http_{status}"),
        Error::Closed(closed) => closed.code.map_or("dropped".into(), |code| format!("closed_{code}")),
        Error::Refused(_) | Error::Unreadable(_) | Error::Mismatch(_) | Error::NotJoined => {
            "unreadable".into()
        }
    }
}

/// It names no room yet.
pub(super) fn first_join(run: &RunState, client: &ClientPlan) -> Join {
    let mut join = Join::new(client.name());
    join.format = run.plan.format;
    join.spectate = client.cohort == Cohort::Spectators;
    join.compact = run.plan.compact && join.format == Format::Binary && !join.spectate;
    join.datagrams = run.plan.transport.has_datagrams(client.id);
    join
}

async fn try_once(run: &RunState, client: &ClientPlan, rejoin: Option<&Join>) -> Result<Client, Error> {
    let mut server = run.next_node().clone();
    if client.misbehaviour == Some(Misbehaviour::Stall) {
        server = server.with_receive_buffer(STALL_BUFFER_BYTES);
    }
    if let Some(join) = rejoin {
        return if join.tournament.is_some() {
            enter(&server, join).await
        } else {
            server.join(join.clone()).await
        };
    }
    let mut join = first_join(run, client);
    let room = &run.rooms[client.room_index];
    if run.plan.quick_play && client.cohort.plays() {
        join.mode.clone_from(&run.plan.mode);
        let joined = server.join(join).await?;
        *room.lock().await = joined.welcome().map(|welcome| welcome.room);
        return Ok(joined);
    }
    let (code, known) = room_of(run, client).await?;
    // A client that toggles must be the host, so the others wait until it is in.
    let held = (client.misbehaviour == Some(Misbehaviour::Toggle)).then_some(known);
    join.room = Some(code.to_string());
    let joined = server.join(join).await;
    drop(held);
    if matches!(&joined, Err(Error::Refused(refusal)) if refusal.code == ErrorCode::RoomNotFound) {
        room.lock().await.take_if(|known| *known == code);
    }
    joined
}

/// A tournament answers with its news, and no `welcome`.
async fn enter(server: &Endpoint, entry: &Join) -> Result<Client, Error> {
    let mut client = server.connect().await?;
    client.send(&ClientMessage::Join(entry.clone())).await?;
    match client.next().await? {
        ServerMessage::Error(refusal) => Err(Error::Refused(refusal)),
        _ => Ok(client),
    }
}

/// The room's code, and the lock on it. The first player to arrive opens the room, and spectators wait for that.
async fn room_of<'a>(
    run: &'a RunState,
    client: &ClientPlan,
) -> Result<(RoomCode, MutexGuard<'a, Option<RoomCode>>), Error> {
    loop {
        let mut known = run.rooms[client.room_index].lock().await;
        if known.is_none() && client.cohort != Cohort::Spectators {
            let mut room = NewRoom::default();
            room.mode.clone_from(&run.plan.mode);
            room.public = Some(run.plan.public);
            room.seed = Some(run.plan.seed.wrapping_add(client.room_index as u64 * SEEDS_PER_ROOM));
            *known = Some(run.next_node().create_room(&room).await?);
        }
        if let Some(code) = *known {
            return Ok((code, known));
        }
        drop(known);
        sleep(SHORTEST_RETRY).await;
    }
}
