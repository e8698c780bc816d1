//! Booked rooms. A result counts once, because the transaction that counts it also deletes its booking.
//!
//! No clock ends a booking. It lasts until its match is stored, its room has gone, or it is called off.

use super::clock::ContestClock;
use crate::credit::Tier;
use crate::database::Value::{Int, Text};
use crate::database::{Bulk, Connection, Pool, Pools, REQUEST_TIMEOUT};
use crate::error::StoreError;
use crate::queue::WriteQueue;
use crate::room::ORPHANS_CHANNEL;
use crate::room::{Lease, Notice, SavedRoom};
use crate::stored::RecordV1;
use brickpong_protocol::api::MatchRecord;
use brickpong_protocol::contest::Reserved;
use brickpong_protocol::{PlayerId, RoomCode};
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Notify, mpsc};

/// The epoch with which a booked room is stored.
const FIRST_EPOCH: u64 = 1;
/// For one transaction, its wait for a lock included.
const TRANSACTION_TIMEOUT: Duration = Duration::from_secs(4);
/// A commit that outlived its caller would leave rooms that nobody runs.
const SQLITE_COMMIT_TIMEOUT: Duration = Duration::from_hours(1);

/// The bookings whose match is stored, or is lost with its room. A room's closing is never stored before its match.
macro_rules! ended {
    () => {
        " FROM bookings LEFT JOIN matches ON id = match_id
          WHERE (id IS NOT NULL OR NOT EXISTS (SELECT 1 FROM rooms WHERE code = room)) "
    };
}

/// The seats of the bookings whose match is not stored.
macro_rules! open_seats {
    () => {
        "SELECT match_id, player, room, token FROM bookings JOIN booked_seats USING (match_id)
         WHERE NOT EXISTS (SELECT 1 FROM matches WHERE id = match_id) "
    };
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedPlayer {
    pub player: PlayerId,
    pub name: String,
    /// The client has said that it is a bot.
    pub program: bool,
}

/// A room to be opened for one match. It is stored by the transaction that decides on it, and some node then
/// restores it like any other room. So it is opened once, whichever node stops when.
#[derive(Clone, Debug)]
pub struct Booking {
    /// The id that the room's match will have.
    pub match_id: String,
    pub room: RoomCode,
    pub setup: Vec<u8>,
    pub seats: Vec<NewSeat>,
    /// A hash of the address that the room, and later its match, count against.
    pub source: Option<u16>,
    /// How many rooms it counts as.
    pub cost: u32,
}

#[derive(Clone, Debug)]
pub struct NewSeat {
    pub player: PlayerId,
    pub token: String,
    /// In a ranked match or a daily attempt, a hash of the player's address.
    pub source: Option<u16>,
}

/// A seat in a booked room whose match has no result yet.
#[derive(Clone, Debug, PartialEq)]
pub struct BookedSeat {
    pub match_id: String,
    pub player: PlayerId,
    pub reserved: Reserved,
}

/// Something that a result, a lost match or the time has left to be done.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Due {
    Tournament(RoomCode),
    /// By the match's id.
    Ranked(String),
    Daily(String),
}

/// What a booking counts for.
#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    Tournament(RoomCode),
    /// By pool.
    Ranked(&'a str),
    /// It keeps its players out of the queue as a ranked match does, and is on no ladder.
    Challenge,
    /// By day.
    Daily(i64),
}

impl Subject<'_> {
    /// Its `contest` and `subject` columns.
    pub(super) fn columns(self) -> (&'static str, String) {
        match self {
            Subject::Tournament(code) => ("tournament", code.to_string()),
            Subject::Ranked(pool) => ("ranked", pool.to_owned()),
            Subject::Challenge => ("ranked", String::new()),
            Subject::Daily(day) => ("daily", day.to_string()),
        }
    }
}

#[derive(Clone)]
pub struct Bookings {
    readers: Pool,
    /// On SQLite, whoever reads a seat through these finds its room already given to the server.
    editors: Pool,
    queue: Arc<Mutex<WriteQueue>>,
    notices: mpsc::UnboundedSender<Notice>,
    /// Notified when this node stores a match, or calls one off.
    pub(super) changes: Arc<Notify>,
    pub(crate) clock: ContestClock,
}

impl Bookings {
    pub(crate) async fn open(
        pools: &Pools,
        queue: Arc<Mutex<WriteQueue>>,
        notices: mpsc::UnboundedSender<Notice>,
        changes: Arc<Notify>,
    ) -> Result<Bookings, StoreError> {
        let (readers, editors) = (pools.readers.clone(), pools.editors.clone());
        let clock = ContestClock::load(&mut readers.connect(2 * REQUEST_TIMEOUT).await?).await?;
        Ok(Bookings { readers, editors, queue, notices, changes, clock })
    }

    /// Call it every second.
    pub async fn save_clock(&self) -> Result<(), StoreError> {
        self.clock.save(&mut self.editor().await?).await
    }

    /// Waits until this node has stored a match or called one off, since the last call. For one caller only.
    pub async fn changed(&self) {
        self.changes.notified().await;
    }

    /// The matches of any node that have ended or are lost. The earliest come first, and a tournament may come many times.
    pub async fn due(&self) -> Result<Vec<Due>, StoreError> {
        let sql = concat!("SELECT contest, subject, match_id", ended!(), "ORDER BY ended_at_ms");
        let rows: Vec<(String, String, String)> = self.reader().await?.fetch(sql, &[]).await?;
        let due = rows.into_iter().filter_map(|(contest, subject, id)| match &*contest {
            "tournament" => subject.parse().ok().map(Due::Tournament),
            "ranked" => Some(Due::Ranked(id)),
            "daily" => Some(Due::Daily(id)),
            _ => None,
        });
        Ok(due.collect())
    }

    /// This node's rooms whose match was called off, on any node. The caller closes them.
    pub async fn called_off(&self) -> Result<Vec<RoomCode>, StoreError> {
        let rooms: Vec<(String,)> = self.reader().await?.fetch("SELECT room FROM called_off", &[]).await?;
        if !rooms.is_empty() {
            let sql = "DELETE FROM called_off WHERE NOT EXISTS (SELECT 1 FROM rooms WHERE code = room)";
            self.editor().await?.execute(sql, &[]).await?;
        }
        let queue = self.queue.lock();
        Ok(rooms
            .into_iter()
            .filter_map(|(room,)| room.parse().ok())
            .filter(|&room| queue.is_open(room))
            .collect())
    }

    pub(super) async fn reader(&self) -> Result<Connection, StoreError> {
        self.readers.connect(REQUEST_TIMEOUT).await
    }

    pub(super) async fn editor(&self) -> Result<Connection, StoreError> {
        self.editors.connect(TRANSACTION_TIMEOUT).await
    }

    /// Commits a transaction with these bookings. On SQLite their rooms are then [`Notice::Adopted`], so this must
    /// not be cancelled while the server runs.
    pub(super) async fn commit(
        &self,
        mut connection: Connection,
        booked: Vec<(Subject<'_>, Booking)>,
    ) -> Result<(), StoreError> {
        if booked.iter().any(|(_, booking)| self.queue.lock().knows(booking.room)) {
            return Err(StoreError::CodeTaken);
        }
        add(&mut connection, &booked).await?;
        if connection.is_postgres() {
            return connection.commit().await;
        }
        connection.allow(SQLITE_COMMIT_TIMEOUT);
        connection.commit().await?;
        for (_, Booking { room, setup, .. }) in booked {
            let lease = Lease { code: room, epoch: FIRST_EPOCH };
            self.queue.lock().own(lease, 0);
            self.notices
                .send(Notice::Adopted(SavedRoom { lease, setup, state: Vec::new(), journal: Vec::new() }))
                .ok();
        }
        Ok(())
    }
}

/// On PostgreSQL the rooms have no owner, and the nodes are told to adopt them.
async fn add(connection: &mut Connection, booked: &[(Subject<'_>, Booking)]) -> Result<(), StoreError> {
    if booked.is_empty() {
        return Ok(());
    }
    let rooms = Bulk::over(booked.iter().map(|(_, booking)| booking))
        .text(|booking| booking.room.as_str())
        .int(|_| FIRST_EPOCH as i64)
        .bytes(|booking| &booking.setup)
        .int(|booking| booking.source.map(i64::from))
        .int(|booking| i64::from(booking.cost))
        .sql("INSERT INTO rooms (code, epoch, setup, source, cost) {rows} ON CONFLICT DO NOTHING RETURNING code");
    if connection.fetch_bulk::<()>(&rooms).await?.len() < booked.len() {
        return Err(StoreError::CodeTaken);
    }
    let bookings = Bulk::over(booked.iter().map(|(subject, booking)| (subject.columns(), booking)))
        .text(|(_, booking)| &booking.match_id)
        .text(|(_, booking)| booking.room.as_str())
        .text(|((contest, _), _)| contest)
        .text(|((_, subject), _)| subject)
        .sql("INSERT INTO bookings (match_id, room, contest, subject) {rows}");
    let seats = booked.iter().flat_map(|(_, booking)| {
        booking.seats.iter().map(|seat| (&booking.match_id, seat.player.to_string(), seat))
    });
    let seats = Bulk::over(seats)
        .text(|(id, ..)| id)
        .text(|(_, player, _)| player)
        .text(|(.., seat)| &seat.token)
        .int(|(.., seat)| seat.source.map(i64::from))
        .sql("INSERT INTO booked_seats (match_id, player, token, source) {rows}");
    connection.fetch_bulk::<()>(&bookings).await?;
    connection.fetch_bulk::<()>(&seats).await?;
    if connection.is_postgres() {
        connection.execute("SELECT pg_notify($1, '')", &[Text(ORPHANS_CHANNEL)]).await?;
    }
    Ok(())
}

/// Deletes a contest's bookings whose match has ended. Gives each match's id, and its record unless it is lost.
pub(super) async fn take_ended(
    connection: &mut Connection,
    subject: Subject<'_>,
) -> Result<Vec<(String, Option<MatchRecord>)>, StoreError> {
    let (contest, subject) = subject.columns();
    let sql = concat!("SELECT match_id, record", ended!(), "AND contest = $1 AND subject = $2");
    let rows: Vec<(String, Option<String>)> = connection.fetch(sql, &[Text(contest), Text(&subject)]).await?;
    let taken = Bulk::over(&rows).text(|(id, _)| id).sql("DELETE FROM bookings WHERE match_id IN ({rows})");
    connection.fetch_bulk::<()>(&taken).await?;
    Ok(rows.into_iter().map(|(id, json)| (id.clone(), json.and_then(|json| read(&id, &json)))).collect())
}

/// Deletes a booking. Gives its subject and record, unless the match is lost or another transaction has taken it.
pub(super) async fn take(
    connection: &mut Connection,
    id: &str,
) -> Result<Option<(String, MatchRecord)>, StoreError> {
    let sql = "DELETE FROM bookings WHERE match_id = $1 RETURNING subject, (SELECT record FROM matches WHERE id = $1)";
    let row: Option<(String, Option<String>)> = connection.fetch(sql, &[Text(id)]).await?.pop();
    Ok(row.and_then(|(subject, json)| Some((subject, read(id, &json?)?))))
}

/// The players of a booking, each with a hash of their address.
pub(super) async fn sources(
    connection: &mut Connection,
    id: &str,
) -> Result<Vec<(PlayerId, Option<u16>)>, StoreError> {
    let sql = "SELECT player, source FROM booked_seats WHERE match_id = $1 ORDER BY player";
    let rows: Vec<(String, Option<i64>)> = connection.fetch(sql, &[Text(id)]).await?;
    let seats = rows.into_iter().map(|(player, source)| {
        Ok((player.parse().map_err(StoreError::unreadable)?, source.map(|hash| hash as u16)))
    });
    seats.collect()
}

/// Deletes these bookings. Their rooms are closed by whichever nodes have them, and a result that still comes is not stored.
pub(super) async fn call_off(connection: &mut Connection, ids: &[&str]) -> Result<(), StoreError> {
    for sql in [
        "INSERT INTO called_off (match_id, room) SELECT match_id, room FROM bookings WHERE match_id IN ({rows})",
        "DELETE FROM bookings WHERE match_id IN ({rows})",
    ] {
        connection.fetch_bulk::<()>(&Bulk::over(ids).text(|id| id).sql(sql)).await?;
    }
    Ok(())
}

/// Takes these matches out of ordinary retention.
pub(super) async fn keep(connection: &mut Connection, ids: &[&str], tier: Tier) -> Result<(), StoreError> {
    let statements = [
        "WITH kept (kept_id, new_tier) AS ({rows}) UPDATE matches SET tier = new_tier FROM kept WHERE id = kept_id",
        "WITH kept (kept_id, new_tier) AS ({rows})
         UPDATE player_matches SET tier = new_tier FROM kept WHERE match_id = kept_id",
    ]
    .map(|sql| Bulk::over(ids).text(|id| id).int(|_| tier as i64).sql(sql));
    connection.execute_together(&statements).await
}

pub(super) async fn seats_of(
    connection: &mut Connection,
    subject: Subject<'_>,
) -> Result<Vec<BookedSeat>, StoreError> {
    let (contest, subject) = subject.columns();
    let sql = concat!(open_seats!(), "AND contest = $1 AND subject = $2");
    seats(connection.fetch(sql, &[Text(contest), Text(&subject)]).await?)
}

pub(super) async fn ranked_seats(
    connection: &mut Connection,
    players: &[PlayerId],
) -> Result<Vec<BookedSeat>, StoreError> {
    let sql = concat!(open_seats!(), "AND contest = 'ranked' AND player IN ({rows})");
    seats(
        connection
            .fetch_bulk(&Bulk::over(players.iter().map(PlayerId::to_string)).text(|id| id).sql(sql))
            .await?,
    )
}

/// A player's seat in an attempt at this day's board, unless they have a score for that day.
pub(super) async fn counting_attempt(
    connection: &mut Connection,
    day: i64,
    player: PlayerId,
) -> Result<Option<BookedSeat>, StoreError> {
    let sql = concat!(
        open_seats!(),
        "AND contest = 'daily' AND subject = $1 AND player = $2
         AND NOT EXISTS (SELECT 1 FROM daily_scores WHERE player = $2 AND day = $3)"
    );
    let rows = connection.fetch(sql, &[Text(&day.to_string()), Text(&player.to_string()), Int(day)]).await?;
    Ok(seats(rows)?.pop())
}

fn seats(rows: Vec<(String, String, String, String)>) -> Result<Vec<BookedSeat>, StoreError> {
    let seats = rows.into_iter().map(|(match_id, player, room, token)| {
        let reserved = Reserved { room: room.parse().map_err(StoreError::unreadable)?, token };
        Ok(BookedSeat { match_id, player: player.parse().map_err(StoreError::unreadable)?, reserved })
    });
    seats.collect()
}

/// A record that cannot be read counts as lost, so that it holds nothing up.
fn read(id: &str, json: &str) -> Option<MatchRecord> {
    let record = RecordV1::read(json).and_then(|record| record.to_live());
    record.inspect_err(|cause| tracing::error!(id, %cause, "a contest's match counts as lost")).ok()
}
