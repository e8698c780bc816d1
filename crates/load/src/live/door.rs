//! Getting into a room, or back into it, for as long as trying again may help.

use super::stage::Stage;
use crate::Misbehaviour;
use crate::cast::{Cohort, Role};
use crate::report::TESTER_LIMIT;
use brickpong_client::{Client, Error};
use brickpong_protocol::api::NewRoom;
use brickpong_protocol::{ErrorCode, Join, RoomCode};
use std::io::ErrorKind;
use std::time::Duration;
use tokio::time::{Instant, sleep, timeout_at};

/// Retries start this far apart, and spread to a quarter of the time waited so far.
const SHORTEST_RETRY: Duration = Duration::from_millis(20);
const LONGEST_RETRY: Duration = Duration::from_millis(500);
/// A balancer may have picked a frozen node. A join with no token is never cut short, as it may have taken a seat.
const LONGEST_RETURN: Duration = Duration::from_secs(3);
/// Small, so that a client that stops reading is soon felt by the server.
const STALLER_BUFFER_BYTES: u32 = 2048;
/// Each rematch adds one to its room's seed.
const SEEDS_PER_ROOM: u64 = 1 << 20;

/// Why a client stopped trying. `None` if the server never said.
pub(super) struct TurnedAway(pub(super) Option<ErrorCode>);

/// Joins the role's room, or with `back`, takes its old place again.
pub(super) async fn enter(stage: &Stage, role: &Role, back: Option<&Join>) -> Result<Client, TurnedAway> {
    let began = Instant::now();
    let deadline = began + stage.plan.timeout;
    while Instant::now() < deadline {
        let limit = if back.is_some() { deadline.min(Instant::now() + LONGEST_RETURN) } else { deadline };
        let error = match timeout_at(limit, knock(stage, role, back)).await {
            Ok(Ok(client)) => return Ok(client),
            Ok(Err(error)) => error,
            Err(_) => Error::Unreachable(ErrorKind::TimedOut.into()),
        };
        stage.tally(role, |tally| tally.error(cause(&error)));
        let code = error.refusal().map(|refusal| refusal.code);
        // A newcomer may open another room, or wait for a held seat to lapse.
        let may_change =
            back.is_none() && matches!(code, Some(ErrorCode::RoomNotFound | ErrorCode::RoomFull));
        if !error.is_passing() && !may_change {
            return Err(TurnedAway(code));
        }
        sleep((began.elapsed() / 4).clamp(SHORTEST_RETRY, LONGEST_RETRY)).await;
    }
    Err(TurnedAway(None))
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
        _ => "unreadable".into(),
    }
}

async fn knock(stage: &Stage, role: &Role, back: Option<&Join>) -> Result<Client, Error> {
    let mut server = stage.server.clone();
    if role.misbehaviour == Some(Misbehaviour::Stall) {
        server = server.with_receive_buffer(STALLER_BUFFER_BYTES);
    }
    if let Some(join) = back {
        return server.join(join.clone()).await;
    }
    let mut join = Join::new(format!("load-{}", role.id));
    join.format = stage.plan.format;
    join.spectate = role.cohort == Cohort::Spectators;
    let party_room = &stage.rooms[role.party];
    if stage.plan.quick_play && role.cohort.plays() {
        join.mode.clone_from(&stage.plan.mode);
        let client = server.join(join).await?;
        *party_room.lock().await = client.welcome().map(|welcome| welcome.room);
        return Ok(client);
    }
    let code = room_of(stage, role).await?;
    join.room = Some(code.to_string());
    let joined = server.join(join).await;
    if matches!(&joined, Err(Error::Refused(refusal)) if refusal.code == ErrorCode::RoomNotFound) {
        party_room.lock().await.take_if(|known| *known == code);
    }
    joined
}

/// The first player of a party opens its room. Spectators wait for that.
async fn room_of(stage: &Stage, role: &Role) -> Result<RoomCode, Error> {
    loop {
        let mut known = stage.rooms[role.party].lock().await;
        if let Some(code) = *known {
            return Ok(code);
        }
        if role.cohort != Cohort::Spectators {
            let mut room = NewRoom::default();
            room.mode.clone_from(&stage.plan.mode);
            room.public = Some(stage.plan.public);
            room.seed = Some(stage.plan.seed.wrapping_add(role.party as u64 * SEEDS_PER_ROOM));
            return Ok(*known.insert(stage.server.create_room(&room).await?));
        }
        drop(known);
        sleep(SHORTEST_RETRY).await;
    }
}
