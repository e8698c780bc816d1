//! One transaction on one tournament.

use super::command::{Command, Outcomes};
use crate::contest::booking::{BookingFactory, MatchTerms};
use crate::modes::room_cost;
use brickpong_protocol::RoomCode;
use brickpong_protocol::contest::ContestKind;
use brickpong_store::{Booking, SavedTournament, Source, StoreError, TournamentEdit, Tournaments};
use std::time::Duration;
use tracing::info;

#[derive(Clone)]
pub(crate) struct TournamentUpdater {
    pub(crate) tournaments: Tournaments,
    pub(crate) factory: BookingFactory,
}

impl TournamentUpdater {
    /// Counts the results that have come in, carries the commands out, pairs a round if one is due, and books its
    /// rooms. `None` if there is no such tournament. Do not cancel it while the server runs.
    pub(in crate::contest) async fn update(
        &self,
        code: RoomCode,
        commands: &[Command],
    ) -> Result<Option<Outcomes>, StoreError> {
        loop {
            let Some(mut edit) = self.tournaments.edit(code).await? else { return Ok(None) };
            let outcomes =
                commands.iter().map(|command| command.apply(&mut edit.saved, edit.now_ms)).collect();
            edit.saved.state.advance(edit.now_ms);
            let booked = self.book(&mut edit).await?;
            let (round, tables) = (edit.saved.state.rounds().len(), booked.len());
            match edit.commit(booked).await {
                Err(StoreError::CodeTaken) => continue,
                outcome => outcome?,
            }
            if tables > 0 {
                info!(tournament = %code, round, tables, "tables booked");
            }
            return Ok(Some(outcomes));
        }
    }

    /// As many tables as the organiser's address has rooms for. The rest wait, and the referee tries them again.
    async fn book(&self, edit: &mut TournamentEdit) -> Result<Vec<Booking>, StoreError> {
        if !edit.saved.state.needs_matches() {
            return Ok(Vec::new());
        }
        let mut budget = edit.room_budget(self.factory.most_rooms).await?;
        let SavedTournament { setup, state, entrants, .. } = &mut edit.saved;
        let mode = self.factory.stored_mode(&setup.mode_contents)?;
        let (source, cost) = (setup.source.map(Source::widest), room_cost(&mode));
        let no_show = Duration::from_secs(setup.no_show_seconds.into());
        let terms = MatchTerms { contest: ContestKind::Tournament, mode, no_show, board_seed: None };
        let mut booked = Vec::new();
        state.book(|players| {
            let players = players.iter().map(|&index| &entrants[index]);
            let booking = budget.charge(source, cost).then(|| self.factory.book(&terms, source, players))?;
            let match_id = booking.match_id.clone();
            booked.push(booking);
            Some(match_id)
        });
        Ok(booked)
    }
}
