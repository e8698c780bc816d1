//! Daily boards and their scores. Days count from 1970, in UTC.

use super::bookings::{self, Booking, Bookings, Subject};
use super::room_budget::RoomBudget;
use crate::clock::now_ms;
use crate::database::Lock;
use crate::database::Value::{Int, MaybeInt, Text};
use crate::error::StoreError;
use crate::tables::{Table, Viewer, counting, not_banned, place, table};
use brickpong_contest::daily::attempt;
use brickpong_protocol::PlayerId;
use brickpong_protocol::contest::{DailyScore, Reserved};

/// What gives a day's matches the same bricks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DailyBoard {
    pub seed: u64,
    pub mode_contents: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DailyTable {
    pub players: u32,
    pub top: Vec<DailyScore>,
}

/// One player's part in a day.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DailyStanding {
    pub score: Option<DailyScore>,
    /// Up to that day, or else the one before.
    pub streak: u32,
    pub has_booking: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DailyBooked {
    Yes,
    /// The player's attempt that counts is still open. A second one beside it would be a rehearsal.
    Already(Reserved),
    /// The address has all the rooms that it may.
    NoRoom,
}

type ScoreRow = (String, String, i64, String, Option<i64>);

const DAY_TABLE: Table = table!(
    SELECT "player, name, score, match_id, source" FROM "daily_scores" BY "day"
    ORDER BY "score DESC, ended_at_ms, player"
);

#[derive(Clone)]
pub struct DailyBoards(pub(crate) Bookings);

impl DailyBoards {
    /// The wall clock that says which day it is. In a cluster it is the database's, so that all nodes have one day.
    pub async fn wall_clock_ms(&self) -> Result<i64, StoreError> {
        let mut connection = self.0.reader().await?;
        if !connection.is_postgres() {
            return Ok(now_ms());
        }
        let sql = "SELECT (extract(epoch FROM now()) * 1000)::bigint";
        let (ms,): (i64,) = connection.fetch(sql, &[]).await?.pop().unwrap_or_default();
        Ok(ms)
    }

    /// The day's board, which is `offer` if it had none.
    pub async fn board(&self, day: i64, offer: &DailyBoard) -> Result<DailyBoard, StoreError> {
        let connection = &mut self.0.editor().await?;
        let sql = "INSERT INTO daily_boards (day, seed, mode_contents, opened_ms) VALUES ($1, $2, $3, $4)
                   ON CONFLICT DO NOTHING";
        connection
            .execute(
                sql,
                &[Int(day), Int(offer.seed as i64), Text(&offer.mode_contents), Int(self.0.clock.now_ms())],
            )
            .await?;
        let sql = "SELECT seed, mode_contents FROM daily_boards WHERE day = $1";
        let row: Option<(i64, String)> = connection.fetch(sql, &[Int(day)]).await?.pop();
        let (seed, mode_contents) =
            row.ok_or_else(|| StoreError::unreadable("that day is no longer kept"))?;
        Ok(DailyBoard { seed: seed as u64, mode_contents })
    }

    /// The booking has one seat. Its address may hold `most_rooms`.
    pub async fn book(&self, day: i64, booking: Booking, most_rooms: u32) -> Result<DailyBooked, StoreError> {
        let mut connection = self.0.editor().await?;
        connection.begin().await?;
        // Locks the day, so that a player who asks two nodes at once gets one seat.
        connection.execute("UPDATE daily_boards SET seed = seed WHERE day = $1", &[Int(day)]).await?;
        if let Some(seat) = bookings::counting_attempt(&mut connection, day, booking.seats[0].player).await? {
            return Ok(DailyBooked::Already(seat.reserved));
        }
        let budget = RoomBudget::lock(&mut connection, booking.source, most_rooms).await?;
        if !budget.allows(booking.source, booking.cost) {
            return Ok(DailyBooked::NoRoom);
        }
        self.0.commit(connection, vec![(Subject::Daily(day), booking)]).await.map(|()| DailyBooked::Yes)
    }

    /// Counts an attempt that is [due](Bookings::due), unless another node has.
    pub async fn settle(&self, match_id: &str) -> Result<(), StoreError> {
        let connection = &mut self.0.editor().await?;
        connection.begin().await?;
        connection.lock(Lock::History).await?;
        let source = bookings::sources(connection, match_id).await?.pop().and_then(|(_, source)| source);
        if let Some((day, record)) = bookings::take(connection, match_id).await?
            && let Some(attempt) = attempt(&record.result)
        {
            let sql = "INSERT INTO daily_scores (player, day, name, score, match_id, ended_at_ms, source, streak)
                       VALUES ($1, $2, $3, $4, $5, $6, $7,
                               1 + coalesce((SELECT streak FROM daily_scores WHERE player = $1 AND day = $2 - 1), 0))
                       ON CONFLICT DO NOTHING";
            let values = [
                Text(&attempt.player.to_string()),
                Int(day.parse().map_err(StoreError::unreadable)?),
                Text(attempt.name),
                Int(attempt.score.into()),
                Text(match_id),
                Int(record.ended_at_ms as i64),
                MaybeInt(source.map(i64::from)),
            ];
            connection.execute(sql, &values).await?;
        }
        connection.commit().await
    }

    pub async fn table(&self, day: i64, viewer: Viewer, limit: u32) -> Result<DailyTable, StoreError> {
        let connection = &mut self.0.reader().await?;
        let rows = DAY_TABLE.list(connection, Int(day), viewer, limit, |row: &ScoreRow| row.4).await?;
        let sql = concat!("SELECT count(*) FROM daily_scores WHERE day = $1 AND", not_banned!());
        let (players,): (i64,) =
            connection.fetch(sql, &[Int(day), Int(now_ms())]).await?.pop().unwrap_or_default();
        let top = (1..).zip(rows).map(|(rank, row)| score(rank, row)).collect::<Result<_, _>>()?;
        Ok(DailyTable { players: players as u32, top })
    }

    pub async fn standing(&self, day: i64, player: PlayerId) -> Result<DailyStanding, StoreError> {
        let connection = &mut self.0.reader().await?;
        let player = player.to_string();
        // First, so that an attempt that is counted meanwhile is in one answer or the other.
        let sql = "SELECT 1 FROM booked_seats JOIN bookings USING (match_id) WHERE player = $1 AND contest = 'daily'";
        let has_booking = !connection.fetch::<()>(sql, &[Text(&player)]).await?.is_empty();
        let sql = concat!(
            "SELECT day, streak, name, score, match_id, ended_at_ms, source FROM daily_scores
             WHERE player = $1 AND day BETWEEN $3 - 1 AND $3 AND",
            not_banned!(),
            "ORDER BY day"
        );
        type Row = (i64, i64, String, i64, String, i64, Option<i64>);
        let newest: Option<Row> =
            connection.fetch(sql, &[Text(&player), Int(now_ms()), Int(day)]).await?.pop();
        let Some((played_on, streak, name, points, id, ended, source)) = newest else {
            return Ok(DailyStanding { has_booking, ..DailyStanding::default() });
        };
        let mut standing = DailyStanding { score: None, streak: streak as u32, has_booking };
        if played_on == day {
            let sql = counting!(
                "daily_scores WHERE day = $1 AND score >= $5 AND (score > $5 OR (ended_at_ms, player) <= ($6, $7))"
            );
            let rank =
                place(connection, sql, Int(day), source, &[Int(points), Int(ended), Text(&player)]).await?;
            standing.score = Some(score(rank, (player, name, points, id, source))?);
        }
        Ok(standing)
    }
}

fn score(rank: u32, (player, name, score, id, _): ScoreRow) -> Result<DailyScore, StoreError> {
    let player = player.parse().map_err(StoreError::unreadable)?;
    Ok(DailyScore { rank, player, name, score: score as i32, id })
}
