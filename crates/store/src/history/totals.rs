//! Each player's totals by mode, with public and private matches apart. They outlive the matches.

use super::reading::{Audience, History, MatchFilter, page};
use crate::credit::{credit, credits};
use crate::database::Value::{Bool, Text};
use crate::database::{Bulk, Connection};
use crate::error::StoreError;
use crate::stored::RecordV1;
use brickpong_protocol::PlayerId;
use brickpong_protocol::api::{ModeTotals, Profile, RecentMatch};
use brickpong_protocol::modes::{DRAFT_ID, is_mode_id, pool_parts};
use std::collections::BTreeMap;

const RECENT: u32 = 20;

#[derive(Default)]
struct Sum {
    /// When the newest match ended, the name in it, and whether that was a program's.
    latest: (i64, String, bool),
    /// The address that one of the matches counted against.
    source: Option<u16>,
    matches: i64,
    wins: i64,
    saves: i64,
    misses: i64,
    best_score: Option<i64>,
}

impl Sum {
    fn add(&mut self, other: Sum) {
        self.latest = std::mem::take(&mut self.latest).max(other.latest);
        self.source = other.source.or(self.source);
        self.matches += other.matches;
        self.wins += other.wins;
        self.saves += other.saves;
        self.misses += other.misses;
        self.best_score = self.best_score.max(other.best_score);
    }
}

/// Counts these matches, each with whether it was public and its address, for the players who finished them.
pub(super) fn add<'a>(matches: impl Iterator<Item = (&'a RecordV1, bool, Option<u16>)>) -> Bulk<'static> {
    // Sorted, so that two nodes lock the same rows in the same order.
    let mut sums = BTreeMap::<(&str, &str, bool), Sum>::new();
    for (record, public, source) in matches {
        // Totals outlive their matches, and there is no end to players' modes.
        let mode = if is_mode_id(&record.mode) { DRAFT_ID } else { &record.mode };
        for credit in credits(record).filter(|credit| credit.finished) {
            sums.entry((credit.player, mode, public)).or_default().add(Sum {
                latest: (record.ended_at_ms, credit.stay.name.clone(), credit.stay.program),
                source,
                matches: 1,
                wins: credit.won.into(),
                saves: credit.saves.into(),
                misses: credit.misses.into(),
                best_score: credit.best_score.map(i64::from),
            });
        }
    }
    Bulk::over(sums)
        .text(|((player, ..), _)| player)
        .text(|((_, mode, _), _)| mode)
        .bool(|((.., public), _)| *public)
        .text(|(_, sum)| &sum.latest.1)
        .bool(|(_, sum)| sum.latest.2)
        .int(|(_, sum)| sum.latest.0)
        .int(|(_, sum)| sum.matches)
        .int(|(_, sum)| sum.wins)
        .int(|(_, sum)| sum.saves)
        .int(|(_, sum)| sum.misses)
        .int(|(_, sum)| sum.best_score)
        .int(|(_, sum)| sum.source.map(i64::from))
        .sql(
            "INSERT INTO totals AS kept
                 (player, mode, public, name, program, ended_at_ms, matches, wins, saves, misses, best_score, source)
             {rows} ON CONFLICT (player, mode, public) DO UPDATE SET
                 name = CASE WHEN kept.ended_at_ms > excluded.ended_at_ms THEN kept.name ELSE excluded.name END,
                 program = CASE WHEN kept.ended_at_ms > excluded.ended_at_ms THEN kept.program ELSE excluded.program END,
                 ended_at_ms =
                     CASE WHEN kept.ended_at_ms > excluded.ended_at_ms THEN kept.ended_at_ms ELSE excluded.ended_at_ms END,
                 source = coalesce(excluded.source, kept.source),
                 matches = kept.matches + excluded.matches,
                 wins = kept.wins + excluded.wins,
                 saves = kept.saves + excluded.saves,
                 misses = kept.misses + excluded.misses,
                 best_score = CASE WHEN kept.best_score IS NULL OR kept.best_score < excluded.best_score
                     THEN excluded.best_score ELSE kept.best_score END",
        )
}

impl History {
    /// Its `name` is `None` if nothing that this audience may see is stored about the player.
    pub async fn profile(&self, player: PlayerId, audience: Audience) -> Result<Profile, StoreError> {
        let connection = &mut self.reader_after_writes().await?;
        type Row = (String, String, bool, i64, i64, i64, i64, i64, Option<i64>);
        let id = player.to_string();
        let sql = "SELECT mode, name, program, ended_at_ms, matches, wins, saves, misses, best_score
                   FROM totals WHERE player = $1 AND (public OR $2)";
        let rows: Vec<Row> = connection.fetch(sql, &[Text(&id), Bool(audience == Audience::Owner)]).await?;
        let filter =
            MatchFilter { player: Some((player, audience)), limit: RECENT, ..MatchFilter::default() };
        let (records, _) = page(connection, filter, audience).await?;

        let mut by_mode = BTreeMap::<String, Sum>::new();
        for (mode, name, program, ended, matches, wins, saves, misses, best_score) in rows {
            let sum = Sum {
                latest: (ended, name, program),
                source: None,
                matches,
                wins,
                saves,
                misses,
                best_score,
            };
            by_mode.entry(mode).or_default().add(sum);
        }
        let newest = records.first().and_then(|record| {
            let stay = credit(record, &id)?.stay;
            Some((record.ended_at_ms, stay.name.clone(), stay.program))
        });
        let seen = match by_mode.values().map(|sum| sum.latest.clone()).chain(newest).max() {
            Some((_, name, program)) => Some((name, program)),
            None => name_in_public_tables(connection, &id).await?,
        };
        let (name, program) = seen.map_or((None, false), |(name, program)| (Some(name), program));
        let recent = records.iter().filter_map(|record| recent_match(record, &id)).collect();
        let totals = by_mode.into_iter().map(mode_totals).collect();
        Ok(Profile { player, name, program, totals, recent })
    }
}

/// Ranked and daily matches are private, but their tables show a name to everyone, and link to the profile.
/// With it comes whether that table is the bots'.
async fn name_in_public_tables(
    connection: &mut Connection,
    player: &str,
) -> Result<Option<(String, bool)>, StoreError> {
    let sql = "SELECT name, day, '' FROM daily_scores WHERE player = $1
               UNION ALL SELECT name, 0, mode FROM ratings WHERE player = $1 ORDER BY 2 DESC LIMIT 1";
    let row: Option<(String, i64, String)> = connection.fetch(sql, &[Text(player)]).await?.pop();
    Ok(row.map(|(name, _, pool)| (name, pool_parts(&pool).1)))
}

fn mode_totals((mode, sum): (String, Sum)) -> ModeTotals {
    let balls = sum.saves + sum.misses;
    ModeTotals {
        mode,
        matches: sum.matches as u64,
        wins: sum.wins as u64,
        saves: sum.saves as u64,
        misses: sum.misses as u64,
        save_rate: (balls > 0).then(|| sum.saves as f64 / balls as f64),
        best_score: sum.best_score.map(|score| score as i32),
    }
}

fn recent_match(record: &RecordV1, player: &str) -> Option<RecentMatch> {
    let credit = credit(record, player)?;
    let played = record.rank(credit.stay.seat).filter(|_| credit.finished);
    let rank = credit.stay.correction.map_or(played, |correction| correction.place);
    Some(RecentMatch {
        id: record.id.clone(),
        mode: record.mode.clone(),
        ended_at_ms: record.ended_at_ms as u64,
        points: credit.points,
        rank,
        won: credit.won,
        alone: record.is_alone(credit.stay.seat),
    })
}
