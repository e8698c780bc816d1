//! Each player's totals by mode, with public and private matches apart. They outlive the matches.

use super::reading::{Audience, History, MatchFilter, page};
use crate::credit::{credit, credits};
use crate::database::Value::{Bool, Int, Text};
use crate::database::{Bulk, Connection};
use crate::error::StoreError;
use crate::stored::{RecordV1, table_id};
use brickpong_contest::adapting::Form;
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
    bests: Bests,
    form: Option<Form>,
}

#[derive(Default)]
struct Bests {
    /// Those of the newest match.
    rules: Option<String>,
    /// The best by those rules, and the id of its table.
    score: Option<i64>,
    table: Option<String>,
    /// The best by any others.
    earlier: Option<i64>,
}

impl Bests {
    fn then(self, later: Bests) -> Bests {
        let earlier = self.earlier.max(later.earlier);
        if self.rules != later.rules {
            Bests { earlier: earlier.max(self.score), ..later }
        } else if later.score > self.score {
            Bests { earlier, ..later }
        } else {
            Bests { earlier, ..self }
        }
    }
}

impl Sum {
    fn add(&mut self, other: Sum) {
        let own = std::mem::take(&mut self.bests);
        self.bests =
            if self.latest.0 <= other.latest.0 { own.then(other.bests) } else { other.bests.then(own) };
        self.latest = std::mem::take(&mut self.latest).max(other.latest);
        self.source = other.source.or(self.source);
        self.matches += other.matches;
        self.wins += other.wins;
        self.saves += other.saves;
        self.misses += other.misses;
        self.form = [self.form, other.form].into_iter().flatten().max_by_key(|form| form.changes);
    }
}

/// Totals outlive their matches, and there is no end to players' modes, so those count as one.
fn kept_as(mode: &str) -> &str {
    if is_mode_id(mode) { DRAFT_ID } else { mode }
}

/// Counts these matches, each with whether it was public and its address, for the players who finished them.
pub(super) fn add<'a>(matches: impl Iterator<Item = (&'a RecordV1, bool, Option<u16>)>) -> Bulk<'static> {
    // Sorted, so that two nodes lock the same rows in the same order.
    let mut sums = BTreeMap::<(&str, &str, bool), Sum>::new();
    for (record, public, source) in matches {
        let mode = kept_as(&record.mode);
        for credit in credits(record).filter(|credit| credit.finished) {
            sums.entry((credit.player, mode, public)).or_default().add(Sum {
                latest: (record.ended_at_ms, credit.stay.name.clone(), credit.stay.program),
                source,
                matches: 1,
                wins: credit.won.into(),
                saves: credit.saves.into(),
                misses: credit.misses.into(),
                bests: Bests {
                    rules: record.rules.clone().filter(|_| mode != DRAFT_ID),
                    score: credit.best_score.map(i64::from),
                    table: table_id::id_for(record, credit.stay.seat),
                    earlier: None,
                },
                form: credit.stay.form,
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
        .int(|(_, sum)| sum.bests.score)
        .int(|(_, sum)| sum.source.map(i64::from))
        .int(|(_, sum)| sum.form.map(|form| i64::from(form.tenths)))
        .int(|(_, sum)| sum.form.map(|form| i64::from(form.changes)))
        .maybe_text(|(_, sum)| sum.bests.rules.as_deref())
        .maybe_text(|(_, sum)| sum.bests.table.as_deref())
        .int(|(_, sum)| sum.bests.earlier)
        .sql(
            "INSERT INTO totals AS kept
                 (player, mode, public, name, program, ended_at_ms, matches, wins, saves, misses, best_score, source,
                  form_tenths, form_changes, rules, best_table, earlier_best)
             {rows} ON CONFLICT (player, mode, public) DO UPDATE SET
                 name = CASE WHEN kept.ended_at_ms > excluded.ended_at_ms THEN kept.name ELSE excluded.name END,
                 program = CASE WHEN kept.ended_at_ms > excluded.ended_at_ms THEN kept.program ELSE excluded.program END,
                 ended_at_ms =
                     CASE WHEN kept.ended_at_ms > excluded.ended_at_ms THEN kept.ended_at_ms ELSE excluded.ended_at_ms END,
                 source = coalesce(excluded.source, kept.source),
                 form_tenths = CASE WHEN excluded.form_changes >= coalesce(kept.form_changes, 0)
                     THEN excluded.form_tenths ELSE kept.form_tenths END,
                 form_changes = CASE WHEN excluded.form_changes >= coalesce(kept.form_changes, 0)
                     THEN excluded.form_changes ELSE kept.form_changes END,
                 matches = kept.matches + excluded.matches,
                 wins = kept.wins + excluded.wins,
                 saves = kept.saves + excluded.saves,
                 misses = kept.misses + excluded.misses,
                 rules = excluded.rules,
                 earlier_best = CASE WHEN kept.rules IS DISTINCT FROM excluded.rules
                         AND (kept.earlier_best IS NULL OR kept.earlier_best < kept.best_score)
                     THEN kept.best_score ELSE coalesce(kept.earlier_best, excluded.earlier_best) END,
                 best_table = CASE WHEN kept.rules IS DISTINCT FROM excluded.rules
                         OR kept.best_score IS NULL OR kept.best_score < excluded.best_score
                     THEN excluded.best_table ELSE kept.best_table END,
                 best_score = CASE WHEN kept.rules IS DISTINCT FROM excluded.rules
                         OR kept.best_score IS NULL OR kept.best_score < excluded.best_score
                     THEN excluded.best_score ELSE kept.best_score END",
        )
}

impl History {
    /// Gives the player's stored form if that is newer than this one, and otherwise stores this one. Nothing is stored
    /// for a key until it has finished a match of the mode.
    pub async fn sync_form(
        &self,
        player: PlayerId,
        mode: &str,
        form: Form,
    ) -> Result<Option<Form>, StoreError> {
        let player = player.to_string();
        let values = [Text(&player), Text(kept_as(mode)), Int(form.changes.into()), Int(form.tenths.into())];
        let sql = "SELECT form_changes, form_tenths FROM totals WHERE player = $1 AND mode = $2 AND form_changes > $3";
        let newer: Vec<(i64, i64)> = self.reader_after_writes().await?.fetch(sql, &values[..3]).await?;
        if newer.is_empty() && form.changes > 0 {
            let sql = "UPDATE totals SET form_changes = $3, form_tenths = $4
                       WHERE player = $1 AND mode = $2 AND form_changes < $3";
            self.pools.editor().await?.execute(sql, &values).await?;
        }
        Ok(newer
            .into_iter()
            .max()
            .map(|(changes, tenths)| Form { changes: changes as u32, tenths: tenths as u16 }))
    }

    /// Its `name` is `None` if nothing that this audience may see is stored about the player.
    pub async fn profile(&self, player: PlayerId, audience: Audience) -> Result<Profile, StoreError> {
        let connection = &mut self.reader_after_writes().await?;
        type Row = (
            String,
            String,
            bool,
            i64,
            i64,
            i64,
            i64,
            i64,
            Option<i64>,
            Option<String>,
            Option<String>,
            Option<i64>,
        );
        let id = player.to_string();
        let sql = "SELECT mode, name, program, ended_at_ms, matches, wins, saves, misses, best_score, rules, best_table, earlier_best
                   FROM totals WHERE player = $1 AND (public OR $2)";
        let rows: Vec<Row> = connection.fetch(sql, &[Text(&id), Bool(audience == Audience::Owner)]).await?;
        let filter =
            MatchFilter { player: Some((player, audience)), limit: RECENT, ..MatchFilter::default() };
        let (records, _) = page(connection, filter, audience).await?;

        let mut by_mode = BTreeMap::<String, Sum>::new();
        for (mode, name, program, ended, matches, wins, saves, misses, score, rules, table, earlier) in rows {
            let bests = Bests { rules, score, table, earlier };
            let sum = Sum {
                latest: (ended, name, program),
                source: None,
                matches,
                wins,
                saves,
                misses,
                bests,
                form: None,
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
        best_score: sum.bests.score.map(|score| score as i32),
        best_line_up: sum.bests.score.and(sum.bests.table).and_then(|id| table_id::parts_of(&id).1),
        earlier_best: sum.bests.earlier.map(|score| score as i32),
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
