//! Reading a public table: the best scores, a day's scores or a leaderboard. The rule is in [`brickpong_contest::tables`].
//!
//! A ban changes no row. Every reader asks who is banned now, so a ban that ends or is lifted gives everything back.
//!
//! In each statement here, `$1` names the table, by its mode or its day, and `$2` is the time.

use crate::clock::now_ms;
use crate::database::Value::{Int, MaybeInt, Text};
use crate::database::{Connection, Row, Value};
use crate::error::StoreError;
use brickpong_contest::tables::{Listing, SHARE};
use brickpong_protocol::PlayerId;

/// Who looks at a table. They see it as from the address of their own row, if they have one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Viewer {
    pub player: Option<PlayerId>,
    /// A hash of the address that they ask from.
    pub source: Option<u16>,
}

/// The condition that a row's player is not banned. A guest's row meets it.
macro_rules! not_banned {
    () => {
        " (player IS NULL OR player NOT IN (SELECT player FROM sanctions WHERE kind = 'ban' AND player IS NOT NULL
                                            AND (expires_at_ms IS NULL OR expires_at_ms > $2))) "
    };
}

/// The [`Table`] of these columns. The last of them must be `source`.
macro_rules! table {
    (SELECT $columns:literal FROM $table:literal BY $scope:literal ORDER BY $order:literal) => {
        $crate::tables::Table {
            own_source: concat!("SELECT source FROM ", $table, " WHERE ", $scope, " = $1 AND player = $2"),
            rows: concat!(
                "SELECT ",
                $columns,
                " FROM ",
                $table,
                " WHERE ",
                $scope,
                " = $1
                 AND $3 NOT LIKE '%,' || coalesce(source, -1) || ',%' AND",
                $crate::tables::not_banned!(),
                "ORDER BY ",
                $order,
                " LIMIT $4 OFFSET $5"
            ),
        }
    };
}

/// The statement for [`place`]. `$rows` ends in a condition that the row itself and all better ones meet.
macro_rules! counting {
    ($rows:literal) => {
        concat!(
            "SELECT CAST(sum(CASE WHEN source IS NULL OR source = $3 OR held < $4 THEN held ELSE $4 END) AS BIGINT)
             FROM (SELECT source, count(*) AS held FROM ", $rows, " AND", $crate::tables::not_banned!(),
            "GROUP BY source) AS ahead"
        )
    };
}

pub(crate) use {counting, not_banned, table};

pub(crate) struct Table {
    pub(crate) own_source: &'static str,
    pub(crate) rows: &'static str,
}

impl Table {
    /// The first rows that this viewer is shown.
    ///
    /// An address may have any number of rows on top. So once it has had its share, the database passes over the rest.
    pub(crate) async fn list<T: Row + PartialEq>(
        &self,
        connection: &mut Connection,
        scope: Value<'_>,
        viewer: Viewer,
        limit: u32,
        source_of: fn(&T) -> Option<i64>,
    ) -> Result<Vec<T>, StoreError> {
        let own: Option<(Option<i64>,)> = match viewer.player {
            Some(player) => {
                connection.fetch(self.own_source, &[scope, Text(&player.to_string())]).await?.pop()
            }
            None => None,
        };
        let own_source = own.and_then(|(source,)| source).map(|hash| hash as u16);
        let (mut listing, mut shown) = (Listing::new(own_source.or(viewer.source)), Vec::new());
        let source = |row: &T| source_of(row).map(|hash| hash as u16);
        loop {
            let full = listing.full().fold(",".to_owned(), |list, source| format!("{list}{source},"));
            let passed = shown.iter().filter(|row| listing.has_room_for(source(row))).count();
            let wanted = limit as usize - shown.len();
            let values = [scope, Int(now_ms()), Text(&full), Int(wanted as i64), Int(passed as i64)];
            let rows: Vec<T> = connection.fetch(self.rows, &values).await?;
            let (may_have_more, mut has_refused) = (rows.len() == wanted, false);
            // A write between two rounds can bring a row again.
            for row in Vec::from_iter(rows.into_iter().filter(|row| !shown.contains(row))) {
                if listing.admit(source(&row)) {
                    shown.push(row);
                } else {
                    has_refused = true;
                }
            }
            if !(may_have_more && has_refused) {
                return Ok(shown);
            }
        }
    }
}

/// The place of a row of this source, wherever it is in its table. `row` are the statement's parameters from `$5` on.
pub(crate) async fn place(
    connection: &mut Connection,
    counting: &'static str,
    scope: Value<'_>,
    source: Option<i64>,
    row: &[Value<'_>],
) -> Result<u32, StoreError> {
    let values = [&[scope, Int(now_ms()), MaybeInt(source), Int(SHARE.into())][..], row].concat();
    let counted: Option<(Option<i64>,)> = connection.fetch(counting, &values).await?.pop();
    Ok(counted.and_then(|(rows,)| rows).unwrap_or(1) as u32)
}
