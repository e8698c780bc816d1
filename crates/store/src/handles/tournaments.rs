//! The handle for tournaments. No node owns one: any node changes it, under its row's lock.

use super::bookings::Bookings;
use crate::booking::{BookedSeat, Booking, Subject};
use crate::clock::now_ms;
use crate::credit::Tier;
use crate::database::Connection;
use crate::error::StoreError;
use crate::saved_tournament::{OpenTournaments, SavedTournament, TournamentSetup};
use crate::source::Source;
use crate::tables::contests::{bookings, tournaments};
use brickpong_contest::finishes;
use brickpong_contest::tournament::Tournament;
use brickpong_protocol::RoomCode;
use std::collections::{BTreeSet, HashMap};

#[derive(Clone)]
pub struct Tournaments(pub(super) Bookings);

/// A locked tournament, with the results that have come in already counted. Change `saved`, and then
/// [`commit`](Self::commit). Dropping it changes nothing.
pub struct TournamentEdit {
    pub saved: SavedTournament,
    loaded: SavedTournament,
    /// The matches that have ended or were lost.
    ended: Vec<String>,
    connection: Connection,
    bookings: Bookings,
}

impl Tournaments {
    pub async fn count_open(&self, source: Option<Source>) -> Result<OpenTournaments, StoreError> {
        tournaments::count_open(&mut self.0.reader().await?, source).await
    }

    /// Fails with [`StoreError::CodeTaken`] if a tournament has that code.
    pub async fn create(&self, setup: &TournamentSetup, state: &Tournament) -> Result<(), StoreError> {
        tournaments::add(&mut self.0.editor().await?, setup, state).await
    }

    /// A code that no tournament has is left out.
    pub async fn revisions(&self, codes: &[RoomCode]) -> Result<HashMap<RoomCode, i64>, StoreError> {
        tournaments::revisions(&mut self.0.reader().await?, codes).await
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

    pub async fn edit(&self, code: RoomCode) -> Result<Option<TournamentEdit>, StoreError> {
        let mut connection = self.0.editor().await?;
        connection.begin().await?;
        tournaments::lock(&mut connection, code).await?;
        let Some(loaded) = tournaments::load(&mut connection, code).await? else { return Ok(None) };
        let (mut saved, mut ended) = (loaded.clone(), Vec::new());
        for (id, record) in bookings::ended(&mut connection, Subject::Tournament(code), now_ms()).await? {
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
        Ok(Some(TournamentEdit { saved, loaded, ended, connection, bookings: self.0.clone() }))
    }
}

impl TournamentEdit {
    /// `booked` has the matches that the state has newly come to await. Those that it no longer awaits are cancelled.
    pub async fn commit(mut self, booked: Vec<Booking>) -> Result<(), StoreError> {
        if self.saved == self.loaded && self.ended.is_empty() {
            return Ok(());
        }
        let [before, after] = [&self.loaded, &self.saved]
            .map(|each| BTreeSet::from_iter(each.state.awaited().map(|(id, _)| id)));
        let ended: Vec<&str> = self.ended.iter().map(String::as_str).collect();
        let over: Vec<&str> = before.difference(&after).chain(&ended).copied().collect();
        tournaments::save(&mut self.connection, &self.saved, &self.loaded.entrants).await?;
        bookings::delete(&mut self.connection, &over).await?;
        bookings::keep(
            &mut self.connection,
            &ended,
            Tier::Tournament,
            self.saved.setup.source.map(Source::widest),
        )
        .await?;
        let subject = Subject::Tournament(self.saved.setup.code);
        self.bookings
            .commit(self.connection, booked.into_iter().map(|booking| (subject, booking)).collect())
            .await
    }
}

async fn with_seats(
    mut connection: Connection,
    code: RoomCode,
) -> Result<Option<(SavedTournament, Vec<BookedSeat>)>, StoreError> {
    let Some(saved) = tournaments::load(&mut connection, code).await? else { return Ok(None) };
    Ok(Some((saved, bookings::seats_of(&mut connection, Subject::Tournament(code)).await?)))
}
