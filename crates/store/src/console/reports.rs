//! Players' reports. Each row is one player's report of one topic, and has their notes, one to a line.

use super::ledger::Ledger;
use crate::clock::{DAY_MS, now_ms};
use crate::database::Value::{Int, MaybeInt, MaybeText, Text};
use crate::database::{Bulk, Lock};
use crate::error::StoreError;
use crate::history::tombstones::hash;
use crate::paging::{Page, Slice};
use brickpong_protocol::admin::{Report, ReportKind};
use brickpong_protocol::{PlayerId, RoomCode};

pub const DAILY_REPORTS_BY_PLAYER: i64 = 20;
/// So one address needs longer than they are kept to fill a third of the table.
pub const DAILY_REPORTS_BY_ADDRESS: i64 = 100;
const KEPT: i64 = 10_000;
const KEPT_MS: i64 = 30 * DAY_MS;
/// Of one topic. So no more are kept of one reporter's.
const NOTES_SHOWN: usize = 5;

/// What is reported.
pub struct Topic {
    /// The name, or the mode's title.
    pub shown: String,
    pub player: Option<PlayerId>,
    /// `None` for a name.
    pub mode: Option<String>,
    pub room: Option<RoomCode>,
}

pub struct Reporter {
    pub player: PlayerId,
    /// A short hash of their address. `None` for loopback.
    pub source: Option<u16>,
}

impl Ledger {
    /// False if the reporter has made too many today. The same report again counts once, and adds its note.
    pub async fn report(&self, topic: &Topic, by: &Reporter, note: &str) -> Result<bool, StoreError> {
        let now_ms = now_ms();
        let connection = &mut self.0.editor().await?;
        let (reporter, source) = (Int(hash(&by.player.to_string())), MaybeInt(by.source.map(i64::from)));
        connection.begin().await?;
        connection.lock(Lock::Reports).await?;
        let sql = "SELECT count(*) FILTER (WHERE reporter = $1), count(*) FILTER (WHERE source = $2)
                   FROM reports WHERE at_ms > $3";
        let (by_player, by_address): (i64, i64) =
            connection.fetch(sql, &[reporter, source, Int(now_ms - DAY_MS)]).await?.pop().unwrap_or_default();
        if by_player >= DAILY_REPORTS_BY_PLAYER || by_address >= DAILY_REPORTS_BY_ADDRESS {
            return Ok(false);
        }
        let (player, room) = (topic.player.map(String::from), topic.room.map(String::from));
        let key = topic
            .mode
            .clone()
            .unwrap_or_else(|| format!("{}/{}", player.as_deref().unwrap_or(""), topic.shown));
        let sql = "SELECT note FROM reports WHERE topic = $1 AND reporter = $2";
        let (earlier,): (String,) =
            connection.fetch(sql, &[Text(&key), reporter]).await?.pop().unwrap_or_default();
        let notes = [note].into_iter().chain(earlier.lines().filter(|&other| other != note));
        let notes = Vec::from_iter(notes.filter(|note| !note.is_empty()).take(NOTES_SHOWN)).join("\n");
        let sql = "INSERT INTO reports (topic, shown, player, mode, room, note, reporter, source, at_ms)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
                   ON CONFLICT (topic, reporter) DO UPDATE SET note = excluded.note, at_ms = excluded.at_ms";
        let [player, mode, room] = [&player, &topic.mode, &room].map(|text| MaybeText(text.as_deref()));
        let values =
            [Text(&key), Text(&topic.shown), player, mode, room, Text(&notes), reporter, source, Int(now_ms)];
        connection.execute(sql, &values).await?;
        let sql = "DELETE FROM reports WHERE at_ms < $1 OR id <= (SELECT id FROM reports ORDER BY id DESC LIMIT 1 OFFSET $2)";
        connection.execute(sql, &[Int(now_ms - KEPT_MS), Int(KEPT)]).await?;
        connection.commit().await.map(|()| true)
    }

    /// One for each topic, under the id of its newest row.
    pub async fn reports(&self, slice: Slice) -> Result<Page<Report>, StoreError> {
        let connection = &mut self.0.reader().await?;
        type Row = (i64, String, String, Option<String>, Option<String>, Option<String>, i64, i64);
        let sql = "SELECT id, topic, shown, player, mode, room, at_ms, times FROM reports
                   JOIN (SELECT max(id) AS newest, count(*) AS times FROM reports WHERE at_ms >= $3 GROUP BY topic)
                       AS topics ON id = newest
                   WHERE id < $1 ORDER BY id DESC LIMIT $2";
        let rows: Vec<Row> =
            connection.fetch(sql, &[Int(slice.below), Int(slice.rows()), Int(now_ms() - KEPT_MS)]).await?;
        let sql = "SELECT topic, note FROM reports WHERE note <> '' AND topic IN ({rows}) ORDER BY at_ms DESC, id DESC";
        let lookup = Bulk::over(&rows).text(|row| &row.1).sql(sql);
        let notes: Vec<(String, String)> = connection.fetch_bulk(&lookup).await?;
        let reports = rows.into_iter().map(|(id, topic, text, player, mode, room, at_ms, count)| {
            let notes = notes.iter().filter(|(of, _)| *of == topic).map(|(_, notes)| &**notes);
            Report {
                id,
                kind: if mode.is_some() { ReportKind::Mode } else { ReportKind::Name },
                text,
                player: player.and_then(|id| id.parse().ok()),
                mode,
                room: room.and_then(|code| code.parse().ok()),
                count: count as u32,
                notes: shown(notes),
                at_ms,
            }
        });
        Ok(slice.page(reports.collect(), |report| report.id))
    }

    /// How many topics [`reports`](Self::reports) lists.
    pub async fn waiting_reports(&self) -> Result<i64, StoreError> {
        let connection = &mut self.0.reader().await?;
        let sql = "SELECT count(DISTINCT topic) FROM reports WHERE at_ms >= $1";
        let (count,) = connection.fetch(sql, &[Int(now_ms() - KEPT_MS)]).await?.pop().unwrap_or_default();
        Ok(count)
    }

    /// Deletes every report of this one's topic, and gives the name or title that they were of.
    pub async fn dismiss(&self, report: i64) -> Result<Option<String>, StoreError> {
        let connection = &mut self.0.editor().await?;
        let sql =
            "DELETE FROM reports WHERE topic = (SELECT topic FROM reports WHERE id = $1) RETURNING shown";
        Ok(connection.fetch(sql, &[Int(report)]).await?.pop().map(|(shown,)| shown))
    }

    /// Every report of this shared mode.
    pub async fn dismiss_mode(&self, id: &str) -> Result<(), StoreError> {
        let connection = &mut self.0.editor().await?;
        connection.execute("DELETE FROM reports WHERE topic = $1", &[Text(id)]).await
    }
}

/// Of each reporter's notes, the latest reporter's first. Everyone's newest has a place before anyone's second.
fn shown<'a>(reporters: impl Iterator<Item = &'a str>) -> Vec<String> {
    let numbered = |(reporter, notes): (usize, &'a str)| {
        notes.lines().enumerate().map(move |(age, note)| (age, reporter, note))
    };
    let mut notes: Vec<_> = reporters.enumerate().flat_map(numbered).collect();
    notes.sort();
    notes.truncate(NOTES_SHOWN);
    notes.sort_by_key(|&(age, reporter, _)| (reporter, age));
    notes.into_iter().map(|(.., note)| note.to_owned()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn one_reporter_cannot_hide_the_notes_of_others() {
        assert_eq!(super::shown(["a\nb\nc\nd\ne", "x", "y\nz"].into_iter()), ["a", "b", "x", "y", "z"]);
    }
}
