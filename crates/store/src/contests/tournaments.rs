//! Creating, reading, changing and deleting tournaments. No node owns one: any node changes it, under its row's lock.

use super::bookings::{self, BookedSeat, Booking, Bookings, Subject};
use super::clock::ContestClock;
use super::overruling::{self, Verdict};
use super::room_budget::RoomBudget;
use super::tournament_rows::{self as rows, SavedTournament, TournamentSetup};
use crate::clock::now_ms;
use crate::credit::Tier;
use crate::database::Value::{Bytes, Int, MaybeInt, MaybeText, Text};
use crate::database::{Bulk, Connection};
use crate::error::StoreError;
use crate::paging::cursor;
use crate::source::Source;
use crate::stored::named;
use brickpong_contest::finishes;
use brickpong_contest::tournament::{Phase, Table, Tournament};
use brickpong_protocol::RoomCode;
use brickpong_protocol::admin::{TournamentPage, TournamentRow};
use std::collections::{BTreeMap, BTreeSet, HashMap};

#[derive(Clone)]
pub struct Tournaments(pub(crate) Bookings);

/// Tournaments that are not finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpenTournaments {
    pub in_all: u32,
    pub of_source: u32,
}

/// A locked tournament, with what operators have decided and the results that have come in already counted. Change
/// `saved`, and then [`commit`](Self::commit). Dropping it changes nothing.
pub struct TournamentEdit {
    pub saved: SavedTournament,
    /// On the [`ContestClock`].
    pub now_ms: i64,
    loaded: SavedTournament,
    /// The matches that have ended or were lost.
    ended: Vec<String>,
    /// When it was to be looked at next.
    was_due_at_ms: Option<i64>,
    /// Until the first of its entrants' bans ends.
    ban_ends_in_ms: Option<i64>,
    connection: Connection,
    bookings: Bookings,
}

impl Tournaments {
    pub fn clock(&self) -> &ContestClock {
        &self.0.clock
    }

    pub async fn count_open(&self, source: Option<Source>) -> Result<OpenTournaments, StoreError> {
        let sql = "SELECT coalesce(source, -1), count(*) FROM tournaments WHERE phase IN ('entry', 'running') GROUP BY 1";
        let held: Vec<(i64, i64)> = self.0.reader().await?.fetch(sql, &[]).await?;
        let in_all = held.iter().map(|(_, count)| *count as u32).sum();
        Ok(OpenTournaments { in_all, of_source: source.map_or(0, |source| source.load(&held)) })
    }

    /// Fails with [`StoreError::CodeTaken`] if a tournament has that code.
    pub async fn create(&self, setup: &TournamentSetup, state: &Tournament) -> Result<(), StoreError> {
        let sql = "INSERT INTO tournaments (code, revision, phase, source, created_at_ms, opened_ms, host_key_hash,
                                            name, no_show_seconds, mode, mode_contents, state)
                   VALUES ($1, 1, 'entry', $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT DO NOTHING RETURNING code";
        let values = [
            Text(setup.code.as_str()),
            MaybeInt(setup.source.map(|source| source.0.into())),
            Int(setup.created_at_ms),
            Int(self.0.clock.now_ms()),
            Bytes(&setup.host_key_hash),
            MaybeText(setup.name.as_deref()),
            Int(setup.no_show_seconds.into()),
            Text(&setup.mode),
            Text(&setup.mode_contents),
            Text(&rows::to_json(state)),
        ];
        self.0.editor().await?.fetch::<()>(sql, &values).await?.pop().ok_or(StoreError::CodeTaken)
    }

    /// A code that no tournament has is left out.
    pub async fn revisions(&self, codes: &[RoomCode]) -> Result<HashMap<RoomCode, i64>, StoreError> {
        let sql = "SELECT code, revision FROM tournaments WHERE code IN ({rows})";
        let asked = Bulk::over(codes).text(|code| code.as_str()).sql(sql);
        let rows: Vec<(String, i64)> = self.0.reader().await?.fetch_bulk(&asked).await?;
        Ok(rows.into_iter().filter_map(|(code, revision)| Some((code.parse().ok()?, revision))).collect())
    }

    /// Those whose break is over, that have a table waiting for a room, or that an operator's decision may change.
    pub async fn due(&self) -> Result<Vec<RoomCode>, StoreError> {
        let sql = "SELECT code FROM tournaments WHERE due_at_ms <= $1";
        let rows: Vec<(String,)> = self.0.reader().await?.fetch(sql, &[Int(self.0.clock.now_ms())]).await?;
        Ok(rows.into_iter().filter_map(|(code,)| code.parse().ok()).collect())
    }

    /// For showing. A seat's room may be a moment from opening.
    pub async fn read(
        &self,
        code: RoomCode,
    ) -> Result<Option<(SavedTournament, Vec<BookedSeat>)>, StoreError> {
        with_seats(self.0.reader().await?, code).await
    }

    /// The same, but each seat can be taken at once.
    pub async fn read_for_entrants(
        &self,
        code: RoomCode,
    ) -> Result<Option<(SavedTournament, Vec<BookedSeat>)>, StoreError> {
        with_seats(self.0.editor().await?, code).await
    }

    /// For the console: those whose code or mode is `term`, or whose name has it. With no term, all. It reads no
    /// state, so a damaged tournament is listed too. SQLite folds only ASCII letters.
    pub async fn page(
        &self,
        term: &str,
        after: Option<&str>,
        limit: u32,
    ) -> Result<TournamentPage, StoreError> {
        type Row = (String, Option<String>, String, String, i64, i64, i64);
        let (time, code) = cursor(after)?;
        let sql = "SELECT code, name, mode, phase, created_at_ms,
                          (SELECT count(*) FROM entrants WHERE tournament = code),
                          (SELECT count(*) FROM bookings WHERE contest = 'tournament' AND subject = code)
                   FROM tournaments
                   WHERE (created_at_ms, code) < ($1, $2) AND ($3 = '' OR code = upper($3) OR mode = lower($3)
                       OR replace(lower(name), lower($3), '') <> lower(name))
                   ORDER BY created_at_ms DESC, code DESC LIMIT $4";
        let values = [Int(time), Text(code), Text(term), Int(i64::from(limit) + 1)];
        let mut rows: Vec<Row> = self.0.reader().await?.fetch(sql, &values).await?;
        let has_more = rows.len() > limit as usize;
        rows.truncate(limit as usize);
        let next = rows.last().filter(|_| has_more).map(|(code, _, _, _, time, ..)| format!("{time}.{code}"));
        let tournaments =
            rows.into_iter().filter_map(|(code, name, mode, phase, created_at_ms, entrants, playing)| {
                let (code, phase) = (code.parse().ok()?, named(&phase)?);
                let (entrants, playing) = (entrants as u32, playing as u32);
                Some(TournamentRow { code, name, mode, phase, entrants, playing, created_at_ms })
            });
        Ok(TournamentPage { tournaments: tournaments.collect(), next })
    }

    /// Deletes it, even if it is damaged, and calls off its matches. Gives its name, or `None` if there is no such tournament.
    pub async fn delete(&self, code: RoomCode) -> Result<Option<Option<String>>, StoreError> {
        let (mut connection, code) = (self.0.editor().await?, [Text(code.as_str())]);
        connection.begin().await?;
        let sql = "DELETE FROM tournaments WHERE code = $1 RETURNING name";
        let deleted: Option<(Option<String>,)> = connection.fetch(sql, &code).await?.pop();
        let sql = "SELECT match_id FROM bookings WHERE contest = 'tournament' AND subject = $1";
        let booked: Vec<(String,)> = connection.fetch(sql, &code).await?;
        bookings::call_off(&mut connection, &Vec::from_iter(booked.iter().map(|(id,)| &**id))).await?;
        connection.commit().await?;
        self.0.changes.notify_one();
        Ok(deleted.map(|(name,)| name))
    }

    pub async fn edit(&self, code: RoomCode) -> Result<Option<TournamentEdit>, StoreError> {
        let mut connection = self.0.editor().await?;
        connection.begin().await?;
        // This locks its row until the transaction ends.
        let sql = "UPDATE tournaments SET revision = revision + 1 WHERE code = $1 RETURNING due_at_ms";
        let locked: Option<(Option<i64>,)> = connection.fetch(sql, &[Text(code.as_str())]).await?.pop();
        let loaded = rows::load(&mut connection, code).await;
        if let Err(StoreError::Damaged(_)) = loaded {
            // The new revision has every node read it again, and tell those who wait for its news.
            connection.commit().await?;
        }
        let Some(loaded) = loaded? else { return Ok(None) };
        let (mut saved, mut ended) = (loaded.clone(), Vec::new());
        let ban_ends_in_ms = obey_operators(&mut connection, &mut saved).await?;
        for (id, record) in bookings::take_ended(&mut connection, Subject::Tournament(code)).await? {
            match record.zip(loaded.state.awaited().find(|(awaited, _)| *awaited == id)) {
                Some((record, (_, table))) => {
                    let players: Vec<_> =
                        table.players.iter().map(|&index| loaded.entrants[index].player).collect();
                    saved.state.record(&id, finishes(&record.result, &players));
                }
                None => saved.state.lose(&id),
            }
            ended.push(id);
        }
        let now_ms = self.0.clock.catch_up(&mut connection).await?;
        let (was_due_at_ms, bookings) = (locked.and_then(|(due,)| due), self.0.clone());
        Ok(Some(TournamentEdit {
            saved,
            now_ms,
            loaded,
            ended,
            was_due_at_ms,
            ban_ends_in_ms,
            connection,
            bookings,
        }))
    }
}

impl TournamentEdit {
    /// Of the organiser's address.
    pub async fn room_budget(&mut self, most: u32) -> Result<RoomBudget, StoreError> {
        RoomBudget::lock(&mut self.connection, self.saved.setup.source.map(Source::widest), most).await
    }

    /// `booked` has the matches that the state has newly come to await. Those that it no longer awaits are called off.
    pub async fn commit(mut self, booked: Vec<Booking>) -> Result<(), StoreError> {
        let due_at_ms = self.due_at_ms();
        if self.saved == self.loaded && self.ended.is_empty() && due_at_ms == self.was_due_at_ms {
            return Ok(());
        }
        let [before, after] = [&self.loaded, &self.saved]
            .map(|each| BTreeSet::from_iter(each.state.awaited().map(|(id, _)| id)));
        let ended: Vec<&str> = self.ended.iter().map(String::as_str).collect();
        let dropped: Vec<&str> =
            before.difference(&after).copied().filter(|id| !ended.contains(id)).collect();
        rows::save(&mut self.connection, &self.saved, &self.loaded.entrants, due_at_ms).await?;
        overruling::apply(&mut self.connection, &verdicts(&self.loaded.state, &self.saved)).await?;
        bookings::call_off(&mut self.connection, &dropped).await?;
        bookings::keep(&mut self.connection, &ended, Tier::Tournament).await?;
        let subject = Subject::Tournament(self.saved.setup.code);
        self.bookings
            .commit(self.connection, booked.into_iter().map(|booking| (subject, booking)).collect())
            .await?;
        if !dropped.is_empty() {
            self.bookings.changes.notify_one();
        }
        Ok(())
    }

    fn due_at_ms(&self) -> Option<i64> {
        let state = &self.saved.state;
        let ban_ends =
            self.ban_ends_in_ms.filter(|_| state.phase() != Phase::Finished).map(|ms| self.now_ms + ms);
        [state.needs_matches().then_some(0), state.deadline(), ban_ends].into_iter().flatten().min()
    }
}

/// Has the referee look at the unfinished tournaments that this player has entered.
pub(crate) async fn wake_by_player(connection: &mut Connection, player: &str) -> Result<(), StoreError> {
    let sql = "UPDATE tournaments SET due_at_ms = 0
               WHERE phase IN ('entry', 'running') AND code IN (SELECT tournament FROM entrants WHERE player = $1)";
    connection.execute(sql, &[Text(player)]).await
}

/// The same, for those that are played in this mode.
pub(crate) async fn wake_by_mode(connection: &mut Connection, mode: &str) -> Result<(), StoreError> {
    let sql = "UPDATE tournaments SET due_at_ms = 0 WHERE phase IN ('entry', 'running') AND mode = $1";
    connection.execute(sql, &[Text(mode)]).await
}

/// Takes banned entrants out and brings the others back, and ends a tournament whose mode has been removed. Gives the
/// time until one of those bans ends.
async fn obey_operators(
    connection: &mut Connection,
    saved: &mut SavedTournament,
) -> Result<Option<i64>, StoreError> {
    let sql = "SELECT 1 FROM shared_modes WHERE id = $1 AND standing = 'removed'";
    if !connection.fetch::<()>(sql, &[Text(&saved.setup.mode)]).await?.is_empty() {
        saved.state.cut_short();
    }
    let sql = "SELECT number, expires_at_ms FROM entrants JOIN sanctions USING (player)
               WHERE tournament = $1 AND kind = 'ban' AND (expires_at_ms IS NULL OR expires_at_ms > $2)";
    let now_ms = now_ms();
    let bans: Vec<(i64, Option<i64>)> =
        connection.fetch(sql, &[Text(saved.setup.code.as_str()), Int(now_ms)]).await?;
    for entrant in 0..saved.entrants.len() {
        saved.state.set_banned(entrant, bans.iter().any(|&(number, _)| number == entrant as i64));
    }
    Ok(bans.iter().filter_map(|&(_, end)| Some(end? - now_ms)).min())
}

/// What has become of the matches that `before` had, where that is not what was played.
fn verdicts<'a>(before: &'a Tournament, after: &SavedTournament) -> BTreeMap<&'a str, Verdict> {
    let tables = before.rounds().iter().zip(after.state.rounds());
    let verdict = |(old, new): (&'a Table, &Table)| {
        let id = old.match_id.as_deref()?;
        if new.match_id != old.match_id {
            return Some((id, Verdict::CalledOff));
        }
        let places = new.results().map(|(entrant, finish)| (after.entrants[entrant].player, finish.place));
        (new.corrected && new != old).then(|| (id, Verdict::Corrected(places.collect())))
    };
    tables.flat_map(|(old, new)| old.tables.iter().zip(&new.tables)).filter_map(verdict).collect()
}

async fn with_seats(
    mut connection: Connection,
    code: RoomCode,
) -> Result<Option<(SavedTournament, Vec<BookedSeat>)>, StoreError> {
    let Some(saved) = rows::load(&mut connection, code).await? else { return Ok(None) };
    Ok(Some((saved, bookings::seats_of(&mut connection, Subject::Tournament(code)).await?)))
}
