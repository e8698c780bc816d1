//! One transaction on one tournament.

use super::code::no_such_tournament;
use super::command::{Command, Outcomes};
use crate::contest::booker::{Booker, MatchTerms};
use crate::refusals::no_database;
use brickpong_protocol::contest::ContestKind;
use brickpong_protocol::{Refusal, RoomCode};
use brickpong_store::{Booking, SavedTournament, StoreError, Tournaments, now_ms};
use std::time::Duration;
use tracing::info;

#[derive(Clone)]
pub(crate) struct Editor {
    pub(crate) tournaments: Tournaments,
    pub(crate) booker: Booker,
}

impl Editor {
    /// Counts the results that have come in, carries the commands out, pairs a round if one is due, and books its
    /// rooms. Do not cancel it while the server runs.
    pub(in crate::contest) async fn edit(
        &self,
        code: RoomCode,
        commands: &[Command],
    ) -> Result<Outcomes, Refusal> {
        loop {
            let mut edit = self
                .tournaments
                .edit(code)
                .await
                .map_err(no_database)?
                .ok_or_else(|| no_such_tournament(code))?;
            let (saved, now) = (&mut edit.saved, now_ms());
            let outcomes = commands.iter().map(|command| command.apply(saved, now)).collect();
            saved.state.advance(now);
            let booked = self.book(saved)?;
            let (round, tables) = (saved.state.rounds().len(), booked.len());
            match edit.commit(booked).await {
                Err(StoreError::CodeTaken) => continue,
                outcome => outcome.map_err(no_database)?,
            }
            if tables > 0 {
                info!(tournament = %code, round, tables, "tables booked");
            }
            return Ok(outcomes);
        }
    }

    fn book(
        &self,
        SavedTournament { setup, state, entrants, .. }: &mut SavedTournament,
    ) -> Result<Vec<Booking>, Refusal> {
        let (mode, no_show) = (
            self.booker.stored_mode(&setup.mode_contents)?,
            Duration::from_secs(setup.no_show_seconds.into()),
        );
        let (terms, mut booked) =
            (MatchTerms { contest: ContestKind::Tournament, mode, no_show, seed: None }, Vec::new());
        state.book(|players| {
            let booking = self.booker.book(&terms, players.iter().map(|&index| &entrants[index]));
            let match_id = booking.match_id.clone();
            booked.push(booking);
            match_id
        });
        Ok(booked)
    }
}
